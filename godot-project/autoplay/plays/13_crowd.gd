extends SamplePlatformerPlay


func _play() -> void:
	var crowd: SampleCrowd = scene.get_node(^"Crowd")
	await wait(2.0)
	var agents: float = Performance.get_custom_monitor(&"Surefoot/Agents")
	expect(agents == crowd.count, "%d agents are after the player" % agents)
	expect(await run_to(34), "The player ran off")
	expect(
		await until(func() -> bool: return crowd.catches >= 50, 30.0),
		"The crowd caught up (%s)" % crowd.hud.status
	)
