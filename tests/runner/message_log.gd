extends Logger
## Collects the engine's warnings and errors, which may come from any thread.

var _mutex := Mutex.new()
var _messages: Array[String] = []
var _crashes: Array[String] = []


func _log_error(
	_function: String,
	_file: String,
	_line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	_script_backtraces: Array[ScriptBacktrace]
) -> void:
	var text := (code + " " + rationale).strip_edges()
	_mutex.lock()
	if error_type == ERROR_TYPE_SCRIPT:
		_crashes.append("script error: " + text)
	elif "[panic" in text or "panicked" in text:
		_crashes.append("Rust panic: " + text)
	else:
		_messages.append(text)
	_mutex.unlock()


func has_crash() -> bool:
	_mutex.lock()
	var found := not _crashes.is_empty()
	_mutex.unlock()
	return found


## Empties the log, and returns what is wrong with it. Nothing excuses a script error or a panic.
func take_faults(
	expected: Dictionary[String, int] = {}, allowed: Array[String] = []
) -> Array[String]:
	_mutex.lock()
	var messages := _messages
	var faults := _crashes
	_messages = []
	_crashes = []
	_mutex.unlock()

	for substring in expected:
		var count := messages.filter(func(text: String) -> bool: return substring in text).size()
		if count != expected[substring]:
			faults.append(
				'expected %d messages with "%s", got %d' % [expected[substring], substring, count]
			)
	var excused := expected.keys() + allowed
	for text in messages:
		if not excused.any(func(substring: String) -> bool: return substring in text):
			faults.append("unexpected message: " + text)
	return faults
