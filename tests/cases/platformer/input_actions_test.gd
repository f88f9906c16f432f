extends "res://tests/support/platformer_case.gd"
## An agent plays through the Input Map, with a script that knows nothing of it, and measures
## it first.

const KeyboardPlayer := preload("res://tests/support/keyboard_player.gd")
const Player := preload("res://tests/support/player.gd")
const Tutorial := preload("res://tests/support/tutorial.gd")
const ACTIONS := {left = "ui_left", right = "ui_right", jump = "ui_accept"}
const LEVEL := [
	"                                                ####",
	"                                                    ",
	"                                                    ",
	"                                          ---       ",
	"                                                    ",
	"                                 ##                 ",
	"                      /###            ########      ",
	"##############       /####                          ",
	"##############      ######                          ",
]
const EVENT_SCRIPT := """extends Node
var seen := []
func _unhandled_input(event):
	if event.is_action('ui_accept'):
		seen.append(event.is_pressed())
"""

var _body: CharacterBody2D
var _agent: NavAgent2D


func test_a_template_player_finishes_a_level_after_calibrating() -> void:
	for rate in [30, 60, 120]:
		set_tick_rate(rate)
		_start()
		var measured: MovementProfile = await _agent.calibrate()
		check_eq(_agent.profile, measured)
		check_near(measured.move_speed * 16, 300.0, 0.1)
		check_near(measured.gravity * 16, 980.0, 1.0)
		check_near(measured.jump_height * 16, 81.6 + 200.0 / rate, 0.5)
		check_eq(
			[measured.acceleration, measured.jump_cut, _agent.digital_input], [0.0, 1.0, false]
		)
		for goal in [Levels.feet(50, -1), Levels.feet(2, 6)]:
			_agent.move_to(goal)
			check_eq(await _agent.move_finished, NavAgent2D.RESULT_ARRIVED, "at %d Hz" % rate)
			check_near(_agent.get_feet_position(), goal, 1.0)
		check_eq(SurefootProbe.get_setbacks(_agent), 0)
		check_eq(_pressed(), [])
		empty_world()


func test_calibrating_measures_inertia_and_a_jump_cut() -> void:
	build(["#".repeat(30)])
	var settings := {
		move_speed = 8.0,
		acceleration = 40.0,
		deceleration = 70.0,
		air_acceleration = 30.0,
		air_deceleration = 12.0,
		jump_height = 4.0,
		gravity = 50.0,
		fall_gravity_scale = 1.5,
		max_fall_speed = 15.0,
		jump_cut = 0.4,
	}
	var player := spawn(Levels.feet(15, -1), Player.new("box", Vector2(12, 14), profile(settings)))
	var old := profile({air_jumps = 1})
	player.agent.profile = old
	player.agent.calibrate()
	player.agent.move_to(Levels.feet(3, -1))
	var measured: MovementProfile = await player.agent.calibrated
	for setting in settings:
		check_near(measured[setting], settings[setting], 0.03 * settings[setting], setting)
	check_eq([measured.air_jumps, old.move_speed], [1, 5.0], "the old profile is only read")
	check_arrival(player, await result_of(player), Levels.feet(3, -1), "the order has waited")


func test_calibrating_with_too_little_room_says_so_and_gives_null() -> void:
	var levels := {
		"too little room to run": ["", "", " # "],
		"too little room to jump": ["#".repeat(20), "", "#".repeat(20)],
	}
	for message in levels:
		_start(levels[message], Levels.feet(1, 1))
		expect_message(message)
		check_eq(await _agent.calibrate(), null)
		await ticks(30)
		check_eq([_agent.profile, _pressed(), _body.is_on_floor()], [null, [], true])
		empty_world()


func test_calibrating_gives_null_when_it_cannot_begin_or_is_stopped() -> void:
	_start()
	_agent.calibrate()
	await ticks(6)
	_agent.stop()
	check_eq([await _agent.calibrated, _pressed()], [null, []])
	_agent.input_actions = {}
	expect_message("the body did not run")
	check_eq(await _agent.calibrate(), null)
	_agent.control = NavAgent2D.CONTROL_BODY
	expect_message("Set control to CONTROL_INPUT")
	check_eq(await _agent.calibrate(), null)


func test_it_releases_its_actions_however_it_is_stopped() -> void:
	var ways := [
		func(): _agent.stop(),
		func(): _agent.enabled = false,
		func(): _agent.control = NavAgent2D.CONTROL_BODY,
		func(): _agent.process_mode = Node.PROCESS_MODE_DISABLED,
		func(): _body.free(),
	]
	for index in ways.size():
		await _start_a_jump()
		ways[index].call()
		check_eq(_pressed(), [], "way %d" % index)
		await ticks(3)
		check_eq(_pressed(), [], "way %d, later" % index)
		empty_world()


func test_it_leaves_alone_what_a_person_presses() -> void:
	_start()
	Input.action_press("ui_right")
	await ticks(5)
	_agent.stop()
	check_eq(_pressed(), ["ui_right"])
	Input.action_release("ui_right")


func test_the_bodys_scripts_get_events_and_no_others_do() -> void:
	await _start_a_jump()
	var listeners := [_body, world].map(_add_listener)
	await _agent.move_finished
	check_eq(listeners[0].seen.slice(0, 3), [false, true, false])
	check_eq(listeners[1].seen, [])


func test_it_plans_nothing_that_it_has_no_action_for() -> void:
	_start(["", "----", "", "", "####"], Levels.feet(1, 0))
	_agent.profile = profile({max_fall_height = 3.5, jump_height = 0.0})
	check(not _agent.find_path(Levels.feet(1, 3)).get_link_types().has(NavPath2D.LINK_DROP))
	_agent.input_actions["down"] = &"ui_down"
	check(_agent.find_path(Levels.feet(1, 3)).get_link_types().has(NavPath2D.LINK_DROP))


func test_bad_actions_get_one_message_each() -> void:
	_start()
	var typed: Dictionary[String, String] = {"right": "ui_right", "left": "run", "fly": "ui_up"}
	_agent.input_actions = typed
	expect_message('gives "run" for left')
	expect_message('has the key "fly"')
	_agent.profile = MovementProfile.from_pixels(16, 300, 400, 980)
	_agent.move_to(Levels.feet(10, 6))
	await seconds(2.0)
	check(_body.position.x > Levels.feet(9, 6).x)


func _start(rows := LEVEL, at := Levels.feet(2, 6)) -> void:
	build(rows)
	var shape := CollisionShape2D.new()
	shape.shape = RectangleShape2D.new()
	shape.shape.size = Vector2(12, 14)
	_agent = NavAgent2D.new()
	_agent.control = NavAgent2D.CONTROL_INPUT
	_agent.input_actions = ACTIONS.duplicate()
	_body = KeyboardPlayer.new()
	_body.position = at + Vector2.UP * 7
	_body.add_child(shape)
	_body.add_child(_agent)
	world.add_child(_body)


func _start_a_jump() -> void:
	_start()
	_agent.profile = MovementProfile.from_pixels(16, 300, 416, 980)
	_agent.profile.acceleration = 0.0
	_agent.move_to(Levels.feet(50, -1))
	check(await until(func(): return _body.velocity.y < 0.0 and _pressed().size() == 2, 5.0))


func _add_listener(parent: Node) -> Node:
	var listener: Node = Tutorial.compile(EVENT_SCRIPT).new()
	parent.add_child(listener)
	return listener


func _pressed() -> Array:
	return ACTIONS.values().filter(func(it): return Input.is_action_pressed(it))
