extends "res://tests/support/enemy_case.gd"

## Each is the collider, the position and the normal.
var impacts := []


func shoot(from: Vector2, velocity: Vector2, properties := {}, gravity := 0.0) -> EnemyProjectile2D:
	var shot: EnemyProjectile2D = with(EnemyProjectile2D.new(), properties)
	shot.position = from
	shot.impact.connect(func(it, where, normal): impacts.append([it, where, normal]))
	world.add_child(shot)
	shot.launch(velocity, gravity, 3.0)
	return shot


func test_no_speed_takes_it_through_a_thin_wall() -> void:
	var wall := Levels.block(Rect2(500, -500, 1, 1000))
	world.add_child(wall)
	await ticks(2)
	for speed in [300.0, 10000.0, 1000000.0]:
		for start in range(0, 160, 23):
			impacts.clear()
			var shot := shoot(Vector2(start, 0), Vector2(speed, 0), {radius = 0.5})
			await until(func(): return not impacts.is_empty(), 3.0)
			await ticks(2)
			if check_eq(impacts.size(), 1):
				check_eq(impacts[0][0], wall)
				check_near(impacts[0][1], Vector2(500, 0), 0.5)
				check_near(impacts[0][2], Vector2.LEFT, 0.01)
			check(not is_instance_valid(shot))


func test_one_way_floors_stop_it_only_if_asked_to() -> void:
	build_room(
		{
			Rect2i(3, 5, 4, 1): "-",
			Rect2i(7, 5, 4, 1): "=",
			Rect2i(11, 5, 1, 1): "S",
			Rect2i(12, 5, 1, 1): "#"
		}
	)
	var mixed := Levels.block(Rect2(20 * CELL, 5 * CELL, 2 * CELL, 4), true)
	var solid: CollisionShape2D = mixed.get_child(0).duplicate()
	mixed.add_child(with(solid, {one_way_collision = false, position = Vector2(0, 2 * CELL)}))
	world.add_child(mixed)
	await ticks(2)
	var depths := {4.0: 10, 6.5: 10, 9.0: 10, 11.0: 10, 11.4: 5, 20.5: 7}
	for column in depths:
		for passes in [true, false]:
			shoot(at(column, 2), Vector2(0, 9000), {pass_through_one_way = passes})
			await ticks(3)
			check_near(
				impacts.pop_back()[1].y / CELL, depths[column] if passes else 5, 0.45, str(column)
			)


func test_it_skips_its_shooter_and_other_layers_and_expires() -> void:
	var own := Levels.block(Rect2(-10, -10, 20, 20))
	world.add_child(own)
	world.add_child(with(Levels.block(Rect2(50, -50, 20, 100)), {collision_layer = 2}))
	await ticks(2)
	var shot := shoot(Vector2.ZERO, Vector2(100, 10), {shooter = own, hit_layers = 1})
	var level := shoot(Vector2(0, 200), Vector2(100, 10), {rotate_to_velocity = false})
	await seconds(2.9)
	check_near(shot.rotation, Vector2(100, 10).angle(), 0.001)
	check_eq(level.rotation, 0.0)
	await seconds(0.2)
	check(not is_instance_valid(shot))
	check_eq(impacts, [])


func test_a_handler_can_bounce_it() -> void:
	build_room({}, 10)
	await ticks(2)
	var shot := shoot(at(5, 5), Vector2(400, 0))
	shot.impact.connect(func(_it, _where, normal): shot.launch(shot.get_velocity().bounce(normal)))
	await seconds(1.0)
	check_eq(impacts.map(func(it): return roundi(it[2].x)), [-1, 1, -1])


func test_a_solved_arc_passes_exactly_through_its_mark() -> void:
	var mark := Vector2(130, -20)
	for rate in [30, 60, 120]:
		set_tick_rate(rate)
		await ticks(2)
		for high in [false, true]:
			var velocity := NavBallistics.solve_arc(Vector2.ZERO, mark, 220.0, 240.0, high)
			check(velocity.length() <= 220.001 and (-velocity.y > 1.5 * velocity.x) == high)
			var shot := shoot(Vector2.ZERO, velocity, {}, 240.0)
			check(
				await until(func(): return shot.position.distance_to(mark) < 0.01, 2.0),
				str(rate, high)
			)
	check_eq(NavBallistics.solve_arc(Vector2.ZERO, Vector2(500, 0), 220.0, 240.0), Vector2.ZERO)
	check_eq(NavBallistics.solve_arc(Vector2.INF, mark, NAN, 240.0), Vector2.ZERO)


func test_bad_numbers_get_a_warning_and_do_no_harm() -> void:
	expect_message("launch was given")
	expect_message("radius cannot be -2")
	var shot := shoot(Vector2.ZERO, Vector2.INF, {radius = -2.0})
	check_eq(shot.radius, 3.0)
	var runaway := shoot(Vector2.ZERO, Vector2(1e30, 0), {}, 1e300)
	await ticks(3)
	check(not is_instance_valid(shot) and not is_instance_valid(runaway))
