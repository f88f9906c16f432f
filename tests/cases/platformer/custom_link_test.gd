extends "res://tests/support/agents_case.gd"
## NavLink2D, for walkers and flyers.

const ARRIVED := NavAgent2D.RESULT_ARRIVED


func test_a_teleporter_and_a_glide_lead_both_ways_at_any_tick_rate() -> void:
	for case in [[NavLink2D.KIND_TELEPORT, 30], [NavLink2D.KIND_GLIDE, 120]]:
		set_tick_rate(case[1])
		var link := _build(case[0])
		var entered := record(link.entered)
		var exited := record(link.exited)
		var bodies := spawn_both(at(14))
		var states := bodies.map(func(it): return record(it.agent.state_changed))
		for goal in [at(26), at(14)]:
			for body in bodies:
				check_eq(
					Array(body.agent.find_path(goal).get_link_types()),
					[0, NavPath2D.LINK_CUSTOM, 0]
				)
				body.agent.move_to(goal)
			await check_ends(bodies, ARRIVED, goal)
		for index in 2:
			check_eq(
				[entered.count(bodies[index].agent), exited.count(bodies[index].agent)], [2, 2]
			)
			check_eq(states[index].count(NavAgent2D.STATE_ON_LINK), 2)
			var was_in_the_wall := Array(bodies[index].trail).any(
				func(it): return absf(it.x - at(20).x) < 8
			)
			check_eq(was_in_the_wall, link.kind == NavLink2D.KIND_GLIDE)
		check_eq(SurefootProbe.get_setbacks(bodies[0].agent), 0)
		empty_world()


func test_a_link_is_taken_only_where_it_saves_time() -> void:
	build_room()
	var link := _add_link(at(4), at(30))
	for body in spawn_both(at(2)):
		for case in [[0.5, 32, true], [0.5, 12, false], [6.0, 32, false]]:
			link.cost = case[0]
			check_eq(
				NavPath2D.LINK_CUSTOM in body.agent.find_path(at(case[1])).get_link_types(),
				case[2],
				str(case)
			)


func test_changes_apply_at_once_and_bake_nothing() -> void:
	var link := _build()
	var bodies := spawn_both(at(14))
	graph.find_path(at(14), at(26))
	await ticks(3)
	var bakes := record_bakes()
	var chunks := SurefootProbe.get_chunks_baked()
	var changes := [
		[link, "enabled", false, true],
		[link, "navigation_layers", 2, 1],
		[link, "end", Vector2(16, 0), link.end],
		[link, "position", at(22), link.position],
	]
	for change in changes:
		for is_open in [false, true]:
			change[0][change[1]] = change[3] if is_open else change[2]
			check_eq(graph.find_path(at(14), at(26)).is_complete(), is_open, change[1])
			check_eq(graph.get_reach(at(14)).has_point(at(26)), is_open, change[1])
			for body in bodies:
				check_eq(body.agent.find_path(at(26)).is_complete(), is_open, change[1])
	link.bidirectional = false
	link.navigation_layers = 2
	for body in bodies:
		body.agent.navigation_layers = 3
		var reach: NavReach2D = body.agent.get_reach()
		check(reach.has_point(at(26)) and not reach.has_way_back(at(26)), body.name)
	await seconds(1.0)
	check_eq([bakes, SurefootProbe.get_chunks_baked()], [[], chunks])


func test_followers_plan_again_on_the_next_tick() -> void:
	var link := _build()
	link.enabled = false
	var target := add_marker(at(28))
	var bodies := spawn_both(at(10))
	for body in bodies:
		body.agent.follow(target, 16.0)
	for is_open in [false, true, false, true]:
		link.enabled = is_open
		await ticks(2)
		check_eq(bodies.map(func(it): return it.agent.is_target_reachable()), [is_open, is_open])
	Levels.paint(tiles, Vector2i(2, ROW), "#")
	await seconds(4.0)
	for body in bodies:
		check_near(body.position, at(27), 1.0, body.name)


func test_a_script_has_the_body_until_it_finishes() -> void:
	var link := _build(NavLink2D.KIND_SCRIPT)
	for body in spawn_both(at(14)):
		var own_settings := [CharacterBody2D.MOTION_MODE_GROUNDED, deg_to_rad(45)]
		body.agent.move_to(at(26))
		var call: Array = await body.agent.link_reached
		check_eq(call[0], link)
		check_near(call[1], at(17), 0.5)
		check_near(call[2], at(23), 0.5)
		check_eq(body.motion_mode, own_settings[0])
		check_near(body.floor_max_angle, own_settings[1], 0.001)
		var rope := add_marker(body.position)
		body.reparent(rope)
		rope.position = at(30, 5)
		await seconds(0.5)
		check_eq(
			[body.global_position, body.agent.get_state()], [at(30, 5), NavAgent2D.STATE_ON_LINK]
		)
		check_eq(body.agent.get_current_path().get_link_types()[0], NavPath2D.LINK_CUSTOM)
		body.reparent(world)
		body.agent.finish_link()
		body.agent.finish_link()
		await check_ends([body], ARRIVED, at(26))


