extends "res://tests/runner/test_case.gd"
## The menu and the HUD.


func test_the_menu_has_a_button_and_a_caption_for_every_scene() -> void:
	var menu: Node = load(ProjectSettings.get_setting("application/run/main_scene")).instantiate()
	world.add_child(menu)
	var files := Array(DirAccess.get_files_at("res://scenes")).filter(
		func(file): return file.ends_with(".tscn")
	)
	var buttons := menu.get_node("%Buttons").get_children()
	check_eq(buttons.map(func(button): return button.name + ".tscn"), files)
	var captions := {}
	for button in buttons:
		button.grab_focus()
		captions[menu.get_node("%Caption").text] = true
	check(captions.size() == files.size() and not captions.has(""), str(captions.keys()))


func test_every_scene_lists_its_keys() -> void:
	for scene_name in SampleList.get_names():
		var scene := SampleList.load_scene(scene_name).instantiate()
		var keys: Array = scene.get_node("Hud").keys
		check(keys.size() > 0 and keys.all(func(entry): return entry.count(":") == 1), scene_name)
		scene.free()


func test_a_button_opens_its_scene_and_escape_comes_back() -> void:
	var tree := get_tree()
	tree.change_scene_to_file(SampleHud.MENU)
	await tree.scene_changed
	tree.current_scene.get_node("%Buttons/02_profiles").pressed.emit()
	await tree.scene_changed
	check_eq(tree.current_scene.scene_file_path, "res://scenes/02_profiles.tscn")
	_type(tree.root, KEY_ESCAPE)
	await ticks(3)
	check_eq(tree.current_scene.scene_file_path, SampleHud.MENU)
	check_eq(tree.root.gui_get_focus_owner().name, "02_profiles")
	tree.unload_current_scene()


func test_the_overlay_key_reaches_the_graph_and_agents_that_come_later() -> void:
	var scene := SampleList.load_scene("01_basics").instantiate()
	world.add_child(scene)
	var drawers := [scene.get_node("NavGraph2D"), scene.get_node("Walker").agent]
	var drawing := func(): return drawers.map(func(node): return node.debug_draw)
	check_eq(drawing.call(), [false, false])

	_type(world.get_viewport(), KEY_O)
	var late: SampleWalker = load("res://platformer/walker.tscn").instantiate()
	scene.add_child(late)
	drawers.append(late.agent)
	check_eq(drawing.call(), [true, true, true])

	_type(world.get_viewport(), KEY_O)
	check_eq(drawing.call(), [false, false, false])


func _type(viewport: Viewport, key: Key) -> void:
	var event := InputEventKey.new()
	event.keycode = key
	event.physical_keycode = key
	event.pressed = true
	viewport.push_input(event)
