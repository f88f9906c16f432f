extends SampleCombatPlay


func _play() -> void:
	var swooper := enemy("Swooper")
	var lurker := enemy("Lurker")
	var low: FlyingChaser = swooper.get_behaviour()
	var patient: FlyingChaser = lurker.get_behaviour()
	expect(await until(patient.is_waiting, 10.0), "Lurker is waiting beside the roof")
	await until((swooper.agent as FlyingAgent2D).is_dashing, 15.0)
	var offset := (swooper.global_position - player.global_position).abs()
	expect(
		offset.x > 2.0 * offset.y and await hears(low.attack_hit, 1.0),
		"Swooper came in low under the roof, and hit the player from the side"
	)
	expect(patient.is_waiting(), "Lurker has kept waiting")

	await wait(0.5)
	await run_to(16)
	expect(await hears(patient.attack_hit), "The player left cover, and Lurker dived and hit")
