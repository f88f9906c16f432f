extends SamplePlatformerPlay


func _play() -> void:
	var horde: SampleHorde = scene.get_node(^"Horde")
	await wait(2.0)
	expect(horde.get_walker_count() >= 9900, "Ten thousand walkers are after the player")
	expect(
		await until(func() -> bool: return horde.catches >= 20, 30.0),
		"The horde caught up (%s)" % horde.hud.status
	)
	var near := horde.get_walkers_in_circle(player.global_position, SampleHorde.BLAST_RADIUS)
	await hold(&"attack")
	var is_thrown := func(id: int) -> bool:
		return horde.has_walker(id) and horde.get_walker_state(id) == NavAgent2D.STATE_SUSPENDED
	expect(Array(near).any(is_thrown), "The player's blast threw them back")
