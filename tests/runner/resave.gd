@tool
extends SceneTree
## Opens and saves every scene of the product, as the editor's main loop.

const Editor := preload("res://tests/support/editor.gd")


func _initialize() -> void:
	await Editor.start_up()
	# Twice, since a scene gets its uid when it is first saved, and others then refer to it by that.
	for path in Editor.product_files(".tscn") + Editor.product_files(".tscn"):
		await Editor.resave(path)
	quit()
