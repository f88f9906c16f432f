extends "res://tests/support/units_case.gd"
## Maps that change or move under a unit, and the links in them.

const START := Vector3(-8, 0, 0)
const GOAL := Vector3(8, 0, 0)

var near_bridge: NavigationRegion3D
var far_bridge: NavigationRegion3D


func test_a_region_that_is_disabled_freed_moved_or_relayered_is_gone_round() -> void:
	await _two_bridges()
	var mesh := near_bridge.navigation_mesh
	for change in [
		["enabled", false, true],
		["navigation_layers", 0, 1],
		["navigation_mesh", NavigationMesh.new(), mesh],
		["position", Vector3(0, 0, -30), Vector3.ZERO],
	]:
		var unit := add_unit(START)
		unit.mover.move_to(GOAL)
		await seconds(0.4)
		check(unit.mover.get_remaining_distance() < 16.0, "it takes the near bridge")
		near_bridge.set(change[0], change[1])
		await finishes(unit, ARRIVED, GOAL)
		check(not unit.trail.any(func(at): return absf(at.x) < 1.9 and at.z < 5.9), change[0])
		near_bridge.set(change[0], change[2])
		unit.free()
		await ticks(5)
	var last := add_unit(START)
	last.mover.move_to(GOAL)
	await seconds(0.4)
	near_bridge.free()
	await finishes(last, ARRIVED, GOAL)


func test_a_shorter_way_that_opens_is_taken() -> void:
	await _two_bridges()
	near_bridge.enabled = false
	await ticks(5)
	var unit := add_unit(START)
	unit.mover.move_to(GOAL)
	await seconds(0.3)
	near_bridge.enabled = true
	await finishes(unit, ARRIVED, GOAL)
	check(unit.trail.all(func(at): return at.z < 3.0))


func test_with_no_way_left_it_stops_on_firm_ground_or_goes_as_near_as_it_can() -> void:
	await _two_bridges()
	far_bridge.free()
	var units := [add_unit(START + Vector3.FORWARD), add_unit(START + Vector3.BACK)]
	units[0].mover.move_to(GOAL + Vector3.FORWARD)
	units[1].mover.move_to(GOAL + Vector3.BACK, Callable(), true)
	await seconds(0.4)
	near_bridge.free()
	await all_finish(units)
	await seconds(1.0)
	check_eq([units[0].results, units[1].results], [[UNREACHABLE], [PARTIAL]])
	check(units[0].position.x < -5.0 and units[0].is_on_floor())
	check_near(units[1].position, Vector3(-2, 0, 1), 0.02)


func test_a_rebake_with_a_new_wall_is_gone_round_without_touching_it() -> void:
	add_floor()
	await bake()
	await sync_at_once()
	var unit := add_unit(START)
	unit.mover.move_to(GOAL)
	await seconds(0.3)
	add_wall()
	start_bake()
	await finishes(unit, ARRIVED, GOAL, 5.0)
	check(not unit.trail.any(func(at): return absf(at.x) < 0.7 and absf(at.z) < 3.5))


func test_a_change_of_the_providers_layers_is_heeded_on_the_way() -> void:
	await _two_bridges()
	near_bridge.navigation_layers = 2
	await ticks(5)
	var unit := add_unit(START)
	unit.mover.move_to(GOAL)
	await seconds(0.4)
	unit.mover.path_provider.navigation_layers = 1
	await ticks(2)
	check(unit.mover.get_remaining_distance() > 18.0)


func test_replan_asks_a_scripts_provider_again() -> void:
	add_floor()
	var provider := Detour.new()
	var unit := add_unit(START, [provider])
	unit.mover.move_to(GOAL)
	await seconds(0.3)
	provider.corners = [Vector3(0, 0, 6)]
	unit.mover.replan()
	await finishes(unit, ARRIVED, GOAL)
	check(unit.trail.any(func(at): return at.z > 5.9))


