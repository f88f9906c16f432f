extends "res://tests/bench/bench.gd"
## A crowd after one moving target on the small tower, beside bodies that only walk.

const COUNT := 1000
const TICKS := 1200


class Stroller:
	extends CharacterBody2D

	var direction := 1.0

	func _physics_process(delta: float) -> void:
		if absf(position.x - 2048.0) > 2000.0:
			direction = signf(2048.0 - position.x)
		velocity.x = direction * 80.0
		velocity.y += 960.0 * delta
		move_and_slide()


func run() -> void:
	var layer := tower(SMALL)
	var cells := layer.get_used_cells()
	add_child(layer)
	var spots := range(COUNT).map(func(_index): return spot_on(cells))
	var strollers := spots.map(func(spot): return add_body(spot, Stroller.new()))
	for stroller in strollers:
		stroller.direction = 1.0 if random.randf() < 0.5 else -1.0
	await time_frames(30)
	var baseline := await time_frames(TICKS)
	for stroller in strollers:
		stroller.free()

	var target := add_agent(spot_on(cells))
	var agents := spots.map(add_agent)
	add_graph().bake()
	await time_frames(30)
	var wander := func(_result = 0): target.move_to(spot_on(cells))
	target.move_finished.connect(wander)
	wander.call()
	for agent in agents:
		agent.follow(target.get_parent())
	var times := await time_frames(TICKS)
	var moving := agents.filter(func(it): return it.get_state() != NavAgent2D.STATE_IDLE)
	report("A tick of %d following agents" % COUNT, median(times), median(baseline), 0.8)
	report("Their worst tick, against their median", times.max(), median(times), 2)
	var figures := [moving.size(), percentile(times, 0.99), baseline.max() / median(baseline)]
	note(
		(
			"%d still under way; 99th percentile %.1f ms; the baseline's worst tick is %.2fx its median"
			% figures
		)
	)
