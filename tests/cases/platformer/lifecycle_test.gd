extends "res://tests/support/platformer_case.gd"
## Nodes that are spawned, scripted, paused, loaded, copied and pooled keep working.

const Scenes := preload("res://tests/fixtures/scenes.gd")
const LEVEL := ["            ", "        ####", "###  #######", "###  #######"]
const START := Vector2(24, 32)
const GOAL := Vector2(168, 16)


class Eager:
	extends Walker

	func _ready() -> void:
		agent.move_to(GOAL)


class ScriptedAgent:
	extends NavAgent2D
	var calls := {}

	func _ready() -> void:
		calls.ready = true

	func _physics_process(_delta: float) -> void:
		calls.physics = true


class ScriptedGraph:
	extends NavGraph2D
	var calls := {}

	func _ready() -> void:
		calls.ready = true

	func _physics_process(_delta: float) -> void:
		calls.physics = true


func test_an_order_in_ready_is_carried_out_from_the_air_or_from_inside_a_tile() -> void:
	var level := Node2D.new()
	var walkers := []
	for at in [START, START + Vector2(0, -100), START + Vector2(0, 7), Vector2(128, 32)]:
		walkers.append(Eager.new())
		walkers[-1].position = at
		level.add_child(walkers[-1])
	level.add_child(NavGraph2D.new())
	level.add_child(Levels.layer(LEVEL))
	world.add_child(level)
	await until(func(): return walkers.all(func(it): return it.results), 10)
	for walker in walkers:
		check_eq(walker.results, [NavAgent2D.RESULT_ARRIVED], "from %s" % walker.trail[0])
		check_near(walker.position, GOAL, 1.0, "from %s" % walker.trail[0])


func test_an_order_given_before_it_enters_the_tree_is_carried_out() -> void:
	build(LEVEL)
	var walker := Walker.new()
	walker.agent.teleport(START)
	walker.agent.move_to(GOAL)
	world.add_child(walker)
	check_arrival(walker, await result_of(walker), GOAL)


func test_scripts_with_their_own_ready_and_physics_process_do_not_stop_them() -> void:
	world.add_child(Levels.layer(LEVEL))
	var scripted_graph := ScriptedGraph.new()
	world.add_child(scripted_graph)
	var walker := spawn(START)
	walker.agent.free()
	var agent := ScriptedAgent.new()
	walker.add_child(agent)
	agent.move_to(GOAL)
	await ticks(5)
	agent.set_physics_process(false)
	check_eq(await agent.move_finished, NavAgent2D.RESULT_ARRIVED)
	check_eq([agent.calls.size(), scripted_graph.calls.size()], [2, 2])


func test_pausing_the_tree_freezes_it_even_in_mid_jump() -> void:
	await _check_freezes(func(_walker, is_frozen): get_tree().paused = is_frozen)


func test_disabling_the_process_mode_freezes_it_even_in_mid_jump() -> void:
	for pick in [func(it): return it.agent, func(it): return it, func(_it): return world]:
		await _check_freezes(
			func(walker, is_frozen):
				var mode := PROCESS_MODE_DISABLED if is_frozen else PROCESS_MODE_INHERIT
				pick.call(walker).process_mode = mode
		)
		empty_world()


func test_a_scene_loaded_on_a_thread_runs() -> void:
	var folder := DirAccess.create_temp("surefoot")
	for extension in ["tscn", "scn"]:
		var file := folder.get_current_dir().path_join("level." + extension)
		check_eq(ResourceSaver.save(Scenes.pack(_make_level()), file), OK)
		var level: Node = (await load_on_a_thread(file)).instantiate()
		world.add_child(level)
		await _check_level_runs(level)
		empty_world()


func test_a_scene_instantiated_on_a_thread_runs() -> void:
	var thread := Thread.new()
	var scene := Scenes.pack(_make_level())
	thread.start(func(): return scene.instantiate())
	while thread.is_alive():
		await ticks(1)
	var level: Node = thread.wait_to_finish()
	world.add_child(level)
	await _check_level_runs(level)


func test_a_duplicate_of_a_running_level_uses_its_own_nodes() -> void:
	var level := _make_level()
	world.add_child(level)
	await ticks(5)
	var copy := level.duplicate()
	copy.position.y = 1000
	world.add_child(copy)
	level.free()
	await _check_level_runs(copy)


