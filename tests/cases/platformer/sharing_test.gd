extends "res://tests/support/platformer_case.gd"
## Agents that are nearly equal, and the graphs that they share.

const COURSE := [
	"                              ",
	"                              ",
	"                     ###      ",
	"        /##    ---            ",
	"###########  ########   ######",
]


func test_a_varied_crowd_bakes_few_graphs_and_all_of_it_arrives() -> void:
	for kind in ["box", "capsule", "circle"]:
		build(COURSE)
		var walkers := _crowd(kind, 30)
		await ticks(3)
		check(_graph_count() <= 12, "%d graphs for %s" % [_graph_count(), kind])
		for walker in walkers:
			walker.agent.move_to(Levels.feet(28, 3))
		await until(func(): return walkers.all(func(it): return it.results), 20.0)
		for walker in walkers:
			check_eq(
				walker.results, [NavAgent2D.RESULT_ARRIVED], str(walker.shape.shape.get_rect())
			)
		empty_world()


func test_a_handful_of_agents_keep_their_own_graphs() -> void:
	build(COURSE)
	for index in 4:
		spawn_with(Levels.feet(1, 3), {move_speed = 5.1 + 0.1 * index})
	await ticks(3)
	check_eq(_graph_count(), 4)


func test_an_agent_that_shares_a_graph_walks_at_its_own_speed() -> void:
	build(COURSE)
	_crowd("box", 4)
	await ticks(3)
	var walker := spawn_with(Levels.feet(0, 3), {move_speed = 6.1})
	walker.agent.move_to(Levels.feet(7, 3))
	await seconds(0.6)
	check_near(walker.velocity.x, 6.1 * Levels.CELL, 0.1)


func test_an_agent_still_makes_a_jump_that_only_its_own_speed_allows() -> void:
	build(["", "####    ######            ####"])
	for index in 4:
		spawn_with(Levels.feet(1, 0), {move_speed = 4.3 + 0.1 * index})
	await ticks(3)
	var asking := spawn_with(Levels.feet(1, 0), {move_speed = 4.95})
	var going := spawn_with(Levels.feet(1, 0), {move_speed = 4.97})
	await ticks(3)
	var before := _graph_count()
	check(not asking.agent.find_path(Levels.feet(28, 0)).is_complete())
	check_eq(_graph_count(), before + 1, "only the best of its class is baked")
	check(asking.agent.find_path(Levels.feet(12, 0)).is_complete())
	going.agent.move_to(Levels.feet(12, 0))
	await until(func(): return going.results, 10.0)
	check_eq(going.results, [NavAgent2D.RESULT_ARRIVED])


func test_an_asset_has_the_graph_of_each_placed_agent() -> void:
	build(COURSE)
	_crowd("box", 8)
	await ticks(3)
	graph.baked_data = graph.bake_to_data()
	check(not graph.is_baked_data_stale())


func _crowd(kind: String, count: int) -> Array:
	var random := RandomNumberGenerator.new()
	random.seed = 3
	var walkers := []
	for index in count:
		var size := Vector2(12.8, 14.4) * random.randf_range(0.8, 1.2)
		var own := profile({move_speed = random.randf_range(4.0, 6.0)})
		walkers.append(spawn(Levels.feet(1, 3), Walker.new(kind, size, own)))
	return walkers


func _graph_count() -> int:
	return SurefootProbe.graph_count(graph)
