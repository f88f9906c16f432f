extends "res://tests/support/platformer_case.gd"
## The base of the enemy tests: rooms, players and enemies.

const Enemy := preload("res://tests/support/enemy.gd")
const CELL := Levels.CELL
const KINDS := ["GroundChaser", "FlyingChaser", "RangedShooter"]
## The row that things stand in, in a room.
const ROW := 9
const GUARD := {patrol_radius = 0.0}
const RELENTLESS := {
	patrol_radius = 0.0, detection_range = 100.0, require_line_of_sight = false, memory_time = 100.0
}


## A walled room with no ceiling. A feature is a rectangle of cells and its symbol.
func build_room(features := {}, width := 40) -> void:
	var rows := []
	rows.resize(ROW + 1)
	rows.fill("#" + " ".repeat(width - 2) + "#")
	build(rows + ["#".repeat(width)])
	for area in features:
		fill(area, features[area])


func fill(area: Rect2i, symbol: String) -> void:
	for y in range(area.position.y, area.end.y):
		for x in range(area.position.x, area.end.x):
			Levels.paint(tiles, Vector2i(x, y), symbol)


func at(column: float, row: float = ROW) -> Vector2:
	return Levels.feet(column, row)


## On physics layer 2, which enemies do not collide with.
func spawn_player(where: Vector2) -> Walker:
	var player := spawn(where)
	player.collision_layer = 2
	player.add_to_group("player")
	return player


## `kind` is a behaviour's class. The dictionaries hold the settings that are not the defaults.
func spawn_enemy(kind: String, where: Vector2, detection := GUARD, settings := {}) -> Enemy:
	var agent: Node = FlyingAgent2D.new() if kind == "FlyingChaser" else NavAgent2D.new()
	var enemy := Enemy.new(agent, behaviour(kind, detection, settings))
	enemy.position = where
	world.add_child(enemy)
	return enemy


## Lets it attack from the same place as its allies, for a test that tries many enemies at once.
func without_spacing(enemy: Enemy) -> Enemy:
	enemy.mind.group_settings = with(GroupSettings.new(), {spacing = 0.0, surround = false})
	return enemy


func behaviour(kind: String, detection := GUARD, settings := {}) -> Node:
	var node: Node = ClassDB.instantiate(kind)
	node.detection = with(DetectionSettings.new(), detection)
	if settings:
		node.settings = with(settings_for(kind), settings)
	return node


func settings_for(kind: String) -> Resource:
	return ClassDB.instantiate(
		["ChaserSettings", "FlyerSettings", "ShooterSettings"][KINDS.find(kind)]
	)


func with(object: Object, properties: Dictionary) -> Object:
	for property in properties:
		object[property] = properties[property]
	return object


func add_area(area: Rect2, group: String) -> void:
	var zone := Area2D.new()
	var shape := CollisionShape2D.new()
	shape.shape = with(RectangleShape2D.new(), {size = area.size * CELL})
	zone.position = area.get_center() * CELL
	zone.add_child(shape)
	zone.add_to_group(group)
	world.add_child(zone)


## A deck, 3 cells wide, that shuttles across a pit from column `from` up to column `to`.
func add_ferry(from: int, to: int, row := ROW) -> MovingPlatform2D:
	var ferry := MovingPlatform2D.new()
	var shape := CollisionShape2D.new()
	shape.shape = with(RectangleShape2D.new(), {size = Vector2(3 * CELL, 8)})
	shape.position.y = 4
	ferry.add_child(shape)
	ferry.position = at(from + 1, row)
	ferry.stops = [Vector2.ZERO, Vector2((to - from - 3) * CELL, 0)]
	world.add_child(ferry)
	return ferry


func hits_again(enemy: Enemy, max_seconds := 10.0) -> bool:
	var before := enemy.hits()
	return await until(func(): return enemy.hits() > before, max_seconds)


func enters(enemy: Enemy, state: int, max_seconds := 10.0) -> bool:
	return await until(enemy.is_in.bind(state), max_seconds)


func cells_between(a: Node2D, b: Node2D) -> float:
	return a.global_position.distance_to(b.global_position) / CELL


## Frees everything, for a test that goes through several cases.
func clear() -> void:
	for node in world.get_children():
		node.free()
