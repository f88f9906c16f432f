@tool
extends "res://tests/support/editor_case.gd"


func test_no_scene_has_a_configuration_warning() -> void:
	for path in Editor.product_files(".tscn"):
		root = await Editor.open(path)
		await Editor.frames(10)
		for node: Node in [root] + root.find_children("*"):
			check_eq(Editor.warnings(node), "", "%s, %s" % [path, node.name])
		await Editor.close()


func test_opening_and_saving_each_scene_logs_nothing_and_changes_no_file() -> void:
	var before := {}
	for path in Editor.product_files(""):
		if "/bin/" not in path:
			before[path] = FileAccess.get_file_as_bytes(path)
	var scenes := Editor.product_files(".tscn")
	for path in scenes:
		await Editor.resave(path)
	note("%d scenes" % scenes.size())
	check("res://scenes/01_basics.tscn" in scenes)

	for path in Editor.product_files(""):
		if "/bin/" not in path and before.get(path) != FileAccess.get_file_as_bytes(path):
			check(false, "%s changed; `cargo xtask resave` puts it in the editor's form" % path)
			# So that the next run finds the same.
			if path in before:
				FileAccess.open(path, FileAccess.WRITE).store_buffer(before[path])
			else:
				DirAccess.remove_absolute(path)
