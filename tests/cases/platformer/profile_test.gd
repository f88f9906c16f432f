extends "res://tests/support/platformer_case.gd"
## MovementProfile: each setting does what it says, in cells and seconds.

const DEFAULTS := {
	move_speed = 5.0,
	acceleration = 40.0,
	jump_height = 3.25,
	gravity = 60.0,
	fall_gravity_scale = 1.0,
	max_fall_speed = 30.0,
	max_fall_height = 10.0,
	width = 0.8,
	height = 0.9,
	max_slope_degrees = 50.0,
	step_height = 0.25,
	can_drop_through = true,
	can_climb_ladders = true,
	climb_speed = 3.0,
	can_ride_platforms = true,
}
const FLAT := ["                    ", "####################"]


func test_the_defaults_are_the_documented_ones() -> void:
	var movement := MovementProfile.new()
	for setting in DEFAULTS:
		check_eq(movement[setting], DEFAULTS[setting], setting)


func test_every_edit_emits_changed_and_survives_a_save() -> void:
	var movement := MovementProfile.new()
	var changes := []
	movement.changed.connect(func(): changes.append(true))
	for setting in DEFAULTS:
		changes.clear()
		movement[setting] = false if DEFAULTS[setting] is bool else DEFAULTS[setting] + 0.5
		check_eq(changes.size(), 1, setting)
	var folder := DirAccess.create_temp("surefoot")
	var file := folder.get_current_dir().path_join("profile.tres")
	check_eq(ResourceSaver.save(movement, file), OK)
	var loaded := ResourceLoader.load(file, "", ResourceLoader.CACHE_MODE_IGNORE)
	for setting in DEFAULTS:
		check_eq(loaded[setting], movement[setting], setting)
		check_eq(movement.duplicate()[setting], movement[setting], setting)


func test_the_inspector_shows_a_unit_for_every_measure() -> void:
	for property in MovementProfile.new().get_property_list():
		if DEFAULTS.get(property.name) is float and property.name != "fall_gravity_scale":
			check("suffix:" in property.hint_string, property.name)


func test_move_speed_is_the_top_speed_on_the_ground_and_in_the_air() -> void:
	build(["                    ", "#########  #########"])
	for speed in [3.0, 5.0, 12.0]:
		var walker := spawn_with(Levels.feet(0, 0), {move_speed = speed})
		await check_trip(walker, Levels.feet(19, 0))
		# A tick may also make up the twentieth of a pixel by which the last one fell short.
		check_near(walker.top_speed(), speed * 16, 3.0, "at %s cells/s" % speed)


func test_acceleration_ramps_the_speed_and_zero_is_instant() -> void:
	build(FLAT)
	var gentle := spawn_with(Levels.feet(0, 0), {acceleration = 5.0})
	var instant := spawn_with(Levels.feet(0, 0), {acceleration = 0.0})
	await ticks(3)
	for walker in [gentle, instant]:
		walker.agent.move_to(Levels.feet(19, 0))
	await ticks(1)
	check_near(instant.velocity.x, 80.0, 0.1)
	await ticks(29)
	check_near(gentle.velocity.x, 40.0, 2.0, "after half a second")
	check_arrival(gentle, await result_of(gentle), Levels.feet(19, 0))
	check(Array(gentle.trail).all(func(it): return it.x < Levels.feet(19, 0).x + 1), "overshot")


func test_a_sluggish_walker_still_lands_on_a_small_ledge() -> void:
	build(["             ", "####   #   ##"])
	var walker := spawn_with(Levels.feet(0, 0), {acceleration = 1.0})
	await check_trip(walker, Levels.feet(7, 0))
	await check_trip(walker, Levels.feet(12, 0))


func test_jump_height_is_how_far_the_feet_really_rise_at_any_tick_rate() -> void:
	for rate in [30, 60, 120]:
		set_tick_rate(rate)
		build(FLAT)
		world.add_child(Levels.block(Rect2(0, 16 - 51.5, 32, 51.5)))
		world.add_child(Levels.block(Rect2(288, 16 - 52.5, 32, 52.5)))
		var walker := spawn(Levels.feet(10, 0))
		await check_no_way(walker, Vector2(304, 16 - 52.5), "%d Hz" % rate)
		await check_trip(walker, Vector2(16, 16 - 51.5), "%d Hz" % rate)
		check_near(walker.highest_rise(), 52.0, 0.5, "%d Hz" % rate)
		empty_world()


