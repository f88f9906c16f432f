extends "res://tests/support/platformer_case.gd"
## NavGraph2D's questions, and the NavPath2D that answers them.

const LEVEL := [
	"                        ",
	"          #--#          ",
	"          #  #          ",
	"#####  #########      ##",
	"#####  #########      ##",
]


func test_a_walk_is_two_points_and_takes_its_length_over_the_speed() -> void:
	build(LEVEL)
	var path := graph.find_path(Levels.feet(0, 2), Levels.feet(4, 2))
	check(path.is_complete())
	check_eq(path.get_link_types(), PackedInt32Array([NavPath2D.LINK_WALK]))
	check_near(path.get_points()[0], Levels.feet(0, 2), 0.1)
	check_near(path.get_points()[-1], Levels.feet(4, 2), 0.1)
	check_near(path.get_duration(), 0.8, 0.01)


func test_a_path_names_each_kind_of_link_between_its_points() -> void:
	build(LEVEL)
	var inside := graph.find_path(Levels.feet(0, 2), Levels.feet(11.5, 2))
	var types := Array(inside.get_link_types())
	check_eq(types.size(), inside.get_points().size() - 1)
	check_eq(
		types.filter(func(type): return type != NavPath2D.LINK_WALK),
		[NavPath2D.LINK_JUMP, NavPath2D.LINK_JUMP, NavPath2D.LINK_DROP]
	)
	var down := graph.find_path(Levels.feet(12, 0), Levels.feet(15, 2))
	check(NavPath2D.LINK_FALL in down.get_link_types())


func test_the_duration_is_about_what_the_trip_takes() -> void:
	build(LEVEL)
	var walker := spawn_with(Levels.feet(0, 2), {acceleration = 0.0})
	await ticks(3)
	var path := walker.agent.find_path(Levels.feet(11.5, 2))
	walker.forget()
	await check_trip(walker, Levels.feet(11.5, 2))
	check_near(walker.trail.size() / 60.0, path.get_duration(), 0.2)


func test_an_unreachable_goal_gives_an_incomplete_path_to_the_nearest_spot() -> void:
	build(LEVEL)
	var path := graph.find_path(Levels.feet(0, 2), Levels.feet(23, 2))
	check(not path.is_complete())
	check_near(path.get_points()[-1], Vector2(256, 48), 7.0)


func test_a_path_to_where_it_starts_is_complete_and_takes_no_time() -> void:
	build(LEVEL)
	var path := graph.find_path(Levels.feet(1, 2), Levels.feet(1, 2))
	check(path.is_complete())
	check_eq(path.get_duration(), 0.0)
	check_near(path.get_points()[-1], Levels.feet(1, 2), 0.1)


func test_a_new_path_is_empty() -> void:
	var path := NavPath2D.new()
	check(not path.is_complete())
	check_eq([path.get_points().size(), path.get_link_types().size()], [0, 0])
	check_eq(path.get_duration(), 0.0)


func test_a_query_answers_at_once_for_a_profile_that_it_has_never_seen() -> void:
	build(LEVEL)
	await ticks(2)
	var leaper := profile({move_speed = 12.0})
	check(graph.find_path(Levels.feet(0, 2), Levels.feet(23, 2), leaper).is_complete())
	leaper.move_speed = 5.0
	check(not graph.find_path(Levels.feet(0, 2), Levels.feet(23, 2), leaper).is_complete())


func test_the_closest_point_is_a_place_to_stand() -> void:
	build(LEVEL)
	check_near(graph.get_closest_point(Vector2(30, 20)), Vector2(30, 48), 0.1, "from the air")
	check_near(graph.get_closest_point(Vector2(30, 60)), Vector2(30, 48), 0.1, "from the ground")
	check_near(graph.get_closest_point(Vector2(9000, 48)), Vector2(384, 48), 7.0, "from afar")
	var between_walls := Levels.feet(11.5, 2)
	check_near(graph.get_closest_point(between_walls), between_walls, 0.1)
	var for_a_giant := graph.get_closest_point(between_walls, profile({width = 3.0}))
	check_near(for_a_giant, Levels.feet(11.5, 0), 0.1)


