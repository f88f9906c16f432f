extends "res://tests/support/platformer_case.gd"
## Terrain is whatever would stop the body. The engine's own collisions are the judge.

const Scenes := preload("res://tests/fixtures/scenes.gd")
const CORNER := [[-8, -8], [-2, -8], [-2, 3], [4, 3], [4, 8], [-8, 8]]
const ODD_OUTLINES := {
	"zero height": [[-8, 0], [0, 0], [8, 0]],
	"a flat rectangle": [[-8, 2], [8, 2], [8, 2], [-8, 2]],
	"a triangle with a repeated vertex": [[-8, 8], [8, -8], [8, 8], [8, 8]],
	"a closed ring": [[-8, -8], [8, -8], [8, 8], [-8, 8], [-8, -8]],
	"collinear vertices": [[-8, -8], [0, -8], [3, -8], [8, -8], [8, 0], [8, 8], [-8, 8]],
	"anticlockwise": [[-8, 8], [8, 8], [8, -4], [-8, -4]],
	"concave": [[-8, -8], [-5, -8], [-5, 4], [5, 4], [5, -8], [8, -8], [8, 8], [-8, 8]],
	"self-touching": [[-8, -8], [0, 8], [8, -8], [8, 8], [0, 8], [-8, 8]],
	"a bow tie": [[-8, -8], [8, 8], [8, -8], [-8, 8]],
	"one point": [[0, 0], [0, 0], [0, 0]],
	"beyond its cell": [[-20, -12], [20, -12], [20, 8], [-20, 8]],
}
## Small enough to find its way into a tile's notches.
const PROBE := Vector2(2, 2)
const GROUND := 96.0


func test_every_flip_and_transpose_of_a_tile_agrees_with_the_engine() -> void:
	_build_ground({c = {points = CORNER}})
	for turn in 8:
		var flags := turn * TileSetAtlasSource.TRANSFORM_FLIP_H
		tiles.set_cell(Vector2i(turn * 2, 2), 0, Levels.atlas_coords(tiles, "c"), flags)
	await _check_against_engine("flips")


func test_a_moved_scaled_mirrored_or_turned_layer_agrees_with_the_engine() -> void:
	for placing in [
		Transform2D(0, Vector2(33.3, 7.7)),
		Transform2D(0, Vector2(2, 1.5), 0, Vector2.ZERO),
		Transform2D(0, Vector2(-1, 1), 0, Vector2(200, 0)),
		Transform2D(0.2, Vector2(20, 0)),
		Transform2D(PI, Vector2(200, 60)),
	]:
		_build_ground()
		var layer := Levels.layer(["", "## /#b lh"])
		layer.transform = placing
		world.add_child(layer)
		await _check_against_engine(str(placing))
		empty_world()


func test_odd_tile_polygons_agree_with_the_engine() -> void:
	_allow_engine_complaints_about_polygons()
	for title in ODD_OUTLINES:
		_build_ground({o = {points = ODD_OUTLINES[title]}})
		for x in [2, 6, 7, 8]:
			Levels.paint(tiles, Vector2i(x, 2), "o")
		await _check_against_engine(title, false)
		empty_world()


func test_odd_body_polygons_agree_with_the_engine() -> void:
	_allow_engine_complaints_about_polygons()
	for mode in [CollisionPolygon2D.BUILD_SOLIDS, CollisionPolygon2D.BUILD_SEGMENTS]:
		for title in ODD_OUTLINES:
			_build_ground()
			var polygon := CollisionPolygon2D.new()
			polygon.build_mode = mode
			polygon.polygon = Levels.outline(ODD_OUTLINES[title])
			var body := StaticBody2D.new()
			body.position = Vector2(40, 40)
			body.add_child(polygon)
			world.add_child(body)
			await _check_against_engine("%s, mode %d" % [title, mode], false)
			empty_world()


