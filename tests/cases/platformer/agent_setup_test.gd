extends "res://tests/support/platformer_case.gd"
## NavAgent2D's properties, and the bodies that it fits.

const LEVEL := [
	"                ",
	"            ####",
	"       /#   ####",
	"###  ####   ####",
]
const START := Vector2(24, 48)
const GOAL := Vector2(232, 16)


func test_it_fits_any_shape_offset_or_scaled() -> void:
	build(LEVEL)
	var trips := []
	for kind in ["box", "capsule", "circle"]:
		for change in [
			func(it): it.shape.position = Vector2.ZERO,
			func(it): it.shape.position = Vector2(30, 20),
			func(it): it.scale = Vector2(1.5, 1.5),
			func(it): it.shape.scale = Vector2(0.5, 0.5),
			func(it): it.shape.rotation_degrees = 90,
		]:
			var walker := spawn(Vector2.ZERO, Walker.new(kind, Vector2(10, 16)))
			change.call(walker)
			walker.agent.teleport(START)
			var bounds := walker.shape.global_transform * walker.shape.shape.get_rect()
			check_near(Vector2(bounds.get_center().x, bounds.end.y), START, 0.1, kind)
			trips.append([walker, GOAL])
	await check_trips(trips)


func test_it_fits_a_polygon_and_a_body_of_several_shapes() -> void:
	build(LEVEL)
	var wedge := spawn(START)
	wedge.shape.disabled = true
	var polygon := CollisionPolygon2D.new()
	polygon.polygon = Levels.outline([[-3, 0], [-7, -9], [0, -18], [7, -9], [3, 0]])
	wedge.add_child(polygon)
	var snowman := spawn(START)
	var head := CollisionShape2D.new()
	head.shape = CircleShape2D.new()
	head.shape.radius = 4
	head.position.y = -18
	snowman.add_child(head)
	await check_trips([[wedge, GOAL], [snowman, GOAL]])


func test_each_body_gets_the_ways_that_it_fits_through() -> void:
	build(["#########", "#   #   #", "#       #", "#########"])
	var walker := spawn(Levels.feet(2, 2), Walker.new("box", Vector2(12, 20)))
	await check_no_way(walker, Levels.feet(6, 2))
	walker.shape.shape.size.y = 15.9
	walker.shape.position.y = -7.95
	await check_trip(walker, Levels.feet(6, 2), "crouching")


func test_a_body_that_is_mirrored_to_face_left_keeps_going() -> void:
	build(LEVEL)
	var walker := spawn(GOAL)
	var bakes := record_bakes()
	walker.agent.facing_changed.connect(func(direction): walker.transform.x.x = direction)
	await check_trip(walker, START)
	await check_trip(walker, GOAL)
	check_eq(bakes.size(), 1, "a mirrored box is the same box")


func test_a_mirrored_body_with_an_offset_shape_still_arrives() -> void:
	build(LEVEL)
	var walker := spawn(GOAL)
	walker.shape.position.x = 2
	walker.agent.facing_changed.connect(func(direction): walker.transform.x.x = direction)
	for goal in [START, GOAL]:
		walker.agent.move_to(goal)
		check_eq(await result_of(walker), NavAgent2D.RESULT_ARRIVED)
		check_near(walker.shape.global_position.x, goal.x, 1.0)


func test_without_fit_to_body_it_plans_for_the_profile_s_box() -> void:
	build(["#########", "#   #   #", "#       #", "#########"])
	var walker := spawn_with(Levels.feet(2, 2), {height = 1.5})
	walker.agent.fit_to_body = false
	await check_no_way(walker, Levels.feet(6, 2))
	walker.agent.fit_to_body = true
	await check_trip(walker, Levels.feet(6, 2))


