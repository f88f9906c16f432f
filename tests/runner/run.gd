extends SceneTree
## Runs the tests in res://tests/cases. Arguments after `--`: the seconds of wall time that one
## test may take, then an optional filter.
##
## xtask reads the lines that start with RUN, PASS, FAIL and DONE.

const MessageLog := preload("res://tests/runner/message_log.gd")
const Scripts := preload("res://tests/runner/scripts.gd")
const TestCase := preload("res://tests/runner/test_case.gd")

const CASES := "res://tests/cases/"
const MAX_FAULTS_SHOWN := 20
const RESTORED_SETTINGS: Array[StringName] = [
	&"physics_ticks_per_second", &"max_physics_steps_per_frame", &"time_scale"
]

var _log := MessageLog.new()
var _limit_seconds := 0.0
var _filter := ""
var _reported := 0
var _failed := 0


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	_limit_seconds = arguments[0].to_float()
	_filter = arguments[1] if arguments.size() > 1 else ""
	OS.add_logger(_log)
	await _start_up()
	for path in Scripts.find(CASES, "_test.gd"):
		await _run_file(path)
	if _reported == 0:
		var fault := 'no test in tests/cases matches "%s"' % _filter
		_report("discovery", Time.get_ticks_msec(), [fault])
	OS.remove_logger(_log)
	print("DONE")
	quit(1 if _failed > 0 else 0)


func _start_up() -> void:
	await process_frame


func _run_file(path: String) -> void:
	var file := path.trim_prefix(CASES)
	if not _may_match(path) or file.begins_with("editor/") != Engine.is_editor_hint():
		return
	print("RUN ", file)
	var started := Time.get_ticks_msec()
	var script := load(path) as GDScript
	var faults := _log.take_faults()
	var methods: Array[String] = []
	if script == null or not script.can_instantiate():
		faults.append("the file does not parse")
	elif not _extends_test_case(script):
		faults.append('the file must extend "res://tests/runner/test_case.gd"')
	else:
		for method in script.get_script_method_list():
			if method.name.begins_with("test_") and method.name not in methods:
				methods.append(method.name)
		if methods.is_empty():
			faults.append("the file has no test_* method")
	if not faults.is_empty():
		_report(file, started, faults)
		return
	for method in methods:
		var title := "%s::%s" % [file, method]
		if _filter.is_empty() or _filter in title:
			await _run_test(script, method, title)


# Decided from the text, so that a broken file does not fail a run that asks for other tests.
func _may_match(path: String) -> bool:
	var file := path.trim_prefix(CASES)
	if _filter.is_empty() or _filter in file + "::":
		return true
	var declaration := RegEx.create_from_string("(?m)^func (test_\\w*)")
	for found in declaration.search_all(FileAccess.get_file_as_string(path)):
		if _filter in "%s::%s" % [file, found.get_string(1)]:
			return true
	return false


func _extends_test_case(script: Script) -> bool:
	return script != null and (script == TestCase or _extends_test_case(script.get_base_script()))


func _run_test(script: GDScript, method: String, title: String) -> void:
	print("RUN ", title)
	var started := Time.get_ticks_msec()
	var settings := RESTORED_SETTINGS.map(Engine.get)
	var nodes_before := _loose_nodes()

	var viewport := SubViewport.new()
	viewport.size = root.content_scale_size
	viewport.own_world_3d = true
	root.add_child(viewport)
	var case: TestCase = script.new()
	case.world = Node2D.new()
	viewport.add_child(case.world)
	root.add_child(case)

	var faults := await _play(case, method)
	var notes := case._notes
	var expected := case._expected_messages
	var allowed := case._allowed_messages

	# The case goes first, which ends any coroutine of its own that could still touch the world.
	case.free()
	viewport.free()
	paused = false
	for i in RESTORED_SETTINGS.size():
		Engine.set(RESTORED_SETTINGS[i], settings[i])
	# Deferred calls and queued frees still belong to this test.
	await process_frame
	await process_frame

	faults.append_array(_free_leaks(nodes_before))
	_report(title, started, _log.take_faults(expected, allowed) + faults, notes)


func _play(case: TestCase, method: String) -> Array[String]:
	# Starting on a tick's edge makes `ticks(n)` run exactly n ticks.
	await physics_frame
	var deadline := Time.get_ticks_msec() + _limit_seconds * 1000.0
	case._start_test(method)
	while not case._test_returned and not _log.has_crash() and Time.get_ticks_msec() < deadline:
		await process_frame
	# A test that never awaits has been running inside the tree's own signal until now.
	await process_frame

	var faults := case._check_failures.duplicate()
	if Time.get_ticks_msec() >= deadline:
		faults.append("ran past the limit of %s s" % _limit_seconds)
	elif case._check_count == 0 and not _log.has_crash():
		faults.append("made no check")
	return faults


# The nodes that freeing a test's world does not reach.
func _loose_nodes() -> Array[int]:
	var ids := Node.get_orphan_node_ids()
	for child in root.get_children():
		ids.append(child.get_instance_id())
	return ids


func _free_leaks(nodes_before: Array[int]) -> Array[String]:
	var faults: Array[String] = []
	for id in _loose_nodes():
		if id not in nodes_before and is_instance_id_valid(id):
			var node: Node = instance_from_id(id)
			faults.append("leaked node: %s" % node)
			node.free()
	return faults


func _report(title: String, started: int, faults: Array, notes: Array[String] = []) -> void:
	_reported += 1
	if not faults.is_empty():
		_failed += 1
	var verdict := "PASS" if faults.is_empty() else "FAIL"
	print("%s %s (%d ms)" % [verdict, title, Time.get_ticks_msec() - started])
	for text: String in notes + faults.slice(0, MAX_FAULTS_SHOWN):
		print(text.indent("     "))
	if faults.size() > MAX_FAULTS_SHOWN:
		print("     and %d more" % (faults.size() - MAX_FAULTS_SHOWN))
