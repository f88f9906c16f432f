extends AnimatableBody2D
## Goes there and back on a tween. It uses nothing from Surefoot.

@export var travel := Vector2(96.0, 0.0)
@export_range(0.1, 10.0, 0.1, "suffix:s") var seconds := 2.0


func _ready() -> void:
	var tween := create_tween().set_loops().set_trans(Tween.TRANS_SINE)
	tween.set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	tween.tween_property(self, ^"position", position + travel, seconds)
	tween.tween_property(self, ^"position", position, seconds)
