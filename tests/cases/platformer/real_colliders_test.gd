extends "res://tests/support/platformer_case.gd"
## Colliders that are not what their nodes' settings suggest.

const Enemy := preload("res://tests/support/enemy.gd")
const ROOMS := ["###########", "#    #    #", "#    #    #", "###########"]
const HALL := ["###########", "#         #", "#         #", "###########"]
const WEST := Vector2(24, 48)
const EAST := Vector2(152, 48)
const GHOSTS := """
extends TileMapLayer
var is_open := true
var asked := 0
func _use_tile_data_runtime_update(cell):
	asked += 1
	return is_open and cell.x == 5 and cell.y in [1, 2]
func _tile_data_runtime_update(_cell, data):
	if data.get_custom_data("is_ghost"):
		data.set_collision_polygons_count(0, 0)
"""
const OLD_GHOSTS := """
extends TileMap
func _use_tile_data_runtime_update(layer, cell):
	return layer == 1 and cell.x == 5 and cell.y in [1, 2]
func _tile_data_runtime_update(_layer, _cell, data):
	data.set_collision_polygons_count(0, 0)
"""
const THINNER := """
extends TileMapLayer
func _use_tile_data_runtime_update(cell):
	return cell.y == 2
func _tile_data_runtime_update(_cell, data):
	data.set_collision_polygon_one_way(0, 0, true)
"""


func test_a_script_may_take_a_tiles_collider_away_and_put_it_back() -> void:
	_build_scripted(ROOMS, GHOSTS)
	var shared := tiles.get_cell_tile_data(Vector2i.ZERO)
	await ticks(2)
	var walker := spawn(WEST)
	await check_trip(walker, EAST)
	check_eq(shared.get_collision_polygons_count(0), 1, "the tile set was changed")
	var asked: int = tiles.asked
	await seconds(1)
	check_eq(tiles.asked, asked, "the script is asked with no cause")
	tiles.is_open = false
	tiles.notify_runtime_tile_data_update()
	await seconds(0.6)
	check(not walker.agent.find_path(WEST).is_complete())


func test_a_tile_maps_script_may_do_the_same() -> void:
	build(ROOMS)
	var map := TileMap.new()
	map.set_script(_compile(OLD_GHOSTS))
	map.tile_set = tiles.tile_set
	map.add_layer(1)
	for cell in tiles.get_used_cells():
		map.set_cell(1, cell, 0, tiles.get_cell_atlas_coords(cell))
	tiles.free()
	world.add_child(map)
	await ticks(2)
	await check_trip(spawn(WEST), EAST)


func test_a_script_may_make_a_tile_one_way() -> void:
	_build_scripted(["#    #", "#    #", "######", "#    #", "######"], THINNER)
	await ticks(2)
	await check_trip(spawn(Levels.feet(2, 3)), Levels.feet(2, 1))
	await _check_flight(_spawn_flyer(Levels.feet(2, 1)), Levels.feet(2, 3))


func test_a_wall_with_a_collision_exception_stops_only_the_others() -> void:
	for is_the_walls in [false, true]:
		build(HALL)
		var wall := Levels.block(Levels.cells(5, 1, 1, 2))
		world.add_child(wall)
		var ghost := spawn(WEST)
		var flyer := _spawn_flyer(WEST)
		for body in [ghost, flyer]:
			if is_the_walls:
				wall.add_collision_exception_with(body)
			else:
				body.add_collision_exception_with(wall)
		await check_trip(ghost, EAST)
		await _check_flight(flyer, EAST)
		await check_no_way(spawn(WEST), EAST)
		ghost.remove_collision_exception_with(wall)
		wall.remove_collision_exception_with(ghost)
		await seconds(0.6)
		await check_no_way(ghost, WEST)
		empty_world()


func test_a_floor_with_a_collision_exception_is_no_way_across_until_it_is_tiled() -> void:
	for mode in [NavGraph2D.BAKE_ON_READY, NavGraph2D.BAKE_IN_BACKGROUND]:
		build(["", "##            ##"])
		graph.bake_mode = mode
		var bridge := Levels.block(Levels.cells(2, 1, 12, 1))
		world.add_child(bridge)
		var walker := spawn(Levels.feet(0, 0))
		var goal := Levels.feet(15, 0)
		walker.add_collision_exception_with(bridge)
		walker.agent.move_to(goal)
		check_eq(await result_of(walker, 1e4), NavAgent2D.RESULT_UNREACHABLE)
		check(graph.find_path(walker.position, goal).is_complete())
		for x in range(2, 14):
			Levels.paint(tiles, Vector2i(x, 1), "#")
		check(await until(func(): return walker.agent.find_path(goal).is_complete(), 1e3))
		await check_trip(walker, goal)
		empty_world()


