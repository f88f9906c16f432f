extends SampleCombatPlay


func _play() -> void:
	var gunner := enemy("Gunner")
	var straight: RangedShooter = gunner.get_behaviour()
	var mortar: RangedShooter = enemy("Mortar").get_behaviour()
	await run_to(7)
	expect(await hears(straight.attack_hit), "Gunner hit the player with a straight shot")

	await wait(0.4)
	var post := gunner.global_position
	await run_to(post.x / CELL - 2.5)
	expect(
		await until(func() -> bool: return gunner.global_position.x > post.x + CELL, 3.0),
		"The player closed in, and Gunner retreated"
	)
	while is_instance_valid(gunner) and await strike(gunner):
		await wait(0.1)
	expect(not is_instance_valid(gunner), "The player ran Gunner down")

	await run_to(20)
	expect(
		await hears(mortar.attack_hit) and enemy("Mortar").global_position.x > feet(23, 0).x,
		"Mortar lobbed a bomb over the wall, and hit"
	)
