class_name SampleCharacter2D
extends CharacterBody2D
## Shows what its ClickToMove2D does. The body never turns, so the sprite is flipped instead.

## It follows this, if there is one.
@export var leader: Node2D
@export var follow_distance := 18.0

var hits := 0

@onready var mover: ClickToMove2D = $ClickToMove2D
@onready var _sprite: AnimatedSprite2D = $Sprite


func _ready() -> void:
	mover.measured_speed_changed.connect(_animate)
	if leader:
		mover.follow(leader, follow_distance)


func take_hit(direction: Vector2) -> void:
	hits += 1
	mover.apply_knockback(direction * 220.0, 0.35)


func _animate(speed: float) -> void:
	if mover.is_suspended():
		_sprite.play(&"stunned")
	else:
		_sprite.play(&"walk" if speed > 5.0 else &"idle")
	if absf(mover.get_facing().x) > 0.2:
		_sprite.flip_h = mover.get_facing().x < 0.0


func _on_attack_requested(target: SampleCharacter2D) -> void:
	target.take_hit(mover.get_facing())
