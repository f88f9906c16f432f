@tool
extends RefCounted
## Works the editor that the script is running in.

const Scripts := preload("res://tests/runner/scripts.gd")

## Of wall time, since the editor scans and the preview bakes on threads.
const PATIENCE_MS := 20_000


static func start_up() -> void:
	await frames(10)
	while EditorInterface.get_resource_filesystem().is_scanning():
		await frames(1)
	await frames(60)
	EditorInterface.get_base_control().get_window().size = Vector2i(1600, 900)
	# The Scene dock would wait half a second before it shows a new warning.
	for dock in control("*", "SceneTreeDock").find_children("*", "SceneTreeEditor", true, false):
		for timer: Timer in dock.find_children("*", "Timer", false, false):
			timer.wait_time = 0.01
	for _scene in EditorInterface.get_open_scenes():
		await close()


static func frames(count: int) -> void:
	for i in count:
		await Engine.get_main_loop().process_frame


## Whether the condition comes true in good time.
static func soon(condition: Callable) -> bool:
	var deadline := Time.get_ticks_msec() + PATIENCE_MS
	while not condition.call():
		if Time.get_ticks_msec() > deadline:
			return false
		await frames(1)
	return true


static func open(path: String) -> Node:
	EditorInterface.open_scene_from_path(path)
	await frames(10)
	return EditorInterface.get_edited_scene_root()


static func close() -> void:
	EditorInterface.close_scene()
	await frames(2)


static func save() -> void:
	# There is no renderer to make a thumbnail with.
	EditorInterface.save_scene_as(EditorInterface.get_edited_scene_root().scene_file_path, false)
	await frames(2)


## Opens a scene, has each graph in it previewed, and saves and closes it.
static func resave(path: String) -> void:
	var root := await open(path)
	for graph in root.find_children("*", "NavGraph2D"):
		await select(graph)
	await save()
	await close()


static func select(node: Node) -> void:
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(node)
	await frames(5)


static func product_files(ending: String) -> Array[String]:
	return Scripts.find("res://", ending).filter(
		func(it): return not it.begins_with("res://tests/")
	)


## One of the editor's own controls.
static func control(name: String, type := "", under: Node = null) -> Control:
	under = under if under else EditorInterface.get_base_control()
	var found := under.find_children(name, type, true, false)
	return found[0] if found else null


## The warnings that the Scene dock shows for the node, on one line.
static func warnings(node: Node) -> String:
	var dock := control("*", "SceneTreeDock")
	for tree: Tree in dock.find_children("*", "Tree", true, false):
		var item := tree.get_root() if tree.is_visible_in_tree() else null
		while item and item.get_metadata(0) != node.get_path():
			item = item.get_next_in_tree()
		for button in item.get_button_count(0) if item else 0:
			var text := item.get_button_tooltip_text(0, button)
			if text.begins_with("Node configuration warning"):
				return RegEx.create_from_string("\\s+").sub(text, " ", true)
	return ""
