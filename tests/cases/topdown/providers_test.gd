extends "res://tests/support/topdown_case.gd"
## Path providers: Godot's navmesh, scripts that behave and scripts that don't, and the stitcher.

const GOAL := Vector3(5, 0, 0)
const ARRIVED := ClickToMove.RESULT_ARRIVED
const UNREACHABLE := ClickToMove.RESULT_UNREACHABLE


class ManualProvider:
	extends Node
	var replies := []
	var on_request := func(): pass

	func request_path(_from: Vector3, _to: Vector3, on_complete: Callable) -> void:
		replies.append(on_complete)
		on_request.call()


class DetourProvider:
	func request_path(from: Vector3, to: Vector3, on_complete: Callable) -> void:
		on_complete.call([from, Vector3(0, 0, 3), to])


func test_an_order_in_ready_waits_for_a_far_mesh_and_goes_round_the_wall() -> void:
	for on_thread in [false, true]:
		region.position = Vector3(500, 0, -300)
		add_floor()
		add_wall()
		start_bake(on_thread)
		var centre := region.position
		var unit := Unit.new(centre - GOAL, [NavMeshPathProvider.new()])
		unit.ready.connect(unit.mover.move_to.bind(centre + GOAL))
		world.add_child(unit)
		check(unit.mover.is_moving())
		await until_threads(func(): return not unit.mover.get_current_path().is_empty())
		await finishes(unit, ARRIVED, centre + GOAL, 4.0)
		check(unit.worst_step_back(Vector3.RIGHT) < 0.003, "it went toward the origin")
		unit.free()
		region.free()
		region = null
		await seconds(0.2)


func test_just_after_a_change_of_level_the_old_mesh_is_not_used() -> void:
	add_floor()
	await bake()
	region.free()
	region = null
	add_floor()
	add_wall()
	start_bake()
	var unit := add_unit(-GOAL)
	unit.mover.move_to(GOAL)
	await until_threads(func(): return not unit.mover.get_current_path().is_empty())
	check(unit.mover.get_current_path().size() > 2, "the path goes through the new wall")


func test_a_held_request_is_answered_once_and_later_ones_at_once() -> void:
	add_floor()
	start_bake()
	var provider := NavMeshPathProvider.new()
	world.add_child(provider)
	var answers := []
	provider.request_path(-GOAL, GOAL, func(points, reaches): answers.append([points, reaches]))
	check(answers.is_empty())
	await until_threads(func(): return not answers.is_empty())
	await ticks(5)
	check(answers.size() == 1 and answers[0][1])
	check_near(flat(_ask(provider, -GOAL, GOAL).points[-1]), GOAL, 0.001)


func test_with_no_mesh_it_walks_straight_with_one_warning_or_refuses() -> void:
	add_floor()
	var unit := add_unit()
	await walks(unit, GOAL, 1.5)
	await walks(unit, Vector3.ZERO, 1.5)
	expect_message("on no navmesh")
	unit.mover.path_provider.fallback_to_straight_line = false
	unit.mover.move_to(GOAL)
	await finishes(unit, UNREACHABLE, Vector3.ZERO, 0.1)


func test_both_ends_snap_within_the_radius_and_on_the_layers() -> void:
	add_floor(11)
	await bake()
	var provider := NavMeshPathProvider.new()
	provider.fallback_to_straight_line = false
	var unit := add_unit(Vector3.ZERO, [provider])
	unit.mover.move_to(Vector3(6, 0, 0))
	await finishes(unit, ARRIVED)
	check_near(unit.position.x, 5.0, 0.26)
	check(not _ask(provider, Vector3.ZERO, Vector3(7, 0, 0)).reaches)
	check(_ask(provider, Vector3(7, 0, 0), Vector3.ZERO).points.is_empty())
	provider.sample_radius = 3.0
	check(_ask(provider, Vector3(-7, 0, 0), Vector3(7, 0, 0)).reaches)
	provider.sample_radius = 0.0
	provider.max_path_queries = -4
	check_eq([provider.sample_radius, provider.max_path_queries], [0.01, 1])
	check(_ask(provider, Vector3.ZERO, Vector3.RIGHT).reaches)
	provider.navigation_layers = 2
	check(_ask(provider, Vector3.ZERO, Vector3.RIGHT).points.is_empty())


func test_on_twenty_thousand_polygons_a_reachable_goal_is_reached() -> void:
	# A field with a wall whose gap is at the far end, a long corridor off it, and an island.
	var field := [Rect2i(0, 0, 100, 100), Rect2i(100, 99, 2, 1), Rect2i(102, 0, 50, 100)]
	await _grid_mesh(field + [Rect2i(152, 0, 5000, 1), Rect2i(0, -10, 4, 4)])
	check(region.navigation_mesh.get_polygon_count() >= 20000)
	var unit := add_unit()
	unit.tune({gravity = 0.0, acceleration = 0.0})
	unit.mover.move_speed = 300
	var provider: NavMeshPathProvider = unit.mover.path_provider
	for route in [
		[Vector3(153, 0, 1), Vector3(5150, 0, 1)], [Vector3(98, 0, 1), Vector3(104, 0, 1)]
	]:
		provider.max_path_queries = 1
		check(not _ask(provider, route[0], route[1]).reaches, "one search should run out")
		for queries in [2, 4]:
			provider.max_path_queries = queries
			unit.mover.teleport(route[0])
			await walks(unit, route[1])
	unit.mover.move_to(Vector3(2, 0, -8))
	await finishes(unit, UNREACHABLE, Vector3(104, 0, 1))
	unit.mover.move_to(Vector3(2, 0, -8), Callable(), true)
	await finishes(unit, ClickToMove.RESULT_PARTIAL, Vector3(2, 0, 0))


