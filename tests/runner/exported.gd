extends Node
## The main scene of an exported game, which plays the tutorials and exits with 1 if either fails.

const Tutorial := preload("res://tests/support/tutorial.gd")


func _ready() -> void:
	var level := Tutorial.new("tutorial-2d.md").build("Follow a player")
	add_child(level)
	await get_tree().create_timer(15).timeout
	var gap: float = level.get_node("Walker").position.distance_to(
		level.get_node("Player").position
	)
	print("The walker ends %.0f pixels from the player." % gap)
	var has_passed := gap < 41
	if ClassDB.class_exists("Node3D"):
		level = Tutorial.new("tutorial-3d.md").build("Add a unit")
		add_child(level)
		# The navmesh is baked on threads, in real time.
		for frame in 100:
			OS.delay_msec(5)
			await get_tree().physics_frame
		level.get_node("Unit/ClickToMove").move_to(Vector3(5, 0, 0))
		await get_tree().create_timer(5).timeout
		print("The unit ends at %s." % level.get_node("Unit").position)
		has_passed = (
			has_passed and level.get_node("Unit").position.distance_to(Vector3(5, 1, 0)) < 0.1
		)
	get_tree().quit(0 if has_passed else 1)
