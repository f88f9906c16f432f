extends "res://tests/support/enemy_case.gd"
## `free()` from the game's code while one of our nodes is running.

const Platforms := preload("res://tests/fixtures/platforms.gd")
const AGENTS := ["NavAgent2D", "FlyingAgent2D"]
## The signals that a plain trip emits.
const FLYER_SIGNALS := ["move_finished", "state_changed", "facing_changed"]
const WALKER_SIGNALS := [
	"move_finished", "state_changed", "facing_changed", "link_started", "jumped", "landed"
]


class Engager:
	extends CustomBehaviour2D

	func _engage(_target: Node2D, _delta: float) -> void:
		get_parent().free()


class Mourner:
	extends NavAgent2D
	var notices := []

	func _notification(what: int) -> void:
		if what == NOTIFICATION_PREDELETE:
			notices.append(what)


class Lift:
	extends Node2D
	var victim: Node
	var calls_left := -1

	func get_stop_count() -> int:
		return _answer(2)

	func get_stop_position(stop: int) -> Vector2:
		return _answer(Vector2(80, 160 - 48 * stop))

	func get_width() -> float:
		return _answer(32.0)

	func get_cycle_time() -> float:
		return _answer(4.0)

	func get_travel_time(_from: int, _to: int) -> float:
		return _answer(1.0)

	func is_docked_at(stop: int) -> bool:
		return _answer(stop == 0)

	func get_travel_velocity() -> Vector2:
		return _answer(Vector2.ZERO)

	func get_top_center() -> Vector2:
		return _answer(Vector2(80, 160))

	func _answer(value: Variant) -> Variant:
		calls_left -= 1
		if calls_left == 0:
			victim.free()
		return value


func test_any_signal_of_a_walker_may_free_its_body() -> void:
	build_room({Rect2i(4, ROW, 1, 1): "#"})
	var agents := []
	for event in WALKER_SIGNALS:
		var walker := spawn(at(6))
		_free_on(walker.agent, event, walker)
		walker.agent.move_to(at(2))
		agents.append(walker.agent)
	await _check_all_go(agents)


func test_any_signal_of_a_flyer_may_free_its_body() -> void:
	build_room()
	var agents := []
	for event in FLYER_SIGNALS:
		var body := _spawn_body("FlyingAgent2D")
		_free_on(body.agent, event, body)
		body.agent.move_to(at(2, 5))
		agents.append(body.agent)
	await _check_all_go(agents)


func test_the_level_may_be_freed_after_an_await() -> void:
	for kind in AGENTS:
		build_room()
		var bodies := [_spawn_body(kind), _spawn_body(kind)]
		var agent: Node = bodies[0].agent
		agent.debug_draw = true
		for body in bodies:
			body.agent.move_to(at(4))
		await agent.move_finished
		empty_world()
		check(agent.is_queued_for_deletion() and not agent.is_inside_tree())
		await ticks(1)
		check(not is_instance_valid(agent), kind)


func test_a_signal_from_within_a_method_may_free_the_body() -> void:
	build_room()
	var calls := {
		stop = [],
		teleport = [at(3)],
		suspend = [1.0],
		apply_knockback = [Vector2(50, -50), 1.0],
		set_enabled = [false],
	}
	for kind in AGENTS:
		for method in calls:
			var body := _spawn_body(kind)
			var agent: Node = body.agent
			agent.move_to(at(30))
			await ticks(5)
			_free_on(agent, "state_changed", body)
			_free_on(agent, "move_finished", body)
			agent.callv(method, calls[method])
			await _check_all_go([agent], method)


func test_a_freed_agent_says_no_more_and_its_script_is_told_once() -> void:
	build_room()
	var agent := Mourner.new()
	var body := Enemy.new(agent)
	body.position = at(6)
	world.add_child(body)
	var notices := agent.notices
	var heard := []
	await ticks(2)
	agent.move_to(at(2))
	_free_on(agent, "facing_changed", body)
	_free_on(agent, "link_started", body)
	_free_on(agent, "state_changed", body)
	for event in ["facing_changed", "link_started", "state_changed"]:
		agent.connect(event, func(_value): heard.append(event))
	agent.tree_exited.connect(func(): heard.push_front("tree_exited"))
	await _check_all_go([agent])
	check_eq(heard.size(), 2, "only the signal that freed it may be heard: %s" % [heard])
	check_eq(heard[0], "tree_exited")
	check_eq(notices.size(), 1)


func test_a_node_that_is_not_running_is_destroyed_at_once() -> void:
	build_room()
	var walker := spawn(at(6))
	var other := spawn(at(8))
	var agent := other.agent
	walker.agent.move_to(at(5))
	await walker.agent.move_finished
	other.free()
	check(not is_instance_valid(agent))
	await ticks(1)


