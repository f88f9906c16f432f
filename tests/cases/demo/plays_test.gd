extends "res://tests/runner/test_case.gd"
## Every sample scene does what its caption says. The claims are in res://autoplay/plays/.


func test_every_scene_does_what_its_caption_says() -> void:
	for scene_name in SampleList.get_names():
		var play := SamplePlay.create(scene_name)
		if not check(play != null, scene_name + " has no play"):
			continue
		var started := Time.get_ticks_msec()
		world.add_child(play)
		await play.run()
		check(play.has_passed(), "%s: %s" % [scene_name, play.failures])
		note("%s in %d ms" % [scene_name, Time.get_ticks_msec() - started])
		play.queue_free()
		await ticks(2)


func test_a_play_fails_on_a_false_claim_and_on_making_none() -> void:
	var play := SamplePlay.new()
	world.add_child(play)
	check(not play.has_passed())
	play.expect(true, "this holds")
	check(play.has_passed())
	play.expect(false, "this does not")
	check(not play.has_passed())
