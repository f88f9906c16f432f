class_name SampleCommander
extends Control
## Selects soldiers with a box, and sends them off as a group.

const FORMATIONS: Dictionary[Key, int] = {
	KEY_1: MoveGroup.FORMATION_CLUSTER,
	KEY_2: MoveGroup.FORMATION_LINE,
	KEY_3: MoveGroup.FORMATION_GRID,
	KEY_4: MoveGroup.FORMATION_KEEP,
}
const FORMATION_NAMES: PackedStringArray = ["cluster", "line", "grid", "as they stand"]
const BOX_COLOR := Color(0.3, 0.95, 0.45)
## A soldier this many pixels outside the box is still in it, so that a click selects one.
const BOX_MARGIN := 14.0

@export var army: Node3D
@export var hud: SampleHud

var selected: Array[SampleSoldier] = []
var formation := MoveGroup.FORMATION_CLUSTER

var _box := Rect2()
var _is_dragging := false

@onready var _camera := get_viewport().get_camera_3d()


func _ready() -> void:
	_show_status.call_deferred()


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseButton:
		_on_button(event as InputEventMouseButton)
	elif event is InputEventMouseMotion and _is_dragging:
		_box.end = (event as InputEventMouseMotion).position
		queue_redraw()
	elif event is InputEventKey and event.is_pressed():
		formation = FORMATIONS.get((event as InputEventKey).physical_keycode, formation)
		_show_status()


func _draw() -> void:
	if _is_dragging:
		draw_rect(_box.abs(), Color(BOX_COLOR, 0.15))
		draw_rect(_box.abs(), BOX_COLOR, false, 2.0)


func _on_button(event: InputEventMouseButton) -> void:
	if event.button_index == MOUSE_BUTTON_RIGHT and event.pressed:
		_order(event.position, event.shift_pressed)
	elif event.button_index == MOUSE_BUTTON_LEFT:
		if event.pressed:
			_box = Rect2(event.position, Vector2.ZERO)
		elif _is_dragging:
			_box.end = event.position
			_select(_box.abs().grow(BOX_MARGIN))
		_is_dragging = event.pressed
		queue_redraw()


func _select(box: Rect2) -> void:
	selected.clear()
	for soldier: SampleSoldier in army.get_children():
		var chest := soldier.global_position + Vector3.UP * 0.6
		soldier.is_selected = box.has_point(_camera.unproject_position(chest))
		if soldier.is_selected:
			selected.append(soldier)
	_show_status()


func _order(pointer: Vector2, is_queued: bool) -> void:
	var from := _camera.project_ray_origin(pointer)
	var hit: Variant = Plane.PLANE_XZ.intersects_ray(from, _camera.project_ray_normal(pointer))
	if hit == null or selected.is_empty():
		return
	var spot: Vector3 = hit
	if is_queued:
		MoveGroup.queue_move(selected, spot, formation)
	else:
		MoveGroup.move(selected, spot, formation)
	MoveMarker3D.spawn(self, spot)


func _show_status() -> void:
	hud.status = "%d selected, %s" % [selected.size(), FORMATION_NAMES[formation]]
