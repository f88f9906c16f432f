class_name SampleEnemy
extends CharacterBody2D
## The game's side of an enemy: looks, damage and death. The agent and the behaviour do the rest.
##
## It works with either agent and any behaviour. Those classes have no common base, so the variables
## that hold them are plain nodes.

const MARKS: Dictionary[int, String] = {
	GroundChaser.STATE_CHASE: "!",
	GroundChaser.STATE_ATTACK: "!!",
	GroundChaser.STATE_RETURN: "?",
	GroundChaser.STATE_SEARCH: "??",
}
const WINDUP_GLOW := Color(1.7, 1.5, 1.2)
const STRIKE_SECONDS := 0.15

## What the player's blow does to it, away from the player. Zero only hurts it.
@export var knockback := Vector2(170.0, -140.0)
@export_range(0.0, 3.0, 0.05, "suffix:s") var stun_seconds := 0.7

var _strike_left := 0.0

@onready var agent: Node = $Agent
@onready var health: SampleHealth = $Health
@onready var _art: Node2D = $Art
@onready var _sprite: AnimatedSprite2D = $Art/Sprite
@onready var _mark: Label = $Mark


func _physics_process(delta: float) -> void:
	_strike_left -= delta
	_animate()
	for lava: TileMapLayer in get_tree().get_nodes_in_group(&"nav_hazard"):
		if lava.get_cell_source_id(lava.local_to_map(lava.to_local(global_position))) != -1:
			health.take_hit(health.maximum)


func get_behaviour() -> Node:
	return CustomBehaviour2D.find_active(self)


## The player has struck it, toward the left (-1) or the right (1).
func take_hit(direction: int) -> void:
	if health.take_hit() and knockback:
		get_behaviour().alert(get_tree().get_first_node_in_group(&"player"))
		get_behaviour().stun(stun_seconds)
		agent.apply_knockback(knockback * Vector2(direction, 1.0), 0.4)


func _animate() -> void:
	var behaviour := get_behaviour()
	var state: int = behaviour.get_state()
	var is_waiting: bool = behaviour is FlyingChaser and behaviour.is_waiting()
	_mark.text = "..." if is_waiting else MARKS.get(state, "")
	_sprite.self_modulate = WINDUP_GLOW if state == GroundChaser.STATE_ATTACK else Color.WHITE
	if agent is FlyingAgent2D and agent.is_dashing():
		_strike_left = STRIKE_SECONDS
	if state == GroundChaser.STATE_STUNNED:
		_sprite.play(&"stunned")
	elif _strike_left > 0.0 or state == GroundChaser.STATE_ATTACK:
		_sprite.animation = &"attack"
		_sprite.pause()
		_sprite.frame = 1 if _strike_left > 0.0 and behaviour is not RangedShooter else 0
	else:
		_sprite.play(SampleWalker.ANIMATIONS[agent.get_state()] if agent is NavAgent2D else &"fly")


func _on_facing_changed(direction: int) -> void:
	_art.scale.x = direction


func _on_attack_hit(target: Node2D) -> void:
	_strike_left = STRIKE_SECONDS
	(target as SampleFighter).take_hit(global_position)


func _on_hurt() -> void:
	create_tween().tween_property(self, ^"modulate", Color.WHITE, 0.25).from(Color(4.0, 4.0, 4.0))


func _on_emptied() -> void:
	SampleBurst.spawn(self, _sprite.global_position + Vector2.UP * 8.0, _sprite.modulate)
	queue_free()
