extends "res://tests/support/enemy_case.gd"
## Agents and behaviours under a plain Node2D or an Area2D.

const Footing := preload("res://tests/support/footing.gd")
const Movers := preload("res://tests/support/movers.gd")
const SIGNALS := ["state_changed", "facing_changed", "link_started", "move_finished"]
## More than it takes for agents to tick in one loop.
const CROWD := 70


func test_it_makes_the_same_trip_as_a_body_with_the_same_signals() -> void:
	build_room({Rect2i(6, 9, 1, 1): "/", Rect2i(7, 9, 2, 1): "#", Rect2i(11, 7, 3, 1): "-"})
	fill(Rect2i(16, 2, 2, 8), "#")
	add_area(Rect2(15, 2, 1, 8), "nav_ladder")
	fill(Rect2i(15, 2, 1, 1), "-")
	var agents := [spawn(at(2)).agent, _add(at(2))]
	var logs := agents.map(_record)
	await ticks(5)
	for goal in [at(12, 6), at(17, 1), at(30)]:
		for agent in agents:
			agent.move_to(goal)
		await until(func(): return not agents.any(func(it): return it.is_moving()), 20)
		check_eq(agents[1].get_last_result(), NavAgent2D.RESULT_ARRIVED)
		check_near(agents[1].get_parent().position, goal, 0.5)
	check_eq(logs[1], logs[0])


func test_a_knockback_throws_it_as_far_as_a_body_and_walls_stop_it() -> void:
	build_room()
	var flyer := Enemy.new(FlyingAgent2D.new())
	flyer.position = at(8, 8)
	world.add_child(flyer)
	var pairs := [
		[spawn(at(8)).agent, _add(at(8))], [flyer.agent, _add(at(8, 8), FlyingAgent2D.new())]
	]
	await ticks(5)
	for push in [Vector2(150, -200), Vector2(-900, 0)]:
		for agent in pairs[0] + pairs[1]:
			agent.apply_knockback(push, 0.5)
		await seconds(1.5)
		for pair in pairs:
			check_near(pair[1].get_feet_position(), pair[0].get_feet_position(), 2.5, str(push))
	check_near(pairs[0][1].get_feet_position().x, CELL + 6.4, 0.2)


func test_an_area_s_shapes_give_the_size_and_the_feet() -> void:
	build_room({Rect2i(10, 0, 2, 9): "#"}, 20)
	var tall := Levels.area(Rect2(at(3) - Vector2(5, 24), Vector2(10, 24)))
	var agent := _add(tall.position, NavAgent2D.new(), tall)
	var small := _add(at(3))
	agent.move_to(at(16), true)
	small.move_to(at(16))
	await until(func(): return not agent.is_moving() and not small.is_moving(), 10)
	check_eq(small.get_last_result(), NavAgent2D.RESULT_ARRIVED)
	check_eq(agent.get_last_result(), NavAgent2D.RESULT_PARTIAL)
	check_near(tall.position, Vector2(10 * CELL - 5, at(3).y - 12), 1.0)


func test_it_rides_a_ferry_and_a_deck_that_never_docks_alone_and_in_a_crowd() -> void:
	for count in [1, CROWD]:
		build(["", "####            ####         ####"])
		add_ferry(4, 16, 0)
		var deck := Movers.deck()
		world.add_child(Movers.shuttle(deck, "tween", Vector2(356, 16), Vector2(428, 16), 1.5))
		var jumper := profile({jump_height = 1.5})
		var agents := range(count).map(func(_index): return _add(at(0, 0)))
		await until(func(): return graph.get_motion_period(deck) > 0, 20)
		for agent in agents:
			agent.profile = jumper
			agent.move_to(at(31, 0))
		await until(func(): return not agents.any(func(it): return it.is_moving()), 40)
		var late := agents.filter(
			func(it): return it.get_feet_position().distance_to(at(31, 0)) > 1
		)
		check_eq(late.size(), 0, "of %d, one is at %s" % [count, agents[0].get_feet_position()])
		clear()


