extends "res://tests/support/platformer_case.gd"
## NavGraphData: it loads without baking, or says why it cannot and bakes.

const OtherGame := preload("res://tests/fixtures/other_game.gd")
const Platforms := preload("res://tests/fixtures/platforms.gd")
const PrintPaths := preload("res://tests/fixtures/print_paths.gd")
const RandomLevel := preload("res://tests/support/random_level.gd")
const Scenes := preload("res://tests/fixtures/scenes.gd")
const LEVEL := ["            ", "###  ---  ##", "   .        ", "   .   /####", "############"]
const START := Vector2(8, 16)
const GOAL := Vector2(184, 16)

var _walker: Walker
var _ladder: Area2D


func test_a_saved_asset_gives_the_same_paths_in_a_new_process_without_baking() -> void:
	var level := RandomLevel.make(7)
	RandomLevel.add_ladders(level, 7)
	for node in level.get_children().filter(func(it): return it.is_in_group("nav_ladder")):
		node.name = "Ladder%d" % node.get_index()
	graph = NavGraph2D.new()
	graph.profiles = [MovementProfile.new()]
	level.add_child(graph, true)
	level.add_child(Scenes.enemy())
	world.add_child(level)
	var agent: NavAgent2D = level.get_node("Enemy/Agent")
	agent.teleport(graph.get_closest_point(level.position + Vector2(320, 320)))
	agent.enabled = false
	await ticks(2)
	var expected := "paths: " + PrintPaths.describe(level).md5_text()
	var data := graph.bake_to_data()
	world.remove_child(level)
	var folder := DirAccess.create_temp("surefoot")
	var asset_file := folder.get_current_dir().path_join("graph.res")
	check_eq(ResourceSaver.save(data, asset_file), OK)
	graph.baked_data = load(asset_file)
	var scene_file := folder.get_current_dir().path_join("level.tscn")
	check_eq(ResourceSaver.save(Scenes.pack(level), scene_file), OK)
	var game := OtherGame.run("res://tests/fixtures/print_paths.gd", [scene_file])
	check_eq(game.status, 0, game.output)
	check(expected in game.output and "chunks baked: 0" in game.output, game.output)
	check(not game.output.containsn("warning"), game.output)


# Users have assets like this one, so it must never be made again to get this test to pass.
func test_a_version_1_asset_loads_without_baking_and_is_followed() -> void:
	var level: Node = load("res://tests/fixtures/version_1/level.tscn").instantiate()
	graph = level.get_node("NavGraph2D")
	graph.baked_data = load("res://tests/fixtures/version_1/graph.tres")
	check_eq(graph.baked_data.format_version, 1)
	var before := SurefootProbe.get_chunks_baked()
	world.add_child(level)
	var agent: NavAgent2D = level.get_node("Enemy/Agent")
	var links := []
	agent.link_started.connect(func(type): links.append(type))
	agent.move_to(Levels.feet(6, 0))
	check(await until(func(): return not agent.is_moving(), 20))
	check_near(agent.get_feet_position(), Levels.feet(6, 0), 1.0)
	check(NavPath2D.LINK_JUMP in links and NavPath2D.LINK_CLIMB in links, str(links))
	check_eq(SurefootProbe.get_chunks_baked(), before)


func test_it_loads_without_baking_in_every_mode() -> void:
	var data := _bake()
	for mode in [NavGraph2D.BAKE_ON_READY, NavGraph2D.BAKE_IN_BACKGROUND, NavGraph2D.BAKE_MANUAL]:
		_build(data)
		graph.bake_mode = mode
		var bakes := record_bakes()
		check_eq(await _chunks_baked_for_a_trip(), 0, "mode %d" % mode)
		check_eq([graph.is_baked(), graph.is_baked_data_stale(), bakes.size()], [true, false, 1])


func test_a_query_before_the_first_bake_uses_it_too() -> void:
	_build(_bake())
	var before := SurefootProbe.get_chunks_baked()
	check(_walker.agent.find_path(GOAL).is_complete())
	check_eq(SurefootProbe.get_chunks_baked(), before)


