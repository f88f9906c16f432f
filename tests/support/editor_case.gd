@tool
extends "res://tests/runner/test_case.gd"
## The base of the editor tests: a scene to edit, and the user's hands.

const Editor := preload("res://tests/support/editor.gd")
const Levels := preload("res://tests/support/levels.gd")

const FOLDER := "res://tests/scratch/"
const SCENE := FOLDER + "level.tscn"
## Two ledges, too far apart to jump between.
const CHASM := ["", "", "", "######              ######", "######              ######"]

var root: Node
var tiles: TileMapLayer
var graph: NavGraph2D


func _start_test(method: String) -> void:
	DirAccess.make_dir_recursive_absolute(FOLDER)
	await call(method)
	await Editor.close()
	for file in DirAccess.get_files_at(FOLDER):
		DirAccess.remove_absolute(FOLDER + file)
		EditorInterface.get_resource_filesystem().update_file(FOLDER + file)
	_test_returned = true


## Saves `scene` with all under it, and opens it.
func edit(scene: Node) -> void:
	for node in scene.find_children("*", "", true, false):
		node.owner = scene
	var packed := PackedScene.new()
	packed.pack(scene)
	ResourceSaver.save(packed, SCENE)
	scene.free()
	await reopen()


## Opens a level of a tile layer, a graph unless that is refused, and these nodes.
func edit_level(rows: Array, nodes: Array[Node] = [], has_graph := true) -> void:
	var level := named(Node2D.new(), "Level")
	level.add_child(named(Levels.layer(rows), "Tiles"))
	if has_graph:
		level.add_child(named(NavGraph2D.new(), "Graph"))
	for node in nodes:
		level.add_child(node, true)
	await edit(level)


func reopen() -> void:
	await Editor.close()
	root = await Editor.open(SCENE)
	tiles = root.get_node_or_null("Tiles")
	graph = root.get_node_or_null("Graph")
	EditorInterface.set_main_screen_editor("3D" if root is Node3D else "2D")
	await Editor.frames(2)


func named(node: Node, title: String) -> Node:
	node.name = title
	return node


## A body with a `Shape` and an `Agent`.
func walker(title: String, size := Vector2(12, 14)) -> CharacterBody2D:
	var body := named(CharacterBody2D.new(), title)
	body.position = Levels.feet(1, 2)
	body.add_child(box(size, -size.y / 2))
	body.add_child(named(NavAgent2D.new(), "Agent"))
	return body


## A platform that is docked at the left of the chasm, and has these stops.
func ferry(stops: PackedVector2Array) -> MovingPlatform2D:
	var platform := named(MovingPlatform2D.new(), "Ferry")
	platform.position = Vector2(120, 48)
	platform.stops = stops
	platform.add_child(box(Vector2(48, 8), 4))
	return platform


func box(size: Vector2, y: float) -> CollisionShape2D:
	var collider := named(CollisionShape2D.new(), "Shape")
	collider.shape = RectangleShape2D.new()
	collider.shape.size = size
	collider.position.y = y
	return collider


func history() -> UndoRedo:
	var manager := EditorInterface.get_editor_undo_redo()
	return manager.get_history_undo_redo(manager.get_object_history_id(root))


## As the inspector does.
func change(object: Object, property: String, value: Variant) -> void:
	var manager := EditorInterface.get_editor_undo_redo()
	manager.create_action("Set " + property, UndoRedo.MERGE_DISABLE, root)
	manager.add_do_property(object, property, value)
	manager.add_undo_property(object, property, object.get(property))
	manager.commit_action()


func undo(is_redo := false) -> void:
	var key := InputEventKey.new()
	key.keycode = KEY_Z
	key.pressed = true
	key.command_or_control_autoremap = true
	key.shift_pressed = is_redo
	get_tree().root.push_input(key)
	await Editor.frames(2)


func redo() -> void:
	await undo(true)


## Chooses from the Surefoot menu, and returns the node that is then selected.
func add_setup(title: String) -> Node:
	var view := Editor.control("*", "Node3DEditor" if root is Node3D else "CanvasItemEditor")
	var menu: MenuButton = Editor.control("SurefootMenu", "", view)
	check(title in range(menu.item_count).map(menu.get_popup().get_item_text), title)
	var popup := menu.get_popup()
	menu.about_to_popup.emit()
	for index in popup.item_count:
		if popup.get_item_text(index) == title:
			check(popup.get_item_icon(index) != null, "no icon")
			popup.index_pressed.emit(index)
	await Editor.frames(5)
	return EditorInterface.get_selection().get_selected_nodes().front()


## A control of the selected graph's panel.
func panel(title: String) -> Control:
	return Editor.control(title, "", Editor.control("SurefootPanel"))


func press(title: String) -> void:
	panel(title).pressed.emit()
	await Editor.frames(2)


## Drags in the 2D view through these points of the scene. Any button but the left one cancels.
func drag(points: Array[Vector2], last_button := MOUSE_BUTTON_LEFT) -> void:
	_mouse(points[0], MOUSE_BUTTON_LEFT, true)
	for point in points.slice(1):
		_mouse(point)
		await Editor.frames(1)
	if last_button != MOUSE_BUTTON_LEFT:
		_mouse(points[-1], last_button, true)
	_mouse(points[-1], MOUSE_BUTTON_LEFT, false)
	await Editor.frames(2)


func check_text(label: Label, text: String) -> void:
	var appears := await Editor.soon(func(): return text in label.text)
	check(appears, 'no "%s" in "%s"' % [text, label.text])


## The Scene dock must come to show a warning with this text, or with "" none at all.
func check_warning(node: Node, text: String) -> void:
	var is_so := func(): return text in Editor.warnings(node) if text else not Editor.warnings(node)
	var has_come := await Editor.soon(is_so)
	check(has_come, '%s: wanted "%s", got "%s"' % [node.name, text, Editor.warnings(node)])


func _mouse(at: Vector2, button := MOUSE_BUTTON_NONE, is_down := false) -> void:
	var event: InputEventMouse = InputEventMouseMotion.new()
	if button != MOUSE_BUTTON_NONE:
		event = InputEventMouseButton.new()
		event.button_index = button
		event.pressed = is_down
	event.position = EditorInterface.get_editor_viewport_2d().global_canvas_transform * at
	Editor.control("*", "CanvasItemEditorViewport").gui_input.emit(event)
