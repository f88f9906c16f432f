class_name SampleHud
extends CanvasLayer
## A sample scene's caption and keys, in 2D or 3D. O toggles the debug overlay, and Esc leaves.

## For what [code]debug_draw[/code] does not cover, such as a scene's own drawing.
signal overlay_toggled(shown: bool)

const MENU := "res://ui/menu.tscn"
const COMMON_KEYS: PackedStringArray = ["O: overlay", "Esc: menu"]

## One line on what the scene shows. The menu shows it too.
@export var caption := ""
## The scene's own keys, each as "Key: what it does".
@export var keys := PackedStringArray()
## Sets [code]debug_draw[/code] on every node of the scene that has one.
@export var overlay := false:
	set(shown):
		overlay = shown
		if is_node_ready():
			_apply_overlay()
			overlay_toggled.emit(shown)

## A few words at the end of the caption's line, for scripts to keep up to date.
var status := "":
	set(text):
		status = text
		(%Status as Label).text = text

@onready var _caption: Label = %Caption
@onready var _keys: RichTextLabel = %Keys
@onready var _legend: Control = %Legend


func _ready() -> void:
	_caption.text = caption
	for entry in keys + COMMON_KEYS:
		_keys.push_color(_keys.get_theme_color(&"key_color"))
		_keys.add_text(entry.get_slice(":", 0))
		_keys.pop()
		_keys.add_text(entry.get_slice(":", 1) + "      ")
	get_tree().node_added.connect(_on_node_added)
	if overlay:
		_apply_overlay()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"toggle_overlay"):
		overlay = not overlay
	elif event.is_action_pressed(&"ui_cancel"):
		get_tree().change_scene_to_file(MENU)


func _apply_overlay() -> void:
	var has_graph := false
	for node in get_parent().find_children("*", "", true, false):
		_set_debug_draw(node)
		has_graph = has_graph or node is NavGraph2D
	_legend.visible = overlay and has_graph


func _on_node_added(node: Node) -> void:
	if overlay and is_inside_tree() and get_parent().is_ancestor_of(node):
		_set_debug_draw(node)


func _set_debug_draw(node: Node) -> void:
	# A Viewport has a debug_draw too, but that one is a number.
	if node.get(&"debug_draw") is bool:
		node.set(&"debug_draw", overlay)
