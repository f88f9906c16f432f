extends "res://tests/support/platformer_case.gd"
## Slopes and lips are walked.

const HILLS := {
	"45°": ["            ", "    /##\\    ", "   /####\\   ", "############"],
	"1:2": ["              ", "    lh##HL    ", "  lh######HL  ", "##############"],
}
## The falling halves as tiles of their own, where Levels.TILES flips the rising ones.
const UNFLIPPED := {
	"\\": {points = [[-8, -8], [8, 8], [-8, 8]]},
	"L": {points = [[-8, 0], [8, 8], [-8, 8]]},
	"H": {points = [[-8, -8], [8, 0], [8, 8], [-8, 8]]},
}


func test_hills_are_walked_both_ways_without_leaving_the_ground() -> void:
	await _walk_hills(Vector2.ZERO)


func test_hills_are_walked_50000_px_from_the_origin() -> void:
	await _walk_hills(Vector2(50000, 50000))
	await _walk_hills(Vector2(-50000, 0))


func test_an_idle_agent_does_not_slide() -> void:
	for origin in [Vector2.ZERO, Vector2(50000, 50000)]:
		for hill in HILLS:
			build(HILLS[hill])
			tiles.position = origin
			tiles.force_update_transform()
			var walkers := []
			for kind in ["box", "capsule", "circle"]:
				for x in [64, 130]:
					var walker := spawn(origin + Levels.feet(0, 2), Walker.new(kind))
					walker.agent.move_to(origin + Vector2(x, 0))
					walkers.append(walker)
			await until(func(): return walkers.all(func(it): return it.results), 10)
			var places := walkers.map(func(it): return it.position)
			await seconds(5)
			for index in walkers.size():
				check_eq(walkers[index].results, [NavAgent2D.RESULT_ARRIVED], hill)
				check_near(walkers[index].position, places[index], 1.0, hill)
			empty_world()


func test_a_fast_walker_stays_on_the_ground_downhill() -> void:
	set_tick_rate(30)
	build(HILLS["45°"])
	var walker := spawn_with(Levels.feet(0, 2), {move_speed = 20.0, jump_height = 0.0})
	await check_trip(walker, Levels.feet(11, 2))
	check_eq([walker.flights(), walker.airborne_ticks], [[], 0])


func test_a_slope_steeper_than_the_profile_allows_is_a_wall() -> void:
	var settings := {max_slope_degrees = 35.0, jump_height = 0.0}
	build(HILLS["45°"])
	await check_no_way(spawn_with(Levels.feet(0, 2), settings), Levels.feet(6, 0))
	empty_world()
	build(HILLS["1:2"])
	await check_trip(spawn_with(Levels.feet(0, 2), settings), Levels.feet(6.5, 0))


func test_a_limit_of_exactly_45_degrees_walks_a_45_degree_slope() -> void:
	build(HILLS["45°"])
	var walker := spawn_with(Levels.feet(0, 2), {max_slope_degrees = 45.0, jump_height = 0.0})
	await check_trip(walker, Levels.feet(11, 2))


func test_the_tip_of_a_ceiling_that_just_touches_the_head_cuts_a_slope() -> void:
	build(["      ", "HL    ", "##HL  ", "######"])
	world.add_child(Levels.block(Rect2(36, -100, 2, 110.0 - 0.01)))
	var walker := spawn(Vector2(8, 18), Walker.new("box", Vector2(8, 20)))
	walker.agent.move_to(Levels.feet(5, 2))
	check_eq(await result_of(walker), NavAgent2D.RESULT_UNREACHABLE)


func test_lips_up_to_the_step_height_are_walked_over() -> void:
	for lip in [0.1, 1.0, 3.0, 4.0]:
		build(["          ", "##########"])
		world.add_child(Levels.block(Rect2(64, 16 - lip, 32, lip)))
		var trips := []
		for kind in ["box", "capsule", "circle"]:
			trips.append([spawn(Levels.feet(0, 0), Walker.new(kind)), Levels.feet(9, 0)])
		await check_trips(trips, "a lip of %s px" % lip)
		for trip in trips:
			check_eq([trip[0].flights(), trip[0].landings], [[], 0], "a lip of %s px" % lip)
		empty_world()


func test_a_lip_over_the_step_height_takes_a_jump() -> void:
	build(["          ", "##########"])
	world.add_child(Levels.block(Rect2(64, 11, 96, 5)))
	var goal := Vector2(120, 11)
	var jumper := spawn(Levels.feet(0, 0))
	var strider := spawn_with(Levels.feet(0, 0), {step_height = 0.5})
	await check_trips([[jumper, goal], [strider, goal]])
	check_eq([jumper.jumps, strider.jumps], [1, 0])
	await check_no_way(spawn_with(Levels.feet(0, 0), {jump_height = 0.0}), goal)


func _walk_hills(origin: Vector2) -> void:
	for hill in HILLS:
		for extra_tiles in [{}, UNFLIPPED]:
			build(HILLS[hill], extra_tiles)
			tiles.position = origin
			tiles.force_update_transform()
			var ends := [Levels.feet(0, 2), Levels.feet(HILLS[hill][0].length() - 1, 2)]
			var trips := []
			for kind in ["box", "capsule", "circle"]:
				trips.append([spawn(origin + ends[0], Walker.new(kind)), origin + ends[1]])
				trips.append([spawn(origin + ends[1], Walker.new(kind)), origin + ends[0]])
			await check_trips(trips, hill)
			for trip in trips:
				var title := "%s, %s, to %s" % [hill, trip[0].shape.shape.get_class(), trip[1]]
				check_eq([trip[0].flights(), trip[0].airborne_ticks], [[], 0], title)
			empty_world()
