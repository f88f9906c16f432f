extends "res://tests/support/enemy_case.gd"
## Enemies that are disabled, have no graph yet, or meet something that the graph does not know.

const THROUGH_DOORS := {patrol_radius = 0.0, require_line_of_sight = false}


func test_a_stun_ends_on_time_while_the_agent_is_disabled() -> void:
	for kind in KINDS:
		build_room()
		spawn_player(at(16))
		var enemy := spawn_enemy(kind, at(10))
		await seconds(0.3)
		enemy.mind.stun(0.3)
		enemy.agent.enabled = false
		await check_stun_ends(enemy, kind)
		enemy.agent.enabled = true
		check(await hits_again(enemy), kind)
		clear()


func test_a_stun_ends_on_time_before_the_graph_has_baked() -> void:
	for kind in KINDS:
		build_room()
		graph.bake_mode = NavGraph2D.BAKE_MANUAL
		var enemy := spawn_enemy(kind, at(10))
		enemy.mind.stun(0.3)
		await check_stun_ends(enemy, kind)
		check(not graph.is_baked(), kind)
		clear()


func test_disabling_loses_the_target_so_that_the_signals_alternate() -> void:
	build_room()
	spawn_player(at(17))
	var enemy := spawn_enemy("CustomBehaviour2D", at(10))
	await seconds(0.2)
	enemy.mind.enabled = false
	check_eq(enemy.events, ["target_detected", "target_lost"])
	enemy.mind.enabled = true
	await seconds(0.2)
	world.remove_child(enemy)
	world.add_child(enemy)
	await seconds(0.2)
	check_eq(
		enemy.events,
		["target_detected", "target_lost", "target_detected", "target_lost", "target_detected"]
	)


func test_it_gives_up_at_an_unbaked_door_and_tries_again_later() -> void:
	for kind in KINDS:
		for paces in [false, true]:
			var label := "%s, paces: %s" % [kind, paces]
			build_room({Rect2i(1, 3, 38, 1): "#"})
			var door := add_unbaked_block(Levels.cells(13, 4, 1, 6))
			var player := spawn_player(at(24))
			var detection := {patrol_radius = 0.0, detection_range = 20.0, give_up_range = 30.0}
			var enemy := spawn_enemy(kind, at(10), detection.merged(THROUGH_DOORS))
			if paces:
				player.agent.move_finished.connect(
					func(_result): player.agent.move_to(at(27 if player.position < at(25) else 24))
				)
				player.agent.move_to(at(27))
			check(await enters(enemy, GroundChaser.STATE_RETURN, 20.0), label)
			check(await enters(enemy, GroundChaser.STATE_IDLE, 4.0), label)
			check_eq(enemy.events, ["target_detected", "target_lost"], label)
			door.free()
			check(await until(func(): return "attack_started" in enemy.events, 15.0), label)
			clear()


func test_a_target_that_comes_through_the_unbaked_door_is_noticed_at_once() -> void:
	build_room()
	add_unbaked_block(Levels.cells(13, 0, 1, 10))
	var player := spawn_player(at(16))
	var enemy := spawn_enemy("GroundChaser", at(9), THROUGH_DOORS)
	check(await enters(enemy, GroundChaser.STATE_RETURN))
	check(await enters(enemy, GroundChaser.STATE_IDLE))
	player.agent.teleport(at(12))
	check(await hits_again(enemy, 1.5))


func test_it_keeps_its_target_on_a_long_way_round_an_unbaked_door() -> void:
	build_room({Rect2i(4, 7, 26, 1): "#"})
	add_unbaked_block(Levels.cells(22, 8, 1, 2))
	spawn_player(at(25))
	var detection := RELENTLESS.merged({memory_time = 1.0, give_up_range = 100.0}, true)
	var enemy := spawn_enemy("GroundChaser", at(19), detection)
	enemy.agent.profile = profile({jump_height = 4.0})
	check(await hits_again(enemy, 25.0))
	check(not "target_lost" in enemy.events)


func test_a_shooter_that_is_cornered_by_an_unbaked_door_keeps_its_target() -> void:
	build_room()
	add_unbaked_block(Levels.cells(13, 0, 1, 10))
	spawn_player(at(16))
	var detection := {patrol_radius = 0.0, memory_time = 0.5}
	var enemy := spawn_enemy("RangedShooter", at(14), detection, {fire_cooldown = 3.0})
	await seconds(12.0)
	check(enemy.hits() >= 2 and not "target_lost" in enemy.events, str(enemy.events))


func check_stun_ends(enemy: Enemy, label: String) -> void:
	await seconds(0.2)
	check(enemy.mind.is_stunned(), label)
	await seconds(0.2)
	check(not enemy.mind.is_stunned() and not enemy.agent.is_suspended(), label)
	check_eq(enemy.agent.get_state(), NavAgent2D.STATE_IDLE, label)
