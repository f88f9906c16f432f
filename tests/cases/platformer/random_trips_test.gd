extends "res://tests/support/platformer_case.gd"
## Every path that is offered is completed, on seeded levels that nobody tuned for.

const RandomLevel := preload("res://tests/support/random_level.gd")
const KINDS := [
	["box", Vector2(12.8, 14.4), {}],
	["capsule", Vector2(12, 26), {move_speed = 8.0, jump_height = 4.2, fall_gravity_scale = 1.6}],
	["circle", Vector2(11, 11), {acceleration = 0.0, can_drop_through = false}],
	["box", Vector2(8, 20), {move_speed = 4.0, acceleration = 10.0, step_height = 0.5}],
	["capsule", Vector2(14, 14.5), {move_speed = 12.0, gravity = 110.0, max_fall_height = 4.0}],
]
const TICK_RATES := [60, 30, 120]
const WALKERS := 16

var _has_ladders := false


func test_every_offered_path_is_completed() -> void:
	await _play_levels(1000, false)


func test_every_order_that_interrupts_another_is_completed_or_refused() -> void:
	await _play_levels(2000, true)


func test_the_same_holds_with_ladders() -> void:
	_has_ladders = true
	await _play_levels(3000, true)


func test_a_one_way_ball_inside_a_one_way_block_is_in_the_way() -> void:
	await _play_level(1014, false)


func test_a_lip_onto_a_one_way_floor_holds_at_a_low_tick_rate() -> void:
	await _play_level(1198, false)


func test_the_underside_of_a_tilted_one_way_ball_is_in_the_way() -> void:
	await _play_level(2038, true)


func test_a_body_that_stands_inside_a_one_way_floor_walks_along_it() -> void:
	_has_ladders = true
	await _play_level(3050, true)


func test_the_corner_between_stacked_one_way_tiles_is_in_the_way() -> void:
	_has_ladders = true
	await _play_level(3107, true)


func _play_levels(first_seed: int, interrupts: bool) -> void:
	var count := maxi(int(OS.get_environment("SUREFOOT_AUDIT_LEVELS")), KINDS.size() + 1)
	var completed := 0
	for level_seed in range(first_seed, first_seed + count):
		completed += await _play_level(level_seed, interrupts)
		empty_world()
	check(completed > count * WALKERS / 3, "hardly any goal could be reached")
	note("%d whole trips of %d" % [completed, count * WALKERS])


func _play_level(level_seed: int, interrupts: bool) -> int:
	set_tick_rate(TICK_RATES[level_seed % TICK_RATES.size()])
	var random := RandomNumberGenerator.new()
	random.seed = level_seed
	var level := RandomLevel.make(level_seed)
	graph = NavGraph2D.new()
	level.add_child(graph)
	world.add_child(level)
	var anywhere := func():
		return level.position + Vector2(random.randf() * 640, random.randf() * 280)
	var kind: Array = KINDS[level_seed % KINDS.size()]
	var walkers := []
	for index in WALKERS:
		walkers.append(spawn(Vector2.ZERO, Walker.new(kind[0], kind[1], profile(kind[2]))))
	for walker in walkers:
		walker.agent.teleport(_standing_place(walker, anywhere) + Vector2.UP * 0.05)
	if _has_ladders:
		RandomLevel.add_ladders(level, level_seed)
		graph.bake()
	await ticks(5)
	if interrupts:
		for walker in walkers:
			walker.agent.move_to(anywhere.call(), true)
		await seconds(random.randf_range(0.5, 1.5))
	var trips := []
	for walker in walkers:
		var goal: Vector2 = anywhere.call()
		trips.append({walker = walker, goal = goal, path = walker.agent.find_path(goal)})
		walker.forget()
		walker.agent.move_to(goal, true)
	await until(func(): return walkers.all(func(it): return it.results), 60)
	for trip in trips:
		_judge(trip, "seed %d, from %s to %s" % [level_seed, trip.walker.trail[0], trip.goal])
	return trips.filter(func(trip): return trip.path.is_complete()).size()


func _standing_place(walker: Walker, anywhere: Callable) -> Vector2:
	var points := PackedVector2Array()
	while not points:
		var spot: Vector2 = graph.get_closest_point(anywhere.call())
		walker.agent.teleport(spot)
		points = walker.agent.find_path(spot).get_points()
	return points[-1]


func _judge(trip: Dictionary, title: String) -> void:
	var path: NavPath2D = trip.path
	var walker: Walker = trip.walker
	if not check(path.get_points().size() > 0, "no path at all. " + title):
		return
	var expected := NavAgent2D.RESULT_ARRIVED if path.is_complete() else NavAgent2D.RESULT_PARTIAL
	if check_eq(walker.results, [expected], title):
		check_near(walker.position, path.get_points()[-1], 1.5, title)
		var is_hanging := walker.agent.get_state() == NavAgent2D.STATE_CLIMBING
		check(walker.is_on_floor() or is_hanging, "not on the floor. " + title)
		check_eq(SurefootProbe.get_setbacks(walker.agent), 0, "setbacks. " + title)
