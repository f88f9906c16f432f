class_name SampleFighter
extends SamplePlayer
## The player, with hit points and a swing of the arm.

const SWING_SECONDS := 0.35
const KNOCKBACK := Vector2(130.0, -150.0)

var _swing_left := 0.0

@onready var health: SampleHealth = $Health
@onready var _reach: Area2D = $Reach
@onready var _slash: Sprite2D = $Reach/Slash


func _physics_process(delta: float) -> void:
	super(delta)
	_reach.scale.x = facing
	_swing_left -= delta
	_slash.modulate.a = remap(_swing_left, SWING_SECONDS / 2.0, SWING_SECONDS, 0.0, 1.5)
	_slash.visible = _slash.modulate.a > 0.0
	if Input.is_action_just_pressed(&"attack") and _swing_left <= 0.0 and _stun_left <= 0.0:
		_swing()


## An enemy's attack has hit.
func take_hit(from: Vector2) -> void:
	if not health.take_hit():
		return
	create_tween().tween_property(sprite, ^"modulate", Color.WHITE, health.grace).from(Color.RED)
	if health.points == 0:
		respawn()
		health.points = health.maximum
	else:
		apply_knockback(KNOCKBACK * Vector2(signf(global_position.x - from.x), 1.0), 0.25)


func _swing() -> void:
	_swing_left = SWING_SECONDS
	sprite.play(&"attack")
	sprite.frame = 1
	for body in _reach.get_overlapping_bodies():
		if body.has_method(&"take_hit"):
			body.call(&"take_hit", facing)
