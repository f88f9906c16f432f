extends RefCounted
## Levels for tests, drawn as rows of text. Cell (0, 0) is the first character of the first row.

const CELL := 16.0
const BOX := [[-8, -8], [8, -8], [8, 8], [-8, 8]]
const SLOPE := [[-8, 8], [8, -8], [8, 8]]
const HALF_LOW := [[-8, 8], [8, 0], [8, 8]]
const HALF_HIGH := [[-8, 0], [8, -8], [8, 8], [-8, 8]]
const FLIP_H := TileSetAtlasSource.TRANSFORM_FLIP_H
const FLIP_V := TileSetAtlasSource.TRANSFORM_FLIP_V

## Each symbol's polygon, about the middle of a 16 px cell, and how it is painted.
const TILES := {
	"#": {points = BOX},
	"-": {points = [[-8, -8], [8, -8], [8, -4], [-8, -4]], one_way = true},
	"=": {points = BOX, one_way = true},
	"/": {points = SLOPE},
	"\\": {points = SLOPE, flip = FLIP_H},
	"l": {points = HALF_LOW},
	"h": {points = HALF_HIGH},
	"L": {points = HALF_LOW, flip = FLIP_H},
	"H": {points = HALF_HIGH, flip = FLIP_H},
	"s": {points = SLOPE, one_way = true},
	"S": {points = SLOPE, one_way = true, flip = FLIP_H},
	"v": {points = SLOPE, flip = FLIP_V},
	"_": {points = [[-8, 5], [8, 5], [8, 8], [-8, 8]]},
	"b": {points = [[-8, 0], [8, 0], [8, 8], [-8, 8]]},
	"i": {points = [[-7, -6], [7, -6], [7, 7], [-7, 7]]},
	"r": {points = [[-7.5, -6.25], [-1, -7.5], [7.75, -5.5], [7, 6], [-6.5, 7]]},
	"^": {points = [[-7, 8], [0, -7], [7, 8]]},
	".": {points = []},
}


## A layer with `rows` painted on it. A space is an empty cell. `extra` adds to TILES.
static func layer(rows: Array, extra := {}) -> TileMapLayer:
	var tiles := TILES.merged(extra, true)
	var result := TileMapLayer.new()
	result.tile_set = tile_set(tiles)
	result.set_meta("tiles", tiles)
	# Tests start in mid-tick, and tiles would get their colliders only after it.
	result.ready.connect(result.update_internals)
	for y in rows.size():
		for x in rows[y].length():
			paint(result, Vector2i(x, y), rows[y][x])
	return result


static func paint(on: TileMapLayer, cell: Vector2i, symbol: String) -> void:
	var tiles: Dictionary = on.get_meta("tiles")
	if symbol == " ":
		on.erase_cell(cell)
	else:
		on.set_cell(cell, 0, atlas_coords(on, symbol), tiles[symbol].get("flip", 0))


static func atlas_coords(on: TileMapLayer, symbol: String) -> Vector2i:
	return Vector2i(on.get_meta("tiles").keys().find(symbol), 0)


static func tile_set(tiles := TILES) -> TileSet:
	var result := TileSet.new()
	result.add_physics_layer()
	var atlas := TileSetAtlasSource.new()
	atlas.texture = PlaceholderTexture2D.new()
	atlas.texture.size = Vector2(tiles.size(), 1) * CELL
	result.add_source(atlas, 0)
	for index in tiles.size():
		var tile: Dictionary = tiles.values()[index]
		atlas.create_tile(Vector2i(index, 0))
		if tile.points:
			var data := atlas.get_tile_data(Vector2i(index, 0), 0)
			data.add_collision_polygon(0)
			data.set_collision_polygon_points(0, 0, outline(tile.points))
			data.set_collision_polygon_one_way(0, 0, tile.get("one_way", false))
	return result


static func outline(points: Array) -> PackedVector2Array:
	return PackedVector2Array(points.map(func(pair): return Vector2(pair[0], pair[1])))


## A static body that fills `bounds`, in pixels.
static func block(bounds: Rect2, one_way := false) -> StaticBody2D:
	var shape := CollisionShape2D.new()
	shape.shape = RectangleShape2D.new()
	shape.shape.size = bounds.size
	shape.one_way_collision = one_way
	var result := StaticBody2D.new()
	result.position = bounds.get_center()
	result.add_child(shape)
	return result


## A static body at `at` with one shape.
static func body(shape: Shape2D, at: Vector2) -> StaticBody2D:
	var result := block(Rect2(at, Vector2.ZERO))
	result.get_child(0).shape = shape
	return result


## An area that fills `bounds`, in pixels.
static func area(bounds: Rect2) -> Area2D:
	var shape := CollisionShape2D.new()
	shape.shape = RectangleShape2D.new()
	shape.shape.size = bounds.size
	var result := Area2D.new()
	result.position = bounds.get_center()
	result.add_child(shape)
	return result


## A zone that fills `bounds`, in pixels.
static func zone(bounds: Rect2) -> NavZone2D:
	var result := NavZone2D.new()
	var plain := area(bounds)
	result.position = plain.position
	plain.get_child(0).reparent(result, false)
	plain.free()
	return result


## A rectangle of cells, in pixels.
static func cells(x: float, y: float, width := 1.0, height := 1.0) -> Rect2:
	return Rect2(x * CELL, y * CELL, width * CELL, height * CELL)


## The feet of something that stands in the middle of this cell, on the cell below.
static func feet(x: float, y: float) -> Vector2:
	return Vector2(x + 0.5, y + 1) * CELL
