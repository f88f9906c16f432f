extends "res://tests/support/topdown_case.gd"
## The physics engine is chosen at start-up, so this runs the mover's tests in another process.


func test_the_mover_passes_with_jolt() -> void:
	var arguments := engine_arguments(
		"res://tests/runner/run.gd", ["--fixed-fps", "60"], ["120", "topdown/mover_test.gd"]
	)
	var output := []
	# The staged project's override.cfg picks Jolt for this feature.
	OS.set_environment("GODOT_EDITOR_CUSTOM_FEATURES", "jolt")
	var status := OS.execute(OS.get_executable_path(), arguments, output, true)
	OS.unset_environment("GODOT_EDITOR_CUSTOM_FEATURES")
	check_eq(status, 0, output[0].indent("| "))
	check("JoltPhysicsDirectSpaceState3D" in output[0], "it did not run on Jolt")
	note("%d tests" % output[0].count("PASS "))
