extends SceneTree
## Compiles every script of the project. xtask has made untyped declarations errors.

const Scripts := preload("res://tests/runner/scripts.gd")


func _initialize() -> void:
	var passed := _refuses_untyped("res://") and _refuses_untyped("res://addons/surefoot")
	for path in Scripts.find("res://", ".gd"):
		if not path.begins_with("res://tests/") and load(path) == null:
			passed = false
	quit(0 if passed else 1)


# The settings that control warnings differ between Godot versions, and a wrong one is ignored
# in silence, which would let everything pass.
func _refuses_untyped(folder: String) -> bool:
	var canary := GDScript.new()
	canary.resource_path = folder.path_join("untyped_canary.gd")
	canary.source_code = "extends Node\nvar untyped = 1\n"
	Engine.print_error_messages = false
	var refused := canary.reload() != OK
	Engine.print_error_messages = true
	if not refused:
		push_error("An untyped variable compiles in %s: fix the settings in lint.rs." % folder)
	return refused
