extends "res://tests/support/mover_case.gd"
## Real bodies make random trips through random levels with movers of every driver.

const ClockworkLevel := preload("res://tests/support/clockwork_level.gd")
const STAGES := 5
const TRIPS := 16

var _totals := {ordered = 0, offered = 0, arrived = 0, hurt = 0, setbacks = 0}


func test_offered_trips_arrive_untouched() -> void:
	var asked := OS.get_environment("SUREFOOT_AUDIT_LEVELS")
	for level_seed in int(asked) if asked else 3:
		set_tick_rate([60, 30, 120][level_seed % 3])
		await _audit(level_seed)
		empty_world()
	note(str(_totals))
	check(_totals.offered >= 0.99 * _totals.ordered, "too few were offered")
	check(_totals.arrived >= 0.995 * _totals.offered, "too few arrived")
	check_eq(_totals.hurt, 0)


func _audit(level_seed: int) -> void:
	var random := RandomNumberGenerator.new()
	random.seed = level_seed
	var level := ClockworkLevel.new(level_seed, STAGES)
	graph = NavGraph2D.new()
	world.add_child(level)
	world.add_child(graph)
	var is_known := func(it): return graph.get_motion_period(it) > 0
	await until(func(): return level.movers.all(is_known), 25)
	for mover in level.movers.filter(func(it): return not is_known.call(it)):
		note("level %d: %s was not learned" % [level_seed, mover.get_meta("driver")])
	await seconds(0.2)

	var trips := []
	for index in TRIPS:
		var from := random.randi() % level.banks.size()
		var to := (from + random.randi_range(1, level.banks.size() - 1)) % level.banks.size()
		var settings := {move_speed = [5.0, 6.5][index % 2], acceleration = [40.0, 0.0][index % 2]}
		var kind: String = ["box", "capsule", "circle"][index % 3]
		var walker := spawn(
			level.banks[from], Walker.new(kind, Vector2(12.8, 14.4), profile(settings))
		)
		await seconds(random.randf_range(0.1, 0.5))
		var trip := {
			walker = walker, to = level.banks[to], hits = record_hits(walker, level.movers)
		}
		trip.is_offered = walker.agent.find_path(trip.to).is_complete()
		trip.title = "level %d, %s, %s from %d to %d" % [level_seed, level.stages, kind, from, to]
		walker.agent.move_to(trip.to)
		trips.append(trip)
	await until(func(): return trips.all(func(it): return it.walker.results), 150)
	trips.map(_count)


func _count(trip: Dictionary) -> void:
	var walker: Walker = trip.walker
	var has_arrived: bool = (
		walker.results == [NavAgent2D.RESULT_ARRIVED] and walker.position.distance_to(trip.to) < 1
	)
	var setbacks := SurefootProbe.get_setbacks(walker.agent)
	_totals.ordered += 1
	_totals.offered += int(trip.is_offered)
	_totals.arrived += int(trip.is_offered and has_arrived)
	_totals.hurt += int(not trip.hits.is_empty())
	_totals.setbacks += setbacks
	if not has_arrived or trip.hits or setbacks:
		var facts := [trip.title, trip.is_offered, walker.results, walker.position, setbacks]
		note("%s: offered %s, %s at %s, %d setbacks" % facts + ", hit %s" % [trip.hits.slice(0, 1)])
