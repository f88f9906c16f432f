extends Node2D
## A random row of banks, with something that moves between each two. A walker with the default
## profile, or a quicker one, can get across each in both directions.

const Levels := preload("res://tests/support/levels.gd")
const Movers := preload("res://tests/support/movers.gd")
const CELL := Levels.CELL
const STAGES := ["ferry", "lift", "two_decks", "crusher", "flames", "saws", "stones", "low_lift"]

var tiles := Levels.layer([])
## A safe place on each bank, from left to right.
var banks: Array[Vector2] = []
## What lies after each bank.
var stages: Array[String] = []
var movers: Array[Node2D] = []

var _random := RandomNumberGenerator.new()
## The next floor cell.
var _at := Vector2i.ZERO


func _init(level_seed: int, count: int) -> void:
	_random.seed = level_seed
	add_child(tiles)
	_add_bank()
	for index in count:
		stages.append(STAGES[(level_seed + index * _random.randi_range(1, 3)) % STAGES.size()])
		call("_add_" + stages[-1])
		_add_bank()


func _add_bank() -> void:
	banks.append(Levels.feet(_at.x + 2, _at.y - 1))
	_add_floor(5)


func _add_floor(length: int) -> void:
	for step in length:
		Levels.paint(tiles, _at, "#")
		_at.x += 1


## A floor under a roof that is too high to get over. Gives its top left corner.
func _add_corridor(length: int) -> Vector2:
	var corner := Vector2(_at) * CELL
	for x in length:
		for y in range(3, 12):
			Levels.paint(tiles, _at + Vector2i(x, -y), "#")
	_add_floor(length)
	return corner


## Leaves a gap, and gives its top left corner.
func _add_gap(length: int, rise := 0) -> Vector2:
	var corner := Vector2(_at) * CELL
	_at += Vector2i(length, -rise)
	return corner


func _add_ferry() -> void:
	var length := _random.randi_range(10, 16)
	var corner := _add_gap(length, _random.randi_range(-1, 1))
	var far := Vector2(_at) * CELL
	_add_deck(corner + _offset(1), far + _offset(-1), _between(1.5, 3))


func _add_lift() -> void:
	var rise := _random.randi_range(6, 13) * (1 if _random.randf() < 0.5 else -1)
	var corner := _add_gap(5, rise)
	var ends := [corner.y, _at.y * CELL].map(
		func(y): return Vector2(corner.x + 40, y + _between(-14, 14))
	)
	_add_deck(ends[0], ends[1], _between(1.5, 3))


func _add_two_decks() -> void:
	var corner := _add_gap(20)
	var leg := _between(1.5, 2.5)
	_add_deck(corner + _offset(1), corner + Vector2(130, _between(-8, 8)), leg, 0.5)
	_add_deck(corner + Vector2(190, 0), corner + Vector2(320, 0) + _offset(-1), leg * 0.7, 0.5)


func _add_crusher() -> void:
	var middle := _add_corridor(6) + Vector2(48, 0)
	var block := Movers.deck(Vector2(_between(16, 40), 32))
	_shuttle(
		block,
		middle + Vector2(0, -66),
		middle + Vector2(0, -32),
		_between(0.3, 0.7),
		_between(1, 1.6)
	)


## It comes down to the floor, and is too thick to get over.
func _add_low_lift() -> void:
	var middle := _add_corridor(7) + Vector2(56, 0)
	var deck := Movers.deck(Vector2(48, 24))
	_shuttle(
		deck,
		middle + Vector2(0, -24),
		middle + Vector2(0, -88),
		_between(1, 1.5),
		_between(0.5, 1.5)
	)


func _add_flames() -> void:
	var count := _random.randi_range(1, 3)
	var corner := _add_corridor(2 + 4 * count)
	for index in count:
		var flame := Movers.hazard(Vector2(_between(12, 30), 32))
		var at := corner + Vector2(48 + 64 * index, -32)
		_blink(flame, at, _between(0.5, 1.8), _between(1.1, 2), _between(0, 4))


func _add_saws() -> void:
	var corner := _add_corridor(9)
	for x in [48, 96]:
		var saw := Movers.hazard(Vector2(16, 16))
		_shuttle(
			saw,
			corner + Vector2(x, -16),
			corner + Vector2(x, -80),
			_between(0.8, 1.4),
			_between(0, 0.5)
		)


func _add_stones() -> void:
	var count := _random.randi_range(2, 4)
	var corner := _add_gap(4 * count + 2)
	var on := _between(2.4, 3.2)
	var off := _between(0.5, 0.8)
	var phase := _between(0, 4)
	for index in count:
		var stone := Movers.deck(Vector2(32, 8), _random.randf() < 0.3)
		_blink(
			stone,
			corner + Vector2(48 + 64 * index, _between(-6, 6)),
			on,
			off,
			phase + index * (on + off) / 2
		)


func _add_deck(a: Vector2, b: Vector2, leg: float, least_pause := 0.0) -> void:
	var deck := Movers.deck(Vector2(_between(28, 44), 8), _random.randf() < 0.3)
	_shuttle(deck, a, b, leg, least_pause + maxf(_between(-0.8, 0.8), 0))


## From the edge of a bank to where a deck turns round, on this side of it.
func _offset(side: int) -> Vector2:
	return Vector2(side * _between(26, 44), _between(-14, 18))


func _shuttle(node: Node2D, a: Vector2, b: Vector2, leg: float, pause: float) -> void:
	var driver: String = Movers.DRIVERS[_random.randi() % Movers.DRIVERS.size()]
	_keep(
		node, driver, Movers.shuttle(node, driver, a, b, leg, pause, _between(0, 2 * (leg + pause)))
	)


func _blink(node: Node2D, at: Vector2, on: float, off: float, phase: float) -> void:
	# Timers lose a little on each round, so those of a row of stones would fall out of step.
	var drivers: Array = Movers.SWITCHES.filter(func(it): return node is Area2D or it != "timer")
	var driver: String = drivers[_random.randi() % drivers.size()]
	_keep(node, driver, Movers.blinker(node, driver, at, on, off, phase))


func _keep(node: Node2D, driver: String, root: Node2D) -> void:
	node.set_meta("driver", "%s by %s" % [stages[-1], driver])
	movers.append(node)
	add_child(root)


func _between(least: float, most: float) -> float:
	return _random.randf_range(least, most)
