extends "res://tests/support/platformer_case.gd"
## What an agent tells its game, and what the game may do in reply.

const LEVEL := ["            ", "      ##    ", "      ##    ", "############"]
const START := Vector2(40, 48)
const TOP := Vector2(112, 16)
const BEYOND := Vector2(184, 48)
const SIGNALS := [
	"move_finished", "state_changed", "facing_changed", "link_started", "jumped", "landed"
]


func test_a_trip_tells_each_state_and_link_in_order() -> void:
	build(LEVEL)
	var walker := spawn(START)
	await check_trip(walker, BEYOND)
	var walk := NavAgent2D.STATE_WALKING
	var fall := NavAgent2D.STATE_FALLING
	check_eq(
		walker.states,
		[walk, NavAgent2D.STATE_JUMPING, fall, walk, fall, walk, NavAgent2D.STATE_IDLE]
	)
	var step := NavPath2D.LINK_WALK
	check_eq(walker.links, [step, NavPath2D.LINK_JUMP, step, NavPath2D.LINK_FALL, step])
	check_eq([walker.jumps, walker.landings], [1, 2])


func test_the_state_agrees_with_the_body_and_with_the_last_signal_on_every_tick() -> void:
	build(LEVEL)
	var walker := spawn(START)
	walker.agent.move_to(BEYOND)
	await reach_state(walker, NavAgent2D.STATE_WALKING)
	while walker.agent.is_moving():
		var state := walker.agent.get_state()
		check_eq(state, walker.states[-1])
		if state == NavAgent2D.STATE_JUMPING:
			check(walker.velocity.y <= 0 and not walker.is_on_floor(), "jumping")
		elif state == NavAgent2D.STATE_FALLING:
			# A fall starts a hair above the ledge.
			check(walker.velocity.y > -6 and not walker.is_on_floor(), "falling")
		else:
			check(walker.is_on_floor(), "state %d in the air" % state)
		await ticks(1)


func test_it_faces_the_way_that_it_goes_and_keeps_facing_it() -> void:
	build(LEVEL)
	var walker := spawn(BEYOND)
	var turns := []
	walker.agent.facing_changed.connect(func(direction): turns.append(direction))
	check_eq(walker.agent.get_facing(), 1)
	await check_trip(walker, START)
	await seconds(0.5)
	check_eq([turns, walker.agent.get_facing()], [[-1], -1])
	await check_trip(walker, BEYOND)
	check_eq([turns, walker.agent.get_facing()], [[-1, 1], 1])


func test_an_agent_that_is_placed_on_the_floor_says_nothing() -> void:
	build(LEVEL)
	var walker := spawn(START)
	await seconds(1)
	check_eq([walker.states, walker.results, walker.landings], [[], [], 0])


func test_a_handler_may_read_everything() -> void:
	var read := func(walker):
		for object in [walker.agent, graph]:
			for property in object.get_property_list():
				object.get(property.name)
		for method in ["is_moving", "get_state", "get_feet_position", "get_current_path"]:
			walker.agent.call(method)
		check(walker.agent.find_path(TOP).is_complete())
		check(graph.find_path(START, TOP, profile({move_speed = 6.0})).is_complete())
	await _check_handlers(read, START, [NavAgent2D.RESULT_ARRIVED], [NavAgent2D.RESULT_ARRIVED])


func test_an_order_from_a_handler_wins() -> void:
	var arrived := NavAgent2D.RESULT_ARRIVED
	await _check_handlers(func(it): it.agent.move_to(TOP), TOP, [arrived], [arrived, arrived])


func test_a_handler_may_stop_and_order_again() -> void:
	var restart := func(walker):
		walker.agent.stop()
		walker.agent.move_to(TOP)
	var arrived := NavAgent2D.RESULT_ARRIVED
	await _check_handlers(restart, TOP, [NavAgent2D.RESULT_CANCELLED, arrived], [arrived, arrived])


func test_a_handler_may_teleport() -> void:
	await _check_handlers(
		func(walker): walker.agent.teleport(TOP),
		TOP,
		[NavAgent2D.RESULT_CANCELLED],
		[NavAgent2D.RESULT_ARRIVED]
	)


