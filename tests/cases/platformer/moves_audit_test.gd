extends "res://tests/support/platformer_case.gd"
## The link audit for moves and springs: each alone, and all together.

const LinkAudit := preload("res://tests/support/link_audit.gd")
const RandomLevel := preload("res://tests/support/random_level.gd")
const BODIES := [
	["box", Vector2(12.8, 14.4)], ["capsule", Vector2(12, 26)], ["circle", Vector2(11, 11)]
]
const TICK_RATES := [30, 60, 120]
## Links of each level that a quick run takes. With SUREFOOT_AUDIT_LEVELS set, it takes all.
const SAMPLE := 8
## A weak jump leaves more to the moves.
const BASES := [
	{jump_height = 1.8},
	{jump_height = 1.4, move_speed = 8.0, fall_gravity_scale = 1.6, acceleration = 0.0},
	{jump_height = 2.1, move_speed = 3.0, gravity = 30.0, max_fall_speed = 9.0},
]
const AIR_JUMPS := {air_jumps = 2, air_jump_height = 1.5}
const WALLS := {wall_jump_height = 2.5, wall_jump_speed = 6.0, wall_jump_lock = 0.08}
const SLIDE := {wall_slide_speed = 1.5}
const DASH := {dash_distance = 3.0, dash_cooldown = 0.2}
const LEDGES := {ledge_grab = true}
const LADDERS := {can_grab_ladders = true}


func test_air_jumps() -> void:
	await _audit([AIR_JUMPS])


func test_wall_jumps() -> void:
	await _audit([WALLS])


func test_wall_slides() -> void:
	# Alone, a slide opens hardly any way on such levels.
	await _audit([WALLS, SLIDE])


func test_dashes() -> void:
	await _audit([DASH])


func test_ledge_grabs() -> void:
	await _audit([LEDGES])


func test_ladder_grabs() -> void:
	await _audit([LADDERS])


func test_springs() -> void:
	await _audit([], true)


func test_all_together() -> void:
	await _audit([{air_jumps = 1}, WALLS, SLIDE, DASH, LEDGES, LADDERS], true)


# Nine levels give each body at each tick rate.
func _audit(moves: Array, has_springs := false) -> void:
	var asked := int(OS.get_environment("SUREFOOT_AUDIT_LEVELS"))
	var flown := 0
	for index in maxi(asked, 9):
		set_tick_rate(TICK_RATES[index / 3 % 3])
		var level_seed := 7000 + index + 100 * str(moves).length()
		var size := Vector2i(40, 20) if asked > 0 else Vector2i(24, 14)
		var level := RandomLevel.make(level_seed, size)
		if LADDERS in moves:
			RandomLevel.add_ladders(level, level_seed, size)
		if has_springs:
			RandomLevel.add_springs(level, level_seed, size)
		level.add_child(NavGraph2D.new())
		world.add_child(level)
		var settings: Dictionary = BASES[(index + index / 3 + index / 9) % BASES.size()]
		var movement := profile(moves.reduce(func(all, it): return all.merged(it), settings))
		var body: Array = BODIES[index % BODIES.size()]
		var audit := LinkAudit.new()
		audit.moves_sample = 1000 if asked > 0 else SAMPLE
		await audit.run(self, world, func(): return Walker.new(body[0], body[1], movement))
		var title := "level %d, %s, %d faults" % [index, body, audit.faults.size()]
		check_eq(audit.faults.slice(0, 3), [], title)
		flown += audit.flown
		level.free()
	check(flown > 20, "the levels have hardly any such links")
	note("%d flights" % flown)
