class_name SampleHastePotion
extends Area3D
## An item that makes a unit faster for a while, and then comes back.

@export var percent := 80.0

var _mover: ClickToMove

@onready var _timer: Timer = $Timer


func interact(unit: SampleHero) -> void:
	_mover = unit.mover
	_mover.set_speed_modifier(&"haste", 0.0, percent)
	_set_present(false)
	_timer.start()


func _on_timeout() -> void:
	_mover.remove_speed_modifier(&"haste")
	_set_present(true)


func _set_present(is_present: bool) -> void:
	visible = is_present
	set_collision_layer_value(3, is_present)