func test_every_behaviour_attacks_from_a_node_or_an_area() -> void:
	for kind in KINDS:
		build_room({Rect2i(10, 8, 1, 2): "#"})
		spawn_player(at(16))
		var area := Levels.area(Rect2(at(3) - Vector2(6, 12), Vector2(12, 12)))
		var attacks := {}
		for parent in [Node2D.new(), area]:
			var mind := behaviour(kind, RELENTLESS)
			mind.attack_started.connect(func(_target): attacks[parent] = true)
			parent.add_child(mind)
			var agent: Node = FlyingAgent2D.new() if kind == "FlyingChaser" else NavAgent2D.new()
			_add(area.position, agent, parent)
		check(await until(func(): return attacks.size() == 2, 15), kind)
		clear()


func test_it_is_never_in_the_air_or_in_the_terrain_while_tiles_come_and_go() -> void:
	build(Footing.HILLS)
	var footing := Footing.new(world)
	var agents := range(8).map(func(index): return _add(at(1 + 3 * index, 1)))
	var random := RandomNumberGenerator.new()
	random.seed = 3
	var before := tiles.get_used_cells().size()
	await ticks(2)
	for turn in 50:
		var agent: NavAgent2D = agents[turn % agents.size()]
		Footing.dig(tiles, agent.get_feet_position(), turn % 4 == 3)
		graph.bake()
		agents[(turn + 3) % 6].move_to(
			at(random.randi_range(1, 22), random.randi_range(0, 7)), true
		)
		for tick in 15:
			await ticks(1)
			for other in agents:
				footing.judge(other.get_feet_position(), other.get_state())
	check_eq(footing.faults.slice(0, 3), [])
	check(tiles.get_used_cells().size() < before - 10, "little was dug")


func test_it_waits_where_it_is_for_a_graph_and_leaves_a_level_s_root_alone() -> void:
	var agent := _add(at(3, 2))
	await ticks(10)
	check_eq(agent.get_parent().position, at(3, 2))
	build_room()
	expect_message("its parent is not a CharacterBody2D")
	world.add_child(NavAgent2D.new())
	await seconds(1.5)
	check_near(agent.get_parent().position, at(3), 0.1)
	check_eq(world.position, Vector2.ZERO)


func test_what_it_carries_is_no_part_of_the_level() -> void:
	build_room()
	var agent := _add(at(3))
	var spikes := Levels.area(Rect2(-8, -16, 16, 16))
	spikes.add_to_group("nav_hazard")
	agent.get_parent().add_child(spikes)
	await ticks(3)
	var bakes := record_bakes()
	agent.move_to(at(12))
	await until(func(): return not agent.is_moving(), 5)
	check_eq([agent.get_last_result(), bakes], [NavAgent2D.RESULT_ARRIVED, []])


func test_a_crowd_keeps_pace_pauses_and_can_be_freed_from_its_signals() -> void:
	build_room()
	var alone := _add(at(2))
	alone.process_physics_priority = 1
	var agents := range(CROWD).map(func(_index): return _add(at(2)))
	await ticks(5)
	for agent in agents + [alone]:
		agent.move_to(at(12))
	agents[0].get_parent().process_mode = Node.PROCESS_MODE_DISABLED
	agents[1].move_finished.connect(func(_result): agents[2].get_parent().free())
	agents[3].move_finished.connect(func(_result): agents[3].get_parent().free())
	await seconds(1)
	check_near(agents[0].get_feet_position(), at(2), 0.1)
	check_eq(agents[-1].get_feet_position(), alone.get_feet_position())
	agents[0].get_parent().process_mode = Node.PROCESS_MODE_INHERIT
	await seconds(1.5)
	check(not is_instance_valid(agents[2]) and not is_instance_valid(agents[3]))
	for agent in agents.slice(4):
		agent.get_parent().free()
	await seconds(1)
	check_near(agents[0].get_feet_position(), at(12), 0.5)


func _add(where: Vector2, agent: Node = NavAgent2D.new(), parent := Node2D.new()) -> Node:
	parent.position = where
	parent.add_child(agent)
	world.add_child(parent)
	return agent


func _record(agent: Node) -> Array:
	var events := []
	for event in SIGNALS:
		agent.connect(event, func(value): events.append([event, value]))
	for event in ["jumped", "landed"]:
		agent.connect(event, func(): events.append(event))
	return events
