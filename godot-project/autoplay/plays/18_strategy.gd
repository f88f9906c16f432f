extends SamplePlay

const EAST := Vector3(11, 0, 2)
const WEST := Vector3(-10, 0, -3)

var _jumps := 0

@onready var _commander: SampleCommander = scene.get_node(^"Commander")
@onready var _gate: SampleGate = scene.get_node(^"Level/Gate")
@onready var _camera := get_viewport().get_camera_3d()


func _play() -> void:
	await wait(0.3)
	_button(Vector3(-16, 0, -9), MOUSE_BUTTON_LEFT, true)
	_button(Vector3(-4, 0, 9), MOUSE_BUTTON_LEFT, false)
	var soldiers := _commander.selected
	expect(soldiers.size() == 20, "A box selected %d soldiers" % soldiers.size())
	for soldier in soldiers:
		soldier.mover.link_reached.connect(_on_link_reached)

	var key := InputEventKey.new()
	key.physical_keycode = KEY_3
	key.pressed = true
	get_viewport().push_input(key)
	_button(Vector3(9, 0, -5), MOUSE_BUTTON_RIGHT, true)
	_button(EAST, MOUSE_BUTTON_RIGHT, true, true)
	expect(
		await _all_reach(EAST) and _jumps == 0, "They crossed the bridge, and took a second stop"
	)
	var facing := soldiers[0].mover.get_facing()
	var is_in_rank := func(it: SampleSoldier) -> bool:
		return it.mover.get_facing().dot(facing) > 0.99
	expect(soldiers.all(is_in_rank), "In a grid, they all face one way")

	_button(WEST, MOUSE_BUTTON_RIGHT, true)
	await hold(&"jump")
	var has_replanned := func() -> bool:
		# Godot builds its map on a thread, which a headless game would outrun.
		OS.delay_msec(5)
		var path := Array(soldiers[0].mover.get_current_path())
		return path.any(func(point: Vector3) -> bool: return point.z > 6.0)
	await until(has_replanned, 5.0)
	expect(
		not _gate.is_open and await _all_reach(WEST), "The gate shut, and they found another way"
	)
	expect(_jumps == soldiers.size(), "%d jumped the moat" % _jumps)


func _button(point: Vector3, index: MouseButton, pressed: bool, has_shift := false) -> void:
	var event := InputEventMouseButton.new()
	event.position = _camera.unproject_position(point)
	event.button_index = index
	event.pressed = pressed
	event.shift_pressed = has_shift
	get_viewport().push_input(event, true)


func _all_reach(point: Vector3) -> bool:
	var is_moving := func(it: SampleSoldier) -> bool: return it.mover.is_moving()
	var is_there := func(it: SampleSoldier) -> bool: return it.position.distance_to(point) < 4.0
	var have_stopped := await until(
		func() -> bool: return not _commander.selected.any(is_moving), 40
	)
	await wait(1.5)
	return have_stopped and _commander.selected.all(is_there)


func _on_link_reached(_link: NavigationLink3D, _from: Vector3, _to: Vector3) -> void:
	_jumps += 1