func test_bodies_of_every_shape_type_agree_with_the_engine() -> void:
	var shapes := [
		RectangleShape2D.new(),
		CircleShape2D.new(),
		CapsuleShape2D.new(),
		SegmentShape2D.new(),
		ConvexPolygonShape2D.new(),
		ConcavePolygonShape2D.new(),
	]
	shapes[3].b = Vector2(20, 0)
	shapes[4].points = Levels.outline(Levels.HALF_HIGH)
	shapes[5].segments = Levels.outline([[-10, 0], [0, 4], [0, 4], [10, 0]])
	for shape in shapes:
		_build_ground()
		world.add_child(Levels.body(shape, Vector2(40, 40)))
		var turned := Levels.body(shape, Vector2(120, 40))
		turned.rotation = 0.3
		turned.scale *= 2
		turned.get_child(0).position = Vector2(5, -3)
		world.add_child(turned)
		# In one long move, the engine misses a concave shape that is turned.
		await _check_against_engine(
			shape.get_class(), true, 4 if shape is ConcavePolygonShape2D else 200
		)
		empty_world()


func test_a_world_boundary_is_a_floor() -> void:
	build(["#", "", "", "       #"])
	world.add_child(Levels.body(WorldBoundaryShape2D.new(), Vector2(0, 64)))
	var walker := spawn(Vector2(20, 64))
	await check_trip(walker, Vector2(200, 64))
	check_eq(walker.jumps > 0, true, "over the tile")


func test_a_world_boundary_alone_is_a_level() -> void:
	build([])
	world.add_child(Levels.body(WorldBoundaryShape2D.new(), Vector2(0, 600)))
	await check_trip(spawn(Vector2(100, 600)), Vector2(1000, 600))


func test_alternative_tiles_and_every_polygon_of_every_physics_layer_count() -> void:
	_build_ground()
	tiles.tile_set.add_physics_layer()
	tiles.tile_set.set_physics_layer_collision_layer(1, 0b11)
	var atlas: TileSetAtlasSource = tiles.tile_set.get_source(0)
	var coords := Levels.atlas_coords(tiles, "#")
	var bare := atlas.create_alternative_tile(coords)
	var layered := atlas.create_alternative_tile(coords)
	var data := atlas.get_tile_data(coords, layered)
	for index in 3:
		var physics_layer := mini(index, 1)
		var points := Transform2D(0, Vector2(0.3, 0.3), 0, Vector2.ONE * (index * 5 - 5))
		data.add_collision_polygon(physics_layer)
		data.set_collision_polygon_points(
			physics_layer, index - physics_layer, points * Levels.outline(Levels.BOX)
		)
	tiles.set_cell(Vector2i(2, 2), 0, coords, bare)
	tiles.set_cell(Vector2i(5, 2), 0, coords, layered)
	await _check_against_engine("alternatives")


func test_scene_tiles_count() -> void:
	_build_ground()
	var scene := Scenes.pack(Levels.block(Rect2(-12, -4, 24, 8)))
	var source := TileSetScenesCollectionSource.new()
	var source_id := tiles.tile_set.add_source(source)
	tiles.set_cell(Vector2i(3, 2), source_id, Vector2i.ZERO, source.create_scene_tile(scene))
	await _check_against_engine("a scene tile")


func test_every_enabled_layer_of_a_tile_map_counts() -> void:
	_build_ground()
	var map := TileMap.new()
	map.tile_set = tiles.tile_set
	map.position = Vector2(5, 3)
	for layer in 3:
		map.add_layer(-1)
		map.set_cell(layer, Vector2i(2 + layer * 3, 2), 0, Levels.atlas_coords(tiles, "#"))
	map.set_layer_enabled(2, false)
	world.add_child(map)
	await _check_against_engine("a TileMap")


func test_tiles_that_are_not_square_agree_with_the_engine() -> void:
	for shape in [TileSet.TILE_SHAPE_SQUARE, TileSet.TILE_SHAPE_HALF_OFFSET_SQUARE]:
		_build_ground()
		var layer := Levels.layer(["", "  ##  #", "    #"])
		layer.tile_set.tile_size = Vector2i(24, 20)
		layer.tile_set.tile_shape = shape
		world.add_child(layer)
		await _check_against_engine("tile shape %d" % shape)
		empty_world()