func test_positions_are_global_wherever_the_level_and_the_graph_are() -> void:
	build(LEVEL)
	world.position = Vector2(-1000, 333)
	graph.transform = Transform2D(1.0, Vector2(3, 2), 0.0, Vector2(50, 70))
	var goal := world.position + Levels.feet(15, 2)
	check_near(
		graph.find_path(world.position + Levels.feet(0, 2), goal).get_points()[-1], goal, 0.1
	)
	await check_trip(spawn(Levels.feet(0, 2)), goal)


func test_the_quicker_of_two_ways_is_taken() -> void:
	build(["            ", "#####  #####", "   #    #   ", "   ######   "])
	var path := graph.find_path(Levels.feet(0, 0), Levels.feet(11, 0))
	check(Array(path.get_points()).all(func(point): return point.y < 17), "it went into the dip")
	check_near(path.get_duration(), 11 / 5.0, 0.25)


func test_the_agent_s_find_path_leaves_its_order_alone() -> void:
	build(LEVEL)
	var walker := spawn(Levels.feet(0, 2))
	walker.agent.move_to(Levels.feet(8, 2))
	await ticks(10)
	var path := walker.agent.find_path(Levels.feet(12, 0))
	check(path.is_complete())
	check_near(path.get_points()[0], walker.position, 0.5)
	check(not walker.agent.find_path(Levels.feet(23, 2)).is_complete())
	check_arrival(walker, await result_of(walker), Levels.feet(8, 2))


func test_the_current_path_is_what_is_left_and_empty_without_an_order() -> void:
	build(LEVEL)
	var walker := spawn(Levels.feet(0, 2))
	await ticks(2)
	check_eq(walker.agent.get_current_path().get_points().size(), 0)
	walker.agent.move_to(Levels.feet(12, 0))
	var first := walker.agent.get_current_path()
	var left := first.get_duration()
	check(first.is_complete(), "straight after the order")
	await ticks(1)
	while walker.agent.is_moving():
		var path := walker.agent.get_current_path()
		check_near(path.get_points()[-1], Levels.feet(12, 0), 0.1)
		check(path.get_duration() <= left + 0.05, "%s s after %s s" % [path.get_duration(), left])
		left = path.get_duration()
		await ticks(1)
	check(left < 0.1 and first.get_duration() > 2.0, "a path is a copy")
	check_eq(walker.agent.get_current_path().get_points().size(), 0)


func test_a_snapshot_holds_the_terrain_and_the_profiles_as_text() -> void:
	build(LEVEL)
	spawn_with(Levels.feet(0, 2), {move_speed = 6.125})
	graph.profiles = [profile({jump_height = 2.375})]
	await ticks(2)
	var text := _snapshot()
	check("move_speed: 6.125" in text and "jump_height: 2.375" in text, "the profiles")
	graph.bake()
	check_eq(_snapshot(), text, "the same level again")
	world.add_child(Levels.block(Rect2(1234.5, 0, 16, 16)))
	graph.bake()
	check("1234.5" in _snapshot(), "the new block")


func test_a_snapshot_that_cannot_be_written_says_so() -> void:
	build(LEVEL)
	expect_message("cannot write")
	check(graph.export_snapshot("user://no/such/folder/level.ron") != OK)


func test_debug_drawing_adds_no_nodes_and_changes_nothing() -> void:
	build(LEVEL)
	var walker := spawn(Levels.feet(0, 2))
	graph.debug_draw = true
	walker.agent.debug_draw = true
	await check_trip(walker, Levels.feet(11.5, 2))
	check_eq([graph.get_child_count(), walker.agent.get_child_count()], [0, 0])
	graph.debug_draw = false
	await check_trip(walker, Levels.feet(0, 2))


func _snapshot() -> String:
	var folder := DirAccess.create_temp("surefoot")
	var file := folder.get_current_dir().path_join("level.ron")
	check_eq(graph.export_snapshot(file), OK)
	return FileAccess.get_file_as_string(file)
