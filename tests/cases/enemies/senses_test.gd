extends "res://tests/support/enemy_case.gd"
## The view angle, alerts and searching.

const IDLE := GroundChaser.STATE_IDLE
const CHASE := GroundChaser.STATE_CHASE
const RETURN := GroundChaser.STATE_RETURN
const SEARCH := GroundChaser.STATE_SEARCH
const DEAF := {patrol_radius = 0.0, detection_range = 0.5}
const SEARCHER := {patrol_radius = 0.0, search_time = 2.0}


func test_it_notices_only_what_is_within_its_view_angle() -> void:
	build_room({Rect2i(16, 6, 2, 1): "-"})
	var player := spawn_player(at(11))
	var enemy := spawn_enemy("GroundChaser", at(15), {patrol_radius = 0.0, view_angle = 90.0})
	for place in [at(11), at(17, 5)]:
		player.agent.teleport(place)
		await seconds(0.5)
		check_eq(enemy.events, [])
	player.agent.teleport(at(11))
	enemy.agent.face(-1)
	check(await hits_again(enemy, 2.0))
	player.agent.teleport(at(16))
	check(await hits_again(enemy, 2.5), "it lost track behind it")
	player.free()
	enemy.agent.teleport(at(8))
	check(await enters(enemy, RETURN) and await enters(enemy, IDLE))
	check_eq(enemy.agent.get_facing(), -1, "it did not take up its watch again")


func test_it_goes_to_where_it_last_saw_the_target_looks_about_and_returns() -> void:
	for kind in KINDS + ["CustomBehaviour2D"]:
		build_room({Rect2i(22, 5, 1, 5): "#"})
		var player := spawn_player(at(17))
		var enemy := spawn_enemy(kind, at(10), SEARCHER)
		check(await enters(enemy, CHASE))
		player.agent.teleport(at(23))
		check(await enters(enemy, SEARCH, 4.0), kind)
		await until(func(): return not enemy.agent.is_moving(), 4.0)
		check_near(enemy.position, at(17), CELL, kind)
		var turns := []
		enemy.agent.facing_changed.connect(turns.append)
		await seconds(1.9)
		check(enemy.is_in(SEARCH) and turns.size() == 2, "%s turned %s" % [kind, turns])
		check(await enters(enemy, RETURN, 0.2) and await enters(enemy, IDLE), kind)
		check_near(enemy.position, at(10), 1.0, kind)
		check_eq(enemy.events.count("target_lost"), 1, kind)
		clear()


func test_a_search_outlasts_a_stun_and_ends_when_the_target_shows() -> void:
	build_room({Rect2i(22, 5, 1, 5): "#"})
	var player := spawn_player(at(17))
	var enemy := spawn_enemy("GroundChaser", at(10), SEARCHER.merged({memory_time = 0.0}))
	check(await enters(enemy, CHASE))
	player.agent.teleport(at(23))
	check(await enters(enemy, SEARCH, 0.3))
	enemy.mind.stun(0.3)
	check(await until(func(): return enemy.position.distance_to(at(17)) < 1.0, 3.0))
	check(enemy.is_in(SEARCH))
	player.agent.teleport(at(20))
	check(await hits_again(enemy, 2.0))


func test_a_target_that_is_seen_but_out_of_reach_is_not_searched_for() -> void:
	build_room({Rect2i(14, 5, 3, 1): "-"})
	spawn_player(at(15, 4))
	var enemy := spawn_enemy("GroundChaser", at(11), SEARCHER)
	check(await enters(enemy, RETURN))
	check(not SEARCH in enemy.states)


func test_it_investigates_as_near_as_it_can_get_unless_it_has_a_target() -> void:
	for kind in KINDS:
		build_room({Rect2i(22, 0, 1, 10): "#", Rect2i(1, 0, 38, 1): "#"})
		var enemy := spawn_enemy(kind, at(14))
		enemy.mind.investigate(at(24))
		check(await enters(enemy, SEARCH, 1.0) and await enters(enemy, RETURN), kind)
		check_near(enemy.position, at(21), CELL, kind)
		spawn_player(at(17))
		check(await enters(enemy, CHASE))
		enemy.states.clear()
		enemy.mind.investigate(at(3))
		check(await hits_again(enemy) and not SEARCH in enemy.states, kind)
		clear()


func test_an_alert_sends_it_after_an_unseen_attacker_from_any_group_also_when_stunned() -> void:
	for kind in KINDS:
		build_room()
		var attacker := spawn_player(at(26))
		attacker.remove_from_group("player")
		var enemy := spawn_enemy(kind, at(10), DEAF)
		await ticks(5)
		enemy.mind.stun(0.3)
		enemy.mind.alert(attacker)
		await ticks(2)
		check(enemy.mind.is_stunned() and enemy.mind.get_current_target() == attacker, kind)
		check(await hits_again(enemy), kind)
		check_eq(enemy.events.count("target_detected"), 1, kind)
		clear()


func test_detection_alerts_the_allies_in_the_radius_and_goes_no_further() -> void:
	build_room()
	var player := spawn_player(at(25))
	var enemies := [20, 16, 12, 17, 18].map(
		func(it): return spawn_enemy("GroundChaser", at(it), DEAF)
	)
	for enemy in enemies:
		enemy.mind.group_settings = with(GroupSettings.new(), {alert_radius = 5.0})
	enemies[0].mind.detection.detection_range = 8.0
	enemies[3].mind.target_group = &"others"
	enemies[4].mind.enabled = false
	await seconds(1.0)
	enemies[4].mind.enabled = true
	await ticks(5)
	var targets := enemies.map(func(it): return it.mind.get_current_target())
	check_eq(targets, [player, player, null, null, null])


func test_bad_alerts_and_noises_get_one_warning_and_do_no_harm() -> void:
	expect_message("alert was given no target")
	expect_message("investigate was given")
	expect_message("view_angle is -5")
	build_room()
	var enemy := spawn_enemy("GroundChaser", at(10), GUARD.merged({view_angle = -5.0}))
	for attempt in 2:
		var gone := spawn_player(at(30))
		enemy.mind.alert(null)
		enemy.mind.investigate(Vector2.INF)
		enemy.mind.alert(gone if attempt else enemy)
		gone.free()
		await ticks(10)
	check_eq([enemy.events, enemy.states], [[], []])
	enemy.mind.investigate(Vector2(1e30, -1e30))
	check(await enters(enemy, RETURN))
