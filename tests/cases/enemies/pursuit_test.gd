extends "res://tests/support/enemy_case.gd"
## A chaser that is faster than its target hits it.


func test_it_hits_a_target_that_keeps_walking_away_at_any_lesser_speed() -> void:
	for kind in ["GroundChaser", "FlyingChaser"]:
		for case in [[0.5, 60], [1.5, 60], [3.0, 30], [4.0, 120]]:
			set_tick_rate(case[1])
			build_room({}, 90)
			var player := spawn_player(at(8))
			player.agent.speed_multiplier = case[0] / 5.0
			player.agent.move_to(at(87))
			var enemy := spawn_enemy(kind, at(5), RELENTLESS)
			check(await hits_again(enemy, 5.0), "%s at %s" % [kind, case])
			check(await hits_again(enemy, 6.0), "%s at %s, again" % [kind, case])
			check_eq(enemy.events.count("attack_started"), 2, "%s at %s" % [kind, case])
			clear()


func test_so_does_one_that_is_slow_to_speed_up_and_to_strike_and_one_of_a_group() -> void:
	for count in [1, 4]:
		build_room({}, 90)
		var player := spawn_player(at(9))
		player.agent.speed_multiplier = 0.7
		player.agent.move_to(at(87))
		var enemies := []
		for index in count:
			enemies.append(
				spawn_enemy("GroundChaser", at(6 - index), RELENTLESS, {attack_windup = 1.0})
			)
			enemies[-1].agent.profile = profile({acceleration = 10.0})
		check(
			await until(func(): return enemies.any(func(it): return it.hits() > 0), 6.0), str(count)
		)
		clear()


func test_a_faster_target_outruns_a_blow_that_is_wound_up_on_the_run() -> void:
	build_room()
	var player := spawn_player(at(8))
	player.agent.speed_multiplier = 0.3
	player.agent.move_to(at(37))
	var enemy := spawn_enemy("GroundChaser", at(5), GUARD, {attack_windup = 0.6})
	check(await enters(enemy, GroundChaser.STATE_ATTACK))
	player.agent.speed_multiplier = 1.6
	check(await enters(enemy, GroundChaser.STATE_CHASE))
	check_eq(enemy.hits(), 0)
