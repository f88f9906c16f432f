class_name SampleBoss
extends SampleEnemy
## Two behaviours on one body. At half health it swaps them, and then swaps settings as it shoots.

const SHOTS_PER_VOLLEY := 3

@export var second_profile: MovementProfile
## Used in turn, for a volley each.
@export var volleys: Array[ShooterSettings] = []

var _shots := 0

@onready var melee: GroundChaser = $GroundChaser
@onready var ranged: RangedShooter = $RangedShooter


func _on_hurt() -> void:
	super()
	if melee.enabled and health.points * 2 <= health.maximum:
		melee.enabled = false
		ranged.enabled = true
		ranged.settings = volleys[0]
		agent.profile = second_profile
		ranged.stun(1.0)
		_sprite.modulate = Color(1.0, 0.45, 0.4)
		($Art/Gun as Node2D).show()
		SampleBurst.spawn(self, global_position + Vector2.UP * 14.0, _sprite.modulate)


func _on_fired(_projectile: EnemyProjectile2D) -> void:
	_shots += 1
	ranged.settings = volleys[floori(float(_shots) / SHOTS_PER_VOLLEY) % volleys.size()]
