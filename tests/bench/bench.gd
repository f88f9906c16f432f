extends Node2D
## What the benchmarks share: the tower level, clocks and the report.

const Levels := preload("res://tests/support/levels.gd")
const SMALL := Vector2i(256, 64)
const LARGE := Vector2i(1024, 160)

var random := RandomNumberGenerator.new()


func _init() -> void:
	random.seed = 1


## A full floor, and on every third row above it platforms of 4 to 8 tiles with gaps of 2 to 4.
func tower(size: Vector2i) -> TileMapLayer:
	var lengths := RandomNumberGenerator.new()
	lengths.seed = 1
	var layer := Levels.layer([])
	for x in size.x:
		Levels.paint(layer, Vector2i(x, size.y - 1), "#")
	for y in range(size.y - 4, 0, -3):
		var x := lengths.randi_range(0, 3)
		while x < size.x:
			var end := x + lengths.randi_range(4, 8)
			for column in range(x, mini(end, size.x)):
				Levels.paint(layer, Vector2i(column, y), "#")
			x = end + lengths.randi_range(2, 4)
	return layer


## A graph that waits to be told to bake. The default profile is the one that the targets are for.
func add_graph(parent: Node = self) -> NavGraph2D:
	var graph := NavGraph2D.new()
	graph.bake_mode = NavGraph2D.BAKE_MANUAL
	graph.profiles = [MovementProfile.new()]
	parent.add_child(graph)
	return graph


func add_body(at: Vector2, body := CharacterBody2D.new(), parent: Node = self) -> CharacterBody2D:
	var shape := CollisionShape2D.new()
	shape.shape = RectangleShape2D.new()
	shape.shape.size = Vector2(0.8, 0.9) * Levels.CELL
	shape.position.y = -shape.shape.size.y / 2
	body.add_child(shape)
	body.collision_layer = 2
	body.position = at + Vector2.UP * 0.1
	parent.add_child(body)
	return body


func add_agent(at: Vector2) -> NavAgent2D:
	var agent := NavAgent2D.new()
	add_body(at).add_child(agent)
	return agent


## A body that goes from one of `cells` to another for ever.
func add_wanderer(cells: Array[Vector2i]) -> Node2D:
	var goals := RandomNumberGenerator.new()
	goals.state = random.state
	var agent := add_agent(spot_on(cells, goals))
	var wander := func(_result = 0): agent.move_to(spot_on(cells, goals))
	agent.move_finished.connect(wander)
	wander.call()
	return agent.get_parent()


## Walkers all over `cells`, which keep 2 px apart and are drawn by a multimesh.
func add_swarm(cells: Array[Vector2i], count: int, target: Node2D) -> NavSwarm2D:
	var swarm := NavSwarm2D.new()
	swarm.spacing = 2.0
	swarm.target = target
	swarm.multimesh = MultiMesh.new()
	swarm.multimesh.mesh = QuadMesh.new()
	add_child(swarm)
	for index in count:
		swarm.add_walker(spot_on(cells))
	return swarm


## The feet of something that stands on one of `cells`.
func spot_on(cells: Array[Vector2i], source := random) -> Vector2:
	var cell := cells[source.randi() % cells.size()]
	return Levels.feet(cell.x, cell.y - 1)


## Milliseconds.
func time(work: Callable) -> float:
	var start := Time.get_ticks_usec()
	work.call()
	return (Time.get_ticks_usec() - start) / 1000.0


## The milliseconds of each of the next whole frames, which have one physics tick each.
func time_frames(count: int) -> Array:
	var times := []
	await get_tree().process_frame
	for frame in count:
		var start := Time.get_ticks_usec()
		await get_tree().process_frame
		times.append((Time.get_ticks_usec() - start) / 1000.0)
	return times


## The process's resident memory, or zero on any system but Linux.
func megabytes() -> float:
	var status := FileAccess.open("/proc/self/status", FileAccess.READ)
	while status and not status.eof_reached():
		var line := status.get_line()
		if line.begins_with("VmRSS:"):
			return line.to_int() * 1024 / 1e6
	return 0.0


func percentile(values: Array, share: float) -> float:
	var sorted := values.duplicate()
	sorted.sort()
	return sorted[mini(int(sorted.size() * share), sorted.size() - 1)]


func median(values: Array) -> float:
	return percentile(values, 0.5)


## `most` is the target: the highest ratio of `figure` to `baseline` that meets it.
func report(work: String, figure: float, baseline: float, most: float, unit := "ms") -> void:
	var verdict := "met" if figure <= baseline * most else "MISSED"
	var values := [work, figure, unit, baseline, unit, figure / baseline, most, verdict]
	print("%-46s %9.3f %s against %9.3f %s: %6.3fx, target %sx, %s" % values)


func note(text: String) -> void:
	print("    ", text)
