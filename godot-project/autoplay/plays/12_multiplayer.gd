extends SamplePlay

const GOAL := Vector3(2, 0, -4)

@onready var _left: SampleStation = scene.get_node(^"%Left")
@onready var _right: SampleStation = scene.get_node(^"%Right")


func _play() -> void:
	await wait(0.1)
	# Any free port, so that a game in another window is left alone.
	_left.port = 0
	_push(_left, ^"%Host")
	if OS.has_feature("web"):
		expect(not _left.is_host(), "A browser cannot host over ENet")
		return
	_right.port = _left.port
	_push(_right, ^"%Join")
	var has_joined := await until(func() -> bool: return _right.units.get_child_count() == 2, 20.0)
	if not expect(
		has_joined, "The left side hosted, the right side joined, and both have two units"
	):
		return
	(scene.get_node(^"%Latency") as HSlider).value = 400.0
	var executors: OptionButton = scene.get_node(^"%Executor")
	for index: int in [1, 0]:
		executors.select(index)
		executors.item_selected.emit(index)
		await _race(executors.text)
	_push(_right, ^"%Leave")
	var has_left := await until(func() -> bool: return _left.units.get_child_count() == 1, 5.0)
	expect(has_left, "The client left, and the server removed its unit")
	_push(_right, ^"%Join")
	has_joined = await until(func() -> bool: return _right.units.get_child_count() == 2, 20.0)
	_push(_left, ^"%Leave")
	has_left = await until(func() -> bool: return _right.units.get_child_count() == 0, 5.0)
	expect(has_joined and has_left, "It joined again, and went offline when the server left")


func _race(kind: String) -> void:
	await until(func() -> bool: return _right.units.get_child_count() == 2, 20.0)
	await wait(1.0)
	var id := str(_right.multiplayer.get_unique_id())
	var mine: SampleHero = _right.units.get_node(id)
	var theirs: SampleHero = _left.units.get_node(id)
	var start := mine.position
	var camera := mine.get_viewport().get_camera_3d()
	click_screen(_right.global_position + camera.unproject_position(GOAL), MOUSE_BUTTON_RIGHT)
	await wait(0.17)
	expect(
		mine.position.distance_to(start) > 0.2 and theirs.position.distance_to(start) < 0.05,
		"%s, at 400 ms: the client's unit set out before the server heard of it" % kind
	)
	var agree := func() -> bool:
		return mine.position.distance_to(GOAL) < 0.05 and theirs.position.distance_to(GOAL) < 0.05
	expect(await until(agree, 10.0), "%s: it arrived on both sides" % kind)


func _push(station: SampleStation, button: NodePath) -> void:
	var centre := (station.get_node(button) as Button).get_global_rect().get_center()
	var motion := InputEventMouseMotion.new()
	motion.position = station.global_position + centre
	get_viewport().push_input(motion, true)
	click_screen(motion.position)
