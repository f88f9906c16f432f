extends "res://tests/support/platformer_case.gd"
## Air jumps, wall jumps, dashes, and ledge and ladder grabs, with real bodies.

const SIGNALS := ["jumped", "air_jumped", "wall_jumped", "dashed", "ledge_grabbed", "landed"]
const SHELF := ["", "      ###", "", "", "", "", "", "############"]
const LOW_SHELF := ["", "      ###", "", "", "", "############"]
const CLIFF := ["", "     ##", "     ##", "     ##", "     ##", "     ##", "     ##", "#######"]
const GAP := ["", "###       ###"]
const LADDER := ["", "      ###", "", "", "", "", "", "", "######"]
const WALL := {wall_jump_height = 3.5, wall_jump_lock = 0.1}
## The level, the settings, the start, the goal, and the signal of the move.
const TRIPS := [
	[SHELF, {air_jumps = 1}, Vector2i(1, 6), Vector2i(7, 0), "air_jumped"],
	[CLIFF, WALL, Vector2i(1, 6), Vector2i(6, 0), "wall_jumped"],
	[GAP, {dash_distance = 4.0}, Vector2i(0, 0), Vector2i(11, 0), "dashed"],
	[LOW_SHELF, {ledge_grab = true}, Vector2i(1, 4), Vector2i(7, 0), "ledge_grabbed"],
]


func test_each_move_opens_a_way_and_tells_of_itself() -> void:
	var heard := []
	var states := []
	for trip in TRIPS:
		empty_world()
		build(trip[0])
		await check_no_way(spawn(_at(trip[2])), _at(trip[3]))
		var walker := spawn_with(_at(trip[2]), trip[1].merged({wall_slide_speed = 2.0}))
		await ticks(3)
		heard.append(_listen(walker))
		await check_trip(walker, _at(trip[3]), str(trip[1]))
		check_eq(walker.flights(), [NavPath2D.LINK_JUMP])
		states.append(walker.states)
	check_eq(heard[0], ["jumped", "air_jumped", "landed"])
	check_eq(heard[1], ["jumped", "wall_jumped -1", "landed"])
	check_eq(heard[2], ["jumped", "dashed 1", "landed"])
	check_eq(heard[3], ["jumped", "ledge_grabbed", "landed"])
	check(NavAgent2D.STATE_WALL_SLIDING in states[1])
	check(NavAgent2D.STATE_DASHING in states[2])
	check(NavAgent2D.STATE_HANGING in states[3])


func test_a_ladder_is_caught_in_the_air_and_jumped_from() -> void:
	build(LADDER)
	var ladder := Levels.area(Rect2(64, 32, 16, 64))
	ladder.add_to_group("nav_ladder")
	world.add_child(ladder)
	await check_no_way(spawn(Levels.feet(1, 7)), Levels.feet(7, 0))
	var walker := spawn_with(Levels.feet(1, 7), {can_grab_ladders = true})
	await check_trip(walker, Levels.feet(7, 0))
	check_eq(walker.flights(), [NavPath2D.LINK_JUMP, NavPath2D.LINK_CLIMB, NavPath2D.LINK_JUMP])
	check_eq(walker.jumps, 2)


func test_a_move_unlocked_in_play_opens_a_way_while_the_old_graph_serves() -> void:
	build(SHELF)
	var walker := spawn_with(Levels.feet(0, 6), {})
	await check_no_way(walker, Levels.feet(7, 0))
	walker.agent.move_to(Levels.feet(11, 6))
	await seconds(0.3)
	walker.states.clear()
	walker.agent.profile.air_jumps = 1
	check_arrival(walker, await result_of(walker), Levels.feet(11, 6))
	check_eq(walker.states, [NavAgent2D.STATE_IDLE], "it stopped on the way")
	await check_trip(walker, Levels.feet(7, 0))


func test_knockback_in_a_move_ends_it_and_the_order_goes_on() -> void:
	var states := [
		NavAgent2D.STATE_WALL_SLIDING, NavAgent2D.STATE_DASHING, NavAgent2D.STATE_HANGING
	]
	for index in states.size():
		var trip: Array = TRIPS[index + 1]
		empty_world()
		build(["", "#".repeat(30)] if index == 1 else trip[0])
		var walker := spawn_with(_at(trip[2]), trip[1].merged({wall_slide_speed = 2.0}))
		walker.agent.move_to(_at(trip[3]))
		await reach_state(walker, states[index])
		walker.agent.apply_knockback(Vector2(-20, 0), 0.3)
		await ticks(2)
		check_eq(walker.agent.get_state(), NavAgent2D.STATE_SUSPENDED)
		check_eq(await result_of(walker), NavAgent2D.RESULT_ARRIVED, str(trip[1]))


func test_moves_hold_at_another_time_scale() -> void:
	for scale in [0.4, 2.5]:
		for trip in TRIPS:
			empty_world()
			build(trip[0])
			var walker := spawn_with(_at(trip[2]), trip[1])
			var heard := _listen(walker)
			Engine.time_scale = scale
			await check_trip(walker, _at(trip[3]), "%s at %s" % [trip[1], scale])
			Engine.time_scale = 1.0
			check_eq(heard.filter(func(it): return it.begins_with(trip[4])).size(), 1)


func test_a_handler_of_any_move_may_free_the_body() -> void:
	for trip in TRIPS:
		empty_world()
		build(trip[0])
		var walker := spawn_with(_at(trip[2]), trip[1])
		var id := walker.get_instance_id()
		walker.agent.connect(trip[4], func(_way = 0): instance_from_id(id).free())
		walker.agent.move_to(_at(trip[3]))
		check(await until(func(): return not is_instance_id_valid(id), 5.0), trip[4])


func test_an_asset_holds_the_moves() -> void:
	build(CLIFF)
	graph.profiles = [profile(WALL)]
	graph.bake()
	var data := graph.bake_to_data()
	graph.free()
	var baked := SurefootProbe.get_chunks_baked()
	graph = NavGraph2D.new()
	graph.profiles = [profile(WALL)]
	graph.baked_data = data
	world.add_child(graph)
	check(graph.find_path(Levels.feet(1, 6), Levels.feet(6, 0), profile(WALL)).is_complete())
	check_eq(SurefootProbe.get_chunks_baked(), baked)


func test_a_bad_setting_gets_one_message() -> void:
	build(SHELF)
	var bad := [["air_jumps", -1], ["air_jumps", 1000], ["move_cost", NAN], ["dash_distance", INF]]
	expect_message("air_jumps is -1. Set it between 0 and 8")
	expect_message("air_jumps is 1000. Set it between 0 and 8")
	expect_message("move_cost is NaN")
	expect_message("dash_distance is inf")
	for entry in bad:
		var walker := spawn_with(Levels.feet(1, 6), {entry[0]: entry[1]})
		await check_no_way(walker, Levels.feet(4, 6), entry[0])
	await seconds(1.0)


func _at(cell: Vector2i) -> Vector2:
	return Levels.feet(cell.x, cell.y)


func _listen(walker: Walker) -> Array:
	var heard := []
	for title in SIGNALS:
		walker.agent.connect(
			title, func(way = ""): heard.append(("%s %s" % [title, way]).strip_edges())
		)
	return heard