func test_a_duplicate_of_a_busy_agent_starts_without_an_order() -> void:
	build(LEVEL)
	var enemy := Scenes.enemy()
	world.add_child(enemy)
	var agent: NavAgent2D = enemy.get_node("Agent")
	agent.teleport(START)
	agent.move_to(GOAL)
	await ticks(5)
	var copy := enemy.duplicate()
	world.add_child(copy)
	check(not copy.get_node("Agent").is_moving())
	check_eq(await agent.move_finished, NavAgent2D.RESULT_ARRIVED)
	copy.get_node("Agent").move_to(GOAL)
	check_eq(await copy.get_node("Agent").move_finished, NavAgent2D.RESULT_ARRIVED)


func test_a_body_that_is_reparented_at_any_moment_keeps_its_order() -> void:
	build(LEVEL)
	var holder := Node2D.new()
	holder.position = Vector2(500, -70)
	world.add_child(holder)
	var walkers := []
	for index in 40:
		walkers.append(spawn(START, Eager.new()))
	for walker in walkers:
		await ticks(2)
		walker.reparent(holder)
	await until(func(): return walkers.all(func(it): return it.results), 10)
	for index in walkers.size():
		check_eq(
			walkers[index].results, [NavAgent2D.RESULT_ARRIVED], "after %d ticks" % (index * 2)
		)


func test_an_agent_that_is_moved_to_another_body_drives_that_one() -> void:
	build(LEVEL)
	var first := spawn(START)
	var second := spawn(START, Walker.new("capsule", Vector2(10, 28)))
	second.agent.free()
	await ticks(5)
	first.agent.reparent(second)
	first.agent.move_to(GOAL)
	check_eq(await result_of(first), NavAgent2D.RESULT_ARRIVED)
	check_near(second.position, GOAL, 1.0)
	check_near(first.position, START, 0.2)


func test_a_pooled_body_works_each_time_that_it_comes_back() -> void:
	build(LEVEL)
	var walker := spawn(START)
	for life in 3:
		walker.agent.move_to(GOAL)
		await reach_state(walker, NavAgent2D.STATE_JUMPING)
		world.remove_child(walker)
		await ticks(10)
		spawn(START, walker)
		walker.agent.teleport(START)
		await check_trip(walker, GOAL, "life %d" % life)
		walker.agent.teleport(START)


func test_a_level_that_is_taken_out_and_put_back_elsewhere_works() -> void:
	var level := _make_level()
	world.add_child(level)
	await ticks(5)
	world.remove_child(level)
	await ticks(5)
	level.position = Vector2(700, 300)
	world.add_child(level)
	await _check_level_runs(level)


func test_an_agent_outlives_its_level_and_works_in_the_next() -> void:
	build(["     ", "     ", "#####"])
	var walker := spawn(START)
	await check_trip(walker, Levels.feet(4, 1))
	graph.free()
	tiles.free()
	await ticks(2)
	build(LEVEL)
	walker.agent.teleport(START)
	await check_trip(walker, GOAL)


func _check_freezes(set_frozen: Callable) -> void:
	build(LEVEL)
	var walker := spawn(START, Eager.new())
	await reach_state(walker, NavAgent2D.STATE_JUMPING)
	await ticks(3)
	set_frozen.call(walker, true)
	var frozen_at := walker.position
	await ticks(90)
	check_eq(walker.position, frozen_at)
	set_frozen.call(walker, false)
	check_arrival(walker, await result_of(walker), GOAL)


func _make_level() -> Node2D:
	var level := Node2D.new()
	var enemy := Scenes.enemy(profile({move_speed = 7.0}))
	enemy.position = START + Vector2(0, -12)
	var own_graph := NavGraph2D.new()
	for node in [Levels.layer(LEVEL), own_graph, enemy]:
		level.add_child(node, true)
	own_graph.source_root = level
	own_graph.profiles = [profile({jump_height = 2.0})]
	own_graph.agent_scenes = [Scenes.pack(Scenes.enemy())]
	enemy.get_node("Agent").graph = own_graph
	return level


func _check_level_runs(level: Node2D) -> void:
	var agent: NavAgent2D = level.get_node("Enemy/Agent")
	check_eq(agent.graph, level.get_node("NavGraph2D"))
	check_eq(agent.graph.source_root, level)
	check_eq(agent.profile.move_speed, 7.0)
	agent.move_to(level.position + GOAL)
	check(await until(func(): return not agent.is_moving(), 10))
	check_near(agent.get_feet_position(), level.position + GOAL, 1.0)
