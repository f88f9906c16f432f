extends "res://tests/support/enemy_case.gd"
## Swapping things at any moment, and behaviours from scripts.

const Pouncer := preload("res://tests/cases/enemies/pouncer.gd")


func test_a_script_gets_a_new_enemy_from_engage() -> void:
	build_room()
	spawn_player(at(17))
	var enemy := Enemy.new(NavAgent2D.new(), Pouncer.new())
	world.add_child(with(enemy, {position = at(10)}))
	check(await hits_again(enemy))
	check_eq(enemy.events, ["target_detected", "attack_started", "attack_hit"])
	check(await enters(enemy, CustomBehaviour2D.STATE_ATTACK))
	enemy.mind.stun(1.5)
	enemy.mind.begin_attack()
	enemy.mind.end_attack()
	await seconds(1.4)
	check(enemy.mind.is_stunned())
	check(await hits_again(enemy))


func test_a_custom_behaviour_with_no_script_follows_and_never_attacks() -> void:
	build_room()
	var player := spawn_player(at(17))
	var enemy := spawn_enemy("CustomBehaviour2D", at(10))
	await seconds(3.0)
	check(cells_between(enemy, player) < 0.5)
	check_eq(enemy.events, ["target_detected"])
	enemy.mind.enabled = false
	check(not enemy.agent.is_moving())


func test_behaviours_settings_and_profiles_can_be_swapped_at_any_moment() -> void:
	build_room({Rect2i(14, 8, 2, 2): "#", Rect2i(22, 8, 2, 2): "#"})
	var player := spawn_player(at(19))
	var boss := spawn_enemy("GroundChaser", at(10), RELENTLESS)
	var phases := [
		boss.mind,
		boss.add_behaviour(with(behaviour("RangedShooter", RELENTLESS), {enabled = false}))
	]
	var profiles := [profile({move_speed = 7.0}), profile({jump_height = 4.5, gravity = 30.0})]
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var moments := {jumping = 0, attacking = 0}
	for swap in 60:
		await ticks(random.randi_range(5, 70))
		moments.jumping += int(not boss.is_on_floor())
		moments.attacking += int(boss.is_in(GroundChaser.STATE_ATTACK))
		boss.agent.profile = profiles[random.randi() % 2]
		boss.mind.settings = settings_for(boss.mind.get_class())
		if swap % 2:
			phases.reverse()
			phases[0].enabled = true
			phases[1].enabled = false
			boss.mind = phases[0]
			check_eq(CustomBehaviour2D.find_active(boss), boss.mind)
		if swap % 10 == 9:
			check(await hits_again(boss), "after swap %d" % swap)
			player.agent.teleport(at([5, 19, 30][random.randi() % 3]))
	check(moments.jumping >= 3 and moments.attacking >= 3, str(moments))


func test_the_next_behaviour_takes_over_the_target_the_stun_and_the_home() -> void:
	build_room({}, 60)
	var player := spawn_player(at(17))
	var boss := spawn_enemy("GroundChaser", at(10))
	var next: Node = boss.add_behaviour(with(behaviour("RangedShooter"), {enabled = false}))
	check(await hits_again(boss))
	player.agent.teleport(at(28))
	boss.mind.stun(0.5)
	boss.mind.enabled = false
	boss.mind = with(next, {enabled = true})
	await seconds(0.3)
	check(next.is_stunned())
	check(await hits_again(boss))
	player.free()
	check(await enters(boss, RangedShooter.STATE_IDLE))
	check_near(boss.position, at(10), 1.0)


func test_a_body_can_change_from_walking_to_flying() -> void:
	build_room()
	spawn_player(at(17))
	var boss := spawn_enemy("GroundChaser", at(10))
	var wings: FlyingAgent2D = with(FlyingAgent2D.new(), {enabled = false})
	boss.add_child(wings)
	var swoop: Node = boss.add_behaviour(with(FlyingChaser.new(), {enabled = false}))
	for flies in [false, true, false]:
		boss.mind.enabled = not flies
		boss.agent.enabled = not flies
		swoop.enabled = flies
		wings.enabled = flies
		boss.trail.clear()
		check(await hits_again(boss))
		check(boss.extent().size.y > 2 * CELL or not flies)
	check(boss.is_on_floor())


func test_two_enabled_at_once_get_one_warning_and_the_first_drives() -> void:
	build_room()
	spawn_player(at(17))
	expect_message("only one behaviour can drive a body")
	var boss := spawn_enemy("GroundChaser", at(10))
	boss.add_behaviour(RangedShooter.new())
	await seconds(4.0)
	check(boss.hits() > 0 and boss.shots() == 0)


func test_the_target_the_stun_and_the_home_pass_between_walking_and_flying() -> void:
	for swaps_behaviour in [true, false]:
		build_room({}, 60)
		var player := spawn_player(at(17))
		var boss := spawn_enemy("GroundChaser", at(10))
		var agents := [boss.agent, with(FlyingAgent2D.new(), {enabled = false})]
		var minds := [boss.mind, boss.mind]
		boss.add_child(agents[1])
		if swaps_behaviour:
			minds[1] = boss.add_behaviour(with(behaviour("FlyingChaser"), {enabled = false}))
		check(await hits_again(boss))
		for duration in [1.0, -1.0]:
			# Too far off to be detected afresh.
			player.agent.teleport(at(boss.position.x / CELL + 10))
			minds[0].stun(duration)
			await seconds(0.4)
			agents[0].enabled = false
			agents[1].enabled = true
			if swaps_behaviour:
				minds[0].enabled = false
				minds[1].enabled = true
			agents.reverse()
			minds.reverse()
			await seconds(0.5)
			check(minds[0].is_stunned() and agents[0].is_suspended())
			check(not agents[1].is_suspended())
			check_eq(minds[0].get_current_target(), player)
			if duration < 0.0:
				agents[0].resume()
			await seconds(0.2)
			check(not minds[0].is_stunned())
			check(await hits_again(boss))
		check_eq(boss.events.count("target_lost"), 2 if swaps_behaviour else 0)
		player.free()
		check(await enters(boss, GroundChaser.STATE_IDLE, 15.0))
		check_near(boss.position, at(10), 1.0)
		clear()


func test_a_stun_outlives_the_agent_and_the_behaviour_that_had_it() -> void:
	build_room()
	var player := spawn_player(at(17))
	var boss := spawn_enemy("GroundChaser", at(10))
	await seconds(0.3)
	boss.mind.stun(1.0)
	boss.agent.free()
	boss.mind.free()
	boss.add_child(FlyingAgent2D.new())
	boss.mind = boss.add_behaviour(behaviour("FlyingChaser"))
	await seconds(0.9)
	check(boss.mind.is_stunned())
	check_eq(boss.mind.get_current_target(), player)
	await seconds(0.2)
	check(not boss.mind.is_stunned())


func test_a_walker_wanders_below_a_home_that_it_took_over_in_mid_air() -> void:
	build_room()
	var boss := spawn_enemy("FlyingChaser", at(20, 2))
	await seconds(0.3)
	boss.mind.enabled = false
	boss.agent.enabled = false
	boss.add_child(NavAgent2D.new())
	boss.add_behaviour(behaviour("GroundChaser", {patrol_wait = 0.0}))
	await seconds(8.0)
	check(boss.extent().size.x > 2 * CELL, str(boss.extent()))
