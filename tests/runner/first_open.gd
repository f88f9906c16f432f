@tool
extends SceneTree
## The editor's main loop when it first meets the addon, which must work with no restart.

const Editor := preload("res://tests/support/editor.gd")


func _initialize() -> void:
	await Editor.start_up()
	if Editor.control("SurefootMenu") == null:
		push_error("There is no Surefoot menu.")
	# This waits for the help to be built. An editor that quits before that aborts.
	EditorInterface.get_script_editor().goto_help("class_name:NavGraph2D")
	await Editor.frames(10)
	quit()
