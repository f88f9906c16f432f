extends "res://tests/support/enemy_case.gd"
## Bodies whose up is not the screen's. Every position that goes in or comes out is the world's.

const Platforms := preload("res://tests/fixtures/platforms.gd")
const ROOM := [
	"##############",
	"#     #      #",
	"#            #",
	"#            #",
	"#  ---       #",
	"#            #",
	"#            #",
	"##############",
]

var _turns := 0


func test_changing_up_in_play_changes_graph_and_keeps_the_order() -> void:
	build(ROOM)
	var walker := spawn(Levels.feet(1, 6))
	# A goal, and the floor that it means. The body does not turn, so its feet change sides.
	var trips := {
		Vector2.DOWN: [Vector2(168, 72), Vector2(168, 16)],
		Vector2.LEFT: [Vector2(128, 96), Vector2(208, 96)],
		Vector2.RIGHT: [Vector2(168, 48), Vector2(16, 48)],
		Vector2.UP: [Vector2(168, 96), Vector2(168, 112)],
	}
	for up in trips:
		var goal: Vector2 = trips[up][0]
		walker.agent.move_to(goal)
		await ticks(5)
		walker.up_direction = up
		check_near(walker.agent.get_destination(), goal, 0.001)
		check_arrival(walker, await result_of(walker), trips[up][1], str(up))
		check_eq(walker.up_direction, up)
		check_near(walker.agent.get_surface_normal(), up, 0.001)
	var baked := SurefootProbe.get_chunks_baked()
	walker.up_direction = Vector2.DOWN
	await ticks(2)
	walker.agent.enabled = false
	check_eq([walker.up_direction, SurefootProbe.get_chunks_baked()], [Vector2.DOWN, baked])


func test_a_one_way_floor_holds_only_those_whose_up_it_faces() -> void:
	build(ROOM)
	var shelf := Levels.block(Rect2(140, 60, 40, 4), true)
	shelf.rotation = PI
	world.add_child(shelf)
	var walkers := [72, 160].map(func(x): return spawn(Vector2(x, 90), Walker.new().turned(2)))
	await seconds(1)
	check_near(walkers[0].position, Vector2(72, 16), 0.2)
	check_near(walkers[1].position, Vector2(160, 64), 0.2)
	await check_trip(walkers[1], Vector2(160, 16))
	check_eq(walkers[1].flights(), [NavPath2D.LINK_DROP])


func test_paths_reach_waypoints_links_and_knockback_are_in_the_world() -> void:
	for turns in [1, 2, 3]:
		_build_turned(["", "", "########          ######"], turns)
		var link := NavLink2D.new()
		link.position = _at(6, 1)
		link.end = _at(19, 1) - link.position
		link.kind = NavLink2D.KIND_GLIDE
		world.add_child(link)
		var walker := spawn(Vector2.ZERO, Walker.new().turned(turns))
		walker.agent.teleport(_at(1, 1))
		await ticks(3)
		var points := walker.agent.find_path(_at(22, 1)).get_points()
		check_near(points[0], _at(1, 1), 0.2)
		check_near(points[-1], _at(22, 1), 0.2)
		check_near(walker.agent.get_reach().get_time_to(_at(6, 1)), 1.0, 0.05)
		var waypoints := []
		walker.agent.waypoint_reached.connect(func(point): waypoints.append(point))
		walker.agent.move_to(_at(4, 1))
		walker.agent.queue_move(_at(22, 1))
		await ticks(2)
		check_near(walker.agent.get_current_path().get_points()[-1], _at(4, 1), 0.2)
		check_near(walker.agent.get_remaining_time(), 3.3, 0.3)
		check_arrival(walker, await result_of(walker), _at(22, 1))
		check_eq([waypoints, walker.agent.get_facing()], [[_at(4, 1)], 1])
		walker.agent.apply_knockback(walker.up_direction * 200, 0.2)
		await ticks(10)
		check(walker.position.distance_to(_at(22, 0)) < 5, "at %s" % walker.position)
		empty_world()


func test_it_rides_a_platform_on_whichever_side_is_its_top() -> void:
	for turns in [1, 2]:
		_build_turned(["", "####            ####"], turns)
		var platform := Platforms.make([Vector2(80, 16), Vector2(240, 16)], {speed = 120.0})
		platform.get_child(0).shape.size = Vector2(32, 8) if turns == 2 else Vector2(8, 32)
		platform.position = _turn(platform.position)
		platform.stops = PackedVector2Array([Vector2.ZERO, _turn(Vector2(160, 0))])
		world.add_child(platform)
		var walker := spawn(_at(1, 0), Walker.new().turned(turns))
		await check_trip(walker, _at(18, 0))
		check(NavPath2D.LINK_RIDE in walker.links)
		empty_world()


func test_it_crouches_and_takes_a_spring_on_its_side() -> void:
	_build_turned(["", "           ####", "", "", "", "  ##", "  ##", "", "###############"], 1)
	var spring := NavSpring2D.new()
	spring.size = Vector2(8, 8)
	spring.position = _at(8, 7) + _turn(Vector2(0, -4))
	spring.launch_velocity = _turn(Vector2(0, -520))
	world.add_child(spring)
	var settings := {crouch_height = 0.8, jump_height = 1.0}
	var walker := spawn(_at(0, 7), Walker.new("box", Vector2(10, 24), profile(settings)).turned(1))
	await check_trip(walker, _at(13, 0))
	check_eq(walker.flights(), [NavPath2D.LINK_CROUCH, NavPath2D.LINK_SPRING])


func test_enemies_patrol_chase_and_lob_by_their_own_gravity() -> void:
	for kind in ["GroundChaser", "RangedShooter"]:
		_build_turned(["", "", "", "          #", "########################"], 1)
		var player := spawn_player(_at(15, 3))
		player.turned(1)
		var settings := (
			{trajectory = ShooterSettings.TRAJECTORY_ARC} if kind == "RangedShooter" else {}
		)
		var enemy := spawn_enemy(kind, _at(2, 3), RELENTLESS, settings)
		enemy.rotation = PI / 2
		enemy.up_direction = Vector2.RIGHT
		var hits := []
		enemy.mind.attack_hit.connect(func(target): hits.append(target))
		check(await until(func(): return hits.size() > 0, 8.0), kind)
		empty_world()


func test_an_up_along_no_axis_is_named_and_not_used() -> void:
	build(ROOM)
	expect_message("up_direction")
	var walker := spawn(Levels.feet(1, 6))
	walker.up_direction = Vector2(1, -1)
	await check_trip(walker, Levels.feet(10, 6))


func test_an_area_that_overrides_gravity_where_agents_go_gets_one_warning() -> void:
	build(ROOM)
	expect_message("overrides gravity")
	var walker := spawn(Levels.feet(1, 6))
	var places := [Levels.cells(5, 5, 2, 2), Levels.cells(40, 5, 2, 2), Levels.cells(8, 5, 2, 2)]
	var areas := places.map(Levels.area)
	areas[2].add_to_group("nav_ignore")
	for area in areas:
		area.gravity_space_override = Area2D.SPACE_OVERRIDE_REPLACE
		world.add_child(area)
	await check_trip(walker, Levels.feet(10, 6))
	graph.bake()
	await seconds(1)


func _build_turned(rows: Array, turns: int) -> void:
	_turns = turns
	build(rows)
	tiles.rotation = turns * PI / 2
	tiles.update_internals()


func _turn(point: Vector2) -> Vector2:
	return point.rotated(_turns * PI / 2).round()


func _at(column: int, row: int) -> Vector2:
	return _turn(Levels.feet(column, row))
