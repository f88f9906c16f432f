extends "res://tests/support/platformer_case.gd"
## MovingPlatform2D by itself, and what it does to those who stand on it.

const Platforms := preload("res://tests/fixtures/platforms.gd")
const CORNERS := [Vector2(100, 100), Vector2(196, 100), Vector2(196, 52)]


func test_the_defaults_are_the_documented_ones() -> void:
	var platform := MovingPlatform2D.new()
	check_eq([platform.speed, platform.wait_time, platform.is_enabled()], [48.0, 1.0, true])
	check_eq(platform.mode, MovingPlatform2D.MODE_PING_PONG)
	platform.free()


func test_each_mode_visits_the_stops_in_its_order() -> void:
	var orders := {
		MovingPlatform2D.MODE_PING_PONG: [1, 2, 1, 0, 1],
		MovingPlatform2D.MODE_LOOP: [1, 2, 0, 1, 2]
	}
	for mode in orders:
		var platform := _add({mode = mode})
		var departures := []
		platform.departed.connect(func(stop): departures.append(stop))
		await platform.departed
		for stop in orders[mode]:
			check_eq(await platform.docked, stop)
			await ticks(3)
			for other in 3:
				check_eq(platform.is_docked_at(other), other == stop)
			check_near(platform.get_top_center(), CORNERS[stop], 0.01)
			check_near(platform.position, CORNERS[stop] + Vector2(0, 4), 0.01)
			check_eq(platform.get_travel_velocity(), Vector2.ZERO)
		check_eq(departures, [0] + orders[mode].slice(0, -1))
		platform.free()


func test_its_answers_match_what_it_does() -> void:
	var platform := _add()
	check_eq([platform.get_stop_count(), platform.get_width()], [3, 32.0])
	check_near(platform.get_cycle_time(), 10.0, 0.001)
	check_near(platform.get_travel_time(0, 1), 2.0, 0.001)
	check_near(platform.get_travel_time(2, 0), 4.0, 0.001, "with the wait on the way")
	await platform.departed
	var left_at := Engine.get_physics_frames()
	await seconds(1)
	check_near(platform.get_travel_velocity(), Vector2(48, 0), 0.01)
	check_near(platform.get_top_center(), Vector2(148, 100), 2.0)
	for stop in 3:
		check_near(platform.get_stop_position(stop), CORNERS[stop], 0.01)
	while await platform.departed != 0:
		pass
	check_near(Engine.get_physics_frames() - left_at, 600, 1)


func test_stops_are_relative_to_where_it_starts_and_answers_are_global() -> void:
	world.position = Vector2(1000, -500)
	var platform := _add()
	await seconds(3.5)
	check_near(platform.get_stop_position(2), world.position + CORNERS[2], 0.01)
	check_near(platform.get_top_center(), world.position + CORNERS[1], 0.01)


func test_disabled_or_paused_it_holds_still_and_then_goes_on() -> void:
	var platform := _add()
	await seconds(1.5)
	for hold in [func(on): platform.enabled = not on, func(on): get_tree().paused = on]:
		hold.call(true)
		await ticks(2)
		var held_at := platform.position
		await ticks(60)
		check_eq(platform.position, held_at)
		hold.call(false)
		await ticks(10)
		check_near(platform.position, held_at + Vector2(8, 0), 2.0)


func test_it_keeps_its_track_when_pooled_or_given_a_script() -> void:
	var script := GDScript.new()
	script.source_code = "extends MovingPlatform2D\n"
	script.source_code += "func _ready() -> void: pass\n"
	script.source_code += "func _physics_process(_delta: float) -> void: pass\n"
	script.reload()
	var platform := Platforms.make(CORNERS)
	platform.set_script(script)
	world.add_child(platform)
	await seconds(2)
	world.remove_child(platform)
	await ticks(5)
	world.add_child(platform)
	check(await until(platform.is_docked_at.bind(2), 6))
	check_near(platform.get_top_center(), CORNERS[2], 0.01)


func test_a_handler_may_read_it_change_it_and_queue_free_it() -> void:
	var platform := _add()
	var meddle := func(stop):
		check_near(platform.get_stop_position(stop), CORNERS[stop], 0.01)
		platform.speed *= 2
		if stop == 2:
			platform.queue_free()
	platform.docked.connect(meddle)
	platform.departed.connect(meddle)
	var id := platform.get_instance_id()
	check(await until(func(): return not is_instance_id_valid(id), 10))


func test_riders_do_not_drift_in_ten_cycles() -> void:
	build(["#"])
	var riders := []
	expect_message("none of its stops is a dock", 8)
	for speed in [32.0, 160.0]:
		for leg in [Vector2(0, -32), Vector2(0, 32), Vector2(32, 0), Vector2(24, -24)]:
			var top := Vector2(100 + riders.size() * 50, 100)
			var platform := Platforms.make([top, top + leg], {speed = speed, wait_time = 0.2})
			world.add_child(platform)
			for is_stunned in [false, true]:
				var walker := spawn(top + Vector2(5, 0))
				walker.agent.suspend(-1.0 if is_stunned else 0.0)
				riders.append([walker, platform, str([speed, leg, is_stunned])])
	await seconds(10 * riders[0][1].get_cycle_time())
	# At the start of a tick the deck has moved, and its riders have yet to.
	await get_tree().process_frame
	for rider in riders:
		check_near(rider[0].position - rider[1].position, Vector2(5, -4), 1.0, rider[2])
		check_eq(rider[0].landings, 0, rider[2])


func test_bad_numbers_are_named_once_and_leave_it_somewhere_finite() -> void:
	var bad := {
		speed = [-1.0, NAN, INF],
		wait_time = [-1.0, NAN],
		stops = [PackedVector2Array([Vector2.ZERO, Vector2(NAN, 0)])],
		mode = [7],
	}
	build(["#"])
	allow_message("none of its stops is a dock")
	for setting in bad:
		expect_message(setting + " keeps", bad[setting].size())
		for value in bad[setting]:
			_add({setting: value})
	await seconds(3)
	for platform in world.find_children("*", "MovingPlatform2D", false, false):
		check(platform.position.is_finite())


func test_degenerate_tracks_and_stops_that_do_not_exist_do_no_harm() -> void:
	build(["#"])
	allow_message("MovingPlatform2D")
	for settings in [
		{stops = PackedVector2Array()},
		{stops = PackedVector2Array([Vector2.ZERO])},
		{stops = PackedVector2Array([Vector2.ZERO, Vector2.ZERO]), wait_time = 0.0},
		{stops = PackedVector2Array([Vector2.ZERO, Vector2(1e9, 1e9)])},
		{speed = 0.0},
		{speed = 1e30, wait_time = 0.0},
	]:
		var platform := _add(settings)
		await seconds(1.2)
		check(platform.position.is_finite(), str(settings))
		for stop in [-1, 99]:
			check(not platform.is_docked_at(stop))
			check(platform.get_stop_position(stop).is_finite())
			check(not is_nan(platform.get_travel_time(0, stop)))


func _add(settings := {}) -> MovingPlatform2D:
	var platform := Platforms.make(CORNERS, settings)
	world.add_child(platform)
	return platform
