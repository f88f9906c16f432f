extends "res://tests/support/platformer_case.gd"
## Crouching through low tunnels, with real bodies.

const LinkAudit := preload("res://tests/support/link_audit.gd")
const RandomLevel := preload("res://tests/support/random_level.gd")
const TUNNEL := [
	"        ########",
	"        ########",
	"        ########",
	"        ########",
	"",
	"########################",
]
const TALL := Vector2(12, 26)
const BODIES := [["box", TALL], ["capsule", TALL], ["circle", Vector2(20, 20)]]


func test_it_crouches_through_and_leaves_a_shared_shape_alone() -> void:
	build(TUNNEL)
	var walker := _spawn_tall(Levels.feet(2, 4))
	var other := spawn(Levels.feet(4, 4), Walker.new("box", TALL))
	other.shape.shape = walker.shape.shape
	await check_no_way(other, Levels.feet(20, 4))
	var types := walker.agent.find_path(Levels.feet(20, 4)).get_link_types()
	check_eq(Array(types), [NavPath2D.LINK_WALK, NavPath2D.LINK_CROUCH, NavPath2D.LINK_WALK])
	var bakes := record_bakes()

	await check_trip(walker, Levels.feet(12, 4))
	await seconds(1.0)
	check_eq(walker.agent.get_state(), NavAgent2D.STATE_CROUCHING)
	check_eq([_height(walker), _height(other), other.shape.shape.size], [12.0, 26.0, TALL])
	walker.trail.clear()
	await check_trip(walker, Levels.feet(14, 4))
	check_near(walker.top_speed(), 2 * Levels.CELL, 0.5)
	await check_trip(walker, Levels.feet(20, 4))
	check_eq([_height(walker), walker.agent.get_state()], [26.0, NavAgent2D.STATE_IDLE])
	check_eq(walker.flights().slice(0, 1), [NavPath2D.LINK_CROUCH])
	check_eq(bakes, [])


func test_it_stays_down_in_a_tunnel_whatever_stops_it() -> void:
	build(TUNNEL)
	var interruptions := [
		func(agent): agent.stop(),
		func(agent): agent.suspend(0.5),
		func(agent): agent.apply_knockback(Vector2(-60, -120), 0.5),
		func(agent): agent.enabled = false,
		func(agent): agent.teleport(Levels.feet(10, 4)),
		func(_agent): Levels.paint(tiles, Vector2i(0, 0), "#"),
	]
	var walkers := interruptions.map(func(_it): return _spawn_tall(Levels.feet(7, 4)))
	for walker in walkers:
		walker.agent.move_to(Levels.feet(20, 4))
	await seconds(2.0)
	for index in walkers.size():
		interruptions[index].call(walkers[index].agent)
	var has_stood := func(): return walkers.any(func(it): return _height(it) > 12.0)
	check(not await until(has_stood, 1.0), "one stood up under the ceiling")
	for walker in walkers:
		walker.agent.enabled = true
	await check_trips(walkers.map(func(it): return [it, Levels.feet(20, 4)]))


func test_one_that_is_spawned_in_a_tunnel_crouches_at_once() -> void:
	build(TUNNEL)
	await graph.baked
	var walker := _spawn_tall(Levels.feet(12, 4))
	await seconds(0.3)
	check_near(walker.position, Levels.feet(12, 4), 0.5)
	await check_trip(walker, Levels.feet(2, 4))


func test_it_stands_up_only_when_an_unbaked_thing_is_no_longer_over_it() -> void:
	build(TUNNEL)
	var block := add_unbaked_block(Levels.cells(16, 3, 4, 1))
	var walker := _spawn_tall(Levels.feet(7, 4))
	await check_trip(walker, Levels.feet(18, 4))
	await seconds(0.2)
	check_eq(walker.agent.get_state(), NavAgent2D.STATE_CROUCHING)
	block.free()
	await ticks(3)
	check_eq([_height(walker), walker.agent.get_state()], [26.0, NavAgent2D.STATE_IDLE])


