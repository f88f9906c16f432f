class_name SamplePlayer
extends CharacterBody2D
## An ordinary platformer character, with its origin at its feet. It uses nothing from Surefoot.
##
## It climbs the tile layers in the group "nav_ladder", and starts over when it touches one in the
## group "nav_hazard". The graph reads the same groups.

signal respawned

## A jump still works this long after leaving a ledge, or if pressed this long before landing.
const GRACE_SECONDS := 0.1
## A body that is deeper in a one-way floor than the floor's margin, 1 px, falls through it.
const ONE_WAY_NUDGE := 1.5

@export_range(0.0, 400.0, 1.0, "suffix:px/s") var run_speed := 104.0
@export_range(0.0, 400.0, 1.0, "suffix:px/s") var climb_speed := 64.0
@export_range(0.0, 800.0, 1.0, "suffix:px/s") var jump_speed := 335.0
@export_range(0.0, 3000.0, 1.0, "suffix:px/s²") var gravity := 960.0

## -1 for left, 1 for right.
var facing := 1
var is_climbing := false

var _ground_grace := 0.0
var _jump_grace := 0.0
var _stun_left := 0.0

@onready var sprite: AnimatedSprite2D = $Sprite
@onready var _start := global_position


func _physics_process(delta: float) -> void:
	_stun_left -= delta
	if _stun_left <= 0.0:
		_steer(delta)
	elif is_on_floor():
		velocity.x = move_toward(velocity.x, 0.0, gravity * delta)
	if not is_climbing and not is_on_floor():
		velocity.y += gravity * delta
	move_and_slide()
	if _find_tile(&"nav_hazard", Vector2.UP).is_finite():
		respawn()
	_animate()


## Throws the player, who has no control for [param seconds].
func apply_knockback(push: Vector2, seconds: float) -> void:
	velocity = push
	is_climbing = false
	_stun_left = seconds


## Puts the player back where the scene started it.
func respawn() -> void:
	global_position = _start
	apply_knockback(Vector2.ZERO, 0.4)
	respawned.emit()


func _steer(delta: float) -> void:
	var sideways := Input.get_axis(&"move_left", &"move_right")
	velocity.x = sideways * run_speed
	if sideways:
		facing = 1 if sideways > 0.0 else -1
	_climb(Input.get_axis(&"move_up", &"move_down"), delta)
	if Input.is_action_just_pressed(&"move_down") and not is_climbing and _is_on_one_way():
		position.y += ONE_WAY_NUDGE
	_jump(delta)


func _climb(downward: float, delta: float) -> void:
	# Going down, look under the feet, to find a ladder that ends at this floor.
	var rung := _find_tile(&"nav_ladder", Vector2.DOWN if downward > 0.0 else Vector2.UP * 0.1)
	if not rung.is_finite():
		if is_climbing:
			velocity.y = 0.0
		is_climbing = false
		return
	# Not while rising from a jump, or one could never jump off with Up held.
	is_climbing = is_climbing or (downward != 0.0 and velocity.y >= 0.0)
	if not is_climbing:
		return
	velocity.y = downward * climb_speed
	if velocity.x == 0.0:
		velocity.x = clampf((rung.x - global_position.x) / delta, -run_speed, run_speed)
	if downward > 0.0 and _is_on_one_way():
		position.y += ONE_WAY_NUDGE
	elif downward >= 0.0 and is_on_floor():
		is_climbing = false


func _jump(delta: float) -> void:
	_ground_grace = GRACE_SECONDS if is_on_floor() or is_climbing else _ground_grace - delta
	_jump_grace = GRACE_SECONDS if Input.is_action_just_pressed(&"jump") else _jump_grace - delta
	if _ground_grace > 0.0 and _jump_grace > 0.0:
		velocity.y = -jump_speed
		is_climbing = false
		_ground_grace = 0.0
		_jump_grace = 0.0
	elif Input.is_action_just_released(&"jump") and velocity.y < 0.0:
		velocity.y *= 0.5


## Whether the floor would let go of a body that was nudged into it.
func _is_on_one_way() -> bool:
	var nudged := global_transform.translated(Vector2.DOWN * ONE_WAY_NUDGE)
	return is_on_floor() and not test_move(nudged, Vector2.DOWN)


## The centre of the tile at [param offset] from the feet on any layer in the group, or INF.
func _find_tile(group: StringName, offset: Vector2) -> Vector2:
	for node in get_tree().get_nodes_in_group(group):
		var layer := node as TileMapLayer
		if layer:
			var cell := layer.local_to_map(layer.to_local(global_position + offset))
			if layer.get_cell_source_id(cell) != -1:
				return layer.to_global(layer.map_to_local(cell))
	return Vector2.INF


func _animate() -> void:
	sprite.flip_h = facing < 0
	sprite.speed_scale = 0.0 if is_climbing and velocity.is_zero_approx() else 1.0
	if _stun_left > 0.0:
		sprite.play(&"stunned")
	elif sprite.animation == &"attack" and sprite.is_playing():
		return
	elif is_climbing:
		sprite.play(&"climb")
	elif not is_on_floor():
		sprite.play(&"jump" if velocity.y < 0.0 else &"fall")
	elif velocity.x:
		sprite.play(&"walk")
	else:
		sprite.play(&"ride" if get_platform_velocity() else &"idle")
