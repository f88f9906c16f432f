extends SamplePlatformerPlay


func _play() -> void:
	var riders: Array[SampleJournal] = [watch("Ascender"), watch("Descender")]
	var ferry: MovingPlatform2D = scene.get_node(^"Ferry")
	var start := player.position
	await run_to(9)
	await until(ferry.is_docked_at.bind(1), 10.0)
	expect(player.is_on_floor() and player.position.x > feet(15, 0).x, "The player rode the ferry")
	await run_to(14)
	expect(
		await until(func() -> bool: return player.position.distance_to(start) < 1.0, 2.0),
		"The player stepped off into the lava, and started over"
	)

	for rider in riders:
		await until(func() -> bool: return not rider.results.is_empty(), 60.0)
		var has_arrived := rider.results.slice(0, 1) == [NavAgent2D.RESULT_ARRIVED]
		expect(
			has_arrived and rider.links.count(NavPath2D.LINK_RIDE) >= 2,
			"%s crossed by ferry and lift (%s)" % [rider.body.name, rider.summarize()]
		)
	var lava: TileMapLayer = scene.get_node(^"Lava")
	var pits := Rect2(lava.get_used_rect().position * CELL, lava.get_used_rect().size * CELL)
	expect(
		not riders.any(func(rider: SampleJournal) -> bool: return rider.has_been_in(pits)),
		"No agent touched the lava"
	)
