extends "res://tests/support/platformer_case.gd"
## NavZone2D, with walkers and flyers.

const LinkAudit := preload("res://tests/support/link_audit.gd")
const RandomLevel := preload("res://tests/support/random_level.gd")
const CORRIDOR := [
	"########################",
	"#                      #",
	"#                      #",
	"########################",
]
const FIELD := ["", "", "########################"]


func test_a_door_opens_to_a_key_and_closes_again_with_no_bake() -> void:
	build(CORRIDOR)
	var door := Levels.cells(10, 1, 2, 2)
	var zone := _add_zone(door, {navigation_layers = 2})
	var walker := spawn(Levels.feet(2, 2))
	await check_no_way(walker, Levels.feet(20, 2))
	check(not graph.find_path(Levels.feet(2, 2), Levels.feet(20, 2)).is_complete())
	await ticks(2)
	var bakes := record_bakes()
	var chunks := SurefootProbe.get_chunks_baked()
	walker.agent.navigation_layers = 3
	await check_trip(walker, Levels.feet(20, 2))

	walker.forget()
	walker.agent.move_to(Levels.feet(2, 2))
	await seconds(0.5)
	zone.blocked = true
	await ticks(1)
	check_eq(walker.results, [NavAgent2D.RESULT_UNREACHABLE])
	zone.cost_scale = 3.0
	await seconds(1.0)
	check(not walker.has_touched(door))
	check_eq([bakes, SurefootProbe.get_chunks_baked()], [[], chunks])


func test_mud_is_jumped_once_it_is_dear_enough() -> void:
	build(FIELD)
	var zone := _add_zone(Levels.cells(12, 1.75, 1.5, 0.25))
	var walker := spawn(Levels.feet(2, 1))
	await check_trip(walker, Levels.feet(20, 1))
	check_eq(walker.flights(), [])
	walker.forget()
	walker.agent.move_to(Levels.feet(2, 1))
	await seconds(0.3)
	zone.cost_scale = 6.0
	check_arrival(walker, await result_of(walker), Levels.feet(2, 1))
	check_eq(walker.flights(), [NavPath2D.LINK_JUMP])
	check(not walker.has_touched(Levels.cells(12, 1.75, 1.5, 0.25)))


func test_agents_that_are_caught_leave_with_no_order() -> void:
	build(CORRIDOR)
	var room := Levels.cells(8, 0, 8, 4)
	var zone := _add_zone(room)
	var walker := spawn(Levels.feet(10, 2))
	var flyer := _spawn_flyer(Levels.feet(13, 2) + Vector2.UP * 4)
	await seconds(0.5)
	zone.blocked = true
	await seconds(2.0)
	check(walker.position.x < room.position.x - 6.4, "the walker is at %s" % walker.position)
	check(flyer.position.x > room.end.x + 6.4, "the flyer is at %s" % flyer.position)
	check_eq([walker.results, walker.agent.get_state()], [[], NavAgent2D.STATE_IDLE])
	check_eq(flyer.get_node("Agent").get_state(), FlyingAgent2D.STATE_IDLE)


func test_a_flyer_turns_aside_when_a_zone_closes_or_gets_dear() -> void:
	build(FIELD)
	var area := Levels.cells(10, -4, 3, 6)
	var zone := _add_zone(area)
	for settings in [{blocked = true}, {cost_scale = 20.0}, {navigation_layers = 4}, {}]:
		zone.blocked = false
		zone.cost_scale = 1.0
		zone.navigation_layers = 1
		var flyer := _spawn_flyer(Levels.feet(2, 0))
		var agent: FlyingAgent2D = flyer.get_node("Agent")
		agent.move_to(Levels.feet(20, 0))
		await seconds(0.3)
		for setting in settings:
			zone[setting] = settings[setting]
		await until(func(): return not agent.is_moving(), 15.0)
		check_near(flyer.position, Levels.feet(20, 0), 1.0, str(settings))
		check_eq(flyer.has_touched(area.grow(-4)), settings.is_empty(), str(settings))
		flyer.free()


func test_a_zone_that_is_moved_again_and_again_rebakes_only_what_is_near() -> void:
	build(["#".repeat(640), "#", "#", "#".repeat(640)])
	var zone := _add_zone(Levels.cells(10, 1, 1, 2), {blocked = true})
	await graph.baked
	for column in [20, 30, 40, 50]:
		var chunks := SurefootProbe.get_chunks_baked()
		zone.position.x = Levels.feet(column, 0).x
		await seconds(0.6)
		check(SurefootProbe.get_chunks_baked() - chunks <= 8, "it baked far from the zone")
		for end in [-2, 2]:
			var path := graph.find_path(Levels.feet(2, 2), Levels.feet(column + end, 2))
			check_eq(path.is_complete(), end < 0, "with the zone at %d" % column)
	zone.free()
	await seconds(0.6)
	check(graph.find_path(Levels.feet(2, 2), Levels.feet(600, 2)).is_complete())


func test_an_asset_stays_fresh_when_a_zone_is_added() -> void:
	build(CORRIDOR)
	var data := graph.bake_to_data()
	empty_world()
	build(CORRIDOR)
	graph.baked_data = data
	_add_zone(Levels.cells(10, 1, 2, 2), {blocked = true})
	await graph.baked
	check(not graph.is_baked_data_stale())
	check(not graph.find_path(Levels.feet(2, 2), Levels.feet(20, 2)).is_complete())


func test_a_bad_cost_is_refused_with_one_message() -> void:
	for cost in [NAN, INF, 0.5, -1.0, 1e9]:
		var zone := _add_zone(Levels.cells(0, 0), {cost_scale = 2.0})
		zone.cost_scale = cost
		zone.cost_scale = cost
		check_eq(zone.cost_scale, 2.0)
	expect_message("cost_scale cannot be", 5)


func test_a_zone_with_no_end_is_left_out_with_one_message() -> void:
	build(CORRIDOR)
	_add_zone(Levels.cells(10, 1), {blocked = true}).get_child(0).shape = WorldBoundaryShape2D.new()
	_add_zone(Rect2(1e9, 0, 16, 16), {blocked = true})
	expect_message("Give it a finite position and shape", 2)
	await check_trip(spawn(Levels.feet(2, 2)), Levels.feet(20, 2))


func test_every_link_round_zones_on_a_random_level_lands() -> void:
	var level := RandomLevel.make(7000, Vector2i(24, 12))
	level.add_child(NavGraph2D.new())
	world.add_child(level)
	var scout := spawn(level.position)
	await ticks(2)
	var plain := SurefootProbe.get_links(scout.agent).size()
	for cell in [Vector2(5, 8), Vector2(11, 4), Vector2(16, 8)]:
		_add_zone(Levels.cells(cell.x, cell.y, 1, 2)).reparent(level, false)
	await seconds(0.6)
	check(SurefootProbe.get_links(scout.agent).size() > plain, "no link goes round a zone")
	var audit := LinkAudit.new()
	await audit.run(self, world, func(): return Walker.new())
	check_eq(audit.faults, [])
	note("%d flights" % audit.flown)


func _add_zone(area: Rect2, settings := {}) -> NavZone2D:
	var zone := Levels.zone(area)
	for setting in settings:
		zone[setting] = settings[setting]
	world.add_child(zone)
	return zone


func _spawn_flyer(at: Vector2) -> Walker:
	var flyer := Walker.new()
	flyer.agent.enabled = false
	var agent := FlyingAgent2D.new()
	agent.name = "Agent"
	flyer.add_child(agent)
	return spawn(at, flyer)
