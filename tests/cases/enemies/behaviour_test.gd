extends "res://tests/support/enemy_case.gd"
## What all behaviours share: detection, patrol, giving up and stun.

const RandomLevel := preload("res://tests/support/random_level.gd")
const IDLE := GroundChaser.STATE_IDLE
const PATROL := GroundChaser.STATE_PATROL
const CHASE := GroundChaser.STATE_CHASE
const ATTACK := GroundChaser.STATE_ATTACK
const RETURN := GroundChaser.STATE_RETURN
const STUNNED := GroundChaser.STATE_STUNNED


func test_with_no_target_and_no_settings_it_wanders_near_home() -> void:
	build_room({Rect2i(8, 5, 6, 5): "#"})
	var enemies := KINDS.map(func(kind): return spawn_enemy(kind, at(11, 4)))
	for enemy in enemies:
		enemy.mind.detection = null
	await seconds(30.0)
	for enemy in enemies:
		check(enemy.states.count(PATROL) >= 6)
		check(enemy.extent().size.x > 3 * CELL)
		check(Array(enemy.trail).all(func(it): return it.distance_to(at(11, 4)) < 6 * CELL))


func test_it_does_not_wander_off_a_ledge_that_it_cannot_get_back_onto() -> void:
	build_room({Rect2i(8, 6, 4, 4): "#"})
	var enemy := spawn_enemy("GroundChaser", at(10, 5), {patrol_radius = 9.0, patrol_wait = 0.0})
	await seconds(20.0)
	check(enemy.extent().size.x > 2 * CELL and enemy.extent().size.y < 1.0, str(enemy.extent()))


func test_it_visits_its_patrol_points_in_turn_skipping_freed_and_cut_off_ones() -> void:
	build_room({Rect2i(25, 0, 1, 10): "#"})
	var enemy := spawn_enemy("GroundChaser", at(10), {patrol_wait = 0.2})
	for column in [5, 30, 20, 12, 8]:
		var point: Marker2D = with(Marker2D.new(), {position = at(column)})
		world.add_child(point)
		enemy.mind.patrol_points.append(point)
	enemy.mind.patrol_points.append(null)
	enemy.mind.patrol_points[2].free()
	var visited := []
	enemy.agent.move_finished.connect(
		func(_result): visited.append(floori(enemy.position.x / CELL))
	)
	await seconds(1.0)
	check_near(enemy.velocity.x, -2.5 * CELL, 0.1)
	check_eq(enemy.agent.speed_multiplier, 1.0)
	await until(func(): return visited.size() == 4, 20.0)
	check_eq(visited, [5, 12, 8, 5])
	check_eq(enemy.mind.patrol_points.size(), 6)


func test_walls_and_distance_hide_a_target_and_one_way_floors_do_not() -> void:
	build_room({Rect2i(13, 6, 1, 4): "#", Rect2i(5, 7, 6, 1): "-"})
	var player := spawn_player(at(15))
	var enemy := spawn_enemy("GroundChaser", at(10))
	for place in [at(15), at(1)]:
		player.agent.teleport(place)
		await seconds(1.0)
		check_eq(enemy.events, [])
	player.agent.teleport(at(8, 6))
	await seconds(0.2)
	check_eq(enemy.mind.get_current_target(), player)


func test_it_takes_the_nearest_of_the_group_unless_a_target_is_set() -> void:
	build_room()
	var far := spawn_player(at(4))
	var near := spawn_player(at(13))
	var enemy := spawn_enemy("GroundChaser", at(10))
	await ticks(5)
	check_eq(enemy.mind.get_current_target(), near)
	enemy.mind.target = far
	await seconds(0.3)
	check_eq(enemy.mind.get_current_target(), far)
	far.free()
	await seconds(0.3)
	check_eq([enemy.mind.target, enemy.mind.get_current_target()], [null, near])


func test_it_gives_up_after_its_memory_time_and_goes_home() -> void:
	for kind in KINDS:
		for refuge in [at(56), at(3)]:
			build_room({Rect2i(1, 7, 5, 3): "#", Rect2i(2, 8, 3, 2): " "}, 60)
			var player := spawn_player(at(20))
			var enemy := spawn_enemy(kind, at(13), {patrol_radius = 0.0, memory_time = 1.0})
			check(await hits_again(enemy), kind)
			player.agent.teleport(refuge)
			await seconds(0.9)
			check_eq(enemy.mind.get_current_target(), player, kind)
			check(await enters(enemy, RETURN, 0.4), kind)
			check(await enters(enemy, IDLE), kind)
			check_near(enemy.position, at(13), 1.0, kind)
			check_eq(enemy.events.count("target_lost"), 1, kind)
			clear()


func test_a_target_in_plain_sight_but_out_of_reach_is_given_up_until_it_comes_down() -> void:
	build_room({Rect2i(14, 5, 3, 1): "-"})
	var player := spawn_player(at(15, 4))
	var enemy := spawn_enemy("GroundChaser", at(11))
	await seconds(12.0)
	check_eq(enemy.events, ["target_detected", "target_lost"])
	player.agent.teleport(at(15))
	check(await hits_again(enemy, 3.0))


func test_a_target_freed_at_any_moment_is_lost() -> void:
	for kind in KINDS:
		build_room()
		var pairs := []
		var enemy := spawn_enemy(kind, at(10))
		for delay in range(8, 150, 12):
			enemy.agent.teleport(at(10))
			var player := spawn_player(at(15))
			await ticks(delay)
			player.free()
			await ticks(2)
			check_eq(enemy.mind.get_current_target(), null)
			check(enemy.mind.get_state() in [RETURN, IDLE], kind)
			pairs.append_array(["target_detected", "target_lost"])
		check_eq(enemy.events.filter(func(it): return it.begins_with("target")), pairs, kind)
		clear()