func test_a_provider_can_use_another_map() -> void:
	await _two_bridges()
	var map := NavigationServer3D.map_create()
	NavigationServer3D.map_set_active(map, true)
	var wide := NavigationRegion3D.new()
	wide.navigation_mesh = _banks_and([Rect2(-2, 6, 4, 4)])
	world.add_child(wide)
	wide.set_navigation_map(map)
	var provider := NavMeshPathProvider.new()
	provider.navigation_map = map
	var unit := add_unit(START, [provider])
	unit.mover.move_to(GOAL)
	await until_threads(func(): return not unit.mover.get_current_path().is_empty())
	await finishes(unit, ARRIVED, GOAL)
	check(unit.trail.any(func(at): return at.z > 5.9))
	wide.free()
	NavigationServer3D.free_rid(map)
	await ticks(3)
	expect_message("its navigation_map is no map")
	await walks(unit, START, 4.0)


func test_an_order_on_a_deck_that_moves_and_turns_arrives_at_that_spot_of_the_deck() -> void:
	var hull := AnimatableBody3D.new()
	hull.sync_to_physics = false
	var deck := add_patch(Rect2(-6, -2, 12, 4), 0.0, hull)
	var unit := add_unit(Vector3(-5, 0, -1))
	var ghost := add_ghost(Vector3(-5, 0, 1))
	await sync_at_once()
	var sail := func():
		deck.position.z += 3.0 / 60.0
		deck.rotation.y += 0.2 / 60.0
	get_tree().physics_frame.connect(sail)
	await seconds(0.5)
	for x in [5, -4]:
		unit.mover.move_to(deck.to_global(Vector3(x, 0, -1)))
		ghost.move_to(deck.to_global(Vector3(x, 0, 1)))
		await finishes(unit, ARRIVED, null, 4.0)
		await seconds(0.3)
		check_near(deck.to_local(unit.position), Vector3(x, 0, -1), 0.2)
		check_near(deck.to_local(ghost.get_parent().position), Vector3(x, 0, 1), 0.2)
		check_eq(ghost.get_last_result(), ARRIVED)
	get_tree().physics_frame.disconnect(sail)


func test_a_baked_deck_is_crossed_while_godots_map_lags_behind_it() -> void:
	var hull := make_box(Vector3(14, 1, 5), Vector3.DOWN * 0.5, AnimatableBody3D.new())
	world.add_child(hull)
	add_box(Vector3(14, 1, 5), Vector3.DOWN * 0.5)
	add_box(Vector3(1, 2, 1), Vector3.UP)
	await bake()
	region.get_child(0).free()
	region.reparent(hull)
	var unit := add_unit(Vector3(-5, 0, 0))
	var sail := func():
		hull.position += Vector3(1, 0, 3) / 60.0
		OS.delay_msec(1)
	get_tree().physics_frame.connect(sail)
	await seconds(1.0)
	unit.mover.move_to(region.to_global(Vector3(5, 0, 1)))
	await finishes(unit, ARRIVED, null, 5.0)
	check_near(region.to_local(unit.position), Vector3(5, 0, 1), 0.2)
	get_tree().physics_frame.disconnect(sail)


func test_a_resting_unit_is_carried_by_a_belt_and_falls_when_its_floor_leaves_its_mask() -> void:
	var belt: StaticBody3D = add_floor()
	var unit := add_unit(Vector3.ZERO, [])
	await seconds(1.0)
	belt.constant_linear_velocity = Vector3(2, 0, 0)
	await seconds(1.0)
	check_near(unit.position.x, 2.0, 0.35)
	belt.constant_linear_velocity = Vector3.ZERO
	for leave in [
		func(): unit.collision_mask = 2,
		func(): belt.collision_layer = 2,
		func(): unit.add_collision_exception_with(belt),
	]:
		unit.collision_mask = 1
		belt.collision_layer = 1
		unit.mover.teleport(Vector3.ZERO)
		await seconds(1.0)
		check_near(unit.position, Vector3.ZERO, 0.01)
		leave.call()
		check(await until(func(): return unit.position.y < -1.0, 1.0), "it hovers")


