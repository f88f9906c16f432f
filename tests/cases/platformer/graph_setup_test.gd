extends "res://tests/support/platformer_case.gd"
## What a NavGraph2D reads, and which graph an agent uses.

const Scenes := preload("res://tests/fixtures/scenes.gd")
const BANKS := ["            ", "###      ###"]
const LEFT := Vector2(8, 16)
const RIGHT := Vector2(184, 16)


class Builder:
	extends Node2D

	func _ready() -> void:
		add_child(Levels.block(Levels.cells(3, 1, 6, 1)))


func test_a_graph_and_an_agent_with_nothing_assigned_just_work() -> void:
	build(["       ", "     ##", "###  ##"])
	await check_trip(spawn(Levels.feet(0, 1)), Levels.feet(6, 0))


func test_terrain_that_a_later_sibling_builds_in_ready_is_included() -> void:
	var level := Node2D.new()
	for node in [NavGraph2D.new(), Levels.layer(BANKS), Builder.new()]:
		level.add_child(node)
	world.add_child(level)
	await ticks(1)
	check(level.get_child(0).find_path(LEFT, RIGHT).is_complete())


func test_source_root_limits_and_redirects_what_is_read() -> void:
	build(BANKS)
	_add_bridge()
	graph.source_root = tiles
	check(not graph.find_path(LEFT, RIGHT).is_complete(), "the bridge is outside the root")
	var holder := Node.new()
	world.add_child(holder)
	graph.reparent(holder)
	graph.source_root = world
	check(graph.find_path(LEFT, RIGHT).is_complete(), "the root is above the parent")


func test_a_source_root_that_was_freed_reads_as_empty() -> void:
	build(BANKS)
	graph.source_root = _add_bridge()
	graph.source_root.free()
	check_eq(graph.source_root, null)
	await check_trip(spawn(LEFT), Levels.feet(2, 0))


func test_ignored_nodes_and_all_under_them_are_left_out() -> void:
	build(BANKS)
	var holder := Node2D.new()
	world.add_child(holder)
	_add_bridge().reparent(holder)
	check(graph.find_path(LEFT, RIGHT).is_complete())
	graph.ignored = [graph.get_path_to(holder)]
	graph.bake()
	check(not graph.find_path(LEFT, RIGHT).is_complete(), "listed")
	graph.ignored = []
	holder.add_to_group("nav_ignore")
	graph.bake()
	check(not graph.find_path(LEFT, RIGHT).is_complete(), "in the group")


func test_the_cell_size_comes_from_the_colliding_layer_with_the_most_tiles() -> void:
	build(BANKS)
	tiles.scale = Vector2(3, 3)
	var small := Levels.layer(["##"])
	var scenery := Levels.layer([".".repeat(40)])
	for layer in [small, scenery]:
		world.add_child(layer)
	check_eq(graph.get_effective_cell_size(), 48.0, "before the bake")
	await ticks(2)
	check_eq(graph.get_effective_cell_size(), 48.0)
	check_eq(graph.cell_size, 0.0)


func test_the_cell_size_is_16_without_tiles_and_may_be_set() -> void:
	build([])
	world.add_child(Levels.block(Rect2(0, 16, 400, 16)))
	check_eq(graph.get_effective_cell_size(), 16.0)
	graph.cell_size = 24.5
	graph.bake()
	check_eq(graph.get_effective_cell_size(), 24.5)
	check_near(graph.find_path(LEFT, LEFT + Vector2(245, 0)).get_duration(), 2.0, 0.01)
	graph.cell_size = 0
	graph.bake()
	check_eq(graph.get_effective_cell_size(), 16.0)


func test_a_query_uses_the_graph_s_mask_and_an_agent_its_body_s() -> void:
	build(BANKS)
	_add_bridge().collision_layer = 0b10
	check(graph.find_path(LEFT, RIGHT).is_complete(), "the default is all layers")
	graph.collision_mask = 0b01
	check(not graph.find_path(LEFT, RIGHT).is_complete())
	var walker := spawn(LEFT)
	await check_no_way(walker, RIGHT)
	walker.collision_mask = 0b11
	await check_trip(walker, RIGHT)


func test_agents_in_the_scene_and_listed_ones_need_no_second_bake() -> void:
	build(BANKS)
	var bakes := record_bakes()
	var scene := Scenes.pack(Scenes.enemy(profile({move_speed = 7.0})))
	var quick := profile({move_speed = 9.0})
	graph.agent_scenes = [scene]
	graph.profiles = [quick]
	spawn(LEFT, Walker.new("circle"))
	await seconds(15)
	check_eq(bakes.size(), 1)
	var late := scene.instantiate()
	late.position = LEFT
	world.add_child(late)
	check(late.get_node("Agent").find_path(Levels.feet(2, 0)).is_complete())
	check(graph.find_path(LEFT, Levels.feet(2, 0), quick).is_complete())
	await ticks(5)
	check_eq(bakes.size(), 1)


func test_an_unforeseen_agent_is_baked_for_once_however_many_arrive() -> void:
	build(BANKS)
	var bakes := record_bakes()
	await ticks(3)
	var trips := []
	for index in 5:
		var walker := Walker.new("capsule", Vector2(10, 30), profile({move_speed = 7.0}))
		trips.append([spawn(LEFT + Vector2(index * 1.37, 0), walker), Levels.feet(2, 0)])
		await ticks(2)
	await check_trips(trips)
	check_eq(bakes.size(), 2)


func test_each_agent_finds_the_graph_of_the_level_that_it_is_in() -> void:
	var trips := []
	for x in [0, 2000]:
		var level := Node2D.new()
		level.add_child(Levels.layer(BANKS))
		level.get_child(0).position.x = x
		level.add_child(NavGraph2D.new())
		world.add_child(level)
		trips.append([spawn(LEFT + Vector2(x, 0)), Levels.feet(2, 0) + Vector2(x, 0)])
	await check_trips(trips)
	trips[0][0].agent.teleport(LEFT + Vector2(2000, 0))
	await check_trip(trips[0][0], trips[1][1], "after a teleport to the other level")


func test_a_graph_in_another_world_is_not_used() -> void:
	var elsewhere := SubViewport.new()
	elsewhere.add_child(NavGraph2D.new())
	elsewhere.add_child(Levels.layer(["", "############"]))
	world.add_child(elsewhere)
	build(BANKS)
	graph.position = Vector2(5000, 5000)
	await check_no_way(spawn(LEFT), RIGHT)


func test_an_assigned_graph_wins_until_it_is_freed() -> void:
	build(BANKS)
	var bridge := _add_bridge()
	var wary := NavGraph2D.new()
	wary.position = Vector2(5000, 5000)
	world.add_child(wary)
	wary.ignored = [wary.get_path_to(bridge)]
	var walker := spawn(LEFT)
	walker.agent.graph = wary
	await check_no_way(walker, RIGHT)
	wary.free()
	check_eq(walker.agent.graph, null)
	await check_trip(walker, RIGHT)


func _add_bridge() -> StaticBody2D:
	var bridge := Levels.block(Levels.cells(3, 1, 6, 1))
	world.add_child(bridge)
	return bridge
