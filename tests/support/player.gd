extends "res://tests/support/walker.gd"
## A walker with an ordinary character controller, which only its agent's buttons move.

## The profile of an ordinary controller, with inertia and a jump cut.
const HEAVY := {
	move_speed = 8.0,
	acceleration = 64.0,
	deceleration = 100.0,
	air_acceleration = 32.0,
	air_deceleration = 20.0,
	jump_cut = 0.5,
	step_height = 0.0,
}

const CELL := 16.0

## What it really does. The agent's profile need not agree.
var numbers: MovementProfile
## Whether its speed eases by a share of what is left, and not at a steady rate.
var eases := false
var can_drop := true
var ladders: Array[Rect2] = []
## The ticks before which something else had changed its position or velocity.
var touches := 0
## Each sideways input that it has been given.
var inputs := {}

var _left_as := []
var _can_cut := false
var _is_climbing := false
var _air_jumps := 0
var _locked_ticks := 0
var _is_dashing := false


func _init(kind := "box", size := Vector2(12.8, 14.4), profile: MovementProfile = null) -> void:
	super(kind, size, profile)
	numbers = profile.duplicate() if profile else MovementProfile.new()
	agent.control = NavAgent2D.CONTROL_INPUT
	floor_max_angle = deg_to_rad(50)
	floor_constant_speed = true
	floor_snap_length = 4.0


func _physics_process(delta: float) -> void:
	super(delta)
	touches += int(_left_as and _left_as != [position, velocity])
	var input := agent.get_input_vector()
	inputs[input.x] = true
	_locked_ticks -= 1
	if _locked_ticks <= 0:
		_run(input.x, delta)
	_take_buttons(input, delta)
	if not _climb(input) and not _is_dashing and (not is_on_floor() or velocity.y < 0.0):
		var pull := numbers.gravity * (1.0 if velocity.y < 0.0 else numbers.fall_gravity_scale)
		velocity.y = minf(velocity.y + pull * CELL * delta, numbers.max_fall_speed * CELL)
	move_and_slide()
	_left_as = [position, velocity]


func _run(input: float, delta: float) -> void:
	var top := numbers.move_speed * CELL
	var rate := numbers.acceleration if is_on_floor() else numbers.air_acceleration
	var braking := numbers.deceleration if is_on_floor() else numbers.air_deceleration
	rate = braking if input == 0.0 and braking > 0.0 else rate
	var change := rate * CELL * delta if rate > 0.0 else INF
	if _is_dashing:
		_is_dashing = false
		velocity.x = clampf(velocity.x, -top, top)
	if eases:
		velocity.x = lerpf(velocity.x, input * top, minf(2.0 * change / top, 1.0))
	else:
		velocity.x = move_toward(velocity.x, input * top, change)


func _take_buttons(input: Vector2, delta: float) -> void:
	var jumps_now := agent.is_jump_just_pressed()
	var drops := input.y > 0.5 and (jumps_now or not agent.drop_with_jump)
	if is_on_floor():
		_air_jumps = numbers.air_jumps
	if agent.is_dash_just_pressed():
		_locked_ticks = ceili(numbers.dash_distance / numbers.dash_speed / delta - 1e-6)
		velocity = Vector2(signf(input.x) * numbers.dash_distance * CELL / _locked_ticks / delta, 0)
		_is_dashing = true
	elif drops and is_on_floor() and can_drop:
		position.y += 1.5
	elif jumps_now and (is_on_floor() or _is_climbing):
		_launch(numbers.jump_height, delta)
	elif jumps_now and is_on_wall() and numbers.wall_jump_height > 0.0:
		_launch(numbers.wall_jump_height, delta)
		var push := numbers.wall_jump_speed if numbers.wall_jump_speed else numbers.move_speed
		velocity.x = signf(get_wall_normal().x) * push * CELL
		_locked_ticks = ceili(numbers.wall_jump_lock / delta - 1e-6)
	elif jumps_now and _air_jumps > 0:
		_air_jumps -= 1
		_launch(numbers.air_jump_height if numbers.air_jump_height else numbers.jump_height, delta)
	elif _can_cut and velocity.y < 0.0 and not agent.is_jump_pressed():
		velocity.y *= numbers.jump_cut
		_can_cut = false


## Half a tick's gravity on top of the textbook's speed makes it rise the whole height.
func _launch(height: float, delta: float) -> void:
	velocity.y = -(sqrt(2.0 * numbers.gravity * height) + numbers.gravity * delta / 2.0) * CELL
	_can_cut = true
	_is_climbing = false


func _climb(input: Vector2) -> bool:
	var bounds := (global_transform * shape.transform * shape.shape.get_rect()).grow_side(
		SIDE_BOTTOM, 0.5
	)
	var has_landed := is_on_floor() and input.y == 0.0
	_is_climbing = (
		(_is_climbing or input.y != 0.0)
		and not has_landed
		and ladders.any(func(it): return it.intersects(bounds))
	)
	if _is_climbing:
		velocity = input * numbers.climb_speed * CELL
	return _is_climbing
