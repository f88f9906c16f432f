extends SamplePlatformerPlay


func _play() -> void:
	var pilot: SampleAutopilot = player.get_node(^"Autopilot")
	var crawler := watch("Spider")
	var is_measured := await until(func() -> bool: return pilot.profile != null, 15.0)
	expect(
		is_measured and absf(pilot.profile.move_speed * CELL - player.run_speed) < 1.0,
		"The agent measured the player's script"
	)
	expect(
		await until(func() -> bool: return pilot.flags_reached >= pilot.flags.size(), 60.0),
		"It played to every flag with the player's own keys"
	)
	expect(NavAgent2D.RESULT_ARRIVED in crawler.results, "The spider crawled to its web")
