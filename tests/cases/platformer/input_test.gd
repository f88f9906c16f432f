extends "res://tests/support/platformer_case.gd"
## CONTROL_INPUT: the agent presses buttons, and the body's own script moves it.

const Player := preload("res://tests/support/player.gd")
const Platforms := preload("res://tests/fixtures/platforms.gd")
const HEAVY := Player.HEAVY
const COURSE := [
	"                           ###",
	"                              ",
	"                      ---     ",
	"                              ",
	"              /##   #######   ",
	"######    #######             ",
]
const STOREYS := ["        ", "--------", "        ", "        ", "        ", "########"]
const TOWER := ["      ", "##-###", "      ", "      ", "      ", "      ", "      ", "######"]


func test_it_plays_a_course_and_never_touches_the_body() -> void:
	build(COURSE)
	for rate in [30, 60, 120]:
		set_tick_rate(rate)
		var player := _player(Levels.feet(1, 4))
		player.floor_block_on_wall = false
		await check_trip(player, Levels.feet(28, -1), "up at %d Hz" % rate)
		await check_trip(player, Levels.feet(1, 4), "back at %d Hz" % rate)
		check_eq(player.touches, 0)
		check_eq([player.floor_snap_length, player.floor_block_on_wall], [4.0, false])
		check(player.jumps >= 5 and player.landings >= player.jumps)
		check_eq(player.agent.get_input_vector(), Vector2.ZERO)
		player.free()


func test_the_body_gets_the_buttons_in_the_tick_of_the_order() -> void:
	build(COURSE)
	var player := _player(Levels.feet(1, 4))
	player.process_physics_priority = -5
	await ticks(10)
	player.agent.move_to(Levels.feet(4, 4))
	await ticks(1)
	check(player.velocity.x > 0.0)


func test_it_corrects_for_a_controller_that_is_off_or_that_eases() -> void:
	build(COURSE)
	var players := [_player(Levels.feet(1, 4))]
	players[0].eases = true
	for setting in ["move_speed", "jump_height", "gravity", "acceleration", "air_acceleration"]:
		for share in [0.95, 1.05]:
			players.append(_player(Levels.feet(1, 4)))
			players[-1].numbers[setting] *= share
	for goal in [Levels.feet(28, -1), Levels.feet(1, 4)]:
		await check_trips(players.map(func(it): return [it, goal]))


func test_digital_input_is_all_or_nothing() -> void:
	build(COURSE)
	var player := _player(Levels.feet(1, 4))
	player.agent.digital_input = true
	await check_trip(player, Levels.feet(28, -1))
	check(player.inputs.keys().all(func(it): return it in [-1.0, 0.0, 1.0]), str(player.inputs))


func test_it_drops_by_down_or_by_down_and_jump() -> void:
	build(STOREYS)
	for with_jump in [false, true]:
		var player := _player(Levels.feet(3, 0))
		player.agent.drop_with_jump = with_jump
		await check_trip(player, Levels.feet(4, 4))
		check_eq(player.flights(), [NavPath2D.LINK_DROP])


func test_it_climbs_up_and_down() -> void:
	var ladder := _build_tower()
	var player := _player(Levels.feet(5, 6))
	player.ladders = [ladder]
	await check_trip(player, Levels.feet(4, 0), "up")
	check(NavAgent2D.STATE_CLIMBING in player.states)
	player.agent.profile.max_fall_height = 2.0
	await seconds(0.5)
	await check_trip(player, Levels.feet(0, 6), "down")


func test_it_makes_each_move_by_its_button() -> void:
	var trials := [
		[{air_jumps = 1}, ["     ##", "     ##", "     ##", "     ##", "     ##", "#######"]],
		[
			{wall_jump_height = 3.0},
			["#    ##", "#    ##", "#    ##", "#    ##", "#    ##", "#######"]
		],
		[{dash_distance = 5.0}, ["", "", "", "", "", "####          ####"]],
	]
	for trial in trials:
		build(trial[1])
		var player := _player(Levels.feet(2, 4), trial[0])
		var goal := Levels.feet(16, 4) if "dash_distance" in trial[0] else Levels.feet(6, -1)
		await check_no_way(_player(Levels.feet(2, 4)), goal, str(trial[0]))
		await check_trip(player, goal, str(trial[0]))
		empty_world()


func test_it_rides_a_platform() -> void:
	build(["####            ####"])
	world.add_child(Platforms.make([Vector2(88, 0), Vector2(232, 0)], {wait_time = 1.5}, 48.0))
	var player := _player(Levels.feet(1, -1))
	await check_trip(player, Levels.feet(18, -1))
	check(NavPath2D.LINK_RIDE in player.links)


func test_a_link_that_fails_twice_is_left_out_with_one_warning() -> void:
	build(["     ####", "     ####", "     ####", "#########"])
	var player := _player(Levels.feet(1, 2))
	player.numbers.jump_height = 2.0
	expect_message("jump_height is 3.25, and the controller's looks like 2.0")
	player.agent.move_to(Levels.feet(7, -1))
	check(await result_of(player) in [NavAgent2D.RESULT_STUCK, NavAgent2D.RESULT_UNREACHABLE])
	check_eq(player.jumps, 2)
	await check_no_way(player, Levels.feet(7, -1))
	check(not player.agent.find_path(Levels.feet(7, -1)).is_complete())
	var other := _player(Levels.feet(1, 2))
	await check_trip(other, Levels.feet(7, -1), "another agent still has it")

	player.numbers.jump_height = 3.5
	player.agent.profile.jump_height = 3.5
	await seconds(0.5)
	player.agent.move_to(Levels.feet(7, -1))
	check_eq(await result_of(player), NavAgent2D.RESULT_ARRIVED, "with new numbers")


