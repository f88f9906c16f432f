@tool
extends "res://tests/support/editor_case.gd"
## The graph's preview, and the buttons of its inspector.

const ASSET := FOLDER + "level.Graph.res"


func test_the_probes_show_a_path_and_follow_the_tiles() -> void:
	await edit_level(CHASM)
	await _place_probes(Levels.feet(1, 1), Levels.feet(24, 1))
	var status: Label = panel("PreviewStatus")
	await check_text(status, "Reachable from A: 2 surfaces\nA to B: unreachable")
	for x in range(6, 20):
		Levels.paint(tiles, Vector2i(x, 3), "#")
	await check_text(status, "2 surfaces, 2 links\nReachable from A: 2 surfaces\nA to B: 4.6 s")
	await drag([Levels.feet(1, 1), Levels.feet(1, 30)])
	await check_text(status, "no floor under A")
	check_eq(history().get_history_count(), 0, "probes are no part of the scene")


func test_the_probes_say_why_and_count_traps_and_follow_a_link() -> void:
	var link := NavLink2D.new()
	link.position = Levels.feet(2, 2)
	link.end = Vector2(20 * 16, 0)
	link.enabled = false
	link.bidirectional = false
	await edit_level(CHASM, [named(link, "Link")])
	await _place_probes(Levels.feet(1, 1), Levels.feet(24, 1))
	var status: Label = panel("PreviewStatus")
	await check_text(status, "gives a path is opening the NavLink2D at (40, 48)")
	change(root.get_node("Link"), "enabled", true)
	await check_text(status, "With no way back: 1 surface\nA to B: 0.6 s")
	check("The way ends" not in status.text)


func test_a_level_of_flyers_previews_their_flights_and_bakes_no_walker() -> void:
	var bat := named(CharacterBody2D.new(), "Bat")
	bat.add_child(box(Vector2(12, 12), -6))
	bat.add_child(named(FlyingAgent2D.new(), "Agent"))
	await edit_level(["###########", "#         #", "#         #", "###########"], [bat])
	await Editor.select(graph)
	await check_text(panel("PreviewStatus"), "A to B")
	var view := EditorInterface.get_editor_viewport_2d()
	var center := view.global_canvas_transform.affine_inverse() * (view.size / 2.0)
	await drag([center + Vector2(64, 0), Levels.feet(7, 1)])
	await drag([center - Vector2(64, 0), Levels.feet(2, 1)])
	var list: OptionButton = panel("Walkers")
	check_eq(range(list.item_count).map(list.get_item_text), ["Bat"])
	await check_text(panel("PreviewStatus"), "A flyer needs no bake.\nA to B: 1.")
	for y in [1, 2]:
		Levels.paint(tiles, Vector2i(5, y), "#")
	await check_text(panel("PreviewStatus"), "A to B: unreachable")
	await press("Bake")
	await check_text(panel("BakeStatus"), "0 graphs")


func test_the_preview_is_for_the_chosen_walker() -> void:
	var leaper := walker("Leaper")
	leaper.get_node("Agent").profile = MovementProfile.new()
	leaper.get_node("Agent").profile.move_speed = 30.0
	await edit_level(CHASM, [leaper, walker("Walker"), walker("Twin")])
	await Editor.select(graph)
	var list: OptionButton = panel("Walkers")
	var names := range(list.item_count).map(list.get_item_text)
	check_eq(names, ["Leaper", "Walker"])
	await check_text(panel("PreviewStatus"), "Reachable from A: 3 surfaces")
	list.item_selected.emit(1)
	await check_text(panel("PreviewStatus"), "3 surfaces, 2 links")
	check("Reachable from A: 3" not in panel("PreviewStatus").text)


func test_bake_counts_and_saves_nothing() -> void:
	await edit_level(CHASM, [walker("Small"), walker("Large", Vector2(20, 30))])
	await Editor.select(graph)
	await press("Bake")
	await check_text(panel("BakeStatus"), "Baked 2 graphs in ")
	await check_text(panel("BakeStatus"), " ms\n6 surfaces, 4 links\nNo asset")
	check_eq(DirAccess.get_files_at(FOLDER), PackedStringArray(["level.tscn"]))


func test_an_asset_goes_stale_with_a_tile_and_is_baked_again() -> void:
	await edit_level(CHASM, [walker("Walker")])
	await Editor.select(graph)
	await press("Bake To Asset")
	check_eq(graph.baked_data.resource_path, ASSET)
	await check_text(panel("BakeStatus"), "up to date")
	await undo()
	check_eq(graph.baked_data, null)
	await redo()

	Levels.paint(tiles, Vector2i(6, 3), "#")
	await check_warning(graph, "baked_data is stale: the level's terrain")
	await check_text(panel("BakeStatus"), "stale")
	await press("Bake To Asset")
	await check_warning(graph, "")
	await Editor.save()
	await reopen()
	check(ASSET in FileAccess.get_file_as_string(SCENE), "the scene does not refer to the file")
	check(not graph.is_baked_data_stale())

	change(root.get_node("Walker/Shape").shape, "size", Vector2(10, 14))
	await check_warning(graph, "baked_data is stale: a profile, body shape")
	await Editor.select(graph)
	await press("Clear")
	await check_warning(graph, "")
	check(graph.baked_data == null and FileAccess.file_exists(ASSET))
	await undo()
	check_eq(graph.baked_data.resource_path, ASSET)


func test_data_holds_no_graph_that_is_no_longer_wanted() -> void:
	await edit_level(CHASM, [walker("Walker")])
	var fresh: PackedByteArray = graph.bake_to_data().data
	await _place_probes(Levels.feet(1, 1), Levels.feet(4, 1))
	graph.find_path(Levels.feet(1, 1), Levels.feet(4, 1))
	change(root.get_node("Walker/Shape").shape, "size", Vector2(10, 14))
	check(graph.bake_to_data().data != fresh)
	await undo()
	check_eq(graph.bake_to_data().data, fresh)


func test_bake_to_asset_spares_another_file_of_its_name() -> void:
	await edit_level(CHASM)
	graph.name = "Other"
	var path := FOLDER + "level.Other.res"
	ResourceSaver.save(Curve.new(), path)
	var before := FileAccess.get_sha256(path)
	await Editor.select(graph)
	await press("Bake To Asset")
	check_eq(graph.baked_data, null)
	check_eq(FileAccess.get_sha256(path), before)


# On the chasm, they start over the middle of the view's nearest ledge and over its far half.
func _place_probes(a: Vector2, b: Vector2) -> void:
	await Editor.select(graph)
	await check_text(panel("PreviewStatus"), "A to B")
	var view := EditorInterface.get_editor_viewport_2d()
	var start := graph.get_closest_point(
		view.global_canvas_transform.affine_inverse() * (view.size / 2.0)
	)
	var ends := [-1000, 200] if start.x < 200 else [216, 1000]
	ends = ends.map(func(x): return graph.get_closest_point(Vector2(x, 48)))
	var far: Vector2 = (
		ends[0] if start.distance_to(ends[0]) > start.distance_to(ends[1]) else ends[1]
	)
	await drag([far.lerp((ends[0] + ends[1]) / 2, 0.5) + Vector2(0, -12), Vector2(200, -60)])
	await drag([start + Vector2(0, -12), a])
	await drag([Vector2(200, -60), b])
