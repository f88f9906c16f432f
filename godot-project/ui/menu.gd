extends Control
## Has a button for every scene in res://scenes/: platformers on the left, top-down on the right.

const COLUMNS := 4
const CELL := Vector2(270, 50)
const GAP := Vector2(10, 8)

## The scene that was opened last, whose button has the focus on the way back.
static var _last_opened := ""

@onready var _buttons: Control = %Buttons
@onready var _caption: Label = %Caption


func _ready() -> void:
	var platformers := 0
	var others := 0
	for scene_name in SampleList.get_names():
		var button := Button.new()
		button.name = scene_name
		button.text = "%s   %s" % [scene_name.left(2), scene_name.substr(3).capitalize()]
		button.text = button.text.replace("2d", "2D")
		button.alignment = HORIZONTAL_ALIGNMENT_LEFT
		var place := Vector2(COLUMNS - 1, others)
		if SampleList.is_platformer(scene_name):
			place = Vector2(platformers % (COLUMNS - 1), floorf(platformers / (COLUMNS - 1.0)))
			platformers += 1
		else:
			others += 1
		button.position = place * CELL
		button.size = CELL - GAP
		_buttons.custom_minimum_size = _buttons.custom_minimum_size.max(
			(place + Vector2.ONE) * CELL
		)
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
