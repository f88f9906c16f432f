extends Node
## Shows a unit's speed on the HUD.

@export var hud: SampleHud


func _on_measured_speed_changed(speed: float) -> void:
	hud.status = "%.1f m/s" % speed
