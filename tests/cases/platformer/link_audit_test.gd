extends "res://tests/support/platformer_case.gd"
## The product's promise: a link that is offered is one that a real body lands, first time.

const LinkAudit := preload("res://tests/support/link_audit.gd")
const RandomLevel := preload("res://tests/support/random_level.gd")
const BODIES := [
	["box", Vector2(12.8, 14.4)],
	["capsule", Vector2(12, 26)],
	["circle", Vector2(11, 11)],
	["box", Vector2(7, 21)],
	["capsule", Vector2(20, 24)],
]
const PROFILES := [
	{},
	{move_speed = 9.0, jump_height = 4.5, fall_gravity_scale = 1.7, acceleration = 0.0},
	{move_speed = 2.0, jump_height = 2.1, gravity = 30.0, max_fall_speed = 8.0, step_height = 0.0},
	{
		move_speed = 14.0,
		jump_height = 2.5,
		gravity = 140.0,
		max_fall_speed = 90.0,
		max_slope_degrees = 35.0
	},
]


func test_random_levels_at_30_hz() -> void:
	await _audit_random_levels(30)


func test_random_levels_at_60_hz() -> void:
	await _audit_random_levels(60)


func test_random_levels_at_120_hz() -> void:
	await _audit_random_levels(120)


func _audit_random_levels(rate: int) -> void:
	set_tick_rate(rate)
	var flown := 0
	for index in _level_count():
		var level_seed := rate * 1000 + index
		var level := RandomLevel.make(level_seed)
		level.add_child(NavGraph2D.new())
		world.add_child(level)
		var body: Array = BODIES[index % BODIES.size()]
		var movement := profile(PROFILES[(index + rate / 30) % PROFILES.size()])
		var audit := LinkAudit.new()
		await audit.run(self, world, func(): return Walker.new(body[0], body[1], movement))
		check(audit.flown > 10, "seed %d has hardly any links" % level_seed)
		check_eq(
			audit.faults.slice(0, 3),
			[],
			"seed %d, %s, %d faults" % [level_seed, body, audit.faults.size()]
		)
		flown += audit.flown
		level.free()
	note("%d flights" % flown)


func _level_count() -> int:
	return maxi(int(OS.get_environment("SUREFOOT_AUDIT_LEVELS")), BODIES.size())
