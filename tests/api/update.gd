extends SceneTree
## Writes the snapshot. Arguments after `--`: the file, then "reset" to let lines go or change.

const Api := preload("res://tests/api/api.gd")


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	var now := Api.lines()
	var gone := Api.without(Api.snapshot(), now)
	for line in gone:
		print("- ", line)
	if gone and "reset" not in arguments:
		push_error("These would break users' games. Put them back, or pass --reset.")
		quit(1)
		return
	for line in Api.without(now, Api.snapshot()):
		print("+ ", line)
	FileAccess.open(arguments[0], FileAccess.WRITE).store_string("\n".join(now) + "\n")
	quit()
