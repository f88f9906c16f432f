extends SceneTree
## Plays the sample scenes by script, and prints what the agents did.
##
## This is `cargo xtask demo --headless`. Scene names after `--` choose among the scenes.


func _initialize() -> void:
	var names := OS.get_cmdline_user_args()
	var has_failed := false
	await process_frame
	for scene_name in names if names else SampleList.get_names():
		print("\n%s: %s" % [scene_name, SampleList.get_caption(scene_name)])
		var play := SamplePlay.create(scene_name)
		if not play:
			push_error("%s has no play. Add %s." % [scene_name, SamplePlay.PATH % scene_name])
			has_failed = true
			continue
		play.said.connect(func(line: String) -> void: print(line))
		root.add_child(play)
		await play.run()
		has_failed = has_failed or not play.has_passed()
		play.queue_free()
		await process_frame
		await process_frame
	print("\nA scene has failed." if has_failed else "\nEvery scene has passed.")
	quit(1 if has_failed else 0)
