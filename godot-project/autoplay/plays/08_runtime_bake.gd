extends SamplePlatformerPlay

const MIDDLE_OF_BRIDGE := Rect2i(15, 11, 10, 1)
const WALL := Rect2i(19, 9, 2, 2)
const VALLEY := Rect2(CELL, 12 * CELL, 38 * CELL, 8 * CELL)


func _play() -> void:
	var green := watch("Green")
	var graph: NavGraph2D = scene.get_node(^"NavGraph2D")
	await _rebake(graph)
	await wait(0.2)
	expect(not _plans_to_cross(green, VALLEY), "Green set out over the bridge")

	_stroke(MIDDLE_OF_BRIDGE, MOUSE_BUTTON_RIGHT)
	await _rebake(graph)
	expect(
		await until(_plans_to_cross.bind(green, VALLEY), 0.2),
		"With the middle of the bridge erased, Green changed its plan"
	)
	expect(
		await arrives(green) and green.has_been_in(VALLEY),
		"Green went through the valley (%s)" % green.summarize()
	)

	green.clear()
	_stroke(MIDDLE_OF_BRIDGE, MOUSE_BUTTON_LEFT)
	_stroke(WALL, MOUSE_BUTTON_LEFT)
	say("Painted the bridge back, with a wall on it")
	await _rebake(graph)
	expect(
		(
			await arrives(green)
			and not green.has_been_in(VALLEY)
			and NavPath2D.LINK_JUMP in green.links
		),
		"Green went back over the bridge and the wall (%s)" % green.summarize()
	)


## Gives the graph time to notice an edit. A headless game runs far ahead of the clock, so this
## also holds the game back to real time while the bake's thread is at work.
func _rebake(graph: NavGraph2D) -> void:
	for tick in ceili(0.6 * Engine.physics_ticks_per_second):
		await get_tree().physics_frame
		var deadline := Time.get_ticks_msec() + 10_000
		while graph.is_baking() and Time.get_ticks_msec() < deadline:
			OS.delay_msec(16)
			await get_tree().physics_frame


func _plans_to_cross(journal: SampleJournal, area: Rect2) -> bool:
	return Array(journal.agent.get_current_path().get_points()).any(area.has_point)


func _stroke(cells: Rect2i, button: MouseButton) -> void:
	for row in range(cells.position.y, cells.end.y):
		for column in range(cells.position.x, cells.end.x):
			click((Vector2(column, row) + Vector2(0.5, 0.5)) * CELL, button)
