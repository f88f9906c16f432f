extends Control
## Has a button for every scene in res://scenes/.

## The scene that was opened last, whose button has the focus on the way back.
static var _last_opened := ""

@onready var _buttons: Container = %Buttons
@onready var _caption: Label = %Caption


func _ready() -> void:
	for scene_name in SampleList.get_names():
		var button := Button.new()
		button.name = scene_name
		button.text = "%s   %s" % [scene_name.left(2), scene_name.substr(3).capitalize()]
		button.alignment = HORIZONTAL_ALIGNMENT_LEFT
		button.size_flags_horizontal = Control.SIZE_EXPAND_FILL
		button.mouse_entered.connect(button.grab_focus)
		button.focus_entered.connect(_describe.bind(scene_name))
		button.pressed.connect(_open.bind(scene_name))
		_buttons.add_child(button)
		if _buttons.get_child_count() == 1 or scene_name == _last_opened:
			button.grab_focus()


func _describe(scene_name: String) -> void:
	_caption.text = SampleList.get_caption(scene_name)


func _open(scene_name: String) -> void:
	_last_opened = scene_name
	get_tree().change_scene_to_packed(SampleList.load_scene(scene_name))
