extends "res://tests/support/platformer_case.gd"
## Suspensions and knockbacks hold an order back without losing it.

const LEVEL := ["                    ", "##########   #######"]
const START := Vector2(72, 16)
const GOAL := Vector2(312, 16)

var _walker: Walker
var _agent: NavAgent2D


func test_suspend_holds_it_until_resume_and_keeps_the_destination() -> void:
	await _set_out()
	_agent.suspend()
	check(_agent.is_suspended() and _agent.is_moving())
	check_eq(_agent.get_state(), NavAgent2D.STATE_SUSPENDED)
	var held_at := _walker.position
	await seconds(5)
	check_near(_walker.position, held_at, 6.0)
	check_eq(_walker.results, [])
	_agent.resume()
	check(not _agent.is_suspended())
	check_arrival(_walker, await result_of(_walker), GOAL)


func test_a_timed_suspension_ends_by_itself() -> void:
	await _set_out()
	_agent.suspend(0.5)
	check_near(await _time_until_free(), 0.5, 0.02)
	check_arrival(_walker, await result_of(_walker), GOAL)


func test_overlapping_suspensions_and_knockbacks_end_at_the_latest_deadline() -> void:
	await _set_out()
	_agent.suspend(2.0)
	_agent.suspend(0.5)
	_agent.apply_knockback(Vector2(-10, 0), 0.25)
	check_near(await _time_until_free(), 2.0, 0.02)
	_agent.apply_knockback(Vector2(-10, 0), 1.0)
	await seconds(0.5)
	_agent.suspend(1.0)
	check_near(await _time_until_free(), 1.0, 0.02)
	_agent.suspend()
	_agent.apply_knockback(Vector2(-10, 0), 0.25)
	await seconds(3)
	check(_agent.is_suspended(), "an open-ended one outlasts the rest")


func test_an_order_given_while_suspended_waits() -> void:
	await _set_out()
	_agent.suspend()
	_agent.move_to(Levels.feet(0, 0))
	await seconds(1)
	check(_walker.position.x > START.x)
	_agent.resume()
	check_arrival(_walker, await result_of(_walker), Levels.feet(0, 0))


func test_a_suspension_at_any_moment_never_drops_it_into_the_pit() -> void:
	build(LEVEL)
	var trips := []
	for index in 70:
		trips.append([spawn(Levels.feet(8, 0)), GOAL])
		trips[-1][0].agent.move_to(GOAL)
	for trip in trips:
		await ticks(1)
		trip[0].agent.suspend(0.8)
	await check_trips(trips)


func test_gravity_still_applies_while_suspended() -> void:
	build(LEVEL)
	var walker := spawn(START + Vector2(0, -60))
	walker.agent.suspend()
	await seconds(1)
	check_near(walker.position, START, 0.2)
	check_eq(walker.states, [NavAgent2D.STATE_SUSPENDED])


func test_a_knockback_throws_it_and_it_plans_again_from_where_it_lands() -> void:
	await _set_out()
	var hit_at := _walker.position
	_agent.apply_knockback(Vector2(-120, -200), 0.6)
	check_eq(_walker.velocity, Vector2(-120, -200))
	check_eq(_agent.get_state(), NavAgent2D.STATE_SUSPENDED)
	await _agent.landed
	check_near(_walker.position.x - hit_at.x, -120 * 0.41, 5.0)
	check_eq(_agent.get_facing(), 1, "it should fly backwards")
	check_arrival(_walker, await result_of(_walker), GOAL)


func test_a_knockback_along_the_ground_slides_it_and_fades() -> void:
	build(LEVEL)
	var walker := spawn(START)
	await ticks(5)
	walker.forget()
	walker.agent.apply_knockback(Vector2(100, 0), 0.5)
	await seconds(1)
	check_near(walker.position.x - START.x, 30.0, 20.0)
	check_eq(walker.velocity, Vector2.ZERO)
	check_eq(walker.states, [NavAgent2D.STATE_SUSPENDED, NavAgent2D.STATE_IDLE])


func test_a_knockback_in_mid_jump_ends_the_jump() -> void:
	await _set_out()
	await reach_state(_walker, NavAgent2D.STATE_JUMPING)
	await ticks(3)
	_agent.apply_knockback(Vector2(-150, -100), 0.2)
	await _agent.landed
	check(_walker.position.x < 150, "it landed at %s" % _walker.position)
	check_arrival(_walker, await result_of(_walker), GOAL)


func test_a_knockback_off_the_level_ends_the_order_as_unreachable() -> void:
	await _set_out()
	_agent.apply_knockback(Vector2(-400, -200), 0.3)
	check_eq(await result_of(_walker, 5), NavAgent2D.RESULT_UNREACHABLE)


func test_knockbacks_without_number_never_count_as_being_stuck() -> void:
	await _set_out()
	for hit in 20:
		_agent.apply_knockback(Vector2(-20, -80), 0.1)
		await seconds(0.3)
	check_eq(_walker.results, [])
	check_arrival(_walker, await result_of(_walker), GOAL)


func test_the_deadline_does_not_run_while_the_tree_is_paused() -> void:
	await _set_out()
	_agent.suspend(0.5)
	get_tree().paused = true
	await ticks(60)
	get_tree().paused = false
	check_near(await _time_until_free(), 0.5, 0.04)


func _set_out() -> void:
	build(LEVEL)
	_walker = spawn(START)
	_agent = _walker.agent
	_agent.move_to(GOAL)
	await ticks(15)


func _time_until_free() -> float:
	var start := Engine.get_physics_frames()
	await until(func(): return not _agent.is_suspended(), 10)
	return (Engine.get_physics_frames() - start) / 60.0
