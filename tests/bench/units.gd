extends "res://tests/bench/ground_3d.gd"
## Click-to-move units among pillars, beside a script with a NavigationAgent3D.

const COUNT := 200
const TICKS := 1200
const HALF := 30


class Scripted:
	extends CharacterBody3D

	var agent := NavigationAgent3D.new()
	var next_goal: Callable

	func _ready() -> void:
		add_child(agent)
		agent.target_position = next_goal.call()

	func _physics_process(delta: float) -> void:
		if agent.is_navigation_finished():
			agent.target_position = next_goal.call()
		var way := agent.get_next_path_position() - global_position
		way = Vector3(way.x, 0.0, way.z).normalized() * 5.0
		velocity = Vector3(way.x, velocity.y - 20.0 * delta, way.z)
		move_and_slide()


func run() -> void:
	await build_pillars(HALF)
	var bodies := []
	for index in COUNT:
		var body := Scripted.new()
		body.next_goal = _spot
		bodies.append(_add_unit(body))
	var baseline := await _time_and_free(bodies)
	bodies.clear()
	for index in COUNT:
		var body := _add_unit(CharacterBody3D.new())
		var mover := add_mover(body)
		mover.move_finished.connect(func(_result): mover.move_to(_spot()))
		mover.move_to(_spot())
		bodies.append(body)
	report("A tick of %d click-to-move units" % COUNT, await _time_and_free(bodies), baseline, 1)


func _time_and_free(bodies: Array) -> float:
	await time_frames(30)
	var times := await time_frames(TICKS)
	var moving := bodies.filter(func(it): return it.get_real_velocity().length() > 1.0)
	note("%d of %d were moving at the end" % [moving.size(), COUNT])
	for body in bodies:
		body.free()
	return median(times)


func _add_unit(body: CharacterBody3D) -> CharacterBody3D:
	body.collision_layer = 2
	return add_capsule(body, _spot())


func _spot() -> Vector3:
	return spot_among_pillars(HALF)
