extends "res://tests/support/platformer_case.gd"
## One-way floors: jumping up through them, dropping down through them, and staying on them.

const STACK := [
	"#      #",
	"#------#",
	"#      #",
	"#------#",
	"#      #",
	"########",
]


func test_one_agent_drops_exactly_one_floor_and_the_other_stays() -> void:
	build(STACK)
	var sent := spawn(Levels.feet(3, 0))
	var other := spawn(Levels.feet(3, 0))
	await check_trip(sent, Levels.feet(3, 2))
	await seconds(1)
	check_eq(sent.flights(), [NavPath2D.LINK_DROP])
	check_near(sent.position, Levels.feet(3, 2), 1.0)
	check_near(other.position, Levels.feet(3, 0), 0.2)
	check_eq(sent.get_collision_exceptions(), [], "the drop left an exception behind")
	check_eq(sent.collision_mask, 1)


func test_it_drops_down_a_stack_and_jumps_back_up() -> void:
	build(STACK)
	var walker := spawn(Levels.feet(3, 0))
	await check_trip(walker, Levels.feet(5, 4))
	check_eq(walker.jumps, 0)
	await check_trip(walker, Levels.feet(2, 0))
	check_eq(walker.jumps, 2)


func test_a_profile_that_cannot_drop_stays_above() -> void:
	build(STACK)
	world.add_child(Levels.block(Levels.cells(0, -8, 1, 8)))
	world.add_child(Levels.block(Levels.cells(7, -8, 1, 8)))
	var walker := spawn_with(Levels.feet(3, 2), {can_drop_through = false})
	await check_no_way(walker, Levels.feet(3, 4))
	await check_trip(walker, Levels.feet(3, 0))


func test_landings_hold_at_every_pixel_along_three_tiles() -> void:
	for symbol in ["-", "="]:
		build(["         ", "   %s   " % symbol.repeat(3), "         ", "#########"])
		await _go_up_and_down_at_every_pixel(16.0, 48.0, symbol)
		empty_world()


func test_landings_hold_on_each_of_a_stack_of_full_height_tiles() -> void:
	build(["         ", "   ===   ", "   ===   ", "   ===   ", "#########"])
	for floor_y in [16.0, 32.0, 48.0]:
		await _go_up_and_down_at_every_pixel(floor_y, 64.0, "floor at %s" % floor_y)


func test_it_drops_through_a_body_with_a_thick_one_way_margin() -> void:
	for margin in [0.5, 1.0, 4.0, 12.0]:
		build(["#      #", "#      #", "#      #", "#      #", "########"])
		var deck := Levels.block(Levels.cells(1, 2, 6, 0.5), true)
		deck.get_child(0).one_way_collision_margin = margin
		world.add_child(deck)
		var walker := spawn(Levels.feet(3, 1))
		await check_trip(walker, Levels.feet(3, 3), "down, margin %s" % margin)
		await check_trip(walker, Levels.feet(3, 1), "up, margin %s" % margin)
		empty_world()


func test_it_walks_over_alternating_solid_and_one_way_tiles() -> void:
	build(["          ", "#-#=#--##-"])
	var walker := spawn(Levels.feet(0, 0))
	await check_trip(walker, Levels.feet(9, 0))
	check_eq([walker.flights(), walker.airborne_ticks], [[], 0])


func test_a_one_way_tile_flipped_upside_down_is_stood_on_at_the_bottom_of_its_cell() -> void:
	var flipped: Dictionary = Levels.TILES["-"].merged({flip = Levels.FLIP_V})
	build(["     ", " fff ", "     ", "#####"], {f = flipped})
	await check_trip(spawn(Levels.feet(2, 2)), Vector2(40, 28))


func test_a_one_way_body_turned_on_its_side_is_never_planned_through_against_its_face() -> void:
	build(["##########", "#        #", "#        #", "##########"])
	var door := Levels.block(Rect2(56, 30, 48, 4), true)
	door.rotation_degrees = 90
	world.add_child(door)
	await check_no_way(spawn(Levels.feet(8, 2)), Levels.feet(1, 2), "against the door")
	await check_trip(spawn(Levels.feet(8, 2)), Levels.feet(6, 2), "up to the door")


func test_a_round_body_is_not_sent_down_a_slope_through_a_one_way_corner() -> void:
	build(["      ", "#\\-   ", "######"])
	var trips := []
	for width in [11.0, 13.0, 14.0, 14.4]:
		var walker := spawn(Vector2(8, 16), Walker.new("capsule", Vector2(width, 14.5)))
		trips.append([walker, Levels.feet(2, 1)])
	await check_trips(trips)


func _go_up_and_down_at_every_pixel(top: float, ground: float, title: String) -> void:
	var up := []
	var down := []
	for x in range(48, 97):
		var walker := spawn(Vector2(x, ground))
		up.append([walker, Vector2(x, top)])
		down.append([walker, Vector2(x, ground)])
	await check_trips(up, title)
	await seconds(0.25)
	for trip in up:
		check_near(trip[0].position, trip[1], 1.0, "it did not hold. " + title)
	await check_trips(down, title)
	for trip in up:
		trip[0].free()