func test_the_body_gets_its_shape_back_and_areas_see_it_enter_once() -> void:
	build(TUNNEL)
	var area := Levels.area(Levels.cells(5, 0, 15, 5))
	area.collision_mask = 2
	world.add_child(area)
	var seen := []
	area.body_entered.connect(func(_body): seen.append("in"))
	area.body_exited.connect(func(_body): seen.append("out"))
	var walker := _spawn_tall(Levels.feet(2, 4))
	walker.collision_layer = 2
	await check_trip(walker, Levels.feet(18, 4))
	await check_trip(walker, Levels.feet(14, 4))
	check_eq(seen, ["in"])
	walker.agent.free()
	check_eq([_height(walker), walker.get_shape_owners().size()], [26.0, 1])


func test_a_crouch_shape_of_any_width_is_swapped_in_on_a_scaled_body() -> void:
	build(TUNNEL)
	var trips := []
	for shape in [_box(Vector2(10, 4)), _box(Vector2(3, 7)), CircleShape2D.new()]:
		if shape is CircleShape2D:
			shape.radius = 3.5
		# The profile's height alone would not fit.
		var walker := Walker.new("capsule", TALL / 2, profile({crouch_height = 1.5}))
		walker.scale = Vector2(2, 2)
		walker.agent.crouch_shape = shape
		trips.append([spawn(Levels.feet(5, 4), walker), Levels.feet(12, 4)])
	await check_trips(trips)
	check_eq(trips.map(func(it): return _height(it[0])), [4.0, 7.0, 7.0])
	await check_trips(trips.map(func(it): return [it[0], Levels.feet(18, 4)]))


func test_a_useless_crouch_shape_gets_one_message_and_the_body_is_cut_short_instead() -> void:
	build(TUNNEL)
	var trips := []
	for shape in [WorldBoundaryShape2D.new(), SegmentShape2D.new(), _box(Vector2(12, 40))]:
		trips.append([_spawn_tall(Levels.feet(7, 4)), Levels.feet(10, 4)])
		trips[-1][0].agent.crouch_shape = shape
	expect_message("crouch_shape is not a solid", 2)
	expect_message("crouch_shape is no lower")
	await check_trips(trips)


func test_every_tunnel_on_random_levels_is_passed() -> void:
	var passed := 0
	for index in maxi(int(OS.get_environment("SUREFOOT_AUDIT_LEVELS")), 9):
		set_tick_rate([30, 60, 120][index / 3 % 3])
		var level := RandomLevel.make(8000 + index)
		RandomLevel.add_roofs(level, index)
		level.add_child(NavGraph2D.new())
		world.add_child(level)
		var body: Array = BODIES[index % 3]
		var movement := profile({crouch_height = [0.75, 0.55][index % 2], crouch_speed = 4.0})
		var audit := LinkAudit.new()
		audit.types = [NavPath2D.LINK_CROUCH]
		await audit.run(self, world, func(): return Walker.new(body[0], body[1], movement))
		var title := "seed %d, %s" % [8000 + index, body]
		check(audit.flown > 5, "%s has hardly any tunnels" % title)
		check_eq(audit.faults.slice(0, 3), [], "%s, %d faults" % [title, audit.faults.size()])
		passed += audit.flown
		level.free()
	note("%d passages" % passed)


func _spawn_tall(at: Vector2) -> Walker:
	return spawn(at, Walker.new("box", TALL, profile({crouch_height = 0.75})))


func _box(size: Vector2) -> RectangleShape2D:
	var shape := RectangleShape2D.new()
	shape.size = size
	return shape


## Of the one shape that physics has for the body.
func _height(body: CharacterBody2D) -> float:
	var heights := []
	for id in body.get_shape_owners():
		for index in body.shape_owner_get_shape_count(id):
			heights.append(body.shape_owner_get_shape(id, index).get_rect().size.y)
	check_eq(heights.size(), 1)
	return heights[0]
