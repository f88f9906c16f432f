class_name SampleAutopilot
extends NavAgent2D
## Measures its parent's controller, and then plays from flag to flag with the player's own keys.
##
## T hands the keys to the person, and back.

@export var flags: Array[Node2D] = []
@export var hud: SampleHud

var flags_reached := 0


func _ready() -> void:
	hud.status = "Calibrating"
	if await calibrate():
		move_finished.connect(_on_move_finished)
		_set_out()


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_pressed() and (event as InputEventKey).physical_keycode == KEY_T and profile:
		enabled = not enabled
		_show_status()


func _set_out() -> void:
	move_to(flags[flags_reached % flags.size()].global_position)
	_show_status()


func _show_status() -> void:
	hud.status = "Flags reached: %d" % flags_reached if enabled else "You have the keys"


func _on_move_finished(result: int) -> void:
	flags_reached += int(result == RESULT_ARRIVED)
	_set_out()
