@tool
extends "res://tests/support/editor_case.gd"
## Each warning comes to the Scene dock, and goes from it, with nothing done but the edit.


func test_a_graph_warns_of_its_terrain_and_its_lists() -> void:
	await edit_level(CHASM)
	for mistake in [
		[graph, "collision_mask", 2, "No terrain is on a layer in the collision_mask"],
		[tiles, "tile_map_data", PackedByteArray(), "It found no terrain"],
		[graph, "ladders", [^"../Gone"] as Array[NodePath], 'no node at "../Gone" in ladders'],
		[graph, "moving_platforms", [^"../Tiles"] as Array[NodePath], '"Tiles" is left out'],
	]:
		change(mistake[0], mistake[1], mistake[2])
		await check_warning(graph, mistake[3])
		await undo()
		await check_warning(graph, "")


func test_a_graph_warns_of_an_override_that_disagrees_with_the_collider() -> void:
	await edit_level(CHASM)
	var types := NavTileTypes.new()
	types.set_kind(0, Levels.atlas_coords(tiles, "#"), NavTileOverride.KIND_SLOPE)
	change(graph, "tile_types", types)
	await check_warning(graph, 'tile (0, 0) of "Tiles" disagrees with its collider')
	change(types.overrides[0], "kind", NavTileOverride.KIND_SOLID)
	await check_warning(graph, "")


func test_an_agent_warns_of_its_body_and_its_profile() -> void:
	var body := walker("Walker")
	body.get_node("Agent").profile = MovementProfile.new()
	await edit_level(CHASM, [body, named(NavAgent2D.new(), "Stray")])
	await check_warning(root.get_node("Stray"), "Its parent is not a CharacterBody2D")
	var agent := root.get_node("Walker/Agent")
	for mistake in [
		[root.get_node("Walker/Shape"), "shape", null, "Its body has no collision shape"],
		[root.get_node("Walker"), "collision_mask", 2, "its body's collision_mask"],
		[agent.profile, "gravity", -1.0, "The profile's gravity is -1"],
		[agent.profile, "move_speed", 900.0, "Lower the profile's move_speed"],
	]:
		change(mistake[0], mistake[1], mistake[2])
		await check_warning(agent, mistake[3])
		await undo()
		await check_warning(agent, "")


func test_an_agent_warns_of_its_crouch_shape_and_a_zone_of_being_carried() -> void:
	var body := walker("Walker")
	var carried := named(Levels.zone(Levels.cells(0, 0)), "Zone")
	body.add_child(carried)
	await edit_level(CHASM, [body])
	await check_warning(root.get_node("Walker/Zone"), "does not see what a character carries")
	var agent := root.get_node("Walker/Agent")
	change(agent, "crouch_shape", SegmentShape2D.new())
	await check_warning(agent, "crouch_shape is not a solid")
	await undo()
	await check_warning(agent, "")


func test_an_agent_wants_a_graph_in_a_level_but_not_in_its_own_scene() -> void:
	await edit_level(CHASM, [walker("Walker")], false)
	await check_warning(root.get_node("Walker/Agent"), "There is no NavGraph2D")
	await add_setup("Nav Graph 2D")
	await check_warning(root.get_node("Walker/Agent"), "")

	await edit(walker("Walker"))
	change(root.get_node("Shape"), "shape", null)
	await check_warning(root.get_node("Agent"), "no collision shape")
	await undo()
	await check_warning(root.get_node("Agent"), "")


func test_the_parts_of_an_enemy_notice_each_other() -> void:
	await edit_level(CHASM)
	var body := await add_setup("Flying Chaser")
	change(body.get_node("CollisionShape2D"), "disabled", true)
	await check_warning(body.get_node("FlyingAgent2D"), "Its body has no collision shape")
	var rival := named(CustomBehaviour2D.new(), "Rival")
	body.add_child(rival)
	await check_warning(body.get_node("FlyingChaser"), "Rival")
	change(rival, "enabled", false)
	await check_warning(body.get_node("FlyingChaser"), "")


func test_a_level_that_a_script_builds_is_no_mistake() -> void:
	await edit(named(Node2D.new(), "Level"))
	graph = await add_setup("Nav Graph 2D")
	await check_warning(graph, "It found no terrain")
	var script := GDScript.new()
	script.source_code = "extends Node2D"
	script.reload()
	change(root, "script", script)
	await check_warning(graph, "")


func test_a_platform_warns_of_its_deck_and_its_stops() -> void:
	await edit_level(CHASM, [ferry([Vector2.ZERO, Vector2(176, 0)])])
	var platform := root.get_node("Ferry")
	for mistake in [
		[platform.get_node("Shape"), "shape", null, "It has no deck"],
		[platform, "stops", PackedVector2Array([Vector2.ZERO]), "It has nowhere to go"],
		[platform, "stops", PackedVector2Array([Vector2.ZERO, Vector2(99, 0)]), "Stop 1 docks"],
		[platform, "position", Vector2(120, 40), "Stop 0 docks nowhere"],
	]:
		change(mistake[0], mistake[1], mistake[2])
		await check_warning(platform, mistake[3])
		await undo()
		await check_warning(platform, "")


func test_the_wait_that_a_platform_asks_for_is_enough_to_ride_it() -> void:
	await edit_level(CHASM, [ferry([Vector2.ZERO, Vector2(176, 0)]), walker("Walker")])
	var platform := root.get_node("Ferry")
	var can_cross := func():
		graph.bake()
		return root.get_node("Walker/Agent").find_path(Levels.feet(22, 2)).is_complete()
	change(platform, "wait_time", 0.2)
	await check_warning(platform, 'It leaves before "Walker" can step on')
	check(not can_cross.call())
	change(
		platform, "wait_time", Editor.warnings(platform).get_slice("wait_time to ", 1).to_float()
	)
	await check_warning(platform, "")
	check(can_cross.call())
