extends "res://tests/support/topdown_case.gd"
## A base for tests of maps that change, links and crowds: floors whose navmesh needs no bake.

const ARRIVED := ClickToMove.RESULT_ARRIVED
const PARTIAL := ClickToMove.RESULT_PARTIAL
const UNREACHABLE := ClickToMove.RESULT_UNREACHABLE
const STUCK := ClickToMove.RESULT_STUCK
const CANCELLED := ClickToMove.RESULT_CANCELLED


## Convex polygons with these corners along the ground.
static func make_mesh(polygons: Array) -> NavigationMesh:
	var mesh := NavigationMesh.new()
	var vertices := PackedVector3Array()
	for corners in polygons:
		mesh.add_polygon(range(vertices.size(), vertices.size() + corners.size()))
		for corner in corners:
			vertices.append(Vector3(corner.x, 0, corner.y))
	mesh.vertices = vertices
	return mesh


static func corners_of(area: Rect2) -> Array:
	var low := area.position
	return [low, Vector2(area.end.x, low.y), area.end, Vector2(low.x, area.end.y)]


## A region, with a floor under it. Two are joined where they have a whole edge in common.
func add_patch(area: Rect2, height := 0.0, body: PhysicsBody3D = null) -> NavigationRegion3D:
	var patch := NavigationRegion3D.new()
	patch.navigation_mesh = make_mesh([corners_of(area)])
	patch.position.y = height
	var middle := Vector3(area.get_center().x, -0.5, area.get_center().y)
	patch.add_child(make_box(Vector3(area.size.x + 1, 1, area.size.y + 1), middle, body))
	world.add_child(patch)
	return patch


func add_link(from: Vector3, to: Vector3) -> NavigationLink3D:
	var link := NavigationLink3D.new()
	link.start_position = from
	link.end_position = to
	world.add_child(link)
	return link


## Makes the world's map, and the regions that it has, take each change on the next tick.
func sync_at_once() -> void:
	var map := world.get_viewport().find_world_3d().navigation_map
	NavigationServer3D.map_set_use_async_iterations(map, false)
	for patch in world.find_children("*", "NavigationRegion3D", true, false):
		NavigationServer3D.region_set_use_async_iterations(patch.get_rid(), false)
	var has_all := func():
		return NavigationServer3D.map_get_regions(map).all(
			func(it): return NavigationServer3D.region_get_iteration_id(it) > 0
		)
	await ticks(2)
	check(await until_threads(has_all), "the map never synced")
	await ticks(3)


## A node with no physics.
func add_ghost(at: Vector3) -> ClickToMove:
	var ghost := Node3D.new()
	var mover := ClickToMove.new()
	ghost.position = at
	ghost.add_child(mover)
	ghost.add_child(NavMeshPathProvider.new())
	world.add_child(ghost)
	return mover


## Waits until none of them has an order.
func all_finish(units: Array, max_seconds := 30.0) -> void:
	var is_done := func(): return not units.any(func(it): return it.mover.is_moving())
	check(await until(is_done, max_seconds), "some are still on their way")


## The least distance between any two.
func closest(nodes: Array) -> float:
	var least := INF
	for i in nodes.size():
		for j in i:
			least = minf(least, nodes[i].position.distance_to(nodes[j].position))
	return least
