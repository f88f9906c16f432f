extends "res://tests/bench/bench.gd"
## Click-to-move units among pillars, beside a script with a NavigationAgent3D.

const COUNT := 200
const TICKS := 1200
const HALF := 30.0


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
	await _build_ground()
	var bodies := []
	for index in COUNT:
		var body := Scripted.new()
		body.next_goal = _spot
		bodies.append(_add_unit(body))
	var baseline := await _time_and_free(bodies)
	bodies.clear()
	for index in COUNT:
		var body := _add_unit(CharacterBody3D.new())
		var mover := ClickToMove.new()
		body.add_child(NavMeshPathProvider.new())
		body.add_child(mover)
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


func _build_ground() -> void:
	var region := NavigationRegion3D.new()
	region.navigation_mesh = NavigationMesh.new()
	region.navigation_mesh.geometry_parsed_geometry_type = (
		NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	)
	var ground := StaticBody3D.new()
	region.add_child(ground)
	_add_box(ground, Vector3.DOWN / 2, Vector3(2 * HALF, 1, 2 * HALF))
	for x in range(-24, 25, 8):
		for z in range(-24, 25, 8):
			_add_box(ground, Vector3(x, 1, z), Vector3(1.5, 2, 1.5))
	add_child(region)
	region.bake_navigation_mesh(false)
	while NavigationServer3D.map_get_iteration_id(region.get_navigation_map()) < 2:
		await get_tree().physics_frame


func _add_box(body: StaticBody3D, center: Vector3, size: Vector3) -> void:
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = size
	shape.position = center
	body.add_child(shape)


func _add_unit(body: CharacterBody3D) -> CharacterBody3D:
	var shape := CollisionShape3D.new()
	shape.shape = CapsuleShape3D.new()
	shape.shape.radius = 0.4
	shape.position.y = 1.0
	body.add_child(shape)
	body.collision_layer = 2
	body.position = _spot()
	add_child(body)
	return body


## In a lane between the pillars.
func _spot() -> Vector3:
	return Vector3(random.randi_range(-4, 3) * 8 + 4, 0.0, random.randf_range(-28, 28))
