class_name SampleBlink
extends MeshInstance3D
## An ability that needs the mouse: hold Space to aim, and let go to teleport there.
##
## It is a pointer blocker, so the [ClickInput] beside it gives no orders while it aims.

@export var mover: ClickToMove
@export var reach := 7.0

var _pointer := Vector2.ZERO
var _released_on_frame := -1


func _input(event: InputEvent) -> void:
	if event is InputEventMouse:
		_pointer = (event as InputEventMouse).position


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"jump"):
		_aim()
		show()
	elif event.is_action_released(&"jump") and visible:
		hide()
		_released_on_frame = Engine.get_process_frames()
		mover.teleport(global_position)


func _process(_delta: float) -> void:
	if visible:
		_aim()


func blocks_pointer_this_frame() -> bool:
	return visible or _released_on_frame == Engine.get_process_frames()


func _aim() -> void:
	var camera := get_viewport().get_camera_3d()
	var from := camera.project_ray_origin(_pointer)
	var to := from + camera.project_ray_normal(_pointer) * camera.far
	var map := get_world_3d().navigation_map
	var aimed := NavigationServer3D.map_get_closest_point_to_segment(map, from, to)
	var unit := (get_parent() as Node3D).global_position
	global_position = NavigationServer3D.map_get_closest_point(map, unit.move_toward(aimed, reach))
