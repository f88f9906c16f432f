extends "res://tests/runner/test_case.gd"
## Agents cross the lava of 05_moving_platforms safely, whenever and wherever they set out.

const Walker := preload("res://tests/support/walker.gd")
const TRIPS := 200
## The feet's range of x, and their y, on the bank, the island and the cliff.
const SHORES := [[72.0, 120.0, 272.0], [312.0, 376.0, 272.0], [440.0, 510.0, 128.0]]
## Longer than either platform's cycle, so that trips begin at every phase of both.
const SPREAD_TICKS := 1200
## A body that is pressed deeper than this into a deck or the rock is being crushed.
const SQUEEZE := 1.5


func test_no_agent_touches_lava_or_is_crushed_in_200_trips() -> void:
	var scene := SampleList.load_scene("05_moving_platforms").instantiate()
	for body in scene.find_children("*", "CharacterBody2D"):
		body.free()
	world.add_child(scene)
	var lava: TileMapLayer = scene.get_node("Lava")
	var waiting := _plan_trips()
	var under_way := []
	var faults := []
	var rides := 0
	for tick in SPREAD_TICKS + 3600:
		while waiting and waiting[0].tick <= tick:
			under_way.append(_set_out(waiting.pop_front(), scene))
		await ticks(1)
		for trip in under_way.duplicate():
			var fault := _fault(trip, lava)
			if fault:
				faults.append("%s at %s, on %s" % [fault, trip.walker.position, trip])
			if fault or trip.walker.results:
				rides += trip.walker.links.count(NavPath2D.LINK_RIDE)
				under_way.erase(trip)
				trip.walker.free()
		if waiting.is_empty() and under_way.is_empty():
			break
	check_eq(faults.slice(0, 3), [], "%d faults" % faults.size())
	check_eq(under_way.size(), 0, "trips that never ended")
	check(rides >= TRIPS, "only %d rides" % rides)
	note("%d rides" % rides)


func _plan_trips() -> Array:
	var random := RandomNumberGenerator.new()
	random.seed = 5
	var trips := []
	for index in TRIPS:
		var ends := [index % 3, (index + random.randi_range(1, 2)) % 3].map(
			func(at):
				return Vector2(random.randf_range(SHORES[at][0], SHORES[at][1]), SHORES[at][2])
		)
		trips.append({tick = random.randi_range(0, SPREAD_TICKS), from = ends[0], to = ends[1]})
	trips.sort_custom(func(a, b): return a.tick < b.tick)
	return trips


func _set_out(trip: Dictionary, scene: Node) -> Dictionary:
	trip.walker = Walker.new("box", Vector2(12, 14))
	trip.walker.position = trip.from
	scene.add_child(trip.walker)
	trip.walker.agent.move_to(trip.to)
	trip.core = PhysicsShapeQueryParameters2D.new()
	trip.core.shape = RectangleShape2D.new()
	trip.core.shape.size = trip.walker.shape.shape.size - Vector2.ONE * SQUEEZE * 2
	return trip


func _fault(trip: Dictionary, lava: TileMapLayer) -> String:
	var walker: Walker = trip.walker
	for side in [Vector2.LEFT, Vector2.RIGHT]:
		if lava.get_cell_source_id(lava.local_to_map(walker.position + side * 6.0)) != -1:
			return "touched lava"
	trip.core.transform = walker.shape.global_transform
	if world.get_world_2d().direct_space_state.intersect_shape(trip.core, 1):
		return "crushed"
	if walker.results and walker.results != [NavAgent2D.RESULT_ARRIVED]:
		return "results %s" % [walker.results]
	if walker.results and walker.position.distance_to(trip.to) > 1.0:
		return "arrived elsewhere"
	return ""
