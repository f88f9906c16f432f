extends SamplePlatformerPlay


func _play() -> void:
	var walker := watch("Walker")
	await wait(0.2)
	await _send(walker, feet(35, 4), feet(35, 6), NavPath2D.LINK_JUMP, "above the right ledge")
	await _send(walker, feet(3, 5), feet(3, 5), NavPath2D.LINK_JUMP, "on the left ledge")
	await _send(walker, feet(20, 20), feet(20, 19), NavPath2D.LINK_FALL, "inside the ground")


func _send(walker: SampleJournal, at: Vector2, goal: Vector2, link: int, place: String) -> void:
	walker.clear()
	click(at + Vector2.UP * CELL / 2.0)
	var has_arrived := await arrives(walker)
	expect(
		has_arrived and walker.body.position.distance_to(goal) < 1.0 and link in walker.links,
		"After a click %s, Walker arrived (%s)" % [place, walker.summarize()]
	)