func test_only_the_first_answer_to_the_newest_request_counts() -> void:
	var provider := ManualProvider.new()
	var unit := _unit(provider)
	unit.mover.move_to(-GOAL)
	unit.mover.move_to(GOAL)
	provider.replies[0].call(_line(-GOAL))
	await seconds(1.0)
	check(unit.mover.is_moving() and flat(unit.position).length() < 0.001)
	provider.replies[1].call(_line(GOAL))
	await ticks(5)
	provider.replies[1].call(_line(-GOAL))
	await finishes(unit, ARRIVED, GOAL)
	unit.mover.move_to(-GOAL)
	unit.mover.stop()
	provider.replies[2].call(_line(-GOAL))
	await ticks(10)
	check_near(unit.position, GOAL, 0.02)
	unit.mover.move_to(-GOAL)
	var reply: Callable = provider.replies[3]
	unit.free()
	reply.call(_line(-GOAL))


func test_no_path_rubbish_and_silence_all_end_the_order() -> void:
	var provider := ManualProvider.new()
	var unit := _unit(provider)
	var answers := [
		[null], [[]], [], [_line(GOAL), false], ["path"], [7], [[1, 2]], [_line(Vector3.INF)]
	]
	for answer in answers:
		unit.mover.move_to(GOAL)
		provider.replies[-1].callv(answer)
		await finishes(unit, UNREACHABLE, Vector3.ZERO, 0.1)
	unit.mover.move_to(GOAL)
	await finishes(unit, UNREACHABLE, Vector3.ZERO, 5.1)
	check_eq(unit.arrivals, 0)
	expect_message("answered with a value of type String")
	expect_message("did not answer")


func test_a_provider_that_is_swapped_or_freed_mid_request_is_replaced() -> void:
	var provider := ManualProvider.new()
	var unit := _unit(provider)
	unit.mover.move_to(GOAL)
	unit.mover.path_provider = DetourProvider.new()
	provider.replies[0].call(_line(-GOAL))
	await finishes(unit, ARRIVED, GOAL)
	check(unit.trail.any(func(at): return at.z > 2.9))
	unit.mover.path_provider = null
	await walks(unit, -GOAL)
	unit.mover.path_provider = provider
	unit.mover.path_provider = RefCounted.new()
	expect_message("Give it a method request_path")
	unit.mover.move_to(GOAL)
	check_eq(provider.replies.size(), 2)
	provider.free()
	check_eq(unit.mover.path_provider, null)
	await finishes(unit, ARRIVED, GOAL, 3.0)


func test_a_provider_may_stop_or_order_the_unit_that_asks() -> void:
	var provider := ManualProvider.new()
	var unit := _unit(provider)
	provider.on_request = unit.mover.stop
	unit.mover.move_to(GOAL)
	check(not unit.mover.is_moving())
	provider.on_request = func():
		provider.on_request = func(): provider.replies[-1].call(_line(-GOAL))
		unit.mover.move_to(-GOAL)
		provider.replies[-2].call(_line(GOAL))
	unit.mover.move_to(GOAL)
	await finishes(unit, ARRIVED, -GOAL)


func test_the_stitcher_joins_legs_until_the_goal_the_cap_or_no_progress() -> void:
	var leg := func(from, to): return PackedVector3Array([from, from.move_toward(to, 2.0)])
	var whole := PathStitcher.stitch(Vector3.ZERO, GOAL, leg, 9, 0.5)
	check_eq(Array(whole).map(func(it): return it.x), [0.0, 2.0, 4.0, 5.0])
	check_eq(PathStitcher.stitch(Vector3.ZERO, GOAL, leg, 2, 0.5).size(), 3)
	check_eq(PathStitcher.stitch(Vector3.ZERO, GOAL, leg, 9, 0.5, 1.5).size(), 3)
	check_eq(PathStitcher.stitch(Vector3.ZERO, GOAL, leg, 9, 3.0).size(), 2)
	var stall := func(from, _to): return [from]
	check_eq(PathStitcher.stitch(Vector3.ZERO, GOAL, stall, 1 << 60, 0.0).size(), 1)
	check(PathStitcher.stitch(Vector3.ZERO, GOAL, func(_a, _b): return null, 9, 0.5).is_empty())
	check(PathStitcher.stitch(Vector3.ZERO, GOAL, Callable(), 9, 0.5).is_empty())
	expect_message("PathStitcher.stitch")


func _unit(provider: Node) -> Unit:
	add_floor()
	return add_unit(Vector3.ZERO, [provider])


func _line(to: Vector3) -> PackedVector3Array:
	return [Vector3.ZERO, to]


func _ask(provider: Node, from: Vector3, to: Vector3) -> Dictionary:
	var answer := {}
	var take := func(points, reaches): answer.merge({points = points, reaches = reaches})
	provider.request_path(from, to, take)
	return answer


# One polygon for each square metre.
func _grid_mesh(areas: Array) -> void:
	var mesh := NavigationMesh.new()
	var indices := {}
	for area: Rect2i in areas:
		for x in range(area.position.x, area.end.x):
			for z in range(area.position.y, area.end.y):
				var polygon := []
				for corner in [Vector3.ZERO, Vector3.RIGHT, Vector3(1, 0, 1), Vector3.BACK]:
					polygon.append(indices.get_or_add(Vector3(x, 0, z) + corner, indices.size()))
				mesh.add_polygon(polygon)
	mesh.vertices = indices.keys()
	region.use_edge_connections = false
	region.navigation_mesh = mesh
	await synced()
