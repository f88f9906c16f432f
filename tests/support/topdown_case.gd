extends "res://tests/runner/test_case.gd"
## A base for tests of click to move: levels made of boxes, baked by Godot, and units on them.

const Unit := preload("res://tests/support/unit_3d.gd")

## Made on first use. Its static bodies are what [method bake] bakes.
var region: NavigationRegion3D:
	get:
		if not region:
			region = NavigationRegion3D.new()
			world.add_child(region)
		return region


static func make_box(size: Vector3, at: Vector3, body: CollisionObject3D = null) -> Node3D:
	body = body if body else StaticBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = size
	body.add_child(shape)
	body.position = at
	return body


static func flat(point: Vector3) -> Vector3:
	return Vector3(point.x, 0, point.z)


func add_box(size: Vector3, at: Vector3) -> Node3D:
	var box := make_box(size, at)
	region.add_child(box)
	return box


## Its top is at height 0.
func add_floor(width := 30.0) -> Node3D:
	return add_box(Vector3(width, 1, width), Vector3.DOWN * 0.5)


## Across the X axis, from z = -4 to 4.
func add_wall(x := 0.0) -> Node3D:
	return add_box(Vector3(0.5, 3, 8), Vector3(x, 1.5, 0))


## Its top runs from one point to the other.
func add_ramp(from: Vector3, to: Vector3) -> void:
	var ramp := add_box(Vector3(4, 0.2, from.distance_to(to)), (from + to) / 2.0)
	ramp.basis = Basis.looking_at(to - from)
	ramp.position -= ramp.basis.y * 0.1


func start_bake(on_thread := false) -> void:
	var mesh := NavigationMesh.new()
	mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	region.navigation_mesh = mesh
	region.bake_navigation_mesh(on_thread)


func bake() -> void:
	start_bake()
	await synced()


func synced() -> void:
	var map := region.get_navigation_map()
	var has_mesh := func():
		return (
			NavigationServer3D.map_get_iteration_id(map) > 0
			and NavigationServer3D.map_get_closest_point_owner(map, Vector3.ZERO).is_valid()
		)
	check(await until_threads(has_mesh), "the map never synced")


## For what threads or other processes do, which game time would outrun.
func until_threads(condition: Callable, max_seconds := 60.0) -> bool:
	var deadline := Time.get_ticks_msec() + max_seconds * 1000
	while not condition.call() and Time.get_ticks_msec() < deadline:
		OS.delay_msec(2)
		await ticks(1)
	return condition.call()


func add_unit(at := Vector3.ZERO, components := [NavMeshPathProvider.new()]) -> Unit:
	var unit := Unit.new(at, components)
	world.add_child(unit)
	return unit


## Waits for the order to end, and checks how and where.
func finishes(unit: Unit, result: int, at: Variant = null, max_seconds := 20.0) -> void:
	var before := unit.results.size()
	await until(func(): return unit.results.size() > before, max_seconds)
	check_eq(unit.results.slice(before), [result], "the results, at %s" % unit.position)
	if at != null:
		check_near(flat(unit.position), flat(at), 0.02)


func walks(unit: Unit, to: Vector3, max_seconds := 20.0) -> void:
	unit.mover.move_to(to)
	await finishes(unit, ClickToMove.RESULT_ARRIVED, to, max_seconds)


## The command line of another engine that runs a script of this project.
func engine_arguments(script: String, options: Array, arguments: Array) -> PackedStringArray:
	var project := ProjectSettings.globalize_path("res://")
	return ["--headless", "--path", project, "-s", script] + options + ["--"] + arguments
