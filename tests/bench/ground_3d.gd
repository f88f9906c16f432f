extends "res://tests/bench/bench.gd"
## What the benchmarks of click to move share: baked boxes, and both kinds of unit.

const RADIUS := 0.4
const SPEED := 5.0

var region: NavigationRegion3D


## The usual script for a NavigationAgent3D with avoidance.
class Avoider:
	extends CharacterBody3D

	signal finished

	var agent := NavigationAgent3D.new()
	var is_moving := false

	func _ready() -> void:
		agent.radius = RADIUS
		agent.max_speed = SPEED
		agent.avoidance_enabled = true
		agent.velocity_computed.connect(_move)
		add_child(agent)

	func move_to(goal: Vector3) -> void:
		agent.target_position = goal
		is_moving = true

	func _physics_process(_delta: float) -> void:
		if is_moving and agent.is_navigation_finished():
			is_moving = false
			finished.emit()
		var way := agent.get_next_path_position() - global_position if is_moving else Vector3.ZERO
		agent.velocity = Vector3(way.x, 0.0, way.z).normalized() * SPEED

	func _move(safe: Vector3) -> void:
		velocity = Vector3(safe.x, velocity.y - 20.0 * get_physics_process_delta_time(), safe.z)
		move_and_slide()


## Replaces the level with these boxes, and bakes it.
func build(boxes: Array[AABB]) -> void:
	if region:
		region.free()
	region = NavigationRegion3D.new()
	region.navigation_mesh = NavigationMesh.new()
	region.navigation_mesh.geometry_parsed_geometry_type = (
		NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	)
	var ground := StaticBody3D.new()
	region.add_child(ground)
	for box in boxes:
		var shape := CollisionShape3D.new()
		shape.shape = BoxShape3D.new()
		shape.shape.size = box.size
		shape.position = box.get_center()
		ground.add_child(shape)
	add_child(region)
	region.bake_navigation_mesh(false)
	var map := region.get_navigation_map()
	while (
		NavigationServer3D.map_get_iteration_id(map) == 0
		or NavigationServer3D.map_get_closest_point_owner(map, Vector3.ZERO) != region.get_rid()
	):
		await get_tree().physics_frame


## A square of ground with a pillar every 8 m.
func build_pillars(half: int) -> void:
	var boxes: Array[AABB] = [AABB(Vector3(-half, -1, -half), Vector3(2 * half, 1, 2 * half))]
	for x in range(6 - half, half - 5, 8):
		for z in range(6 - half, half - 5, 8):
			boxes.append(AABB(Vector3(x - 0.75, 0, z - 0.75), Vector3(1.5, 2, 1.5)))
	await build(boxes)


## In a lane between the pillars.
func spot_among_pillars(half: int) -> Vector3:
	var lane := random.randi_range(0, floori((2 * half - 4) / 8.0))
	return Vector3(2 - half + lane * 8, 0.0, random.randf_range(2 - half, half - 2))


func add_capsule(body: CharacterBody3D, at: Vector3, parent: Node = self) -> CharacterBody3D:
	var shape := CollisionShape3D.new()
	shape.shape = CapsuleShape3D.new()
	shape.shape.radius = RADIUS
	shape.position.y = 1.0
	body.add_child(shape)
	body.position = at
	parent.add_child(body)
	return body


func add_mover(body: Node3D) -> ClickToMove:
	var mover := ClickToMove.new()
	body.add_child(NavMeshPathProvider.new())
	body.add_child(mover)
	return mover