func test_a_jump_height_of_zero_walks_and_falls_but_never_jumps() -> void:
	build(["         ", "###      ", "#########"])
	var walker := spawn_with(Levels.feet(0, 0), {jump_height = 0.0})
	await check_trip(walker, Levels.feet(8, 1))
	await check_no_way(walker, Levels.feet(0, 0))
	check_eq(walker.jumps, 0)


func test_gravity_its_fall_scale_and_the_top_fall_speed_shape_a_fall() -> void:
	build(FLAT)
	var high := Vector2(100, -2000)
	var plain := spawn_with(high, {gravity = 20.0})
	var heavy := spawn_with(high, {gravity = 20.0, fall_gravity_scale = 2.0})
	var capped := spawn_with(high, {gravity = 20.0, max_fall_speed = 4.0})
	await ticks(30)
	check_near(plain.velocity.y, 160.0, 16.0)
	check_near(heavy.velocity.y, 320.0, 32.0)
	check_near(capped.velocity.y, 64.0, 0.01)


func test_the_fall_scale_leaves_the_way_up_alone() -> void:
	build(FLAT)
	var plain := spawn(Levels.feet(5, 0))
	var heavy := spawn_with(Levels.feet(5, 0), {fall_gravity_scale = 3.0})
	await ticks(3)
	for walker in [plain, heavy]:
		walker.agent.apply_knockback(Vector2(0, -300), 0.1)
	await until(func(): return heavy.landings > 0, 2)
	check_near(heavy.highest_rise(), plain.highest_rise(), 0.5)
	check_eq(plain.landings, 0, "the heavy one should be down first")


func test_nothing_lands_further_down_than_max_fall_height() -> void:
	for top in ["#  ", "---"]:
		build(["   ", top, "   ", "   ", "   ", "   ", "###"])
		var bold := spawn_with(Levels.feet(0, 0), {max_fall_height = 5.0})
		var timid := spawn_with(Levels.feet(0, 0), {max_fall_height = 4.9})
		await check_trip(bold, Levels.feet(1, 5), top)
		await check_no_way(timid, Levels.feet(1, 5), top)
		empty_world()


func test_width_and_height_are_the_body_in_a_query() -> void:
	build(["#########", "#   #   #", "#       #", "###### ##", "#       #", "#########"])
	var from := Levels.feet(2, 2)
	check(graph.find_path(from, Levels.feet(2, 4)).is_complete())
	check(not graph.find_path(from, Levels.feet(5.5, 2), profile({height = 1.2})).is_complete())
	check(graph.find_path(from, Levels.feet(5.5, 2), profile({width = 1.2})).is_complete())
	check(not graph.find_path(from, Levels.feet(2, 4), profile({width = 1.2})).is_complete())


func test_one_profile_suits_any_tile_size() -> void:
	var times := []
	for zoom in [0.5, 1.0, 8.0]:
		build(["            ", "        ####", "        ####", "#####   ####"])
		tiles.scale = Vector2.ONE * zoom
		var walker := spawn(Levels.feet(0, 2) * zoom, Walker.new("box", Vector2(12, 14) * zoom))
		await check_trip(walker, Levels.feet(11, 0) * zoom, "at %s times the size" % zoom)
		times.append(walker.trail.size())
		empty_world()
	check_near(times.min(), times.max(), 10, "ticks")


func test_from_pixels_takes_either_sign_and_the_height_really_reached() -> void:
	for rate in [30, 60, 120]:
		set_tick_rate(rate)
		var rise := 0.0
		var speed: float = 300.0 - 980.0 / rate
		while speed > 0:
			rise += speed / rate
			speed -= 980.0 / rate
		for jump_velocity in [300.0, -300.0]:
			var movement := MovementProfile.from_pixels(32, 160, jump_velocity, 980)
			check_near(movement.move_speed, 5.0, 1e-6)
			check_near(movement.gravity, 980.0 / 32, 1e-6)
			check_near(movement.jump_height * 32, rise, 0.01, "%d Hz" % rate)
