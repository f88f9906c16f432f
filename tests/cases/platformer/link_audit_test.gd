extends "res://tests/support/platformer_case.gd"
## The product's promise: a link that is offered is one that a real body lands, first time.

const LinkAudit := preload("res://tests/support/link_audit.gd")
const RandomLevel := preload("res://tests/support/random_level.gd")
const Platforms := preload("res://tests/fixtures/platforms.gd")
const BODIES := [
	["box", Vector2(12.8, 14.4)],
	["capsule", Vector2(12, 26)],
	["circle", Vector2(11, 11)],
	["box", Vector2(7, 21)],
	["capsule", Vector2(20, 24)],
]
## One level for each body. They have slivers, and one-way floors a hair above a ladder's exit.
const HARD_CLIMBS := [0, 6, 27, 3, 19]
const TICK_RATES := [60, 30, 120]
const CRAWLERS := [
	{can_crawl_walls = true, can_crawl_ceilings = true, crawl_speed = 6.0},
	{can_crawl_walls = true, crawl_speed = 3.0},
	{can_crawl_walls = true, can_crawl_ceilings = true, crawl_speed = 12.0},
	{can_crawl_ceilings = true, crawl_speed = 5.0},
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


func test_climbs_on_random_levels() -> void:
	var climbed := 0
	for index in HARD_CLIMBS if _level_count() == BODIES.size() else range(_level_count()):
		set_tick_rate(TICK_RATES[index % TICK_RATES.size()])
		var level := RandomLevel.make(4000 + index)
		RandomLevel.add_ladders(level, index)
		var audit := LinkAudit.new()
		audit.types = [NavPath2D.LINK_CLIMB]
		climbed += await _audit(audit, level, index, index, "seed %d" % (4000 + index))
	note("%d climbs" % climbed)


func test_rides_from_many_phases_of_the_cycle() -> void:
	var ridden := 0
	for index in _level_count():
		set_tick_rate(TICK_RATES[index % TICK_RATES.size()])
		var level := Node2D.new()
		var platform := _add_random_platform(level, 5000 + index)
		var audit := LinkAudit.new()
		audit.types = [NavPath2D.LINK_RIDE]
		audit.phases = 7
		audit.cycle_time = platform.get_cycle_time()
		ridden += await _audit(audit, level, index, index, "seed %d" % (5000 + index))
	note("%d rides" % ridden)


func test_crawlers_on_random_levels() -> void:
	var taken := 0
	for index in _level_count():
		set_tick_rate(TICK_RATES[(index + index / 15) % TICK_RATES.size()])
		var audit := LinkAudit.new()
		audit.only_faces = true
		audit.sample = 100 if _level_count() == BODIES.size() else 400
		var level := RandomLevel.make(6000 + index)
		# Every other one has another way up too.
		var turns := index % 2 * (index / 2 % 3 + 1)
		var crawler: Dictionary = CRAWLERS[index % CRAWLERS.size()]
		taken += await _audit(
			audit, level, index, index / 2, "seed %d" % (6000 + index), crawler, turns
		)
	note("%d links of crawlers" % taken)


func test_each_way_up_on_random_levels() -> void:
	var flown := 0
	for index in maxi(_level_count(), 9):
		set_tick_rate(TICK_RATES[(index + index / 3) % TICK_RATES.size()])
		var audit := LinkAudit.new()
		audit.sample = 40 if _level_count() == BODIES.size() else 0
		var level := RandomLevel.make(7000 + index)
		RandomLevel.add_ladders(level, index)
		flown += await _audit(
			audit, level, index / 3, index, "seed %d" % (7000 + index), {}, index % 3 + 1
		)
	note("%d flights and climbs" % flown)


func _audit_random_levels(rate: int) -> void:
	set_tick_rate(rate)
	var flown := 0
	for index in _level_count():
		var level_seed := rate * 1000 + index
		var level := RandomLevel.make(level_seed)
		flown += await _audit(
			LinkAudit.new(), level, index, index + rate / 30, "seed %d" % level_seed
		)
	note("%d flights" % flown)


# The level and the bodies are given `turns` quarter turns.
func _audit(
	audit: LinkAudit,
	level: Node2D,
	body_index: int,
	profile_index: int,
	title: String,
	settings := {},
	turns := 0
) -> int:
	level.rotation = turns * PI / 2
	level.add_child(NavGraph2D.new())
	world.add_child(level)
	var body: Array = BODIES[body_index % BODIES.size()]
	var movement := profile(PROFILES[profile_index % PROFILES.size()].merged(settings))
	var make_walker := func(): return Walker.new(body[0], body[1], movement).turned(turns)
	await audit.run(self, world, make_walker)
	check(audit.flown > 10, "%s has hardly any links" % title)
	check_eq(audit.faults.slice(0, 3), [], "%s, %s, %d faults" % [title, body, audit.faults.size()])
	level.free()
	return audit.flown


# A ledge at each end of its way, as far from flush as a dock may be, and one to drop from.
func _add_random_platform(level: Node2D, level_seed: int) -> MovingPlatform2D:
	var random := RandomNumberGenerator.new()
	random.seed = level_seed
	var width := random.randf_range(26, 60)
	var first := Vector2(random.randf_range(-600, 600), random.randf_range(-300, 300))
	var leg: Vector2 = [Vector2(1, 0), Vector2(0, -1), Vector2(0.8, 0.6)][random.randi() % 3]
	var tops := [first, first + leg * random.randf_range(60, 120)]
	if random.randf() < 0.5:
		tops.insert(1, (tops[0] + tops[1]) / 2 + Vector2(0, -30))
	for end in 2:
		var side := end * 2 - 1
		var reach := width / 2 + random.randf_range(0, 3)
		var corner: Vector2 = tops[-end] + Vector2(side * reach, random.randf_range(-1.9, 1.9))
		level.add_child(
			Levels.block(Rect2(corner, Vector2(side * 70, 12)).abs(), random.randf() < 0.3)
		)
	level.add_child(Levels.block(Rect2(first + Vector2(-width / 2 - 60, -70), Vector2(50, 8))))
	var settings := {
		speed = random.randf_range(32, 160),
		wait_time = random.randf_range(1.2, 1.6),
		mode = random.randi() % 2,
	}
	var platform := Platforms.make(tops, settings, width)
	platform.get_child(0).one_way_collision = random.randf() < 0.3
	platform.sync_to_physics = random.randf() < 0.7
	level.add_child(platform)
	return platform


func _level_count() -> int:
	return maxi(int(OS.get_environment("SUREFOOT_AUDIT_LEVELS")), BODIES.size())
