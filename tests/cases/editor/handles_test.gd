@tool
extends "res://tests/support/editor_case.gd"


func test_a_links_end_is_dragged_in_one_undo_step_and_warns_over_nothing() -> void:
	var link := await _select(NavLink2D.new(), Vector2(40, 48))
	await check_warning(link, "Its end has no floor below it")
	await drag([Vector2(104, 48), Vector2(150, 0), Vector2(340, 40)])
	check_eq(link.end, Vector2(300, -8))
	await check_warning(link, "")
	await drag([Vector2(340, 40), Vector2(200, 0)], MOUSE_BUTTON_RIGHT)
	check_eq([link.end, history().get_history_count()], [Vector2(300, -8), 1])
	await undo()
	check_eq(link.end, Vector2(64, 0))
	await redo()
	await change(link, "cost", NAN)
	await check_warning(link, "Cost is NaN")


func test_a_handle_follows_the_mouse_on_a_turned_and_scaled_node() -> void:
	var link := await _select(NavLink2D.new(), Vector2(40, 48))
	link.transform = Transform2D(0.3, Vector2(2, 2), 0, link.position)
	var handle := link.to_global(link.end)
	await drag([handle, handle + Vector2(40, -30)])
	check_near(link.to_global(link.end), handle + Vector2(40, -30), 0.01)


func test_a_spring_is_resized_and_aimed() -> void:
	var spring := await _select(NavSpring2D.new(), Vector2(40, 44))
	await drag([Vector2(48, 48), Vector2(56, 20)])
	check_eq(spring.size, Vector2(32, 1))
	spring.rotation = 1.0
	await drag([Vector2(40, -18.5), Vector2(50, -28.5)])
	check_near(spring.launch_velocity, Vector2(80, -580), 0.01)
	await undo()
	await undo()
	check_eq([spring.size, spring.launch_velocity], [Vector2(16, 8), Vector2(0, -500)])


func _select(node: Node2D, at: Vector2) -> Node2D:
	node.position = at
	await edit_level(CHASM, [named(node, "Subject")])
	await Editor.select(root.get_node("Subject"))
	return root.get_node("Subject")
