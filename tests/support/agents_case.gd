extends "res://tests/support/enemy_case.gd"
## The base of the tests that treat walkers and flyers alike.

const AGENTS := ["NavAgent2D", "FlyingAgent2D"]


## A body with an agent of the class `kind`.
func spawn_agent(kind: String, where: Vector2) -> Enemy:
	var body := Enemy.new(ClassDB.instantiate(kind))
	body.name = kind
	body.position = where
	world.add_child(body)
	return body


func spawn_both(where: Vector2) -> Array:
	return AGENTS.map(spawn_agent.bind(where))


func add_marker(where: Vector2) -> Node2D:
	var marker := Node2D.new()
	marker.position = where
	world.add_child(marker)
	return marker


## Two rooms with a roof, and no way between them. The wall is in column 20.
func build_two_rooms() -> void:
	build_room({Rect2i(20, 0, 1, ROW + 1): "#", Rect2i(0, -1, 40, 1): "#"})


## An array that gets the first argument of each emission of `event`.
func record(event: Signal) -> Array:
	var emissions := []
	event.connect(func(first = null, _b = null, _c = null): emissions.append(first))
	return emissions


## Waits until none of the bodies has an order, and checks how each ended and where.
func check_ends(bodies: Array, result: int, where: Vector2, max_seconds := 30.0) -> void:
	await until(func(): return bodies.all(func(it): return not it.agent.is_moving()), max_seconds)
	for body in bodies:
		check_eq(body.agent.get_last_result(), result, body.name)
		check_near(body.position, where, 1.0, body.name)


## Frees `body` when `event` is emitted, and checks that this comes about.
func check_freed_on(event: Signal, body: Node, cause: Callable) -> void:
	var title := "%s of %s" % [event.get_name(), body.name]
	var id: int = body.agent.get_instance_id()
	event.connect(func(_a = null, _b = null, _c = null): body.free(), CONNECT_ONE_SHOT)
	cause.call()
	check(await until(func(): return not is_instance_id_valid(id), 10.0), title)
