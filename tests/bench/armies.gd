extends "res://tests/bench/ground_3d.gd"
## The cost of a tick with avoidance, beside a script with a NavigationAgent3D that has it on.

const BODIES := 200
const GHOSTS := 2000
const TICKS := 600
## Half the side of the ground for each count, which gives both about the same density.
const HALVES := {BODIES: 30, GHOSTS: 94}


func run() -> void:
	await build_pillars(HALVES[BODIES])
	var spot := spot_among_pillars.bind(HALVES[BODIES])
	var bodies := []
	for index in BODIES:
		var body: Avoider = add_capsule(Avoider.new(), spot.call())
		body.finished.connect(func(): body.move_to(spot.call()))
		body.move_to(spot.call())
		bodies.append(body)
	var baseline := await _time_and_free(bodies)

	for index in BODIES:
		bodies.append(add_capsule(CharacterBody3D.new(), spot.call()))
		_keep_moving(add_mover(bodies[-1]), spot)
	report("A tick of 200 units with avoidance", await _time_and_free(bodies), baseline, 0.4)

	await build_pillars(HALVES[GHOSTS])
	spot = spot_among_pillars.bind(HALVES[GHOSTS])
	for index in GHOSTS:
		bodies.append(Node3D.new())
		bodies[-1].position = spot.call()
		add_child(bodies[-1])
		var mover := add_mover(bodies[-1])
		mover.avoidance = ClickToMove.AVOID_ALL
		_keep_moving(mover, spot)
	report("A tick of 2,000 bodiless units", await _time_and_free(bodies), baseline, 0.6)


func _keep_moving(mover: ClickToMove, spot: Callable) -> void:
	mover.move_finished.connect(func(_result): mover.move_to(spot.call()))
	mover.move_to(spot.call())


func _time_and_free(bodies: Array) -> float:
	await time_frames(60)
	var times := await time_frames(TICKS)
	var before := bodies.map(func(it): return it.position)
	await time_frames(1)
	var has_moved := func(index): return bodies[index].position.distance_to(before[index]) > 0.02
	var moving := range(bodies.size()).filter(has_moved).size()
	var mean: float = times.reduce(func(sum, it): return sum + it) / TICKS
	note("%d of %d were moving at the end; mean tick %.2f ms" % [moving, bodies.size(), mean])
	for body in bodies:
		body.free()
	bodies.clear()
	return median(times)
