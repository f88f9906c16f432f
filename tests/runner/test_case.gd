extends Node
## The base of every in-engine test. Each `test_*` method runs on a new instance.

## An empty node in a physics world of its own, freed after the test.
var world: Node2D

# The runner reads these.
var _test_returned := false
var _check_count := 0
var _check_failures: Array[String] = []
var _notes: Array[String] = []
var _expected_messages: Dictionary[String, int] = {}
var _allowed_messages: Array[String] = []


## Returns the condition, so that a test can stop where going on makes no sense.
func check(condition: bool, message := "") -> bool:
	return _record_check(condition, "check failed", message)


## Values of different types are unequal, except int with float and String with StringName.
func check_eq(actual: Variant, expected: Variant, message := "") -> bool:
	if _comparable(actual, expected) and actual == expected:
		return _record_check(true, "", "")
	var problem := "expected %s, got %s" % [_describe_value(expected), _describe_value(actual)]
	return _record_check(false, problem, message)


## Compares numbers, or vectors by their distance. NaN is near nothing.
func check_near(actual: Variant, expected: Variant, tolerance: float, message := "") -> bool:
	var distance := NAN
	if _comparable(actual, expected):
		match typeof(actual):
			TYPE_INT, TYPE_FLOAT:
				distance = absf(actual - expected)
			TYPE_VECTOR2, TYPE_VECTOR2I, TYPE_VECTOR3, TYPE_VECTOR3I, TYPE_VECTOR4, TYPE_VECTOR4I:
				distance = actual.distance_to(expected)
	var problem := "expected %s within %s, got %s" % [expected, tolerance, actual]
	return _record_check(distance <= tolerance, problem, message)


## Lets that many whole physics ticks run, and resumes at the start of the next.
func ticks(count: int) -> void:
	for i in count:
		await get_tree().physics_frame


## Waits in game time, which passes as fast as the machine allows.
func seconds(duration: float) -> void:
	await until(func() -> bool: return false, duration)


## Asks the condition once a tick. Returns false if it is still false after that much game time.
func until(condition: Callable, max_seconds: float) -> bool:
	var elapsed := 0.0
	while not condition.call():
		# Rounding in the sum must not add a tick.
		if elapsed >= max_seconds - 1e-6:
			return false
		elapsed += get_physics_process_delta_time()
		await get_tree().physics_frame
	return true


## Prints a figure under the test's name.
func note(text: String) -> void:
	_notes.append(text)


## The test must log exactly that many warnings or errors that contain the text.
func expect_message(substring: String, times := 1) -> void:
	_check_count += 1
	_expected_messages[substring] = _expected_messages.get(substring, 0) + times


## The test may log any number of warnings or errors that contain the text.
func allow_message(substring: String) -> void:
	_allowed_messages.append(substring)


func _start_test(method: String) -> void:
	await call(method)
	_test_returned = true


func _record_check(passed: bool, problem: String, message: String) -> bool:
	_check_count += 1
	if not passed:
		var text := problem if message.is_empty() else "%s: %s" % [message, problem]
		_check_failures.append(_calling_line() + text)
	return passed


func _calling_line() -> String:
	var stack := get_stack()
	for frame: Dictionary in stack:
		if frame.source != stack[0].source:
			return "%s:%d: " % [frame.source.get_file(), frame.line]
	return ""


# `==` on unrelated types is a script error, which would hide the values.
static func _comparable(a: Variant, b: Variant) -> bool:
	for family: Array in [[TYPE_INT, TYPE_FLOAT], [TYPE_STRING, TYPE_STRING_NAME]]:
		if typeof(a) in family and typeof(b) in family:
			return true
	return typeof(a) == typeof(b) or typeof(a) == TYPE_NIL or typeof(b) == TYPE_NIL


static func _describe_value(value: Variant) -> String:
	return str(value) if typeof(value) == TYPE_OBJECT else var_to_str(value)


## Loads a resource on one of Godot's threads.
func load_on_a_thread(path: String) -> Resource:
	check_eq(ResourceLoader.load_threaded_request(path), OK)
	while ResourceLoader.load_threaded_get_status(path) == ResourceLoader.THREAD_LOAD_IN_PROGRESS:
		await ticks(1)
	# Godot leaks an object if the result is taken before its thread has let go of the request.
	OS.delay_msec(200)
	return ResourceLoader.load_threaded_get(path)