func test_a_handler_may_rebake_suspend_and_change_settings() -> void:
	var meddle := func(walker):
		Levels.paint(tiles, Vector2i(walker.get_index(), 8), "#")
		graph.bake()
		walker.agent.profile = profile({move_speed = 6.0})
		walker.agent.suspend()
		walker.agent.resume()
		walker.agent.speed_multiplier = 1.5
	await _check_handlers(meddle, START, [NavAgent2D.RESULT_ARRIVED], [NavAgent2D.RESULT_ARRIVED])


func test_a_handler_may_take_the_body_out_of_the_tree_and_put_it_back() -> void:
	var pool := func(walker):
		world.remove_child(walker)
		world.add_child(walker)
	await _check_handlers(pool, START, [NavAgent2D.RESULT_ARRIVED], [NavAgent2D.RESULT_ARRIVED])


func test_a_handler_may_queue_free_the_agent_the_body_or_the_level() -> void:
	for signal_name in SIGNALS:
		for victim in ["agent", "body", "level"]:
			var level := Node2D.new()
			world.add_child(level)
			level.add_child(Levels.layer(LEVEL))
			level.add_child(NavGraph2D.new())
			var walker := Walker.new()
			walker.position = Levels.feet(8, 2)
			level.add_child(walker)
			var node: Node = {agent = walker.agent, body = walker, level = level}[victim]
			var id := node.get_instance_id()
			walker.agent.connect(signal_name, func(_value = null): node.queue_free())
			walker.agent.move_to(TOP)
			var is_gone := await until(func(): return not is_instance_id_valid(id), 5)
			check(is_gone, "%s from %s" % [victim, signal_name])
			empty_world()


func test_a_patrol_of_orders_from_move_finished_goes_on() -> void:
	build(LEVEL)
	var walker := spawn(START)
	var posts := [START, BEYOND]
	walker.agent.move_finished.connect(
		func(_result): walker.agent.move_to(posts[walker.results.size() % 2])
	)
	walker.agent.move_to(START)
	await until(func(): return walker.results.size() == 5, 20)
	check_eq(walker.results.count(NavAgent2D.RESULT_ARRIVED), 5)


func test_retrying_an_unreachable_order_from_move_finished_does_not_hang() -> void:
	build(LEVEL)
	var walker := spawn(START)
	walker.agent.move_finished.connect(func(_result): walker.agent.move_to(Vector2(900, 0)))
	walker.agent.move_to(Vector2(900, 0))
	await ticks(30)
	check(walker.results.size() in range(1, 31), "%d results" % walker.results.size())


func test_a_handler_of_baked_may_query_order_and_bake_again() -> void:
	build(LEVEL)
	var walker := spawn(START)
	var act := func():
		check(graph.is_baked())
		check(graph.find_path(START, TOP, profile({move_speed = 6.0})).is_complete())
		check(walker.agent.find_path(TOP).is_complete())
		walker.agent.teleport(BEYOND)
		walker.agent.move_to(TOP)
		graph.bake()
	graph.baked.connect(act, CONNECT_ONE_SHOT)
	check_arrival(walker, await result_of(walker), TOP)


func test_a_handler_of_baked_may_queue_free_the_graph() -> void:
	build(LEVEL)
	var walker := spawn(START)
	graph.baked.connect(graph.queue_free)
	await seconds(1)
	check(not is_instance_valid(graph))
	check_near(walker.position, START, 0.2)


# One walker for each signal sets out for START, and `action` runs when it first emits that signal.
func _check_handlers(action: Callable, end: Vector2, results: Array, if_finished: Array) -> void:
	build(LEVEL)
	var walkers := {}
	var handled := []
	for signal_name in SIGNALS:
		var walker := spawn(BEYOND)
		var handler := func(_value = null):
			handled.append(signal_name)
			action.call(walker)
		walker.agent.connect(signal_name, handler, CONNECT_ONE_SHOT)
		walker.agent.move_to(START)
		walkers[signal_name] = walker
	await seconds(6)
	check_eq(handled.size(), SIGNALS.size())
	for signal_name in SIGNALS:
		var expected := if_finished if signal_name == "move_finished" else results
		check_eq(Array(walkers[signal_name].results), expected, signal_name)
		check_near(walkers[signal_name].position, end, 1.0, signal_name)
