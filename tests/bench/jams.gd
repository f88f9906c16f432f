extends "res://tests/bench/ground_3d.gd"
## How long crowds take to arrive, in game time, beside NavigationAgent3D with avoidance.

const LIMIT := 60.0
const FIELD := AABB(Vector3(-25, -1, -20), Vector3(50, 1, 40))


func run() -> void:
	var wall := Vector3(0.5, 3, 18.75)
	await build([FIELD, AABB(Vector3(-0.25, 0, -20), wall), AABB(Vector3(-0.25, 0, 1.25), wall)])
	await _compare("100 units through a 2.5 m door", _trips(10, 10, -12))
	await build([FIELD])
	await _compare("Two blocks of 50 crossing", _trips(5, 10, -12) + _trips(5, 10, 12))
	var gathering := _trips(5, 6, -12).map(func(trip): return [trip[0], Vector3.ZERO])
	await _compare("30 units to one point", gathering)
	var bank := Vector3(15, 1, 20)
	var bridge := AABB(Vector3(-5, -1, -1.5), Vector3(10, 1, 3))
	await build([AABB(Vector3(-20, -1, -10), bank), AABB(Vector3(5, -1, -10), bank), bridge])
	await _compare("40 units both ways over a 3 m bridge", _trips(4, 5, -12) + _trips(4, 5, 12))


## From a block round `x` to the same places round `-x`.
func _trips(columns: int, rows: int, x: float) -> Array:
	var trips := []
	for column in columns:
		for row in rows:
			var offset := Vector3(column - (columns - 1) / 2.0, 0, row - (rows - 1) / 2.0) * 1.2
			trips.append([Vector3(x, 0, 0) + offset, Vector3(-x, 0, 0) + offset])
	return trips


func _compare(work: String, trips: Array) -> void:
	var arrivals := {}
	var bodies := []
	for trip in trips:
		var body: Avoider = add_capsule(Avoider.new(), trip[0])
		body.finished.connect(func(): arrivals[body] = true)
		body.move_to(trip[1])
		bodies.append(body)
	var theirs := await _watch(bodies, arrivals)
	arrivals.clear()
	bodies.clear()
	for trip in trips:
		var body := add_capsule(CharacterBody3D.new(), trip[0])
		var mover := add_mover(body)
		mover.move_finished.connect(
			func(result): arrivals[body] = result == ClickToMove.RESULT_ARRIVED
		)
		mover.move_to(trip[1])
		bodies.append(body)
	var ours := await _watch(bodies, arrivals)
	var is_clean: bool = ours.arrived == trips.size() and ours.fell == 0 and ours.overlap <= 0.1
	report(work, ours.seconds if is_clean else INF, theirs.seconds, 1, "s ")
	for side in [["Surefoot", ours], ["NavigationAgent3D", theirs]]:
		var values := [side[0], side[1].arrived, side[1].last, side[1].fell, side[1].overlap]
		note("%s: %d arrived by %.1f s, %d fell, worst overlap at rest %.2f radii" % values)


func _watch(bodies: Array, arrivals: Dictionary) -> Dictionary:
	var outcome := {"seconds": 0.0, "last": 0.0, "arrived": 0, "overlap": 0.0}
	while arrivals.size() < bodies.size() and outcome.seconds < LIMIT:
		await get_tree().physics_frame
		outcome.seconds += get_physics_process_delta_time()
		if arrivals.values().count(true) > outcome.arrived:
			outcome.arrived = arrivals.values().count(true)
			outcome.last = outcome.seconds
	await time_frames(120)
	outcome.fell = bodies.filter(func(it): return it.position.y < -0.5).size()
	for i in bodies.size():
		for j in i:
			var gap: float = bodies[i].position.distance_to(bodies[j].position) / RADIUS - 2.0
			outcome.overlap = maxf(outcome.overlap, -gap)
	for body in bodies:
		body.free()
	return outcome