func test_an_exception_for_a_freed_body_logs_nothing() -> void:
	build(HALL)
	var wall := Levels.block(Levels.cells(5, 1, 1, 2))
	world.add_child(wall)
	var walker := spawn(WEST)
	var other := spawn(WEST)
	walker.add_collision_exception_with(other)
	wall.add_collision_exception_with(other)
	await seconds(0.6)
	other.free()
	await seconds(1)
	walker.add_collision_exception_with(wall)
	await check_trip(walker, EAST)


func test_a_ladder_of_segments_is_climbed_as_one_of_solids() -> void:
	var paths := []
	for mode in [CollisionPolygon2D.BUILD_SOLIDS, CollisionPolygon2D.BUILD_SEGMENTS]:
		build(["", "    ##", "", "", "", "", "", "######"])
		var ladder := Area2D.new()
		ladder.name = "Ladder"
		ladder.add_child(_polygon(Levels.cells(3, 1, 1, 6), mode))
		world.add_child(ladder)
		var walker := spawn(Levels.feet(0, 6))
		paths.append(walker.agent.find_path(Levels.feet(5, 0)).get_points())
		await check_trip(walker, Levels.feet(5, 0))
		empty_world()
	check_eq(paths[1], paths[0])


func test_a_body_of_segments_gets_about_as_one_of_solids() -> void:
	for mode in [CollisionPolygon2D.BUILD_SOLIDS, CollisionPolygon2D.BUILD_SEGMENTS]:
		build(["", "          ---", "", "     /#   ##  ", "########  #####"])
		world.add_child(Levels.block(Levels.cells(2, 3.5, 1, 0.5)))
		var walker := Walker.new()
		walker.shape.disabled = true
		var polygon := _polygon(Rect2(-6, -14, 12, 14), mode)
		walker.add_child(polygon)
		spawn(Levels.feet(0, 3), walker)
		for goal in [Levels.feet(11, 0), Levels.feet(11, 2), Levels.feet(0, 3)]:
			await check_trip(walker, goal, "mode %d" % mode)
		check_eq(polygon.build_mode, mode)
		walker.agent.enabled = false
		var shape := walker.shape_owner_get_shape(walker.get_shape_owners()[1], 0)
		check_eq(shape is ConcavePolygonShape2D, mode == CollisionPolygon2D.BUILD_SEGMENTS)
		empty_world()


func _polygon(area: Rect2, mode: int) -> CollisionPolygon2D:
	var polygon := CollisionPolygon2D.new()
	polygon.build_mode = mode
	polygon.polygon = (
		Transform2D(0, area.size, 0, area.position)
		* Levels.outline([[0, 0], [1, 0], [1, 1], [0, 1]])
	)
	return polygon


func _build_scripted(rows: Array, source: String) -> void:
	tiles = Levels.layer(rows)
	tiles.set_script(_compile(source))
	tiles.tile_set.add_custom_data_layer()
	tiles.tile_set.set_custom_data_layer_name(0, "is_ghost")
	tiles.tile_set.set_custom_data_layer_type(0, TYPE_BOOL)
	tiles.get_cell_tile_data(Vector2i.ZERO).set_custom_data("is_ghost", true)
	graph = NavGraph2D.new()
	world.add_child(tiles)
	world.add_child(graph)


func _compile(source: String) -> GDScript:
	var script := GDScript.new()
	script.source_code = source
	script.reload()
	return script


func _spawn_flyer(at: Vector2) -> Enemy:
	var flyer := Enemy.new(FlyingAgent2D.new())
	flyer.position = at + Vector2.UP
	world.add_child(flyer)
	return flyer


func _check_flight(flyer: Enemy, to: Vector2) -> void:
	flyer.agent.move_to(to + Vector2.UP)
	await until(func(): return flyer.results.size() > 0, 10)
	check_eq(flyer.results, [FlyingAgent2D.RESULT_ARRIVED])
	check_near(flyer.position, to, 2.0)
