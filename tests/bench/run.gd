extends SceneTree
## Runs each benchmark whose name contains the argument. See docs/performance.md.

## Memory comes first, since what the others have freed would hide any growth.
const NAMES := [
	"memory",
	"variety",
	"bakes",
	"watching",
	"paths",
	"moves",
	"crawlers",
	"inertia",
	"links",
	"zones",
	"movers",
	"flying",
	"crowd",
	"swarms",
	"units",
	"jams",
	"armies",
	"network"
]


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	var arguments := OS.get_cmdline_user_args()
	var names := NAMES.filter(func(it): return arguments.is_empty() or arguments[0] in it)
	if names.is_empty():
		push_error("There is no such benchmark. Choose from %s." % ", ".join(NAMES))
	var version: String = Engine.get_version_info().string
	print("%s, %d threads, Godot %s" % [OS.get_processor_name(), OS.get_processor_count(), version])
	for title in names:
		var bench: Node = load("res://tests/bench/%s.gd" % title).new()
		root.add_child(bench)
		await bench.run()
		bench.free()
	quit()
