@tool
extends "res://tests/runner/run.gd"
## Runs the tests in res://tests/cases/editor, as the editor's main loop.

const Editor := preload("res://tests/support/editor.gd")


func _start_up() -> void:
	await Editor.start_up()


# The editor keeps nodes outside the tree, in its history and its other tabs.
func _loose_nodes() -> Array[int]:
	return []
