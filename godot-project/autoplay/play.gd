class_name SamplePlay
extends Node
## Plays one sample scene with the keys and the mouse, and checks what its caption promises.
##
## Each scene has a script of the same name in res://autoplay/plays/ that overrides [method _play].

## A line of the account of what happened.
signal said(line: String)

const PATH := "res://autoplay/plays/%s.gd"

## The running scene's root.
var scene: Node
## The claims given to [method expect] that did not hold.
var failures: PackedStringArray = []

var _claims := 0
var _start_tick := 0
var _held: Array[StringName] = []


## The play for a scene, with the scene as its child, or null if the scene has none.
static func create(scene_name: String) -> SamplePlay:
	if not ResourceLoader.exists(PATH % scene_name):
		return null
	var play: SamplePlay = (load(PATH % scene_name) as GDScript).new()
	play.scene = SampleList.load_scene(scene_name).instantiate()
	play.add_child(play.scene)
	return play


## Plays the scene to the end. The play must be in the tree.
func run() -> void:
	_start_tick = Engine.get_physics_frames()
	@warning_ignore("redundant_await")
	await _play()
	for action: StringName in _held.duplicate():
		release(action)


func has_passed() -> bool:
	return _claims > 0 and failures.is_empty()


## Adds a line to the account.
func say(text: String) -> void:
	var ticks := Engine.get_physics_frames() - _start_tick
	said.emit("%6.1f s  %s" % [float(ticks) / Engine.physics_ticks_per_second, text])


## Says the claim. The play fails if it does not hold.
func expect(holds: bool, claim: String) -> bool:
	_claims += 1
	if not holds:
		failures.append(claim)
	say(claim if holds else "FAILED: " + claim)
	return holds


## Waits in game time.
func wait(seconds: float) -> void:
	await until(func() -> bool: return false, seconds)


## Asks the condition once a tick. Returns false if it is still false after that much game time.
func until(condition: Callable, max_seconds: float) -> bool:
	for tick in ceili(max_seconds * Engine.physics_ticks_per_second):
		if condition.call():
			return true
		await get_tree().physics_frame
	return condition.call()


## Holds down an input action until [method release].
func press(action: StringName) -> void:
	_held.append(action)
	Input.action_press(action)
	_send_action(action, true)


func release(action: StringName) -> void:
	_held.erase(action)
	Input.action_release(action)
	_send_action(action, false)


## Presses an input action, and releases it after [param seconds].
func hold(action: StringName, seconds := 0.1) -> void:
	press(action)
	await wait(seconds)
	release(action)


## Holds an input action until the condition is true, and returns whether it came true in time.
func hold_until(action: StringName, condition: Callable, max_seconds := 10.0) -> bool:
	press(action)
	var came_true := await until(condition, max_seconds)
	release(action)
	return came_true


## Clicks at a position in the viewport. For a 3D point, use [method Camera3D.unproject_position].
func click_screen(position: Vector2, button := MOUSE_BUTTON_LEFT) -> void:
	for pressed: bool in [true, false]:
		var event := InputEventMouseButton.new()
		event.position = position
		event.global_position = position
		event.button_index = button
		event.button_mask = 1 << (button - 1) if pressed else 0
		event.pressed = pressed
		get_viewport().push_input(event, true)


func _play() -> void:
	push_error("%s must override _play." % (get_script() as Script).resource_path)


func _send_action(action: StringName, pressed: bool) -> void:
	var event := InputEventAction.new()
	event.action = action
	event.pressed = pressed
	get_viewport().push_input(event)
