@tool
extends Node
## Once its scene is opened, gives the editor's main loop the script in SUREFOOT_EDITOR_SCRIPT.
##
## Godot's own `-s` would leave the editor with two trees, of which it leaks one.


func _ready() -> void:
	if OS.has_environment("SUREFOOT_EDITOR_SCRIPT") and get_tree().get_script() == null:
		get_tree().set_script(load(OS.get_environment("SUREFOOT_EDITOR_SCRIPT")))
		get_tree().call_deferred("_initialize")
