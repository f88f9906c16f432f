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


func spawn(at: Vector2, walker: Walker = null) -> Walker:
	walker = walker if walker else Walker.new()
	walker.position = at
	world.add_child(walker)
	return walker


## A profile with these properties changed from their defaults.
func profile(settings: Dictionary) -> MovementProfile:
	var result := MovementProfile.new()
	for setting in settings:
		result[setting] = settings[setting]
	return result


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


func check_arrival(walker: Walker, result: int, to: Vector2, message := "") -> bool:
	return (
		check_eq(result, NavAgent2D.RESULT_ARRIVED, message)
		and check_near(walker.agent.get_feet_position(), to, 1.0, message)
		and check(walker.is_on_floor(), "not on the floor. " + message)
		and check_eq(SurefootProbe.get_setbacks(walker.agent), 0, "setbacks. " + message)
	)