func test_any_signal_of_a_behaviour_or_of_its_agent_may_free_the_body() -> void:
	build_room()
	var player := spawn_player(at(10))
	var nodes := []
	for kind in KINDS:
		for event in ["state_changed", "target_detected", "attack_started", "attack_hit", "fired"]:
			if ClassDB.class_has_signal(kind, event):
				var enemy := spawn_enemy(kind, at(15), RELENTLESS)
				_free_on(enemy.mind, event, enemy)
				nodes.append_array([enemy.mind, enemy.agent])
		var turning := spawn_enemy(kind, at(15), RELENTLESS)
		_free_on(turning.agent, "facing_changed", turning)
		nodes.append_array([turning.mind, turning.agent])
		var dismissed := spawn_enemy(kind, at(15), RELENTLESS)
		_free_on(dismissed.agent, "facing_changed", dismissed.mind)
		nodes.append(dismissed.mind)
	await _check_all_go(nodes)
	for kind in KINDS:
		var enemy := spawn_enemy(kind, at(25), RELENTLESS)
		_free_on(enemy.mind, "target_lost", enemy)
		nodes.append(enemy.mind)
	await seconds(0.5)
	player.free()
	await _check_all_go(nodes, "target_lost")


func test_a_stun_or_a_switch_may_free_the_body_or_the_agent() -> void:
	build_room()
	spawn_player(at(35))
	for kind in KINDS:
		for call in [["stun", 1.0], ["set_enabled", false]]:
			for part in ["body", "agent"]:
				var enemy := spawn_enemy(kind, at(3), RELENTLESS)
				await seconds(0.5)
				var victim: Node = enemy if part == "body" else enemy[part]
				var source: Node = enemy.mind if part == "agent" else enemy.agent
				_free_on(source, "state_changed", victim)
				allow_message("has no agent to drive")
				enemy.mind.call(call[0], call[1])
				await _check_all_go([victim], "%s, %s, %s" % [kind, call, part])
				if is_instance_valid(enemy):
					enemy.free()


func test_engage_may_free_the_body() -> void:
	build_room()
	spawn_player(at(8))
	var enemy := Enemy.new(NavAgent2D.new(), Engager.new())
	enemy.position = at(6)
	world.add_child(enemy)
	await _check_all_go([enemy.mind, enemy.agent])


func test_a_projectile_or_a_platform_may_be_freed_with_its_parent() -> void:
	build_room()
	var shot := EnemyProjectile2D.new()
	shot.position = at(3, 5)
	_free_on(shot, "impact", _add_in_a_holder(shot))
	shot.launch(Vector2(-200, 0))
	var nodes := [shot]
	for event in ["departed", "docked"]:
		var platform := Platforms.make([at(20), at(20, 7)], {wait_time = 0.2}, 32.0)
		_free_on(platform, event, _add_in_a_holder(platform))
		nodes.append(platform)
	await _check_all_go(nodes)


func test_the_level_may_be_freed_when_a_bake_ends() -> void:
	for way in ["bake", "bake_async", "callback"]:
		build_room()
		graph.debug_draw = true
		graph.reparent(_add_in_a_holder(Node.new()))
		graph.source_root = world
		await ticks(2)
		if way == "callback":
			graph.bake_async(empty_world)
		else:
			_free_on(graph, "baked", graph.get_parent())
			graph.call(way)
		await _check_all_go([graph], way, 1e4)
		empty_world()


func test_a_platforms_script_may_free_the_graph_or_the_body_that_is_asking() -> void:
	allow_message("none of its stops is a dock")
	allow_message("there is no NavGraph2D")
	for is_graph in [true, false]:
		for calls in [1, 3, 12, 16, 22]:
			build_room()
			var lift := Lift.new()
			world.add_child(lift)
			graph.add_moving_platform(lift)
			var walker := spawn(at(10))
			var holder := _add_in_a_holder(Node.new())
			graph.reparent(holder)
			graph.source_root = world
			graph.debug_draw = true
			lift.victim = holder if is_graph else walker
			lift.calls_left = calls
			var node: Node = graph if is_graph else walker.agent
			walker.agent.find_path(at(12))
			await _check_all_go([node], "after %d calls" % calls)
			empty_world()


func _spawn_body(agent_class: String) -> Enemy:
	var body := Enemy.new(ClassDB.instantiate(agent_class))
	body.position = at(6)
	world.add_child(body)
	return body


func _add_in_a_holder(node: Node) -> Node:
	var holder := Node2D.new()
	holder.add_child(node)
	world.add_child(holder)
	return holder


func _free_on(source: Node, event: String, victim: Node) -> void:
	var id := victim.get_instance_id()
	source.connect(
		event,
		func(_a = null, _b = null, _c = null):
			if is_instance_id_valid(id):
				instance_from_id(id).free()
	)


func _check_all_go(nodes: Array, message := "", max_seconds := 15.0) -> void:
	var left := func(): return nodes.filter(func(node): return is_instance_valid(node))
	await until(func(): return left.call().is_empty(), max_seconds)
	check_eq(left.call(), [], message)
