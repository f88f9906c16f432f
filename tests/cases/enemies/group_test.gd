extends "res://tests/support/group_case.gd"
## Spacing, surrounding and turns.

const Pouncer := preload("res://tests/cases/enemies/pouncer.gd")


func test_fifteen_default_chasers_line_up_on_both_sides_and_stand_still() -> void:
	build_room()
	var player := spawn_player(at(20))
	var squad := spawn_squad("GroundChaser", 15, 6)
	await seconds(8.0)
	for enemy in squad:
		enemy.trail.clear()
		enemy.events.clear()
	await seconds(4.0)
	var line := str(offsets(squad, player))
	check(count_right_of(player, squad) in [7, 8], line)
	check(least_gap(places(squad)) > 0.9, line)
	for enemy in squad:
		check(enemy.extent().size.length() < 0.1, "it moved about in %s" % enemy.extent())
		check_eq(enemy.agent.get_facing(), int(signf(player.position.x - enemy.position.x)))
	check_eq(squad.filter(func(it): return it.hits() >= 3).size(), 2, line)


func test_the_second_of_two_goes_to_the_far_side_unless_told_not_to() -> void:
	for kind in KINDS:
		for surround in [true, false]:
			build_room()
			var player := spawn_player(at(20))
			var squad := spawn_squad(kind, 2, 9, {surround = surround})
			var sides := {}
			for enemy in squad:
				var record := func(_it):
					sides.get_or_add(enemy, enemy.position.x > player.position.x)
				enemy.mind.attack_started.connect(record)
			await seconds(6.0)
			check_eq(sides.values().count(true), int(surround), "%s, %s" % [kind, surround])
			clear()


func test_nobody_tries_for_a_far_side_that_is_a_wall_or_a_drop() -> void:
	for edge in [{Rect2i(21, 0, 1, 10): "#"}, {Rect2i(21, 10, 18, 1): " "}]:
		build_room(edge)
		var player := spawn_player(at(20))
		var squad := spawn_squad("GroundChaser", 4, 12)
		await seconds(5.0)
		var line := offsets(squad, player)
		check(line[-1] < 0.6 and least_gap(places(squad)) > 0.9, str(line))
		check(squad.any(func(it): return it.hits() >= 2), str(offsets(squad, player)))
		clear()


func test_turns_keep_to_the_limit_and_go_round_fairly() -> void:
	for kind in KINDS + ["CustomBehaviour2D"]:
		for limit in [1, 2]:
			build_room()
			spawn_player(at(20))
			var squad := spawn_squad(kind, 5, 12, {max_attackers = limit})
			for enemy in squad.filter(func(it): return it.mind is CustomBehaviour2D):
				enemy.mind.set_script(Pouncer)
			var most := await most_attackers(squad, 16.0)
			var counts := squad.map(attacks)
			var label := "%s, %d at once: %s" % [kind, limit, counts]
			check_eq(most, limit, label)
			check(counts.min() >= 2 and counts.max() - counts.min() <= 2, label)
			clear()


func test_those_without_a_turn_wait_just_out_of_range() -> void:
	build_room()
	var player := spawn_player(at(20))
	var squad := spawn_squad("GroundChaser", 4, 14, {max_attackers = 1}, {attack_windup = 2.0})
	await seconds(3.0)
	for turn in 4:
		await until(func(): return not squad.any(func(it): return it.is_in(ATTACK)), 3.0)
		await until(func(): return squad.any(func(it): return it.is_in(ATTACK)), 3.0)
		await seconds(1.5)
		for enemy in squad.filter(func(it): return not it.is_in(ATTACK)):
			check_near(cells_between(enemy, player), 2.75, 1.5, str(offsets(squad, player)))
		check(least_gap(places(squad)) > 0.8, str(offsets(squad, player)))


func test_a_turn_passes_on_whatever_becomes_of_its_holder() -> void:
	var fates := [
		func(it): it.free(),
		func(it): it.mind.stun(-1.0),
		func(it): it.mind.enabled = false,
		func(it): it.mind.target_group = &"others",
		func(it): it.process_mode = Node.PROCESS_MODE_DISABLED,
	]
	for index in fates.size():
		build_room()
		spawn_player(at(20))
		var squad := spawn_squad("GroundChaser", 2, 17, {max_attackers = 1}, {attack_windup = 9.0})
		await seconds(2.0)
		squad.sort_custom(func(a, _b): return a.is_in(ATTACK))
		check_eq(squad.map(attacks), [1, 0])
		fates[index].call(squad[0])
		check(await enters(squad[1], ATTACK, 1.5), "fate %d" % index)
		clear()


