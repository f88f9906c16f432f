extends "res://tests/support/platformer_case.gd"
## No planned step or arc touches a hazard.

const RandomLevel := preload("res://tests/support/random_level.gd")
const FLAT := ["              ", "##############"]
const START := Vector2(8, 16)
const GOAL := Vector2(216, 16)
const SPIKES := Rect2(96, 0, 16, 16)


func test_layers_and_areas_are_hazards_by_group_or_list() -> void:
	for make in [func(): return Levels.layer(["      ."]), func(): return Levels.area(SPIKES)]:
		for mark in [
			func(it): it.add_to_group("nav_hazard"),
			func(it): graph.hazards = [graph.get_path_to(it)],
		]:
			build(FLAT)
			var hazard: Node2D = make.call()
			world.add_child(hazard)
			mark.call(hazard)
			await _check_jumps_over(SPIKES, hazard.get_class())
			empty_world()


func test_a_tile_is_a_hazard_by_its_override_with_or_without_a_collider() -> void:
	for symbol in [".", "b"]:
		build(["      %s       " % symbol, FLAT[1]])
		graph.tile_types = NavTileTypes.new()
		graph.tile_types.set_kind(
			0, Levels.atlas_coords(tiles, symbol), NavTileOverride.KIND_HAZARD
		)
		await _check_jumps_over(SPIKES if symbol == "." else Rect2(96, 7.5, 16, 8), symbol)
		empty_world()


func test_a_solid_hazard_that_is_flush_with_the_floor_is_not_stood_on() -> void:
	build(["              ", "###### #######"])
	var lava := Levels.layer(["", "      #"])
	lava.add_to_group("nav_hazard")
	world.add_child(lava)
	await _check_jumps_over(Rect2(96, 15.5, 16, 16), "lava")


func test_a_hazard_too_wide_to_jump_cuts_the_way() -> void:
	build(FLAT)
	var fire := _add_hazard(Levels.cells(4, 0, 6, 1))
	var walker := spawn(START)
	await check_no_way(walker, GOAL)
	await check_no_way(walker, Levels.feet(7, 0), "into it")
	walker.agent.move_to(GOAL, true)
	check_eq(await result_of(walker), NavAgent2D.RESULT_PARTIAL)
	check(not walker.has_touched(Levels.cells(4, 0, 6, 1)))
	fire.get_child(0).disabled = true
	await seconds(0.6)
	await check_trip(walker, GOAL, "once it is switched off")


func test_a_hazard_over_a_pit_blocks_the_arc() -> void:
	build(["              ", "#####   ######"])
	_add_hazard(Levels.cells(6, -6, 1, 6))
	await check_no_way(spawn(START), GOAL)


func test_an_infinite_boundary_is_a_hazard() -> void:
	build(["          ", "####      ", "          ", "##########"])
	var sea := _add_hazard(Rect2(5000, 40, 0, 0))
	sea.get_child(0).shape = WorldBoundaryShape2D.new()
	var walker := spawn(START)
	await check_no_way(walker, Levels.feet(8, 2))
	await check_trip(walker, Levels.feet(3, 0))


func test_a_hazard_across_a_ladder_cuts_the_climb() -> void:
	build(["     ", "##-##", "     ", "     ", "     ", "     ", "     ", "#####"])
	var ladder := Levels.area(Levels.cells(2, 1, 1, 6))
	ladder.name = "Ladder"
	world.add_child(ladder)
	check(graph.find_path(Levels.feet(0, 6), START).is_complete())
	_add_hazard(Levels.cells(0, 3, 5, 0.25))
	graph.bake()
	await check_no_way(spawn(Levels.feet(0, 6)), START)


func test_an_agent_that_is_thrown_into_a_hazard_walks_out() -> void:
	build(FLAT)
	_add_hazard(SPIKES)
	var walker := spawn(Levels.feet(6, 0))
	walker.agent.move_to(GOAL)
	check_eq(await result_of(walker), NavAgent2D.RESULT_ARRIVED)


func test_braking_or_hopping_a_crate_never_carries_it_into_a_hazard() -> void:
	build(FLAT)
	_add_hazard(SPIKES)
	var walkers := []
	for index in 50:
		walkers.append(spawn_with(Levels.feet(2, 0), {acceleration = 8.0}))
		walkers[-1].agent.move_to(GOAL)
	for walker in walkers:
		await ticks(2)
		walker.agent.stop()
	await seconds(1.5)
	add_unbaked_block(Levels.cells(3, 0))
	walkers.append(spawn(START))
	walkers[-1].agent.move_to(GOAL)
	check_eq(await result_of(walkers[-1]), NavAgent2D.RESULT_ARRIVED)
	check_eq(walkers.filter(func(it): return it.has_touched(SPIKES)).size(), 0)


func test_nobody_touches_a_hazard_on_random_levels() -> void:
	var random := RandomNumberGenerator.new()
	for level_seed in range(3000, 3003):
		random.seed = level_seed
		var level := RandomLevel.make(level_seed)
		graph = NavGraph2D.new()
		world.add_child(level)
		world.add_child(graph)
		var anywhere := func():
			return level.position + Vector2(random.randf() * 640, random.randf() * 300)
		var hazards := range(16).map(func(_index): return Rect2(anywhere.call(), Vector2(14, 9)))
		for hazard in hazards:
			_add_hazard(hazard)
		var walkers := []
		for index in 20:
			walkers.append(spawn(graph.get_closest_point(anywhere.call()) + Vector2.UP * 0.05))
			walkers[-1].agent.move_to(anywhere.call(), true)
		await until(func(): return walkers.all(func(it): return it.results), 40)
		check(walkers.any(func(it): return it.jumps > 2), "nobody went far")
		for walker in walkers:
			var title := "seed %d, from %s" % [level_seed, walker.trail[0]]
			check(walker.results in [[0], [1]], "results %s, %s" % [walker.results, title])
			check_eq(hazards.filter(walker.has_touched), [], title)
		empty_world()


func _add_hazard(bounds: Rect2) -> Area2D:
	var hazard := Levels.area(bounds)
	hazard.add_to_group("nav_hazard")
	world.add_child(hazard)
	return hazard


func _check_jumps_over(hazard: Rect2, title: String) -> void:
	var walkers := [spawn(START), spawn(GOAL)]
	await check_trips([[walkers[0], GOAL], [walkers[1], START]], title)
	for walker in walkers:
		check_eq(walker.jumps, 1, title)
		check(not walker.has_touched(hazard), title)
