extends SampleCombatPlay


func _play() -> void:
	var guards := scene.get_node(^"Enemies").get_children()
	var health := (player as SampleFighter).health
	health.hurt.connect(func() -> void: health.points = health.maximum)
	await wait(1.0)
	expect(_count(guards, GroundChaser.STATE_IDLE) == guards.size(), "Nobody has seen the player")

	press(&"jump")
	await run_to(10)
	release(&"jump")
	var all_hunt := func() -> bool:
		return guards.all(func(it: SampleEnemy) -> bool: return _has_target(it))
	expect(await until(all_hunt, 10.0), "The lookout saw the player, and called the others")
	await run_to(19)
	var most := 0
	var sides: Dictionary[float, bool] = {}
	for tick in 480:
		await get_tree().physics_frame
		most = maxi(most, _count(guards, GroundChaser.STATE_ATTACK))
		for guard: SampleEnemy in guards:
			if guard.get_behaviour().get_state() == GroundChaser.STATE_ATTACK:
				sides[signf(guard.position.x - player.position.x)] = true
	expect(
		most in [1, 2] and sides.size() >= 2, "They attacked from both sides, two at most at once"
	)

	player.respawn()
	var any_search := func() -> bool: return _count(guards, GroundChaser.STATE_SEARCH) > 0
	expect(await until(any_search, 10.0), "The player was gone, and they searched")
	var all_rest := func() -> bool: return _count(guards, GroundChaser.STATE_IDLE) == guards.size()
	expect(await until(all_rest, 30.0), "They gave up, and went back to their posts")


func _has_target(guard: SampleEnemy) -> bool:
	return guard.get_behaviour().get_current_target() != null


func _count(guards: Array[Node], state: int) -> int:
	var is_in := func(it: SampleEnemy) -> bool: return it.get_behaviour().get_state() == state
	return guards.filter(is_in).size()
