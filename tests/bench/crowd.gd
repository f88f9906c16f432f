extends "res://tests/bench/bench.gd"
## Crowds after one moving target on the small tower, beside bodies that only walk.

const COUNT := 1000
const SWARM := 10000
const TICKS := 1200

var _cells: Array[Vector2i]
var _baseline: Array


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
	_cells = layer.get_used_cells()
	add_child(layer)
	var spots := range(COUNT).map(func(_index): return spot_on(_cells))
	var strollers := spots.map(func(spot): return add_body(spot, Stroller.new()))
	for stroller in strollers:
		stroller.direction = 1.0 if random.randf() < 0.5 else -1.0
	await time_frames(30)
	_baseline = await time_frames(TICKS)
	note("the baseline's worst tick is %.2fx its median" % (_baseline.max() / median(_baseline)))
	for stroller in strollers:
		stroller.free()

	add_graph().bake()
	await _with_bodies(spots)
	await _without_bodies(spots)
	await _swarm()


func _with_bodies(spots: Array) -> void:
	var agents := spots.map(add_agent)
	await time_frames(120)
	var idle := await time_frames(TICKS)
	var following := await _follow(agents)
	_report("%d following agents" % COUNT, following, median(_baseline), 0.4)
	_report("%d idle agents" % COUNT, idle, median(following), 0.15)


func _without_bodies(spots: Array) -> void:
	var agents := spots.map(_add_bodiless)
	await time_frames(30)
	var goal := spot_on(_cells)
	for agent in agents:
		agent.move_to(goal, true)
	var ticks := 0
	var is_waiting := func(it): return it.is_moving() and it.get_state() == NavAgent2D.STATE_IDLE
	while agents.any(is_waiting) and ticks < TICKS:
		await get_tree().process_frame
		ticks += 1
	report("Ticks until %d with one goal are under way" % COUNT, ticks, 1, 2, "  ")
	_report("%d bodiless agents" % COUNT, await _follow(agents), median(_baseline), 0.1)


func _swarm() -> void:
	var target := add_wanderer(_cells)
	var swarm := add_swarm(_cells, SWARM, target)
	await time_frames(30)
	_report("%d swarm walkers" % SWARM, await time_frames(TICKS), median(_baseline), 0.15)
	swarm.free()
	target.free()


func _add_bodiless(spot: Vector2) -> NavAgent2D:
	var parent := Node2D.new()
	parent.position = spot
	parent.add_child(NavAgent2D.new())
	add_child(parent)
	return parent.get_child(0)


## Times their ticks after a target, and frees them.
func _follow(agents: Array) -> Array:
	var target := add_wanderer(_cells)
	await time_frames(2)
	for agent in agents:
		agent.follow(target)
	var times := await time_frames(TICKS)
	for agent in agents:
		agent.get_parent().free()
	target.free()
	return times


func _report(who: String, times: Array, baseline: float, most: float) -> void:
	report("A tick of %s" % who, median(times), baseline, most)
	report("Their worst tick, against their median", times.max(), median(times), 1.5)
	note("99th percentile %.2f ms" % percentile(times, 0.99))