func test_a_link_over_a_gap_or_up_a_ledge_is_crossed_both_ways_in_each_mode() -> void:
	add_patch(Rect2(-10, -2, 8, 4))
	add_patch(Rect2(2, -2, 8, 4))
	add_patch(Rect2(11, -2, 4, 4), 3.0)
	var links := [add_link(Vector3(-2, 0, 0), Vector3(2, 0, 0))]
	links.append(add_link(Vector3(10, 0, 0), Vector3(11, 3, 0)))
	await sync_at_once()
	for mode in [ClickToMove.LINK_JUMP, ClickToMove.LINK_TELEPORT, ClickToMove.LINK_SCRIPT]:
		var unit := add_unit(Vector3(-4, 0, 0))
		var reached := []
		unit.mover.link_mode = mode
		unit.mover.move_speed = 10.0
		unit.mover.link_reached.connect(
			func(link, from, to):
				reached.append(link)
				check_near(unit.position, from, 0.6)
				if mode == ClickToMove.LINK_SCRIPT:
					await seconds(1.0)
					check_near(unit.position, from, 0.3, "it waits")
					unit.position = to
					unit.mover.finish_link()
		)
		await walks(unit, Vector3(14, 3, 0))
		check_near(unit.position.y, 3.0, 0.01)
		await walks(unit, Vector3(-4, 0, 0))
		check_eq(reached, [links[0], links[1], links[1], links[0]])
		var is_over_gap := func(at): return absf(at.x) < 1.0 and at.y > 0.3
		check_eq(unit.trail.any(is_over_gap), mode == ClickToMove.LINK_JUMP)
		check(unit.trail.all(func(at): return at.y > -0.01))
		unit.free()


func test_a_link_that_is_switched_off_is_not_taken_and_a_jump_is_finished() -> void:
	add_patch(Rect2(-10, -2, 8, 4))
	add_patch(Rect2(2, -2, 8, 4))
	var link := add_link(Vector3(-2, 0, 0), Vector3(2, 0, 0))
	await sync_at_once()
	var unit := add_unit(START)
	unit.mover.move_to(GOAL)
	await seconds(0.5)
	link.enabled = false
	await finishes(unit, UNREACHABLE)
	link.enabled = true
	await ticks(5)
	unit.mover.move_to(GOAL)
	check(await until(func(): return unit.position.x > -0.5, 3.0))
	unit.mover.stop()
	await seconds(1.0)
	check_near(unit.position, Vector3(2, 0, 0), 0.05)


func test_a_crowd_takes_a_link_and_nobody_falls() -> void:
	add_patch(Rect2(-10, -4, 8, 8))
	add_patch(Rect2(2, -4, 8, 8))
	add_link(Vector3(-2, 0, 0), Vector3(2, 0, 0))
	await sync_at_once()
	var units := []
	for index in 24:
		units.append(add_unit(Vector3(-8 + index % 4, 0, -3 + floori(index / 4.0))))
	MoveGroup.move(units, Vector3(7, 0, 0))
	await all_finish(units)
	for unit in units:
		check(unit.results == [ARRIVED] and unit.position.x > 2 and unit.is_on_floor())
		check(
			not unit.trail.any(func(at): return absf(at.x) < 1.95 and at.y < 0.02), "off the mesh"
		)


func _banks_and(bridges: Array) -> NavigationMesh:
	var areas := bridges.duplicate()
	for z in [-2, 2, 6]:
		areas += [Rect2(-10, z, 8, 4), Rect2(2, z, 8, 4)]
	return make_mesh(areas.map(corners_of))


# The near one is on the straight way. There is a chasm between them.
func _two_bridges() -> void:
	add_box(Vector3(9, 1, 13), Vector3(-6, -0.5, 4))
	add_box(Vector3(9, 1, 13), Vector3(6, -0.5, 4))
	region.navigation_mesh = _banks_and([])
	near_bridge = add_patch(Rect2(-2, -2, 4, 4))
	far_bridge = add_patch(Rect2(-2, 6, 4, 4))
	await sync_at_once()


class Detour:
	extends Node
	var corners := []

	func request_path(from: Vector3, to: Vector3, on_complete: Callable) -> void:
		on_complete.call([from] + corners + [to])
