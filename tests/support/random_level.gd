extends RefCounted
## Seeded levels with what real ones have: hills, pits, insets, lips, one-ways and low ceilings.

const Levels := preload("res://tests/support/levels.gd")
const PLATFORMS := ["#", "#", "#", "-", "-", "=", "i", "r", "b", "_", "v", "^"]
const RAMPS := ["/#\\", "lh#HL", "s-S", "s", "S", "/", "\\", "lh", "HL"]


static func make(level_seed: int, size := Vector2i(40, 20)) -> Node2D:
	var random := RandomNumberGenerator.new()
	random.seed = level_seed
	var layer := Levels.layer([])
	_paint_ground(layer, random, size)
	for i in size.x * size.y / 34:
		var at := Vector2i(random.randi_range(0, size.x - 3), random.randi_range(1, size.y - 5))
		var symbols: String = _pick(random, PLATFORMS).repeat(random.randi_range(1, 6))
		if random.randf() < 0.3:
			symbols = _pick(random, RAMPS)
		var step := Vector2i.RIGHT
		if random.randf() < 0.2:
			step = Vector2i.DOWN
			symbols = symbols.left(3)
		for index in symbols.length():
			Levels.paint(layer, at + step * index, symbols[index])
	var level := Node2D.new()
	level.add_child(layer)
	for i in 4:
		level.add_child(_loose_body(random, size))
	# Across chunk borders, and off the pixel grid.
	level.position = Vector2(random.randf_range(-600, 600), random.randf_range(-300, 300))
	return level


## Adds ladders, as tiles and as areas of any size, wherever they may land.
static func add_ladders(level: Node2D, level_seed: int, size := Vector2i(40, 20)) -> void:
	var random := RandomNumberGenerator.new()
	random.seed = level_seed
	var layer := Levels.layer([])
	level.add_child(layer)
	layer.add_to_group("nav_ladder")
	for index in size.x / 3:
		var at := Vector2i(random.randi_range(0, size.x - 1), random.randi_range(1, size.y - 6))
		var length := random.randi_range(3, 12)
		if index % 3 == 0:
			var extent := Vector2(random.randf_range(6, 36), length * Levels.CELL)
			var area := Levels.area(
				Rect2(at * Levels.CELL + Vector2.ONE * random.randf() * 16, extent)
			)
			area.add_to_group("nav_ladder")
			level.add_child(area)
			continue
		var rung: String = _pick(random, [".", ".", ".", "-"])
		for y in length:
			Levels.paint(layer, at + Vector2i(0, y), "-" if y == 0 else rung)


## Adds ceilings a cell over parts of what there is to stand on.
static func add_roofs(level: Node2D, level_seed: int) -> void:
	var random := RandomNumberGenerator.new()
	random.seed = level_seed
	var layer: TileMapLayer = level.get_child(0)
	var is_free := func(cell: Vector2i): return layer.get_cell_source_id(cell) < 0
	for cell in layer.get_used_cells():
		if is_free.call(cell + Vector2i.UP) and random.randf() < 0.22:
			Levels.paint(layer, cell + Vector2i.UP * 2, _pick(random, ["#", "#", "i", "r", "v"]))


## Adds springs that stand on the ground or hang in the air, and throw up or aslant.
static func add_springs(level: Node2D, level_seed: int, size := Vector2i(40, 20)) -> void:
	var random := RandomNumberGenerator.new()
	random.seed = level_seed
	var cells: Array[Vector2i] = level.get_child(0).get_used_cells()
	cells = cells.filter(func(it): return it + Vector2i.UP not in cells)
	for index in size.x / 6:
		var cell: Vector2i = _pick(random, cells)
		var spring := NavSpring2D.new()
		spring.size = Vector2(random.randf_range(8, 20), random.randf_range(4, 12))
		spring.position = Levels.feet(cell.x, cell.y - 1 - _pick(random, [0, 0, 0, 2]))
		spring.position.y -= spring.size.y / 2
		spring.rotation_degrees = _pick(random, [0, 0, 30])
		spring.launch_velocity.x = _pick(random, [0, 0, -180, 220])
		spring.launch_velocity.y = random.randf_range(-520, -300)
		level.add_child(spring)


static func _paint_ground(
	layer: TileMapLayer, random: RandomNumberGenerator, size: Vector2i
) -> void:
	var top := size.y - 2
	var x := 0
	while x < size.x:
		var feature: String = _pick(
			random, ["##", "###", "/", "\\", "lh", "HL", "_", "ii", "^", " ", "  "]
		)
		var is_down := feature in ["\\", "HL"]
		if (is_down and top == size.y - 1) or (feature in ["/", "lh"] and top < size.y - 5):
			continue
		top += 1 if is_down else 0
		for symbol in feature:
			if symbol != " ":
				Levels.paint(layer, Vector2i(x, top - 1), " " if symbol == "#" else symbol)
				for y in range(top, size.y + 1):
					Levels.paint(layer, Vector2i(x, y), "#")
			x += 1
		top -= 1 if feature in ["/", "lh"] else 0


static func _loose_body(random: RandomNumberGenerator, size: Vector2i) -> StaticBody2D:
	var extent := Vector2(random.randf_range(10, 70), random.randf_range(2, 14))
	var at := Vector2(random.randf() * size.x, random.randf() * (size.y - 3)) * Levels.CELL
	var body := Levels.block(Rect2(at, extent), random.randf() < 0.3)
	body.rotation_degrees = _pick(random, [0, 0, 8, -20, 35, -65])
	if random.randf() < 0.2:
		body.get_child(0).shape = CircleShape2D.new()
		body.get_child(0).shape.radius = extent.y + 4
	return body


static func _pick(random: RandomNumberGenerator, options: Array) -> Variant:
	return options[random.randi() % options.size()]
