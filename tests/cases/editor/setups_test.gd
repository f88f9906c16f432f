@tool
extends "res://tests/support/editor_case.gd"
## The Surefoot menu.

const ROOM := ["", "", "", "", "", "", "", "", "##############################"]


func test_each_2d_setup_is_undone_redone_and_saved_and_then_runs() -> void:
	await edit_level(ROOM, [], false)
	var parts := {
		"Nav Graph 2D": [],
		"Ground Chaser": ["Placeholder", "CollisionShape2D", "NavAgent2D", "GroundChaser"],
		"Flying Chaser": ["Placeholder", "CollisionShape2D", "FlyingAgent2D", "FlyingChaser"],
		"Ranged Shooter": ["Placeholder", "CollisionShape2D", "NavAgent2D", "RangedShooter"],
		"Moving Platform": ["Placeholder", "CollisionShape2D"],
	}
	for title: String in parts:
		var node := await _add_undo_and_redo(title)
		node.position = Levels.feet(10, 7)
	root.get_node("MovingPlatform").position = Vector2(240, -80)
	root.get_node("RangedShooter").position = Levels.feet(21, 7)
	await Editor.save()
	await reopen()
	await check_warning(root.get_node("MovingPlatform"), "docks nowhere")
	for title: String in parts:
		var node := root.get_node(title.replace(" ", ""))
		check_eq(node.get_children().map(func(it): return str(it.name)), parts[title])
		for part in node.get_children():
			check_eq(Editor.warnings(part), "", part.name)
	_check_run(["GroundChaser hit", "FlyingChaser hit", "RangedShooter hit", "docked at 1"])


func test_the_3d_setup_is_undone_redone_and_saved_and_then_runs() -> void:
	var level := named(Node3D.new(), "Level")
	var region := NavigationRegion3D.new()
	region.navigation_mesh = NavigationMesh.new()
	region.navigation_mesh.vertices = [Vector3(-9, 0, -9), Vector3(20, 0, -9), Vector3(-9, 0, 20)]
	region.navigation_mesh.add_polygon([0, 1, 2])
	var ground := StaticBody3D.new()
	ground.add_child(CollisionShape3D.new(), true)
	ground.get_child(0).shape = WorldBoundaryShape3D.new()
	level.add_child(region, true)
	level.add_child(ground, true)
	level.add_child(Camera3D.new(), true)
	await edit(level)
	await _add_undo_and_redo("Click-to-Move Unit")
	await Editor.save()
	await reopen()
	await Editor.frames(10)
	for part in root.get_node("ClickToMoveUnit").get_children():
		check_eq(Editor.warnings(part), "", part.name)
	_check_run(["arrived at (3.0, 0.0, 2.0)"])


func test_each_view_has_its_own_entries_and_the_new_nodes_come_whole() -> void:
	await edit_level(ROOM)
	var parts := {
		"Nav Link 2D": [],
		"Nav Spring 2D": [],
		"Nav Zone 2D": ["CollisionShape2D"],
		"Nav Swarm 2D": [],
		"Click-to-Move Unit 2D":
		[
			"Placeholder",
			"CollisionShape2D",
			"ClickToMove2D",
			"NavMeshPathProvider2D",
			"ClickInput2D"
		],
	}
	for title: String in parts:
		var node := await _add_undo_and_redo(title)
		check_eq(node.get_children().map(func(it): return str(it.name)), parts[title])
		check((await add_setup(title)).name.begins_with(node.name.left(-2)), "an unreadable name")
	var menu: MenuButton = Editor.control("SurefootMenu", "", Editor.control("*", "Node3DEditor"))
	var entries := range(menu.item_count).map(menu.get_popup().get_item_text)
	check_eq(entries, ["Click-to-Move Unit", "Bodiless Unit"])


func test_a_3d_unit_names_what_its_level_lacks() -> void:
	await edit(named(Node3D.new(), "Level"))
	var unit := await add_setup("Click-to-Move Unit")
	await check_warning(unit.get_node("ClickToMove"), "no floor")
	await check_warning(unit.get_node("NavMeshPathProvider"), "no baked navmesh")
	await check_warning(unit.get_node("ClickInput"), "no camera")
	change(unit, "motion_mode", CharacterBody3D.MOTION_MODE_FLOATING)
	await check_warning(unit.get_node("ClickToMove"), "Floating")
	var bodiless := await add_setup("Bodiless Unit")
	await check_warning(bodiless.get_node("ClickInput"), "no camera")
	check_eq(Editor.warnings(bodiless.get_node("ClickToMove")), "")


func test_a_setup_fits_the_tiles_and_their_layers() -> void:
	await edit_level(ROOM, [named(Levels.layer(["."]), "Ladders")], false)
	tiles.scale = Vector2(2, 2)
	tiles.position = Vector2(-480, 2000)
	tiles.tile_set.set_physics_layer_collision_layer(0, 0b101)
	check_eq((await add_setup("Nav Graph 2D")).ladders, [^"../Ladders"] as Array[NodePath])
	var view := EditorInterface.get_editor_viewport_2d()
	tiles.position.x += (view.global_canvas_transform.affine_inverse() * (view.size / 2.0)).x
	var body := await add_setup("Ground Chaser")
	var profile: MovementProfile = body.get_node("NavAgent2D").profile
	var size := Vector2(profile.width, profile.height) * 32
	check_near(body.get_node("CollisionShape2D").shape.size, size, 0.001)
	check_eq([body.collision_layer, body.collision_mask], [0b10, 0b101])
	check_eq(body.position.y, 2000 + 8 * 32, "it is not on the floor")
	check(body.get_node("GroundChaser").settings is ChaserSettings)


func test_a_setup_goes_into_a_selected_plain_node_but_not_into_a_body() -> void:
	await edit_level(ROOM, [named(Node2D.new(), "Enemies")])
	await Editor.select(root.get_node("Enemies"))
	check_eq((await add_setup("Ground Chaser")).get_parent().name, "Enemies")
	check_eq((await add_setup("Ground Chaser")).get_parent(), root)
	check_eq((await add_setup("Ground Chaser")).name, "GroundChaser2")


func _add_undo_and_redo(title: String) -> Node:
	var before := root.get_tree_string()
	var node := await add_setup(title)
	var after := root.get_tree_string()
	check(after != before, title)
	await undo()
	check_eq(root.get_tree_string(), before, title)
	await redo()
	check_eq(root.get_tree_string(), after, title)
	return node


func _check_run(events: Array[String]) -> void:
	var project := ProjectSettings.globalize_path("res://")
	var arguments := ["--path", project, "--headless", "--fixed-fps", "60", "--quit-after", "1200"]
	var output := []
	arguments += ["-s", "res://tests/support/setups_game.gd", "--", SCENE]
	check_eq(OS.execute(OS.get_executable_path(), arguments, output, true), 0)
	for event in events:
		check(event in output[0], 'no "%s" in %s' % [event, output[0]])
	check(
		(
			"ERROR" not in output[0]
			and "WARNING" not in output[0].replace("WARNING: MovingPlatform2D", "")
		),
		output[0]
	)
