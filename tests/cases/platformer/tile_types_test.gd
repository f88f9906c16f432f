extends "res://tests/support/platformer_case.gd"
## NavTileTypes: the user's word on what a tile is.

const LEVEL := ["         ", "#########"]


func test_set_kind_adds_one_override_for_every_alternative_and_then_edits_it() -> void:
	var types := NavTileTypes.new()
	types.set_kind(2, Vector2i(3, 4), NavTileOverride.KIND_LADDER)
	types.set_kind(2, Vector2i(3, 4), NavTileOverride.KIND_HAZARD)
	check_eq(types.overrides.size(), 1)
	var entry: NavTileOverride = types.overrides[0]
	check_eq(
		[entry.source_id, entry.atlas_coords, entry.alternative, entry.kind],
		[2, Vector2i(3, 4), -1, NavTileOverride.KIND_HAZARD]
	)


func test_edits_emit_changed() -> void:
	var types := NavTileTypes.new()
	var changes := []
	types.changed.connect(func(): changes.append("types"))
	types.set_kind(0, Vector2i.ZERO, NavTileOverride.KIND_LADDER)
	check_eq(changes, ["types"])
	var entry: NavTileOverride = types.overrides[0]
	entry.changed.connect(func(): changes.append("entry"))
	var edits := {source_id = 1, atlas_coords = Vector2i.ONE, alternative = 1, mirrored = true}
	edits.kind = NavTileOverride.KIND_EMPTY
	for property in edits:
		entry[property] = edits[property]
	check_eq(changes.count("entry"), edits.size())


func test_each_kind_has_the_floor_of_the_tile_that_it_names() -> void:
	var symbols := {
		NavTileOverride.KIND_SOLID: "##",
		NavTileOverride.KIND_ONE_WAY: "==",
		NavTileOverride.KIND_SLOPE: "/\\",
		NavTileOverride.KIND_HALF_SLOPE_LOW: "lL",
		NavTileOverride.KIND_HALF_SLOPE_HIGH: "hH",
	}
	for kind in symbols:
		for is_mirrored in [false, true]:
			for flip in [0, Levels.FLIP_H]:
				build(["    " + symbols[kind][int(is_mirrored != bool(flip))], LEVEL[1]])
				var expected := _floor_heights()
				tiles.set_cell(Vector2i(4, 0), 0, Levels.atlas_coords(tiles, "."), flip)
				_override(".", kind).mirrored = is_mirrored
				graph.bake()
				check_eq(_floor_heights(), expected, str([kind, is_mirrored, flip]))
				empty_world()


func test_a_one_way_override_can_be_dropped_through_and_a_solid_one_cannot() -> void:
	build(["#   #", "#...#", "#   #", "#####"])
	var entry := _override(".", NavTileOverride.KIND_ONE_WAY)
	var path := graph.find_path(Levels.feet(2, 0), Levels.feet(2, 2))
	check(NavPath2D.LINK_DROP in path.get_link_types())
	entry.kind = NavTileOverride.KIND_SOLID
	await seconds(0.6)
	check(not graph.find_path(Levels.feet(2, 0), Levels.feet(2, 2)).is_complete())


func test_an_empty_tile_offers_nowhere_to_stand_but_still_blocks() -> void:
	build(["    x    ", LEVEL[1]], {x = Levels.TILES["#"]})
	_override("x", NavTileOverride.KIND_EMPTY)
	check(_floor_heights().all(func(point): return point.y > 15), "somewhere to stand on it")
	var walker := spawn(Levels.feet(0, 0))
	await check_trip(walker, Levels.feet(8, 0))
	check_eq([walker.jumps, walker.landings], [1, 1])
	await check_no_way(spawn_with(Levels.feet(0, 0), {jump_height = 0.0}), Levels.feet(8, 0))


func test_an_override_may_name_one_alternative_which_then_wins() -> void:
	build(LEVEL)
	var coords := Levels.atlas_coords(tiles, ".")
	var alternative: int = tiles.tile_set.get_source(0).create_alternative_tile(coords)
	tiles.set_cell(Vector2i(2, 0), 0, coords)
	tiles.set_cell(Vector2i(6, 0), 0, coords, alternative | Levels.FLIP_H)
	var entry := _override(".", NavTileOverride.KIND_SOLID)
	entry.alternative = alternative
	check_near(graph.get_closest_point(Vector2(40, 0)), Vector2(40, 16), 0.1)
	check_near(graph.get_closest_point(Vector2(104, 0)), Vector2(104, 0), 0.1)
	var general := entry.duplicate()
	general.alternative = -1
	general.kind = NavTileOverride.KIND_HALF_SLOPE_LOW
	for order in [[entry, general], [general, entry]]:
		graph.tile_types.overrides.assign(order)
		graph.bake()
		check_near(graph.get_closest_point(Vector2(46, 7)), Vector2(46, 8), 0.1)
		check_near(graph.get_closest_point(Vector2(104, 0)), Vector2(104, 0), 0.1)


func test_empty_entries_and_tiles_that_do_not_exist_do_no_harm() -> void:
	build(LEVEL)
	graph.tile_types = NavTileTypes.new()
	graph.tile_types.overrides = [null]
	graph.tile_types.set_kind(7, Vector2i(-3, 99999), NavTileOverride.KIND_HAZARD)
	await check_trip(spawn(Levels.feet(0, 0)), Levels.feet(8, 0))


func test_a_kind_that_does_not_exist_is_named_and_changes_nothing() -> void:
	build(LEVEL)
	expect_message("99")
	graph.tile_types = NavTileTypes.new()
	graph.tile_types.set_kind(0, Vector2i.ZERO, 99)
	await check_trip(spawn(Levels.feet(0, 0)), Levels.feet(8, 0))


func _override(symbol: String, kind: int) -> NavTileOverride:
	graph.tile_types = NavTileTypes.new()
	graph.tile_types.set_kind(0, Levels.atlas_coords(tiles, symbol), kind)
	return graph.tile_types.overrides[0]


func _floor_heights() -> Array:
	var above := range(50, 96, 3).map(func(x): return Vector2(x, -1))
	return above.map(func(point): return graph.get_closest_point(point).snappedf(0.01))
