extends SampleCombatPlay


func _play() -> void:
	var sentry := enemy("Sentry")
	var chaser: GroundChaser = sentry.get_behaviour()
	expect(await enters(sentry, GroundChaser.STATE_PATROL), "Sentry is on patrol")
	await run_to(9)
	expect(await hears(chaser.attack_hit, 20.0), "Sentry saw the player, gave chase and hit")

	await wait(0.4)
	var has_struck := await strike(sentry)
	var struck_at := sentry.global_position
	await wait(0.4)
	expect(
		has_struck and chaser.is_stunned() and sentry.global_position.distance_to(struck_at) > CELL,
		"The player struck back, and Sentry was stunned and knocked away"
	)
	expect(await enters(sentry, GroundChaser.STATE_CHASE), "Sentry recovered, and came again")

	await run_to(3)
	await hold(&"jump", 0.5)
	expect(
		await enters(sentry, GroundChaser.STATE_RETURN) and sentry.position.x < feet(6, 0).x,
		"The player jumped out of reach, and Sentry gave up"
	)
	expect(await enters(sentry, GroundChaser.STATE_PATROL), "Sentry is back on patrol")
