extends "res://tests/runner/test_case.gd"
## The base of the platformer tests: a level with a graph, walkers, and trips.

const Levels := preload("res://tests/support/levels.gd")
const Walker := preload("res://tests/support/walker.gd")

var graph: NavGraph2D
var tiles: TileMapLayer


## Adds a tile layer and a graph to the world. See Levels.TILES for the symbols.
func build(rows: Array, extra_tiles := {}) -> void:
	tiles = Levels.layer(rows, extra_tiles)
	graph = NavGraph2D.new()
	world.add_child(tiles)
	world.add_child(graph)


## Frees everything in the world, so that one test can try several levels.
func empty_world() -> void:
	for child in world.get_children():
		child.free()


## A block that stops bodies and that no graph knows of.
func add_unbaked_block(area: Rect2) -> StaticBody2D:
	var block := Levels.block(area)
	block.add_to_group("nav_ignore")
	world.add_child(block)
	return block


func spawn(at: Vector2, walker: Walker = null) -> Walker:
	walker = walker if walker else Walker.new()
	walker.position = at
	world.add_child(walker)
	return walker


## A walker of the default shape whose profile has these settings.
func spawn_with(at: Vector2, settings: Dictionary) -> Walker:
	var walker := Walker.new()
	walker.agent.profile = profile(settings)
	return spawn(at, walker)


## A profile with these properties changed from their defaults.
func profile(settings: Dictionary) -> MovementProfile:
	var result := MovementProfile.new()
	for setting in settings:
		result[setting] = settings[setting]
	return result


## An array that grows by one each time that the graph emits `baked`.
func record_bakes() -> Array:
	var bakes := []
	graph.baked.connect(func(): bakes.append(Engine.get_physics_frames()))
	return bakes


func set_tick_rate(rate: int) -> void:
	Engine.physics_ticks_per_second = rate


## Waits for the walker's order to end, and returns the result, or -1 if time ran out.
func result_of(walker: Walker, max_seconds := 30.0) -> int:
	var before := walker.results.size()
	var has_ended := await until(func(): return walker.results.size() > before, max_seconds)
	return walker.results[-1] if has_ended else -1


## Sends the walker to `to`, and checks that it gets there with no setback and stands there.
func check_trip(walker: Walker, to: Vector2, message := "") -> bool:
	walker.agent.move_to(to)
	return check_arrival(walker, await result_of(walker), to, message)


## Makes trips side by side, each `[walker, to]`, and checks them as `check_trip` does.
func check_trips(trips: Array, message := "", max_seconds := 30.0) -> void:
	for trip in trips:
		trip[0].results.clear()
		trip[0].agent.move_to(trip[1])
	var starts := trips.map(func(trip): return trip[0].position)
	await until(func(): return trips.all(func(trip): return trip[0].results), max_seconds)
	for index in trips.size():
		var walker: Walker = trips[index][0]
		var result: int = walker.results[0] if walker.results else -1
		var title := "%s from %s to %s" % [message, starts[index], trips[index][1]]
		check_arrival(walker, result, trips[index][1], title)


## Checks that the walker refuses to go to `to`, and stays where it is.
func check_no_way(walker: Walker, to: Vector2, message := "") -> bool:
	var start := walker.global_position
	walker.agent.move_to(to)
	return (
		check_eq(await result_of(walker), NavAgent2D.RESULT_UNREACHABLE, message)
		and check_near(walker.global_position, start, 1.0, "it set out. " + message)
	)


## Waits until the walker's agent is in this state, and fails if that does not happen.
func reach_state(walker: Walker, state: int, max_seconds := 20.0) -> bool:
	var is_there := await until(func(): return walker.agent.get_state() == state, max_seconds)
	return check(is_there, "state %d never came, only %s" % [state, walker.states])


func check_arrival(walker: Walker, result: int, to: Vector2, message := "") -> bool:
	return (
		check_eq(result, NavAgent2D.RESULT_ARRIVED, message)
		and check_near(walker.agent.get_feet_position(), to, 1.0, message)
		and check(walker.is_on_floor(), "not on the floor. " + message)
		and check_eq(SurefootProbe.get_setbacks(walker.agent), 0, "setbacks. " + message)
	)
