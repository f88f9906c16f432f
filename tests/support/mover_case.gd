extends "res://tests/support/platformer_case.gd"
## The base of the tests of things that move: levels for them, and a record of who was hurt.

const Movers := preload("res://tests/support/movers.gd")
const BANKS := ["", "####            ####"]
const LEFT := Vector2(8, 16)
const RIGHT := Vector2(312, 16)
## A jump short of both banks.
const FERRY := [Vector2(108, 20), Vector2(212, 20)]
const CORRIDOR := [
	"####################", "#                  #", "#                  #", "####################"
]
const WEST := Vector2(24, 48)
const EAST := Vector2(296, 48)


## Adds what `Movers.shuttle` or `Movers.blinker` has made, and gives the node that moves.
func add_mover(root: Node2D) -> Node2D:
	world.add_child(root)
	return root.get_node("Mover")


func add_ferry(driver := "animation", phase := 0.0, one_way := false) -> Node2D:
	var deck := Movers.deck(Movers.DECK, one_way)
	return add_mover(Movers.shuttle(deck, driver, FERRY[0], FERRY[1], 1.5, 0.2, phase))


## In the middle of CORRIDOR. It goes from the ceiling to the floor.
func add_crusher(driver := "animation", phase := 0.0) -> Node2D:
	var block := Movers.deck(Vector2(32, 32))
	return add_mover(
		Movers.shuttle(block, driver, Vector2(160, -16), Vector2(160, 16), 0.4, 0.9, phase)
	)


func add_flame(driver := "animation", off := 1.2, phase := 0.0) -> Node2D:
	var flame := Movers.hazard(Vector2(32, 32))
	return add_mover(Movers.blinker(flame, driver, Vector2(160, 16), 1.3, off, phase))


func learn(movers: Array, max_seconds := 20.0) -> bool:
	var is_known := func(): return movers.all(func(it): return graph.get_motion_period(it) > 0)
	return check(await until(is_known, max_seconds), "it was never learned")


## An array that grows on each tick in which `body` is in one of `things`, or is pushed by one.
func record_hits(body: CharacterBody2D, things: Array) -> Array:
	var hits := []
	var shape: CollisionShape2D = body.find_children("*", "CollisionShape2D", false, false)[0]
	var look := func(_time):
		for thing in things:
			if is_instance_valid(thing) and _is_hit(shape, thing):
				hits.append("%s by %s" % [body.global_position, Movers.bounds(thing)])
	# After all that moves in the tick.
	Movers.drive(body, look).process_physics_priority = 1
	return hits


func _is_hit(shape: CollisionShape2D, thing: Node2D) -> bool:
	var other: CollisionShape2D = thing.get_child(0)
	if other.disabled or other.one_way_collision:
		return false
	if thing is Area2D:
		return shape.shape.collide(shape.global_transform, other.shape, other.global_transform)
	# Physics pushes a body out of a solid, so being crushed shows as touching its underside. One that
	# stands on top is not, whatever normals a round body's contacts have.
	var body: CharacterBody2D = shape.get_parent()
	if body.global_position.y <= Movers.bounds(thing).position.y + 1:
		return false
	for index in body.get_slide_collision_count():
		var contact := body.get_slide_collision(index)
		if contact.get_collider() == thing and contact.get_normal().y > 0.5:
			return true
	return Movers.bounds(thing).has_point(shape.global_position)
