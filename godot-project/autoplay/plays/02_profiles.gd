extends SamplePlatformerPlay

const TUNNEL := Rect2(19 * CELL, 18 * CELL, 2 * CELL, 2 * CELL)
const LEFT_BRIDGE := Rect2(8 * CELL, 10 * CELL, 4 * CELL, CELL + 1.0)


func _play() -> void:
	var small := watch("Small")
	var jumper := watch("Jumper")
	var large := watch("Large")
	expect(
		await joins_player(small) and small.has_been_in(TUNNEL),
		"Small reached the player through the tunnel (%s)" % small.summarize()
	)
	expect(
		await joins_player(jumper) and not _took_a_way_round(jumper),
		"Jumper leapt the wall (%s)" % jumper.summarize()
	)
	expect(
		await joins_player(large) and large.has_been_in(LEFT_BRIDGE),
		"Large went round by the steps and the bridge (%s)" % large.summarize()
	)

	expect(await run_to(11), "The player ran through the tunnel")
	for journal: SampleJournal in [small, jumper, large]:
		journal.clear()
	for journal: SampleJournal in [small, jumper, large]:
		var has_joined := await joins_player(journal)
		expect(has_joined, "%s followed (%s)" % [journal.body.name, journal.summarize()])


func _took_a_way_round(journal: SampleJournal) -> bool:
	return journal.has_been_in(TUNNEL) or journal.has_been_in(LEFT_BRIDGE)
