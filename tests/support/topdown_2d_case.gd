extends "res://tests/support/units_case.gd"
## A base for tests of top-down 2D: tile maps and regions, and units on them.

const Unit2D := preload("res://tests/support/unit_2d.gd")


## "#" is a wall, "." is ground, and " " is nothing.
func add_tiles(rows: Array, is_isometric := false) -> TileMapLayer:
	var tiles := TileSet.new()
	var outline := PackedVector2Array(corners_of(Rect2(-16, -16, 32, 32)))
	tiles.tile_size = Vector2i(32, 32)
	if is_isometric:
		tiles.tile_shape = TileSet.TILE_SHAPE_ISOMETRIC
		tiles.tile_layout = TileSet.TILE_LAYOUT_DIAMOND_DOWN
		tiles.tile_size = Vector2i(96, 48)
		outline = [Vector2(0, -24), Vector2(48, 0), Vector2(0, 24), Vector2(-48, 0)]
	tiles.add_physics_layer()
	tiles.add_navigation_layer()
	var source := TileSetAtlasSource.new()
	source.texture = PlaceholderTexture2D.new()
	source.texture.size = Vector2(32, 16)
	tiles.add_source(source, 0)
	source.create_tile(Vector2i.ZERO)
	source.create_tile(Vector2i.RIGHT)
	source.get_tile_data(Vector2i.ZERO, 0).set_navigation_polygon(0, make_polygon(outline))
	source.get_tile_data(Vector2i.RIGHT, 0).add_collision_polygon(0)
	source.get_tile_data(Vector2i.RIGHT, 0).set_collision_polygon_points(0, 0, outline)
	var layer := TileMapLayer.new()
	layer.tile_set = tiles
	for y in rows.size():
		for x in rows[y].length():
			if rows[y][x] != " ":
				layer.set_cell(Vector2i(x, y), 0, Vector2i(int(rows[y][x] == "#"), 0))
	world.add_child(layer)
	return layer


static func make_polygon(corners: PackedVector2Array) -> NavigationPolygon:
	var polygon := NavigationPolygon.new()
	polygon.vertices = corners
	polygon.add_polygon(range(corners.size()))
	return polygon


func add_region_2d(area: Rect2, parent: Node = world) -> NavigationRegion2D:
	var patch := NavigationRegion2D.new()
	patch.navigation_polygon = make_polygon(corners_of(area))
	parent.add_child(patch)
	return patch


func add_unit_2d(at := Vector2.ZERO, components := []) -> Unit2D:
	var unit := Unit2D.new(at, components + [NavMeshPathProvider2D.new()])
	world.add_child(unit)
	return unit


## Godot builds the map on threads, which game time would outrun.
func has_path(unit: Unit2D) -> void:
	var is_answered := func():
		return not (unit.mover.is_moving() and unit.mover.get_current_path().is_empty())
	check(await until_threads(is_answered), "the map never synced")


func walks_2d(unit: Unit2D, to: Vector2, max_seconds := 10.0) -> void:
	unit.mover.move_to(to)
	await arrives_2d(unit, to, max_seconds)


func arrives_2d(unit: Unit2D, at: Vector2, max_seconds := 10.0) -> void:
	await has_path(unit)
	await all_finish([unit], max_seconds)
	check_eq(unit.mover.get_last_result(), ARRIVED, "at %s" % unit.position)
	check_near(unit.position, at, 0.5)


func click_2d(point: Vector2) -> void:
	for is_down in [true, false]:
		var event := InputEventMouseButton.new()
		event.position = world.get_canvas_transform() * point
		event.button_index = MOUSE_BUTTON_RIGHT
		event.pressed = is_down
		world.get_viewport().push_input(event, true)
	await ticks(2)
