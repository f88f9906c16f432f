class_name SampleWalker
extends CharacterBody2D
## Animates a body from its agent's signals. The agent does all the moving.
##
## Tint it with [member CanvasItem.modulate], and give it orders from another node.

const ANIMATIONS: Dictionary[int, StringName] = {
	NavAgent2D.STATE_IDLE: &"idle",
	NavAgent2D.STATE_WALKING: &"walk",
	NavAgent2D.STATE_JUMPING: &"jump",
	NavAgent2D.STATE_FALLING: &"fall",
	NavAgent2D.STATE_CLIMBING: &"climb",
	NavAgent2D.STATE_WAITING: &"wait",
	NavAgent2D.STATE_RIDING: &"ride",
	NavAgent2D.STATE_SUSPENDED: &"stunned",
	NavAgent2D.STATE_WALL_SLIDING: &"climb",
	NavAgent2D.STATE_DASHING: &"ride",
	NavAgent2D.STATE_HANGING: &"climb",
	NavAgent2D.STATE_CROUCHING: &"walk",
	NavAgent2D.STATE_ON_LINK: &"jump",
	NavAgent2D.STATE_CRAWLING: &"walk",
}

@onready var agent: NavAgent2D = $NavAgent2D
@onready var sprite: AnimatedSprite2D = $Sprite


func _on_agent_state_changed(state: int) -> void:
	sprite.play(ANIMATIONS[state])
	sprite.scale.y = 0.55 if state == NavAgent2D.STATE_CROUCHING else 1.0


func _on_agent_facing_changed(direction: int) -> void:
	sprite.flip_h = direction < 0
