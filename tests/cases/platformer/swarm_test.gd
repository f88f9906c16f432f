extends "res://tests/support/enemy_case.gd"
## NavSwarm2D.

const Footing := preload("res://tests/support/footing.gd")

var _swarm: NavSwarm2D


func test_all_reach_a_target_by_jump_ladder_and_ferry_at_any_tick_rate() -> void:
	for rate in [30, 60, 120]:
		set_tick_rate(rate)
		build_room({Rect2i(6, 8, 1, 2): "#", Rect2i(10, 10, 12, 1): " ", Rect2i(29, 3, 10, 1): "#"})
		add_area(Rect2(28, 3, 1, 7), "nav_ladder")
		add_ferry(10, 22)
		var reached := []
		var ids := _add(20, at(2))
		_swarm.target = spawn_player(at(35, 2))
		_swarm.walker_reached.connect(reached.append)
		await until(func(): return reached.size() >= 20, 60.0)
		await seconds(1.0)
		reached.sort()
		check_eq(reached, ids, "at %d Hz" % rate)
		clear()


func test_they_keep_their_spacing_and_follow_a_target_that_moves() -> void:
	build_room()
	var player := spawn_player(at(10))
	_add(9, at(3))
	with(_swarm, {spacing = 10.0, target = player})
	player.agent.move_to(at(30))
	await seconds(9.0)
	var places := _swarm.get_walker_positions()
	places.sort()
	for index in 9:
		check_near(places[index], at(30) + Vector2(10 * (index - 4), 0), 1.0)
	check_eq(_swarm.get_walkers_in_circle(at(30), 15.0).size(), 3)


func test_ids_are_not_used_again_and_an_unknown_one_is_one_error() -> void:
	build_room()
	expect_message("remove_walker was given")
	expect_message("get_walker_position was given")
	var ids := _add(3, at(5))
	for attempt in 3:
		_swarm.remove_walker(ids[1])
	check_eq(_swarm.get_walker_position(-4), Vector2.ZERO)
	check_eq(Array(_swarm.get_walker_ids()), [ids[0], ids[2]])
	_swarm.clear()
	check(_swarm.add_walker(at(5)) > ids[2])
	check_eq(_swarm.get_walker_count(), 1)


func test_one_that_is_knocked_into_a_pit_falls_and_is_removed() -> void:
	build_room({Rect2i(10, 10, 12, 1): " "})
	var ids := _add(2, at(8))
	var fallen := []
	_swarm.walker_fell.connect(func(id): fallen.append([id, _swarm.has_walker(id)]))
	await ticks(3)
	_swarm.apply_knockback(ids[0], Vector2(150, -200), 0.3)
	check_eq(_swarm.get_walker_state(ids[0]), NavAgent2D.STATE_SUSPENDED)
	await seconds(2.0)
	check_eq(fallen, [[ids[0], true]])
	check_eq(Array(_swarm.get_walker_ids()), [ids[1]])


func test_none_is_ever_in_the_air_or_in_the_terrain_while_tiles_come_and_go() -> void:
	build(Footing.HILLS)
	var footing := Footing.new(world)
	var ids := _add(12, at(2, 1))
	_swarm.spacing = 8.0
	var random := RandomNumberGenerator.new()
	random.seed = 3
	await ticks(2)
	for turn in 50:
		Footing.dig(tiles, _swarm.get_walker_position(ids[turn % 12]), turn % 4 == 3)
		graph.bake()
		if turn % 5 == 0:
			_swarm.move_to(at(random.randi_range(1, 22), random.randi_range(0, 7)))
		for tick in 15:
			await ticks(1)
			for id in ids:
				footing.judge(_swarm.get_walker_position(id), _swarm.get_walker_state(id))
	check_eq(footing.faults.slice(0, 3), [])


func test_it_fills_a_multimesh() -> void:
	build_room()
	_add(3, at(20))
	_swarm.multimesh = with(MultiMesh.new(), {mesh = QuadMesh.new()})
	_swarm.position = Vector2(100, 0)
	_swarm.move_to(at(3))
	await seconds(0.5)
	var floats := _swarm.multimesh.buffer
	check_eq(_swarm.multimesh.visible_instance_count, 3)
	check_near(Vector2(floats[3] + 100, floats[7]), _swarm.get_walker_positions()[0], 0.01)
	check_eq([floats[0], floats[8]], [-1.0, float(NavAgent2D.STATE_WALKING)])


func test_handlers_may_remove_walkers_or_free_the_swarm() -> void:
	build_room()
	for deed in ["remove_walker", "clear", "free"]:
		_add(5, at(5))
		var calls := []
		var swarm := _swarm
		var holder := Node2D.new()
		world.add_child(holder)
		swarm.reparent(holder)
		var handler := func(id):
			calls.append(id)
			if deed == "remove_walker":
				swarm.remove_walker(id)
			elif deed == "clear":
				swarm.clear()
			else:
				swarm.get_parent().free()
		swarm.walker_reached.connect(handler)
		swarm.move_to(at(7))
		await seconds(1.0)
		check(calls.size() >= (5 if deed == "remove_walker" else 1), deed)
		check(not is_instance_valid(swarm) or swarm.get_walker_count() == 0, deed)


func test_an_asset_has_its_graph() -> void:
	build_room()
	_add(1, at(5))
	_swarm.profile = profile({move_speed = 9.0})
	await ticks(3)
	graph.baked_data = graph.bake_to_data()
	check(not graph.is_baked_data_stale())
	_swarm.profile = profile({move_speed = 2.0})
	check(graph.is_baked_data_stale())


func test_nonsense_and_too_many_walkers_get_one_warning_each() -> void:
	build_room()
	for message in ["add_walker was", "spacing cannot", "move_to was", "which is the limit"]:
		expect_message(message)
	_add(NavSwarm2D.MAX_WALKERS, at(5))
	for attempt in 2:
		check_eq([_swarm.add_walker(Vector2.INF), _swarm.add_walker(at(5))], [-1, -1])
		_swarm.spacing = -1.0
		_swarm.move_to(Vector2(NAN, 0))
	check_eq([_swarm.spacing, _swarm.get_walker_count()], [0.0, NavSwarm2D.MAX_WALKERS])


## A new swarm with `count` walkers, and their ids.
func _add(count: int, where: Vector2) -> Array:
	_swarm = NavSwarm2D.new()
	world.add_child(_swarm)
	return range(count).map(func(_index): return _swarm.add_walker(where))
