extends "res://tests/support/platformer_case.gd"
## The base of the tests of rides: two banks, too far apart to jump, and a ferry between them.

const Platforms := preload("res://tests/fixtures/platforms.gd")
const BANKS := ["                    ", "####            ####"]
const FERRY := [Vector2(80, 16), Vector2(240, 16)]
const LEFT := Vector2(8, 16)
const RIGHT := Vector2(312, 16)


func build_ferry(settings := {}) -> MovingPlatform2D:
	build(BANKS)
	return add_platform(FERRY, settings)


func add_platform(tops: Array, settings := {}, width := 32.0) -> MovingPlatform2D:
	var platform := Platforms.make(tops, settings, width)
	world.add_child(platform)
	return platform


## A walker on its way from LEFT to RIGHT, once it is well out over the gap.
func start_riding() -> Walker:
	var walker := spawn(LEFT)
	walker.agent.move_to(RIGHT)
	check(await until(func(): return walker.position.x > 130, 20), "it never rode")
	return walker
