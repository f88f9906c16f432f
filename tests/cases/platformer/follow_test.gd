extends "res://tests/support/platformer_case.gd"
## Following a target.

const Scenes := preload("res://tests/fixtures/scenes.gd")
const LEVEL := [
	"                              ",
	"             -----            ",
	"                              ",
	"######  ##############      ##",
]
const START := Vector2(8, 48)
const ISLAND := Vector2(472, 48)

var _follower: Walker


func test_it_reaches_the_target_wherever_that_goes_and_never_finishes() -> void:
	var target := _follow_marker(Levels.feet(20, 2))
	for place in [Levels.feet(20, 2), Levels.feet(15, 0), Levels.feet(15, 2), Levels.feet(2, 2)]:
		target.position = place
		check(await _catches_up(place), "at %s" % place)
		check(_follower.agent.is_target_reachable())
	await seconds(1)
	check_eq(_follower.results, [])
	check(_follower.agent.is_moving())
	check_eq(_follower.agent.get_state(), NavAgent2D.STATE_IDLE)


func test_it_stops_at_the_distance_and_does_not_back_away() -> void:
	var target := _follow_marker(Levels.feet(20, 2), 40.0)
	await seconds(6)
	check_near(_follower.position, target.position - Vector2(40, 0), 2.0)
	var stopped_at := _follower.position
	target.position.x -= 30
	await seconds(1)
	check_near(_follower.position, stopped_at, 0.1)


func test_it_keeps_up_with_a_slow_target_without_flickering() -> void:
	var target := _follow_marker(Levels.feet(9, 2), 20.0)
	await seconds(3)
	_follower.forget()
	for tick in 240:
		target.position.x += 0.6
		await ticks(1)
	check_near(_follower.position, target.position - Vector2(20, 0), 8.0)
	check_eq(_follower.states, [NavAgent2D.STATE_WALKING])


func test_it_waits_as_near_as_it_can_until_the_target_can_be_reached() -> void:
	var target := _follow_marker(ISLAND)
	await seconds(7)
	check(not _follower.agent.is_target_reachable())
	check_near(_follower.position, Vector2(352, 48), 7.0)
	check_eq(_follower.results, [])
	world.add_child(Levels.block(Levels.cells(22, 3, 6, 1)))
	graph.bake()
	check(await _catches_up(target.position))
	check(_follower.agent.is_target_reachable())


func test_it_aims_at_the_feet_of_a_body_whose_origin_is_its_middle() -> void:
	build(["          ", "----------", "          ", "##########"])
	var target := Scenes.enemy()
	target.get_child(0).position.y = 32
	target.position = Vector2(120, 4)
	world.add_child(target)
	_follower = spawn(START)
	_follower.agent.follow(target)
	check(await _catches_up(Vector2(120, 48)))
	check_eq(_follower.jumps, 0)


func test_it_does_not_dither_while_the_target_jumps() -> void:
	build(["           ", "   -----   ", "           ", "           ", "###########"])
	var target := spawn(Levels.feet(5, 3))
	_follower = spawn(Levels.feet(0, 3))
	_follower.agent.follow(target, 16.0)
	await seconds(2)
	_follower.forget()
	for jump in 4:
		target.agent.apply_knockback(Vector2(0, -290), 0.0)
		await target.agent.landed
	check_eq([_follower.states, _follower.links], [[], []])


func test_it_does_not_follow_a_jumping_target_down_into_the_dip_below() -> void:
	build(["                ", "######   #######", "     #   #      ", "     #####      "])
	var target := spawn(Levels.feet(3, 0))
	_follower = spawn(Levels.feet(2, 0))
	_follower.agent.follow(target)
	await check_trip(target, Levels.feet(14, 0))
	check(await _catches_up(target.position))
	check(not _follower.has_touched(Levels.cells(6, 2, 3, 1)))


func test_it_stands_beside_a_solid_target_without_pushing_or_hopping() -> void:
	build(LEVEL)
	var target := spawn(Levels.feet(4, 2))
	target.collision_layer = 1
	_follower = spawn(START)
	_follower.agent.follow(target)
	await seconds(4)
	check_near(_follower.position, target.position - Vector2(12.8, 0), 2.0)
	check_eq(_follower.states, [NavAgent2D.STATE_WALKING, NavAgent2D.STATE_IDLE])


func test_a_freed_target_cancels_the_order_once() -> void:
	var target := _follow_marker(Levels.feet(20, 2))
	await reach_state(_follower, NavAgent2D.STATE_JUMPING)
	target.free()
	_follower.agent.get_current_path()
	await seconds(2)
	check_eq(_follower.results, [NavAgent2D.RESULT_CANCELLED])
	check(_follower.is_on_floor() and not _follower.agent.is_moving())


func test_a_target_that_leaves_the_tree_is_picked_up_when_it_returns() -> void:
	var target := _follow_marker(Levels.feet(4, 2))
	await ticks(10)
	world.remove_child(target)
	await seconds(1)
	target.position = Levels.feet(12, 2)
	world.add_child(target)
	check(await _catches_up(target.position))
	check_eq(_follower.results, [])


func test_stop_cancels_it_and_move_to_replaces_it() -> void:
	var target := _follow_marker(Levels.feet(20, 2))
	await ticks(10)
	_follower.agent.stop()
	check_eq(_follower.results, [NavAgent2D.RESULT_CANCELLED])
	check(not _follower.agent.is_target_reachable())
	_follower.agent.follow(target)
	await ticks(10)
	target.free()
	await check_trip(_follower, START)
	check_eq(_follower.results.size(), 2)


func test_repeating_follow_every_tick_costs_no_progress() -> void:
	var target := _follow_marker(Levels.feet(15, 0))
	var nagged := spawn(START)
	for tick in 200:
		nagged.agent.follow(target)
		await ticks(1)
	check_near(nagged.position, _follower.position, 0.5)
	check(nagged.position.x > 200)


func test_a_blocked_follower_keeps_trying_and_gets_through_when_the_way_opens() -> void:
	var target := _follow_marker(Levels.feet(5, 2))
	var door := add_unbaked_block(Levels.cells(3, -5, 1, 8))
	await seconds(15)
	check_eq(_follower.results, [])
	door.free()
	check(await _catches_up(target.position))


func test_following_itself_stands_still() -> void:
	build(LEVEL)
	_follower = spawn(START)
	_follower.collision_layer = 1
	_follower.agent.follow(_follower)
	await seconds(1)
	check_near(_follower.position, START, 0.2)


func _follow_marker(at: Vector2, distance := 0.0) -> Marker2D:
	build(LEVEL)
	var target := Marker2D.new()
	target.position = at
	world.add_child(target)
	_follower = spawn(START)
	_follower.agent.follow(target, distance)
	return target


func _catches_up(place: Vector2) -> bool:
	return await until(func(): return _follower.position.distance_to(place) < 1.0, 10)
