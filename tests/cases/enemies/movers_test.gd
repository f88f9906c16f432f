extends "res://tests/support/enemy_case.gd"
## Flyers, sight lines and shots among things that move.

const Movers := preload("res://tests/support/movers.gd")
const TUNNEL := {Rect2i(14, -30, 10, 38): "#"}


func test_a_flyer_goes_round_a_track_in_the_open() -> void:
	build_room()
	var saw := Movers.hazard(Vector2(24, 24))
	world.add_child(Movers.shuttle(saw, "animation", at(20, 4), at(20, 8), 0.3))
	var flyer := _spawn_flyer(at(10, 7))
	await ticks(12)
	flyer.agent.move_to(at(30, 7))
	await until(func(): return flyer.results, 10)
	check_eq(flyer.results, [FlyingAgent2D.RESULT_ARRIVED])
	var track := Rect2(at(20, 4) - Vector2(18, 0), Vector2(36, 100))
	check(not Array(flyer.trail).any(track.has_point))


func test_a_flyer_waits_for_a_flame_in_a_tunnel_unless_it_never_fits() -> void:
	for off in [1.3, 0.4]:
		build_room(TUNNEL)
		fill(Rect2i(0, -1, 40, 1), "#")
		var flame := Movers.hazard(Vector2(32, 32))
		world.add_child(Movers.blinker(flame, "animation", Vector2(19, 8) * CELL, 1.5, off))
		await ticks(12)
		var flyers := []
		var burns := []
		Movers.drive(world, func(_time): burns.append_array(flyers.filter(_is_in.bind(flame))))
		for index in 5:
			flyers.append(_spawn_flyer(at(10, 8)))
			flyers[-1].agent.move_to(at(30, 8))
			await seconds(0.55)
		await until(func(): return flyers.all(func(it): return it.results), 12)
		var expected := (
			FlyingAgent2D.RESULT_ARRIVED if off > 1 else FlyingAgent2D.RESULT_UNREACHABLE
		)
		for flyer in flyers:
			check_eq(flyer.results, [expected], str(off))
		check_eq(burns.size(), 0)
		clear()


func test_an_idle_flyer_leaves_a_track() -> void:
	build_room()
	var saw := Movers.hazard(Vector2(24, 24))
	world.add_child(Movers.shuttle(saw, "animation", at(10, 5), at(30, 5), 2))
	var flyer := _spawn_flyer(at(20, 6))
	var burns := []
	Movers.drive(world, func(_time): burns.append_array([flyer].filter(_is_in.bind(saw))))
	await seconds(5)
	check_eq([burns.size(), flyer.results], [0, []])
	check(flyer.position.distance_to(at(20, 6)) < 2 * CELL)


func test_a_shut_unbaked_door_hides_the_player_and_holds_fire() -> void:
	build_room()
	var door := add_unbaked_block(Levels.cells(14, -20, 1, 30))
	spawn_player(at(16))
	var watcher := spawn_enemy("GroundChaser", at(12))
	var shooter := spawn_enemy("RangedShooter", at(11), RELENTLESS)
	await seconds(4)
	check_eq([watcher.events, shooter.shots()], [[], 0])
	check("target_detected" in shooter.events)
	door.position.y -= 400
	check(await until(func(): return watcher.events and shooter.shots() > 0, 6))


func test_a_deck_blocks_sight_only_while_it_is_between() -> void:
	build_room()
	var slab := Movers.deck(Vector2(16, 64))
	world.add_child(Movers.shuttle(slab, "animation", at(14, 5), at(14, -2), 0.5, 3))
	spawn_player(at(16))
	var watcher := spawn_enemy("GroundChaser", at(12))
	await seconds(2.9)
	check_eq(watcher.events, [])
	check(await until(func(): return watcher.events, 1))


func _spawn_flyer(where: Vector2) -> Enemy:
	var flyer := Enemy.new(FlyingAgent2D.new())
	flyer.position = where
	world.add_child(flyer)
	return flyer


func _is_in(flyer: Enemy, hazard: Node2D) -> bool:
	return Movers.bounds(hazard).intersects(
		flyer.shape.global_transform * flyer.shape.shape.get_rect()
	)