func test_it_sets_the_floor_settings_that_it_needs_and_gives_them_back() -> void:
	build(LEVEL)
	var settings := {
		motion_mode = CharacterBody2D.MOTION_MODE_FLOATING,
		up_direction = Vector2.LEFT,
		floor_max_angle = 0.125,
		floor_snap_length = 40.0,
		floor_stop_on_slope = false,
		floor_constant_speed = true,
		floor_block_on_wall = false,
		slide_on_ceiling = false,
		max_slides = 1,
		platform_floor_layers = 0,
		safe_margin = 2.0,
	}
	var walker := spawn(START)
	for setting in settings:
		walker[setting] = settings[setting]
	await check_trip(walker, GOAL)
	walker.agent.enabled = false
	for setting in settings:
		check_eq(walker[setting], settings[setting], setting)


func test_disabled_it_leaves_the_body_alone_and_its_order_waits() -> void:
	build(LEVEL)
	var walker := spawn(START + Vector2(0, -30))
	walker.agent.enabled = false
	walker.agent.move_to(GOAL)
	walker.velocity = Vector2(5, 5)
	await seconds(1)
	check_eq([walker.position, walker.velocity], [START + Vector2(0, -30), Vector2(5, 5)])
	check(not walker.agent.is_enabled())
	walker.agent.enabled = true
	check_arrival(walker, await result_of(walker), GOAL)


func test_the_speed_multiplier_scales_walking() -> void:
	build(["                    ", "####################"])
	for multiplier in [0.5, 2.0]:
		var walker := spawn(Levels.feet(0, 0))
		walker.agent.speed_multiplier = multiplier
		await check_trip(walker, Levels.feet(19, 0))
		check_near(walker.top_speed(), 80 * multiplier, 1.0)


func test_the_speed_multiplier_never_spoils_a_jump() -> void:
	build(LEVEL)
	var trips := []
	for multiplier in [0.25, 1.0, 3.0, 20.0]:
		var walker := spawn(START)
		walker.agent.speed_multiplier = multiplier
		walker.agent.jumped.connect(func(): walker.agent.speed_multiplier *= 0.9)
		trips.append([walker, GOAL])
	await check_trips(trips)


func test_a_speed_multiplier_of_zero_waits_and_is_not_stuck() -> void:
	build(LEVEL)
	var walker := spawn(START)
	walker.agent.speed_multiplier = 0
	walker.agent.move_to(GOAL)
	await seconds(10)
	check_near(walker.position, START, 0.2)
	walker.agent.speed_multiplier = 1
	check_arrival(walker, await result_of(walker), GOAL)


func test_a_swapped_or_edited_profile_changes_what_it_can_reach() -> void:
	build(LEVEL)
	var walker := spawn_with(START, {jump_height = 0.0})
	await check_no_way(walker, GOAL)
	walker.agent.profile.jump_height = 3.25
	await check_trip(walker, GOAL, "edited")
	walker.agent.profile = profile({jump_height = 0.0})
	await check_no_way(walker, START)
	walker.agent.profile = null
	await check_trip(walker, START, "back to the defaults")


func test_an_arc_in_progress_ends_on_the_old_numbers() -> void:
	build(["         ", "###   ###"])
	var walkers := [spawn(Levels.feet(0, 0)), spawn(Levels.feet(0, 0))]
	walkers.append(spawn_with(Levels.feet(0, 0), {}))
	for walker in walkers:
		walker.agent.move_to(Levels.feet(8, 0))
	await reach_state(walkers[0], NavAgent2D.STATE_JUMPING)
	walkers[1].agent.profile = profile({move_speed = 1.0, gravity = 200.0})
	walkers[2].agent.profile.gravity = 200.0
	while walkers[0].landings == 0:
		check_near(walkers[1].position, walkers[0].position, 0.01, "swapped")
		check_near(walkers[2].position, walkers[0].position, 0.01, "edited")
		await ticks(1)
	check_arrival(walkers[1], await result_of(walkers[1]), Levels.feet(8, 0))


func test_a_burst_of_edits_causes_one_bake() -> void:
	build(LEVEL)
	var shared := MovementProfile.new()
	for index in 3:
		spawn(START).agent.profile = shared
	await seconds(1)
	var bakes := record_bakes()
	for tick in 30:
		shared.move_speed += 0.1
		shared.jump_height += 0.01
		await ticks(1)
	await seconds(2)
	check_eq(bakes.size(), 1)