func test_platforms_are_laid_over_it_at_run_time() -> void:
	var data := _bake()
	_build(data)
	world.add_child(Levels.block(Rect2(400, 16, 64, 16)))
	data = graph.bake_to_data()
	world.add_child(Platforms.make([Vector2(208, 16), Vector2(384, 16)]))
	check_eq(graph.bake_to_data().data, data.data, "the platform was stored")
	graph.baked_data = data
	await check_trip(_walker, Vector2(440, 16))
	check(not graph.is_baked_data_stale())


func test_an_edit_after_loading_is_still_noticed() -> void:
	_build(_bake())
	await ticks(2)
	Levels.paint(tiles, Vector2i(12, 1), "#")
	await seconds(0.5)
	await check_trip(_walker, GOAL + Vector2(16, 0))
	check(graph.is_baked_data_stale())


func test_a_change_to_anything_that_the_bake_read_makes_it_stale() -> void:
	var data := _bake()
	var changes := {
		terrain = func(): Levels.paint(tiles, Vector2i(11, 2), "#"),
		ladders = func(): _ladder.position.x += 1,
		hazards = func(): graph.hazards = [graph.get_path_to(_add_area(Rect2(0, 100, 8, 8)))],
		overrides = _make_the_dots_ladders,
		cell_size = func(): graph.cell_size = 17,
		profile = func(): _walker.agent.profile = profile({move_speed = 5.5}),
		listed_profile = func(): graph.profiles = [profile({jump_height = 2.0})],
		outline = func(): _walker.shape.shape.size.x = 11,
		mask = func(): _walker.collision_mask = 0b11,
		tick_rate = func(): set_tick_rate(30),
	}
	expect_message("stale", changes.size())
	for title in changes:
		_build(data)
		changes[title].call()
		check(graph.is_baked_data_stale(), title)
		check(await _chunks_baked_for_a_trip() > 0, title)


func test_truncated_or_bit_flipped_data_is_called_damaged() -> void:
	var data := _bake()
	var bytes: PackedByteArray = data.data
	var versions := [0, 3, 8, bytes.size() / 2, bytes.size() - 1].map(
		func(n): return bytes.slice(0, n)
	)
	for at in [0, 8, 20, bytes.size() / 2, bytes.size() - 1]:
		versions.append(bytes.duplicate())
		versions[-1][at] ^= 0x40
	expect_message("damaged", versions.size())
	for version in versions:
		data.data = version
		_build(data)
		check(graph.is_baked_data_stale())
		check(await _chunks_baked_for_a_trip() > 0)


func test_an_asset_that_was_never_baked_or_has_a_nonsense_version_is_called_damaged() -> void:
	var negative := _bake()
	negative.format_version = -1
	expect_message("damaged", 2)
	for data in [NavGraphData.new(), negative]:
		_build(data)
		check(await _chunks_baked_for_a_trip() > 0)


func test_newer_data_is_called_newer() -> void:
	var data := _bake()
	data.format_version += 1
	expect_message("newer")
	_build(data)
	check(await _chunks_baked_for_a_trip() > 0)


func test_without_data_nothing_is_stale() -> void:
	_build(null)
	check(not graph.is_baked_data_stale())


func _build(data: NavGraphData) -> void:
	empty_world()
	build(LEVEL)
	graph.baked_data = data
	_ladder = _add_area(Levels.cells(2, 1, 1, 3))
	_ladder.name = "Ladder"
	_walker = spawn(START)


func _bake() -> NavGraphData:
	_build(null)
	return graph.bake_to_data()


func _add_area(bounds: Rect2) -> Area2D:
	var area := Levels.area(bounds)
	world.add_child(area)
	return area


func _make_the_dots_ladders() -> void:
	graph.tile_types = NavTileTypes.new()
	graph.tile_types.set_kind(0, Levels.atlas_coords(tiles, "."), NavTileOverride.KIND_LADDER)


func _chunks_baked_for_a_trip() -> int:
	var before := SurefootProbe.get_chunks_baked()
	await check_trip(_walker, GOAL)
	return SurefootProbe.get_chunks_baked() - before