func test_a_link_that_times_out_or_refuses_or_is_freed_gives_the_body_back() -> void:
	expect_message("has timed out", 2)
	for case in ["timeout", "refusal", "freed", "teleport"]:
		var link := _build(NavLink2D.KIND_SCRIPT)
		link.timeout = 0.5 if case == "timeout" else 100.0
		var bodies := spawn_both(at(16))
		var calls := bodies.map(func(it): return record(it.agent.link_reached))
		for body in bodies:
			body.agent.move_to(at(26))
			if case == "refusal":
				body.agent.link_reached.connect(body.agent.finish_link.unbind(3))
		await until(func(): return calls.all(func(it): return it), 5.0)
		var result := NavAgent2D.RESULT_STUCK
		if case == "freed":
			link.free()
			result = NavAgent2D.RESULT_UNREACHABLE
		elif case == "teleport":
			bodies.map(func(it): it.agent.teleport(at(17)))
			result = NavAgent2D.RESULT_CANCELLED
		await check_ends(bodies, result, at(17), 3.0)
		for index in 2:
			check_eq(calls[index].size(), 2 if result == NavAgent2D.RESULT_STUCK else 1, case)
			check_eq(bodies[index].agent.get_state(), NavAgent2D.STATE_IDLE, case)
		empty_world()


func test_a_closed_zone_counts_only_at_an_end() -> void:
	_build()
	var zone: NavZone2D = with(NavZone2D.new(), {blocked = true, position = at(20)})
	var shape := with(RectangleShape2D.new(), {size = Vector2(32, 64)})
	zone.add_child(with(CollisionShape2D.new(), {shape = shape}))
	world.add_child(zone)
	var bodies := spawn_both(at(14))
	for column in [20, 23]:
		zone.position = at(column)
		graph.bake()
		for body in bodies:
			check_eq(body.agent.find_path(at(28)).is_complete(), column == 20, body.name)
	check("opening the NavZone2D at (376, 160)" in graph.explain(at(14), at(28)))


func test_a_link_may_end_where_a_walker_must_crouch() -> void:
	_build()
	fill(Rect2i(21, ROW - 1, 5, 1), "#")
	var walker := Walker.new("box", Vector2(12, 28), profile({crouch_height = 0.8}))
	spawn(at(14), walker)
	for goal in [at(28), at(14)]:
		await check_trip(walker, goal)
	check(
		walker.highest_rise() < 1.0 and Array(walker.trail).all(func(it): return it.y < at(0).y + 1)
	)


func test_chasers_go_through_a_teleporter() -> void:
	_build()
	spawn_player(at(28))
	for kind in ["GroundChaser", "FlyingChaser"]:
		check(await hits_again(spawn_enemy(kind, at(14), RELENTLESS)), kind)


func test_its_signals_may_free_the_body_or_the_level() -> void:
	var link := _build(NavLink2D.KIND_SCRIPT)
	link.timeout = 0.1
	expect_message("has timed out", 2)
	for kind in AGENTS:
		for event in ["entered", "link_reached", "exited"]:
			var body := spawn_agent(kind, at(16))
			var source: Node = body.agent if event == "link_reached" else link
			await check_freed_on(Signal(source, event), body, body.agent.move_to.bind(at(26)))
	var holder := add_marker(Vector2.ZERO)
	link.reparent(holder)
	link.entered.connect(func(_agent): holder.free())
	var last := spawn_agent("NavAgent2D", at(16))
	last.agent.move_to(at(26))
	await check_ends([last], NavAgent2D.RESULT_UNREACHABLE, at(17))


func test_each_mistake_gets_one_warning() -> void:
	var link := _build(NavLink2D.KIND_SCRIPT)
	fill(Rect2i(0, ROW + 1, 40, 8), "#")
	for text in [
		"end is inside the terrain",
		"start has no floor",
		"end is not a finite",
		"cost is NaN",
		"speed is 0",
		"kind cannot be 7",
		"has timed out"
	]:
		expect_message(text)
	_add_link(at(4), at(8, ROW + 5))
	_add_link(at(50), at(8))
	_add_link(at(4), Vector2(NAN, 0))
	var body := spawn_agent("NavAgent2D", at(16))
	link.timeout = 0.1
	for repeat in 2:
		link.cost = NAN
		link.kind = 7
		await ticks(2)
		link.cost = 0.5
	link.speed = 0.0
	body.agent.move_to(at(26))
	await check_ends([body], NavAgent2D.RESULT_STUCK, at(17))


func test_links_work_with_an_asset_and_are_in_a_snapshot() -> void:
	var link := _build()
	var data := graph.bake_to_data()
	graph.free()
	link.kind = NavLink2D.KIND_GLIDE
	graph = with(NavGraph2D.new(), {baked_data = data, debug_draw = true})
	world.add_child(graph)
	await ticks(2)
	check(not graph.is_baked_data_stale() and graph.find_path(at(14), at(26)).is_complete())
	check_eq(graph.export_snapshot("user://links.ron"), OK)
	check("transport: Glide" in FileAccess.get_file_as_string("user://links.ron"))
	DirAccess.remove_absolute("user://links.ron")


## Two rooms, and a link from column 17 in one to column 23 in the other.
func _build(kind := NavLink2D.KIND_TELEPORT) -> NavLink2D:
	build_two_rooms()
	return with(_add_link(at(17), at(23)), {kind = kind})


func _add_link(from: Vector2, to: Vector2) -> NavLink2D:
	var link: NavLink2D = with(NavLink2D.new(), {position = from, end = to - from})
	world.add_child(link)
	return link