func test_a_controller_that_cannot_drop_goes_round() -> void:
	build(["#", "#-----------", "#", "#", "#", "##################"])
	var player := _player(Levels.feet(2, 0))
	player.can_drop = false
	expect_message("can_drop_through")
	player.agent.move_to(Levels.feet(2, 4))
	check_eq(await result_of(player), NavAgent2D.RESULT_ARRIVED)
	check_eq(player.flights().count(NavPath2D.LINK_DROP), 2)


func test_a_controller_that_cannot_climb_gives_up() -> void:
	_build_tower()
	var player := _player(Levels.feet(5, 6))
	expect_message("can_climb_ladders")
	player.agent.move_to(Levels.feet(4, 0))
	check(await result_of(player) in [NavAgent2D.RESULT_STUCK, NavAgent2D.RESULT_UNREACHABLE])
	await check_no_way(player, Levels.feet(4, 0))


func test_it_goes_on_after_the_game_has_thrown_or_moved_the_body() -> void:
	build(COURSE)
	var player := _player(Levels.feet(1, 4))
	player.agent.move_to(Levels.feet(28, -1))
	for round_number in 3:
		await reach_state(player, NavAgent2D.STATE_JUMPING)
		await ticks(5)
		player.position = Levels.feet(1, 4)
		player.velocity = Vector2.ZERO
		await ticks(5)
	var before := player.velocity
	player.agent.apply_knockback(Vector2(0, -200), 0.5)
	check_eq(player.velocity, before)
	player.velocity = Vector2(0, -200)
	await seconds(0.2)
	check_eq(player.agent.get_input_vector(), Vector2.ZERO)
	check_eq(await result_of(player), NavAgent2D.RESULT_ARRIVED)


func test_it_takes_only_the_links_that_a_script_carries_out() -> void:
	build(["####                ####"])
	var link := NavLink2D.new()
	link.position = Levels.feet(2, -1)
	link.end = Levels.feet(21, -1) - link.position
	world.add_child(link)
	var player := _player(Levels.feet(0, -1))
	await check_no_way(player, Levels.feet(23, -1))
	link.kind = NavLink2D.KIND_SCRIPT
	player.agent.link_reached.connect(
		func(_link, _from, to):
			player.position = to
			player.agent.finish_link()
	)
	await check_trip(player, Levels.feet(23, -1))


func test_a_behaviour_chases_by_input() -> void:
	build(COURSE)
	var player := _player(Levels.feet(1, 4))
	var target := spawn(Levels.feet(23, 3))
	player.agent.follow(target, 20.0)
	check(await until(func(): return player.position.distance_to(target.position) < 21.0, 15.0))
	await seconds(1.0)
	check_eq([player.agent.get_input_vector(), player.touches], [Vector2.ZERO, 0])


func test_control_can_change_in_play() -> void:
	build(COURSE)
	var player := _player(Levels.feet(1, 4))
	player.agent.control = NavAgent2D.CONTROL_BODY
	player.set_physics_process(false)
	await check_trip(player, Levels.feet(11, 4))
	check_eq(player.agent.process_physics_priority, 0)
	player.agent.control = NavAgent2D.CONTROL_INPUT
	player.set_physics_process(true)
	check_eq(player.floor_snap_length, 4.0)
	await check_trip(player, Levels.feet(1, 4))


func test_bad_settings_get_one_message_each() -> void:
	build(COURSE)
	var holder := Node2D.new()
	var agent := NavAgent2D.new()
	holder.add_child(agent)
	world.add_child(holder)
	expect_message("control cannot be 7")
	expect_message("CONTROL_INPUT needs a CharacterBody2D")
	agent.control = 7
	agent.control = NavAgent2D.CONTROL_INPUT
	agent.move_to(Levels.feet(1, 4))
	await ticks(10)
	check_eq([agent.get_last_result(), holder.position], [NavAgent2D.RESULT_UNREACHABLE, Vector2()])


func test_a_body_whose_script_ignores_the_buttons_is_stuck() -> void:
	build(COURSE)
	var player := _player(Levels.feet(1, 4))
	await ticks(5)
	player.set_physics_process(false)
	allow_message("twice failed")
	player.agent.move_to(Levels.feet(4, 4))
	check_eq(await result_of(player), NavAgent2D.RESULT_STUCK)


func _player(at: Vector2, settings := {}) -> Player:
	return spawn(at, Player.new("box", Vector2(12.8, 14.4), profile(HEAVY.merged(settings, true))))


func _build_tower() -> Rect2:
	build(TOWER)
	var ladder := Levels.area(Levels.cells(2, 1, 1, 6))
	ladder.add_to_group("nav_ladder")
	world.add_child(ladder)
	return Levels.cells(2, 1, 1, 6)
