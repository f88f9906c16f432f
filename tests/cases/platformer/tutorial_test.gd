extends "res://tests/runner/test_case.gd"
## docs/tutorial-2d.md does what it says, with the nodes and the scripts that are on the page.

const Tutorial := preload("res://tests/support/tutorial.gd")

var _walker: CharacterBody2D


func test_the_walker_goes_to_a_click_and_turns_red_where_it_cannot() -> void:
	await _run("Send a walker")
	for trial in [[Vector2(850, 200), Color.WHITE], [Vector2(1168, -20), Color.RED]]:
		var click := InputEventMouseButton.new()
		click.position = trial[0]
		click.button_index = MOUSE_BUTTON_LEFT
		click.pressed = true
		world.get_viewport().push_input(click, true)
		check(_walker.agent.is_moving())
		await until(func(): return not _walker.agent.is_moving(), 20)
		check_near(_walker.agent.get_feet_position(), Vector2(850, 360), 1.0)
		check_eq(_walker.modulate, trial[1])


func test_the_walker_follows_the_player_up_and_down() -> void:
	var player: CharacterBody2D = (await _run("Follow a player")).get_node("Player")
	var is_beside := func(): return _walker.position.distance_to(player.position) < 41
	check(await until(is_beside, 20), "up")
	Input.action_press("ui_right")
	await seconds(2)
	Input.action_release("ui_right")
	check_near(player.position, Vector2(1150, 590), 1.0)
	check(await until(is_beside, 20), "down")
	Input.action_press("ui_accept")
	check(
		await until(func(): return player.position.y < 590 - 80, 1), "it cannot jump onto a ledge"
	)
	Input.action_release("ui_accept")


func _run(last_heading: String) -> Node:
	var level := Tutorial.new("tutorial-2d.md").build(last_heading)
	world.add_child(level)
	_walker = level.get_node("Walker")
	await ticks(2)
	return level