func test_what_is_disabled_or_in_another_mask_is_left_out() -> void:
	_build_ground()
	var others := [
		Levels.layer(["", " #"]), Levels.layer(["", "   #"]), Levels.layer(["", "     #"])
	]
	others[0].enabled = false
	others[1].collision_enabled = false
	others[2].tile_set.set_physics_layer_collision_layer(0, 0b100)
	for x in [7, 9, 11, 13]:
		others.append(Levels.block(Levels.cells(x, 1)))
	others[3].get_child(0).disabled = true
	others[4].collision_layer = 0b100
	others[5].process_mode = Node.PROCESS_MODE_DISABLED
	# Hidden things still collide.
	others[6].hide()
	others.append(Levels.area(Levels.cells(15, 1)))
	for other in others:
		world.add_child(other)
	await _check_against_engine("disabled")


func test_a_frozen_rigid_body_is_terrain_and_loose_bodies_and_characters_are_not() -> void:
	_build_ground()
	var bodies := [RigidBody2D.new(), RigidBody2D.new(), CharacterBody2D.new()]
	bodies[0].freeze = true
	bodies[1].gravity_scale = 0.0
	for index in bodies.size():
		var shape := CollisionShape2D.new()
		shape.shape = RectangleShape2D.new()
		bodies[index].add_child(shape)
		bodies[index].position = Vector2(40 + index * 60, 40)
		world.add_child(bodies[index])
	await ticks(2)
	check_near(_floor_in_graph(40), 30.0, 0.1, "frozen")
	check_near(_floor_in_graph(100), GROUND, 0.1, "loose")
	check_near(_floor_in_graph(160), GROUND, 0.1, "a character")


func test_it_walks_a_floor_of_no_thickness() -> void:
	_allow_engine_complaints_about_polygons()
	build(["         ", "##     ##"])
	var line := SegmentShape2D.new()
	line.b = Vector2(80, 0)
	world.add_child(Levels.body(line, Vector2(32, 16)))
	var walker := spawn(Levels.feet(0, 0))
	await check_trip(walker, Levels.feet(8, 0))
	check_eq(walker.flights(), [])


func _build_ground(extra_tiles := {}) -> void:
	build([], extra_tiles)
	world.add_child(Levels.block(Rect2(-32, GROUND, 352, 16)))
	graph.cell_size = 16
	graph.collision_mask = 1


func _allow_engine_complaints_about_polygons() -> void:
	allow_message("Convex decomposing failed")
	allow_message("Could not decompose the polygon")


func _floor_in_graph(x: float) -> float:
	var probe := profile({width = PROBE.x / 16, height = PROBE.y / 16, max_slope_degrees = 70.0})
	var points := graph.find_path(Vector2(x, -60), Vector2(x, -60), probe).get_points()
	return points[0].y if points and absf(points[0].x - x) < 0.01 else NAN


# Lowers a box at each pixel, and compares the floor that it meets with the graph's. Places where it
# meets an edge or a steep face are passed over.
func _check_against_engine(title: String, is_something_there := true, stride := 200.0) -> void:
	var box := Walker.new("box", PROBE)
	box.agent.enabled = false
	spawn(Vector2.ZERO, box)
	await ticks(2)
	var heights := []
	for x in 256:
		var hit := KinematicCollision2D.new()
		var from := Vector2(x + 0.37, -60)
		while not box.test_move(Transform2D(0, from), Vector2(0, stride), hit, 0.001):
			from.y += stride
		heights.append(from.y + hit.get_travel().y)
	var wrong := []
	for x in range(1, 255):
		var rises := [heights[x] - heights[x - 1], heights[x + 1] - heights[x]]
		var is_plain := absf(rises[0]) < 1.05 and absf(rises[1]) < 1.05
		if is_plain and not absf(_floor_in_graph(x + 0.37) - heights[x]) < 1.0:
			wrong.append([x, heights[x], _floor_in_graph(x + 0.37)])
	check_eq(wrong.slice(0, 3), [], "%s, %d places: x, engine, graph" % [title, wrong.size()])
	check(heights.min() < GROUND - 8 or not is_something_there, "%s is not there" % title)
