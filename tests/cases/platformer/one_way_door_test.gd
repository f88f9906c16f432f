extends "res://tests/support/platformer_case.gd"
## One-way shapes on their side or upside down.

const LinkAudit := preload("res://tests/support/link_audit.gd")
const HALL := ["##########", "#        #", "#        #", "##########"]
const ROOM := [
	"############",
	"#          #",
	"#          #",
	"#          #",
	"###     ####",
	"#          #",
	"#          #",
	"############",
]
const BODIES := [
	["box", Vector2(12.8, 14.4)], ["capsule", Vector2(12, 22)], ["circle", Vector2(11, 11)]
]


func test_a_door_is_walked_through_in_one_direction() -> void:
	for degrees in [90, -90]:
		build(HALL)
		_add_one_way(Vector2(80, 32), Vector2(32, 4), degrees)
		var ends := [Levels.feet(1, 2), Levels.feet(8, 2)]
		if degrees < 0:
			ends.reverse()
		for body in BODIES:
			var walker := spawn(ends[0], Walker.new(body[0], body[1]))
			await check_trip(walker, ends[1], "%s at %d" % [body, degrees])
			check_eq(walker.flights(), [])
			await check_no_way(walker, ends[0])
		empty_world()


func test_a_wall_right_behind_a_door_still_stops_it() -> void:
	for offset in [0.0, 0.5, 1.0]:
		build(HALL)
		_add_one_way(Vector2(80, 32), Vector2(32, 4), 90)
		world.add_child(Levels.block(Rect2(81 + offset, 16, 0.5, 32)))
		await check_no_way(spawn(Levels.feet(1, 2)), Levels.feet(8, 2))
		empty_world()


func test_a_trap_is_fallen_through_and_not_jumped_back_through() -> void:
	build(ROOM)
	_add_one_way(Vector2(88, 72), Vector2(80, 4), 180)
	var walker := spawn_with(Levels.feet(1, 3), {jump_height = 4.0})
	await check_trip(walker, Levels.feet(1, 6))
	await check_no_way(walker, Levels.feet(1, 3))


func test_a_door_in_mid_air_is_jumped_through_also_from_an_asset() -> void:
	build(["############", "", "", "", "#####  #####"])
	_add_one_way(Vector2(96, 80), Vector2(160, 4), 90)
	var walker := spawn(Levels.feet(1, 3))
	var data := graph.bake_to_data()
	graph.free()
	graph = NavGraph2D.new()
	graph.baked_data = data
	world.add_child(graph)
	await check_trip(walker, Levels.feet(10, 3))
	await check_no_way(walker, Levels.feet(1, 3))


# Users have assets like this one, in which the door is a wall. It must never be made again.
func test_a_version_1_asset_with_a_door_loads_without_baking() -> void:
	build(HALL)
	_add_one_way(Vector2(80, 32), Vector2(32, 4), 90)
	graph.baked_data = load("res://tests/fixtures/version_1/door_graph.tres")
	var before := SurefootProbe.get_chunks_baked()
	await seconds(1)
	check(graph.find_path(Levels.feet(1, 2), Levels.feet(3, 2)).is_complete())
	check_eq(SurefootProbe.get_chunks_baked(), before)
	graph.bake()
	check(graph.find_path(Levels.feet(1, 2), Levels.feet(8, 2)).is_complete())


func test_every_link_among_turned_shapes_is_landed() -> void:
	for degrees in [90, -90, 180, 100, 135]:
		build(ROOM)
		_add_one_way(Vector2(88, 70), Vector2(40, 4), degrees)
		_add_one_way(Vector2(120, 100), Vector2(24, 6), degrees)
		var audit := LinkAudit.new()
		for body in BODIES:
			await audit.run(self, world, func(): return Walker.new(body[0], body[1]))
		check(audit.flown > 0)
		check_eq(audit.faults, [], str(degrees))
		empty_world()


func _add_one_way(center: Vector2, size: Vector2, degrees: float) -> void:
	var body := Levels.block(Rect2(center - size / 2, size), true)
	body.rotation_degrees = degrees
	world.add_child(body)
