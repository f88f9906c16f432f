extends Node
## Counts down the children of [member goals] in the HUD, times the round, and restarts it on R.

@export var hud: SampleHud
@export var goals: Node
## With %d for the number that is left.
@export var progress := "Enemies left: %d"

var _seconds := 0.0


func _physics_process(delta: float) -> void:
	var goal_count := goals.get_children().filter(_is_goal).size()
	if goal_count > 0:
		_seconds += delta
		hud.status = progress % goal_count
	else:
		hud.status = "Cleared in %d s" % _seconds


func _unhandled_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if key and key.pressed and key.physical_keycode == KEY_R:
		get_tree().reload_current_scene()


## Projectiles and sparks are put beside the bodies that they come from.
func _is_goal(node: Node) -> bool:
	return node is CollisionObject2D