func test_stun_and_knockback_in_every_state_end_with_it_resuming() -> void:
	for kind in KINDS:
		build_room({}, 60)
		var player := spawn_player(at(57))
		var enemy := spawn_enemy(kind, at(15), {memory_time = 0.3, patrol_radius = 2.0})
		for state in [PATROL, IDLE, CHASE, ATTACK, STUNNED, RETURN]:
			var label := "%s in state %d" % [kind, state]
			var is_near: bool = state in [CHASE, ATTACK, STUNNED]
			player.agent.teleport(at(enemy.position.x / CELL + 5) if is_near else at(57))
			if state == STUNNED:
				enemy.mind.stun(0.1)
			check(await enters(enemy, state), label)
			var before := enemy.events.size()
			enemy.mind.stun(0.3)
			enemy.agent.apply_knockback(Vector2(-100, -100), 0.6)
			await seconds(0.55)
			check(enemy.mind.is_stunned() and enemy.agent.is_suspended(), label)
			check(not "attack_started" in enemy.events.slice(before), label)
			check(not "fired" in enemy.events.slice(before), label)
			await seconds(0.15)
			if is_near:
				check(enemy.mind.get_state() in [CHASE, ATTACK], label)
				check(await hits_again(enemy), label)
			else:
				check(enemy.mind.get_state() in [PATROL, IDLE, RETURN], label)
				check(await enters(enemy, PATROL), label)
		clear()


func test_a_stun_or_a_knockback_aborts_the_windup() -> void:
	build_room()
	spawn_player(at(15))
	for kind in KINDS:
		var enemy := spawn_enemy(kind, at(10))
		for interrupt in [
			enemy.mind.stun.bind(1.0), enemy.agent.apply_knockback.bind(Vector2.ZERO, 1.0)
		]:
			check(await enters(enemy, ATTACK))
			interrupt.call()
			await seconds(0.9)
		check_eq(enemy.hits() + enemy.shots(), 0, kind)
		check(await hits_again(enemy), kind)


func test_it_resumes_after_a_stun_or_a_knockback_on_a_ladder_and_on_a_ferry() -> void:
	for push in [Vector2.ZERO, Vector2(-30, -120)]:
		build_room({Rect2i(8, 3, 4, 7): "#", Rect2i(7, 3, 1, 1): "-", Rect2i(24, 3, 15, 7): "#"})
		add_area(Rect2(7, 3, 1, 7), "nav_ladder")
		add_area(Rect2(23, 6, 1, 4), "nav_hazard")
		var ferry := add_ferry(12, 24, 2)
		spawn_player(at(30, 2))
		var enemy := spawn_enemy("GroundChaser", at(3), RELENTLESS)
		var is_climbing := func():
			return (
				enemy.agent.get_state() == NavAgent2D.STATE_CLIMBING and enemy.position.y < 7 * CELL
			)
		var is_riding := func():
			return (
				enemy.agent.get_state() == NavAgent2D.STATE_RIDING and ferry.position.x > 16 * CELL
			)
		for moment in [is_climbing, is_riding]:
			check(await until(moment, 30.0), "pushed by %s" % push)
			enemy.mind.stun(0.6)
			if push:
				enemy.agent.apply_knockback(push, 0.3)
			await seconds(0.5)
			check(enemy.mind.is_stunned())
		check(
			await hits_again(enemy, 30.0),
			"pushed by %s, it is at %s" % [push, enemy.position / CELL]
		)
		clear()


func test_disabling_ends_its_own_order_and_leaves_the_games_alone() -> void:
	build_room()
	spawn_player(at(17))
	var enemy := spawn_enemy("GroundChaser", at(10), GUARD, {chase_speed_scale = 0.2})
	await seconds(0.5)
	enemy.mind.enabled = false
	check(not enemy.agent.is_moving())
	check_eq([enemy.mind.get_state(), enemy.mind.get_current_target()], [IDLE, null])
	enemy.mind.enabled = true
	await seconds(0.5)
	enemy.agent.move_to(at(3))
	enemy.mind.enabled = false
	enemy.mind.stun(5.0)
	await seconds(2.5)
	check_near(enemy.position, at(3), 1.0)


func test_every_kind_hits_any_target_that_it_can_get_to_in_random_terrain() -> void:
	var random := RandomNumberGenerator.new()
	var hunts := 0
	for level_seed in range(110, 120):
		random.seed = level_seed
		var level := RandomLevel.make(level_seed)
		graph = NavGraph2D.new()
		world.add_child(level)
		world.add_child(graph)
		var anywhere := func():
			return graph.get_closest_point(
				level.position + Vector2(random.randf() * 40, random.randf() * 20) * CELL
			)
		var player := spawn_player(anywhere.call())
		var enemies := []
		for kind in KINDS + KINDS:
			var enemy := spawn_enemy(kind, anywhere.call(), RELENTLESS)
			if kind == "GroundChaser":
				without_spacing(enemy)
			if enemy.agent.find_path(player.position).is_complete():
				enemies.append(enemy)
			else:
				enemy.free()
		await until(func(): return enemies.all(func(it): return it.hits() > 0), 25.0)
		for enemy in enemies:
			var place: Vector2 = (enemy.position - player.position) / CELL
			check(enemy.hits() > 0, "level %d: %s at %s" % [level_seed, enemy.mind, place])
		hunts += enemies.size()
		clear()
	check(hunts >= 30, "only %d hunts" % hunts)
