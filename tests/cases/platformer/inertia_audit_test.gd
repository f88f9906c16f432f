extends "res://tests/support/platformer_case.gd"
## The link audit for bodies with inertia, moved by the agent or by a controller's buttons.

const LinkAudit := preload("res://tests/support/link_audit.gd")
const RandomLevel := preload("res://tests/support/random_level.gd")
const Player := preload("res://tests/support/player.gd")
const BODIES := [
	["box", Vector2(12.8, 14.4)], ["capsule", Vector2(12, 26)], ["circle", Vector2(11, 11)]
]
const TICK_RATES := [60, 120, 30]
## Links of each level that a quick run takes. With SUREFOOT_AUDIT_LEVELS set, it takes all.
const SAMPLE := 16
const HEAVY := Player.HEAVY
const HANDLINGS := [
	{},
	{move_speed = 6.0, acceleration = 20.0, deceleration = 15.0, air_acceleration = 12.0},
	{acceleration = 0.0, air_acceleration = 0.0, jump_cut = 1.0, fall_gravity_scale = 1.6},
]
const MOVES := [
	{air_jumps = 1}, {wall_jump_height = 2.5, wall_jump_lock = 0.1}, {dash_distance = 3.0}
]


func test_a_heavy_body() -> void:
	await _audit(Walker.new)


func test_a_heavy_body_with_moves() -> void:
	await _audit(Walker.new, MOVES)


func test_a_controller() -> void:
	await _audit(Player.new, [], 0.05)


func test_a_controller_with_moves() -> void:
	await _audit(Player.new, MOVES, 0.08)


func test_a_controller_on_keys() -> void:
	await _audit(_player_on_keys, [], 0.05)


func _player_on_keys(kind: String, size: Vector2, movement: MovementProfile) -> Walker:
	var player := Player.new(kind, size, movement)
	player.agent.digital_input = true
	return player


## `most_missed` is a share of the flights.
func _audit(make: Callable, moves := [], most_missed := 0.0) -> void:
	var faults := []
	if most_missed > 0.0:
		allow_message("its controller has twice failed")
	var asked := int(OS.get_environment("SUREFOOT_AUDIT_LEVELS"))
	var flown := 0
	for index in maxi(asked, 6):
		set_tick_rate(TICK_RATES[index / 2 % 3])
		var level := RandomLevel.make(9000 + index, Vector2i(40, 20) if asked else Vector2i(24, 14))
		level.add_child(NavGraph2D.new())
		world.add_child(level)
		var settings := HEAVY.merged(HANDLINGS[(index + index / 3) % 3], true)
		var audit := LinkAudit.new()
		audit.sample = 100 if asked else SAMPLE
		if moves:
			settings = settings.merged(moves[index % 3].merged({jump_height = 2.0}))
			audit.moves_sample = audit.sample / 2
		var body: Array = BODIES[(index + index / 6) % 3]
		audit.tolerance = 5.0 if make == _player_on_keys else 1.0
		await audit.run(self, world, make.bind(body[0], body[1], profile(settings)))
		faults += audit.faults
		flown += audit.flown
		level.free()
	check(flown > 20, "the levels have hardly any such links")
	check(faults.size() <= most_missed * flown, str(faults.slice(0, 3)))
	note("%d flights, %d not landed at the first try" % [flown, faults.size()])
