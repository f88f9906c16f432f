extends SamplePlatformerPlay


func _play() -> void:
	var graph: NavGraph2D = scene.get_node(^"NavGraph2D")
	var walkers: Array[SampleJournal] = [watch("Ascender"), watch("Descender")]
	var period_of := func(path: String) -> float:
		return graph.get_motion_period(scene.get_node(path))
	await wait(0.5)
	expect(
		period_of.call("Lift") > 0.0 and period_of.call("Ferry") == 0.0,
		"The animated lift is known at once, and the tweened ferry is not yet"
	)
	expect(
		await until(func() -> bool: return period_of.call("Ferry") > 0.0, 10.0),
		"The ferry is learned after two cycles"
	)

	for walker in walkers:
		await until(func() -> bool: return walker.results.size() >= 2, 60.0)
		var has_arrived := walker.results.slice(0, 2).count(NavAgent2D.RESULT_ARRIVED) == 2
		expect(
			has_arrived and NavPath2D.LINK_RIDE in walker.links,
			"%s went from end to end (%s)" % [walker.body.name, walker.summarize()]
		)
	var victims := 0
	for harm in scene.find_children("*", "Area2D"):
		victims += harm.get(&"victims")
	expect(victims == 0, "No agent was burned")

	var respawns: Array[bool] = []
	player.respawned.connect(func() -> void: respawns.append(true))
	await run_to(14)
	expect(
		await until(func() -> bool: return not respawns.is_empty(), 5.0),
		"The player stood under the crusher, and started over"
	)
