extends "res://tests/runner/test_case.gd"
## Every kind of walker in every sample scene lands every link of that scene.

const LinkAudit := preload("res://tests/support/link_audit.gd")
const Walker := preload("res://tests/support/walker.gd")


func test_every_link_in_every_scene_is_landed() -> void:
	var audited := 0
	for scene_name in SampleList.get_names():
		var makers := await _walker_makers(scene_name)
		if makers.is_empty():
			continue
		var level := _bare_level(scene_name)
		world.add_child(level)
		var audit := LinkAudit.new()
		audit.phases = 8
		for platform in level.find_children("*", "MovingPlatform2D"):
			audit.cycle_time = maxf(audit.cycle_time, platform.get_cycle_time())
		for make_walker in makers:
			await audit.run(self, level, make_walker)
		check_eq(audit.faults.slice(0, 3), [], "%s, %d faults" % [scene_name, audit.faults.size()])
		note("%s: %d flights, kinds of walker: %d" % [scene_name, audit.flown, makers.size()])
		audited += int(audit.flown > 0)
		level.free()
	check(audited >= 3, "only %d scenes had links" % audited)


# The scene runs for a moment, since it may spawn its agents.
func _walker_makers(scene_name: String) -> Array:
	var packed := SampleList.load_scene(scene_name)
	var scene := packed.instantiate()
	var makers := {}
	if scene is Node2D:
		world.add_child(scene)
		await ticks(30)
	for agent in scene.find_children("*", "NavAgent2D", true, false):
		var body: CharacterBody2D = agent.get_parent()
		var shape: Shape2D = body.find_children("*", "CollisionShape2D", false, false)[0].shape
		var maker := _make_walker.bind(shape, agent.profile, body.collision_mask)
		makers[[shape.get_class(), shape.get_rect(), agent.profile, body.collision_mask]] = maker
	scene.free()
	return makers.values()


func _make_walker(shape: Shape2D, profile: MovementProfile, mask: int) -> Walker:
	var walker := Walker.new("box", shape.get_rect().size, profile)
	walker.shape.shape = shape
	walker.collision_mask = mask
	return walker


# With no characters to get in the way, and no scripts to miss them.
func _bare_level(scene_name: String) -> Node:
	var level := SampleList.load_scene(scene_name).instantiate()
	for body in level.find_children("*", "CharacterBody2D"):
		body.free()
	# An agent that is sent along a link into a closed zone would turn round and leave it.
	for zone in level.find_children("*", "NavZone2D"):
		zone.navigation_layers = 1
	for node in level.find_children("*") + [level]:
		node.set_script(null)
	return level
