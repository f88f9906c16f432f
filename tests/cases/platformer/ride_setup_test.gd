extends "res://tests/support/ride_case.gd"
## What counts as a platform, and when it offers rides.


func test_a_hazard_that_a_platform_carries_is_not_left_behind_in_the_graph() -> void:
	var ferry := build_ferry()
	var blade := Levels.area(Rect2(-8, 6, 16, 8))
	blade.add_to_group("nav_hazard")
	ferry.add_child(blade)
	await check_trip(spawn(LEFT), RIGHT)


func test_a_stop_that_is_not_flush_with_a_ledge_is_no_dock() -> void:
	for offset in [Vector2(-24, 0), Vector2(0, -24), Vector2(0, 24)]:
		build(BANKS)
		graph.auto_learn_motion = false
		add_platform([FERRY[0], FERRY[1] + offset])
		await check_no_way(spawn(LEFT), RIGHT, str(offset))
		empty_world()


func test_there_is_no_ride_for_a_profile_that_cannot_or_on_a_disabled_platform() -> void:
	var ferry := build_ferry()
	await check_no_way(spawn_with(LEFT, {can_ride_platforms = false}), RIGHT)
	ferry.enabled = false
	await seconds(0.6)
	await check_no_way(spawn(LEFT), RIGHT)
	ferry.enabled = true
	await seconds(0.6)
	await check_trip(spawn(LEFT), RIGHT)


func test_there_is_no_ride_through_a_hazard_or_under_too_low_a_beam() -> void:
	for make in [Levels.area, Levels.block]:
		build_ferry()
		var beam: Node2D = make.call(Rect2(150, -100, 16, 108))
		if beam is Area2D:
			beam.add_to_group("nav_hazard")
		world.add_child(beam)
		await check_no_way(spawn(LEFT), RIGHT, beam.get_class())
		empty_world()


func test_the_track_holds_no_standing_spot_and_no_arc() -> void:
	build(["", "      ####", "", "", "", "", "", "", "", "", "##########"])
	graph.auto_learn_motion = false
	add_platform([Vector2(80, 152), Vector2(80, 16)])
	await ticks(2)
	var foot := Vector2(80, 160)
	check(absf(graph.get_closest_point(foot).x - foot.x) >= 16 + 6.4, "a spot in the shaft")
	var path := graph.find_path(
		Vector2(8, 160), Vector2(152, 160), profile({can_ride_platforms = false})
	)
	check(not path.is_complete(), "a way through the shaft")


func test_platforms_are_found_listed_or_added_by_script() -> void:
	var ferry := build_ferry()
	graph.auto_find_moving_platforms = false
	ferry.add_to_group("nav_ignore")
	await check_no_way(spawn(LEFT), RIGHT)
	ferry.remove_from_group("nav_ignore")
	graph.add_moving_platform(ferry)
	await check_trip(spawn(LEFT), RIGHT, "added")
	allow_message("move")
	graph.remove_moving_platform(ferry)
	await check_no_way(spawn(LEFT), RIGHT, "removed")
	ferry.free()
	ferry = add_platform(FERRY)
	graph.moving_platforms = [graph.get_path_to(ferry)]
	await seconds(0.6)
	await check_trip(spawn(LEFT), RIGHT, "listed")


func test_a_late_or_changed_platform_is_noticed_within_half_a_second() -> void:
	build(BANKS)
	await seconds(1)
	var ferry := add_platform([FERRY[0], Vector2(160, 16)])
	await seconds(0.5)
	check(not graph.find_path(LEFT, RIGHT).is_complete())
	ferry.stops = [Vector2.ZERO, FERRY[1] - FERRY[0]]
	await seconds(0.5)
	await check_trip(spawn(LEFT), RIGHT)
	ferry.free()
	await seconds(0.5)
	check(not graph.find_path(LEFT, RIGHT).is_complete())


func test_any_node_with_the_documented_methods_is_a_platform() -> void:
	build(BANKS)
	var shuttle := Platforms.shuttle(FERRY)
	world.add_child(shuttle)
	graph.add_moving_platform(shuttle)
	await check_trips([[spawn(LEFT), RIGHT], [spawn(RIGHT), LEFT]])


func test_a_node_that_lacks_a_method_is_refused_by_naming_it() -> void:
	build(BANKS)
	expect_message("get_stop_count")
	graph.add_moving_platform(tiles)
	allow_message("add_moving_platform")
	graph.add_moving_platform(null)
	await seconds(1)
	await check_trip(spawn(LEFT), Levels.feet(3, 0))


func test_a_platform_that_answers_nonsense_is_named_once() -> void:
	build(BANKS)
	var shuttle := Platforms.shuttle(FERRY)
	shuttle.name = "Nonsense"
	shuttle.width = NAN
	world.add_child(shuttle)
	expect_message("Nonsense")
	graph.add_moving_platform(shuttle)
	await seconds(2)
	await check_no_way(spawn(LEFT), RIGHT)
