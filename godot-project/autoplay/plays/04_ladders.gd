extends SamplePlatformerPlay


func _play() -> void:
	var climbers: Array[SampleJournal] = [watch("Climber"), watch("SlowClimber")]
	var non_climber := watch("NonClimber")
	await _expect_to_climb(climbers, "up to the player")
	expect(
		await joins_player(non_climber) and NavPath2D.LINK_CLIMB not in non_climber.links,
		"NonClimber came round by the steps (%s)" % non_climber.summarize()
	)

	await run_to(24)
	await hold(&"move_up", 2.0)
	await run_to(27)
	expect(absf(player.position.y - feet(27, 4).y) < 1.0, "The player climbed to the roof")
	await _expect_to_climb(climbers, "after the player")
	expect(
		not non_climber.agent.is_target_reachable() and non_climber.body.position.y > feet(0, 8).y,
		"NonClimber has no way up, and waits below"
	)

	await run_to(24)
	await hold(&"move_down", 2.0)
	await run_to(18)
	expect(absf(player.position.y - feet(18, 9).y) < 1.0, "The player climbed back down")
	for climber in climbers:
		expect(await joins_player(climber), "%s came down too" % climber.body.name)


func _expect_to_climb(climbers: Array[SampleJournal], where: String) -> void:
	for climber in climbers:
		expect(
			await joins_player(climber) and NavPath2D.LINK_CLIMB in climber.links,
			"%s climbed %s (%s)" % [climber.body.name, where, climber.summarize()]
		)
		climber.clear()