func test_each_target_has_its_own_turns_and_all_kinds_share_them() -> void:
	build_room({Rect2i(30, 0, 1, 10): "#"}, 60)
	var squads := []
	for column in [15, 45]:
		var player := spawn_player(at(column))
		squads.append([])
		for kind in KINDS:
			squads[-1] += spawn_squad(kind, 1, column - 5, {max_attackers = 1})
			squads[-1][-1].mind.target = player
	check_eq(await most_attackers(squads[0] + squads[1], 3.0), 2)
	check_eq(await most_attackers(squads[0], 8.0), 1)
	check(squads[0].all(func(it): return it.hits() >= 2), str(squads[0].map(attacks)))


func test_shooters_and_flyers_attack_from_places_of_their_own() -> void:
	for kind in ["RangedShooter", "FlyingChaser"]:
		build_room()
		spawn_player(at(20))
		var settings := {aim_windup = 20.0} if kind == "RangedShooter" else {dive_windup = 20.0}
		var squad := spawn_squad(kind, 7, 12, {}, settings)
		await seconds(7.0)
		check(squad.all(func(it): return it.is_in(ATTACK)), kind)
		check(least_gap(places(squad)) > 0.9, "%s at %s" % [kind, places(squad)])
		clear()


func test_a_limit_changes_nothing_for_an_enemy_alone() -> void:
	for kind in KINDS:
		var trails := []
		for group in [{}, {max_attackers = 1, spacing = 3.0, alert_radius = 9.0}]:
			build_room()
			graph.bake()
			spawn_player(at(20))
			var enemy: Enemy = spawn_squad(kind, 1, 14, group)[0]
			await enters(enemy, ATTACK)
			enemy.trail.clear()
			await seconds(4.0)
			trails.append([enemy.trail, enemy.events])
			clear()
		check(trails[0] == trails[1], kind)


func test_enemies_with_no_bodies_surround_and_take_turns() -> void:
	build_room()
	var player := spawn_player(at(20))
	var parents := []
	var hits := {}
	for index in 6:
		var parent: Node2D = Levels.area(Rect2(-6, -12, 12, 12)) if index % 2 else Node2D.new()
		var mind := behaviour("GroundChaser", RELENTLESS)
		mind.group_settings = with(GroupSettings.new(), {max_attackers = 2})
		mind.attack_hit.connect(func(_it): hits[index] = true)
		parent.position += at(10 + index)
		parent.add_child(NavAgent2D.new())
		parent.add_child(mind)
		world.add_child(parent)
		parents.append(parent)
	await seconds(8.0)
	check_eq([hits.size(), count_right_of(player, parents)], [6, 3])


func test_solid_chasers_keep_a_solid_player_under_attack() -> void:
	for limit in [0, 1]:
		build_room()
		spawn_player(at(20))
		var squad := spawn_squad("GroundChaser", 4, 8, {max_attackers = limit})
		for index in squad.size():
			with(squad[index], {collision_mask = 7, position = at(8 + 2 * index)})
			squad[index].mind.detection.memory_time = 3.0
		await seconds(12.0)
		var hits := squad.map(func(it): return it.hits())
		check(hits.reduce(func(a, b): return a + b) >= 6, str(hits))
		check(squad.all(func(it): return not "target_lost" in it.events), "limit %d" % limit)
		note(
			(
				"limit %d: %s hits at %s"
				% [limit, hits, offsets(squad, squad[0].mind.get_current_target())]
			)
		)
		clear()


func test_nonsense_settings_get_one_warning_and_they_still_fight() -> void:
	build_room()
	spawn_player(at(20))
	expect_message("spacing is NaN")
	expect_message("max_attackers is -3")
	var squad := spawn_squad("GroundChaser", 1, 17, {spacing = NAN})
	squad += spawn_squad("GroundChaser", 1, 23, {max_attackers = -3})
	await seconds(2.0)
	check(squad.all(func(it): return it.hits() > 0))
