extends "res://tests/support/units_case.gd"
## The orders beyond a plain move: following, queues, facing, knockback, dashes and suspension.

var unit: Unit
var mover: ClickToMove


func test_it_follows_at_a_distance_until_the_target_is_freed() -> void:
	await _start()
	var target := Node3D.new()
	target.position = Vector3(6, 0, 0)
	world.add_child(target)
	mover.follow(target, 2.0)
	await seconds(1.5)
	check_near(unit.position, Vector3(4, 0, 0), 0.02)
	for tick in 120:
		target.position.z += 0.05
		await ticks(1)
	await seconds(0.5)
	check_near(unit.position.distance_to(target.position), 2.0, 0.1)
	check(mover.is_moving() and unit.results.is_empty())
	check_near(mover.get_destination(), target.position, 0.06)
	target.free()
	await finishes(unit, CANCELLED)


func test_it_does_not_push_a_unit_that_it_follows() -> void:
	await _start()
	var leader := add_unit(Vector3(4, 0, 0))
	mover.follow(leader)
	await seconds(2.0)
	check_near(leader.position, Vector3(4, 0, 0), 0.01)
	check_near(unit.position.x, 3.1, 0.1)
	check_eq(mover.get_measured_speed(), 0.0)


func test_a_queue_is_one_order_and_only_its_end_stops_short() -> void:
	await _start()
	var stops := [Vector3(4, 0, 0), Vector3(4, 0, 4), Vector3(-4, 0, 4)]
	var reached := []
	mover.waypoint_reached.connect(func(at): reached.append(at))
	mover.stop_distance = 1.0
	mover.move_to(stops[0])
	mover.queue_move(stops[1])
	mover.queue_move(stops[2])
	check_eq(mover.get_destination(), stops[2])
	await finishes(unit, ARRIVED, Vector3(-3, 0, 4))
	check_eq([reached, unit.arrivals], [stops.slice(0, 2), 1])
	check(unit.trail.any(func(at): return at.distance_to(stops[0]) < 0.02))
	mover.queue_move(Vector3(90, 0, 0))
	mover.queue_move(Vector3.ZERO)
	await finishes(unit, UNREACHABLE, Vector3(-3, 0, 4))
	expect_message("64 moves waiting")
	for index in 100:
		mover.queue_move(stops[index % 3])


func test_it_reports_its_destination_distance_and_result() -> void:
	await _start()
	var replaced := []
	mover.order_replaced.connect(func(): replaced.append(mover.get_destination()))
	check_eq([mover.get_last_result(), mover.get_remaining_distance()], [-1, 0.0])
	check_eq(mover.get_destination(), unit.position)
	for to in [Vector3(3, 0, 0), Vector3(3, 0, 0), Vector3(3, 0, 4)]:
		mover.move_to(to)
	check_eq(replaced, [Vector3(3, 0, 4)])
	check_near(mover.get_remaining_distance(), 5.0, 0.01)
	await finishes(unit, ARRIVED)
	check_eq([mover.get_last_result(), mover.get_remaining_distance()], [ARRIVED, 0.0])


func test_it_faces_a_point_with_or_without_turning_the_body() -> void:
	await _start()
	mover.face(Vector3(5, 3, 0))
	await ticks(2)
	check(mover.get_facing().x < 0.6, "it turns at its own speed")
	await seconds(0.3)
	check_near(-unit.basis.z, Vector3.RIGHT, 0.01)
	mover.rotate_body = false
	await walks(unit, Vector3(0, 0, 3))
	check_near(-unit.basis.z, Vector3.RIGHT, 0.01)
	check_near(mover.get_facing(), Vector3.BACK, 0.01)


func test_a_knockback_and_a_dash_interrupt_an_order_which_then_resumes() -> void:
	await _start()
	mover.move_to(Vector3(0, 0, 6))
	mover.apply_knockback(Vector3(8, 0, 0), 0.5)
	check(mover.is_suspended())
	await seconds(0.5)
	check_near(unit.position, Vector3(2, 0, 0), 0.02)
	mover.dash(Vector3.LEFT * 9, 5.0, 20.0)
	await seconds(0.25)
	check_near(unit.position, Vector3(-3, 0, 0), 0.02)
	await finishes(unit, ARRIVED, Vector3(0, 0, 6))


func test_they_collide_and_keep_to_the_navmesh_unless_it_may_be_left() -> void:
	await _start()
	world.add_child(make_box(Vector3(0.2, 3, 4), Vector3(3, 1.5, 0)))
	mover.dash(Vector3.RIGHT, 9.0, 60.0)
	await seconds(0.3)
	check_near(unit.position.x, 2.5, 0.02)
	mover.apply_knockback(Vector3(-90, 0, 0), 0.5)
	await seconds(0.6)
	check_near(unit.position, Vector3(-10, 0, 0), 0.02)
	mover.can_leave_navmesh = true
	mover.apply_knockback(Vector3(-20, 0, 0), 0.5)
	check(await until(func(): return unit.position.y < -2.0, 2.0), "it never fell")


func test_a_suspended_unit_keeps_its_order_and_is_not_stuck() -> void:
	await _start()
	mover.move_to(Vector3(3, 0, 0))
	mover.suspend()
	await seconds(3.0)
	check(mover.is_suspended() and mover.is_moving())
	check_near(unit.position, Vector3.ZERO, 0.01)
	mover.resume()
	mover.suspend(0.5)
	mover.suspend(0.1)
	await seconds(0.4)
	check_near(unit.position, Vector3.ZERO, 0.01)
	await finishes(unit, ARRIVED, Vector3(3, 0, 0), 1.5)


func test_bad_values_get_one_warning_each_and_change_nothing() -> void:
	await _start()
	mover.move_to(Vector3(3, 0, 0))
	for case in [
		["set", ["avoidance", 7], "avoidance cannot be 7"],
		["set", ["link_mode", -1], "link_mode cannot be -1"],
		["set", ["avoidance_priority", NAN], "avoidance_priority cannot be"],
		["set", ["avoidance_radius", -1.0], "avoidance_radius cannot be"],
		["set", ["stop_distance", INF], "stop_distance cannot be"],
		["face", [Vector3.INF], "face was given"],
		["dash", [Vector3.UP, 1.0, 1.0], "dash was given"],
		["apply_knockback", [Vector3.INF, 1.0], "apply_knockback was given"],
		["apply_knockback", [Vector3.ONE, NAN], "seconds cannot be"],
		["suspend", [NAN], "suspend was given"],
	]:
		expect_message(case[2])
		mover.callv(case[0], case[1])
		mover.callv(case[0], case[1])
	await finishes(unit, ARRIVED, Vector3(3, 0, 0), 1.0)
	expect_message("follow was given no target")
	mover.follow(null)
	await finishes(unit, CANCELLED)


func _start() -> void:
	add_patch(Rect2(-10, -10, 20, 20))
	await sync_at_once()
	unit = add_unit()
	mover = unit.mover
	await ticks(3)
