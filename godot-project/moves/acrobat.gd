class_name SampleAcrobat
extends SamplePlayer
## The player, with moves that it learns one at a time. It too uses nothing from Surefoot.

signal learned(skill: Skill)

enum Skill { DASH, LEDGE_GRAB, CROUCH, AIR_JUMP, KEY, WALL_JUMP }

const DASH_SPEED := 240.0
const DASH_DISTANCE := 64.0
const DASH_COOLDOWN := 0.5
const LEDGE_CLIMB_SECONDS := 0.3
const CROUCH_HEIGHT := 8.0
const CROUCH_SPEED := 48.0
const WALL_JUMP_LOCK := 0.15
const WALL_SLIDE_SPEED := 80.0

var skills: Array[Skill] = []

var _has_air_jump := false
var _has_air_dash := false
var _since_dash := INF
var _lock_left := 0.0
var _ledge_climb: Tween

@onready var _shape: CollisionShape2D = $CollisionShape2D
@onready var _size := (_shape.shape as RectangleShape2D).size


func _ready() -> void:
	_shape.shape = _shape.shape.duplicate()


func _physics_process(delta: float) -> void:
	if _ledge_climb and _ledge_climb.is_running():
		return
	_since_dash += delta
	if _since_dash < DASH_DISTANCE / DASH_SPEED:
		velocity = Vector2(facing * DASH_SPEED, 0.0)
		move_and_slide()
		return
	super(delta)
	if is_on_floor():
		_has_air_jump = true
		_has_air_dash = true
	elif Skill.LEDGE_GRAB in skills and _is_pushing_wall():
		_grab_ledge()


func learn(skill: Skill) -> void:
	skills.append(skill)
	learned.emit(skill)


func _steer(delta: float) -> void:
	var pushed := velocity.x
	super(delta)
	_lock_left -= delta
	if _lock_left > 0.0:
		velocity.x = pushed
	if Skill.CROUCH in skills:
		_crouch()
	if Skill.WALL_JUMP in skills and _is_pushing_wall():
		velocity.y = minf(velocity.y, WALL_SLIDE_SPEED)
	if Input.is_action_just_pressed(&"jump") and _jump_grace > 0.0:
		_jump_in_the_air()
	var can_dash := Skill.DASH in skills and _has_air_dash and _since_dash > DASH_COOLDOWN
	if can_dash and Input.is_action_just_pressed(&"dash"):
		_since_dash = 0.0
		_has_air_dash = false


func _jump_in_the_air() -> void:
	if Skill.WALL_JUMP in skills and is_on_wall():
		velocity = Vector2(get_wall_normal().x * run_speed, -jump_speed)
		_lock_left = WALL_JUMP_LOCK
	elif Skill.AIR_JUMP in skills and _has_air_jump:
		velocity.y = -jump_speed
		_has_air_jump = false
	else:
		return
	_jump_grace = 0.0


func _crouch() -> void:
	var box := _shape.shape as RectangleShape2D
	var has_room := not test_move(global_transform, Vector2.UP * (_size.y - box.size.y))
	var is_down := is_on_floor() and Input.is_action_pressed(&"move_down")
	if is_down or has_room:
		box.size.y = CROUCH_HEIGHT if is_down else _size.y
		_shape.position.y = -box.size.y / 2.0
		sprite.scale.y = box.size.y / _size.y
	if box.size.y < _size.y:
		velocity.x = clampf(velocity.x, -CROUCH_SPEED, CROUCH_SPEED)


## Pulls itself up if its head has reached the top of the wall.
func _grab_ledge() -> void:
	var up := Vector2.UP * _size.y
	var across := Vector2.RIGHT * facing * _size.x
	var is_blocked := (
		test_move(global_transform, up) or test_move(global_transform.translated(up), across)
	)
	if velocity.y >= 0.0 and not is_blocked:
		velocity = Vector2.ZERO
		sprite.play(&"climb")
		_ledge_climb = create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
		for way: Vector2 in [up, across]:
			(
				_ledge_climb
				. tween_property(self, ^"position", way, LEDGE_CLIMB_SECONDS / 2.0)
				. as_relative()
			)


func _is_pushing_wall() -> bool:
	var sideways := Input.get_axis(&"move_left", &"move_right")
	return is_on_wall_only() and sideways * get_wall_normal().x < 0.0
