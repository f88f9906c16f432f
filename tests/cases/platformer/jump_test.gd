extends "res://tests/support/platformer_case.gd"
## Jumps and falls land where they were planned to.

const COURSE := [
	"                                  ",
	"                    ---           ",
	"                                  ",
	"             /##\\   ---    #      ",
	"####   ############ ###    #   ###",
	"####   ############ ###  ###   ###",
]


func test_a_one_cell_ledge_across_a_pit_is_hit_and_held() -> void:
	for rise in [0, 2, -3]:
		for direction in [1, -1]:
			build([])
			for x in 8:
				Levels.paint(tiles, Vector2i(-x * direction, 1), "#")
			Levels.paint(tiles, Vector2i(4 * direction, 1 - rise), "#")
			var ledge := Levels.feet(4 * direction, -rise)
			var from_rest := spawn(Levels.feet(0.8 * direction, 0))
			var at_full_speed := spawn(Levels.feet(-7 * direction, 0))
			var title := "%d up, towards %d" % [rise, direction]
			await check_trips([[from_rest, ledge], [at_full_speed, ledge]], title)
			await seconds(2)
			for walker in [from_rest, at_full_speed]:
				check_eq(walker.results, [NavAgent2D.RESULT_ARRIVED], title)
				check_eq(walker.jumps, 1, title)
				check_arrival(walker, walker.results[-1], ledge, title)
			empty_world()


func test_it_jumps_into_a_slot_a_pixel_or_two_taller_than_itself() -> void:
	for spare in [1.0, 2.0]:
		for sill in [20.0, 32.0, 45.5]:
			for direction in [1, -1]:
				build([])
				var left := 0.0 if direction > 0 else -64.0
				world.add_child(Levels.block(Rect2(-100, 0, 200, 16)))
				world.add_child(Levels.block(Rect2(left, -sill, 64, sill)))
				world.add_child(Levels.block(Rect2(left, -sill - 14.4 - spare - 100, 64, 100)))
				var walker := spawn(Vector2(-50 * direction, 0))
				var title := "%s px to spare, %s px up" % [spare, sill]
				await check_trip(walker, Vector2(40 * direction, -sill), title)
				await check_trip(walker, Vector2(-50 * direction, 0), "out again, " + title)
				empty_world()


func test_a_slot_lower_than_the_body_is_refused() -> void:
	build(["        ", "        ", "    ####", "########"])
	world.add_child(Levels.block(Rect2(64, -100, 64, 118)))
	var walker := spawn(Levels.feet(1, 2))
	walker.agent.move_to(Vector2(120, 32))
	check_eq(await result_of(walker), NavAgent2D.RESULT_UNREACHABLE)


func test_a_jump_uses_only_the_height_that_it_needs() -> void:
	build(["      ", "   ###", "######"])
	var walker := spawn(Levels.feet(0, 1))
	await check_trip(walker, Levels.feet(5, 0))
	check_near(walker.highest_rise(), 22.0, 6.0, "a 16 px step, with 52 px of jump")


func test_it_falls_off_a_ledge_without_jumping() -> void:
	build(["      ", "###   ", "###   ", "###   ", "######"])
	var walker := spawn(Levels.feet(0, 0))
	await check_trip(walker, Levels.feet(5, 3))
	check_eq(walker.flights(), [NavPath2D.LINK_FALL])
	check_eq([walker.jumps, walker.landings], [0, 1])


func test_it_jumps_out_and_back_round_a_ledge_over_its_head() -> void:
	build(["   ", " # ", "   ", "   ", " # "])
	var walker := spawn(Levels.feet(1, 3))
	await check_trip(walker, Levels.feet(1, 0))
	await check_trip(walker, Levels.feet(1, 3))


func test_it_crosses_a_pit_in_a_low_tunnel() -> void:
	build(["##########", "          ", "          ", "####  ####"])
	await check_trip(spawn(Levels.feet(0, 2)), Levels.feet(9, 2))


func test_the_same_trips_arrive_at_any_tick_rate_and_time_scale() -> void:
	var stops := [Levels.feet(0, 3), Levels.feet(21, 0), Levels.feet(33, 3), Levels.feet(25, 4)]
	for clock in [[30, 1.0], [60, 1.0], [120, 1.0], [60, 0.5], [60, 2.0]]:
		set_tick_rate(clock[0])
		Engine.time_scale = clock[1]
		build(COURSE)
		var trips := []
		for from in stops:
			for to in stops:
				trips.append([spawn(from), to])
		await check_trips(trips, "%d Hz at time scale %s" % clock)
		empty_world()


func test_the_time_scale_may_change_in_mid_jump() -> void:
	for scale in [0.0, 0.1, 3.0]:
		build(["        ", "###   ##"])
		var walker := spawn(Levels.feet(0, 0))
		walker.agent.move_to(Levels.feet(7, 0))
		await reach_state(walker, NavAgent2D.STATE_JUMPING)
		await ticks(5)
		Engine.time_scale = scale
		await ticks(7)
		Engine.time_scale = 1.0
		check_arrival(walker, await result_of(walker), Levels.feet(7, 0), "scale %s" % scale)
		empty_world()


func test_the_tick_rate_may_change_between_trips() -> void:
	build(COURSE)
	var walker := spawn(Levels.feet(0, 3))
	await check_trip(walker, Levels.feet(21, 0))
	set_tick_rate(30)
	await ticks(2)
	await check_trip(walker, Levels.feet(33, 3))
