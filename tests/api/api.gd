extends RefCounted
## The addon's API as ClassDB has it.

const SNAPSHOT := "res://tests/api/snapshot.txt"


## Classes whose names start with "Surefoot" are internal.
static func classes() -> Array[String]:
	var found: Array[String] = []
	for title in ClassDB.get_class_list():
		var api := ClassDB.class_get_api_type(title)
		if api in [ClassDB.API_EXTENSION, ClassDB.API_EDITOR_EXTENSION]:
			if not title.begins_with("Surefoot"):
				found.append(title)
	found.sort()
	return found


static func properties(title: String) -> Array[Dictionary]:
	var is_real := func(it: Dictionary) -> bool:
		return not it.usage & (PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP)
	return ClassDB.class_get_property_list(title, true).filter(is_real)


## A line for each class and member.
static func lines() -> Array[String]:
	var all: Array[String] = []
	for title in classes():
		var can_new := ", new" if ClassDB.can_instantiate(title) else ""
		all.append("%s extends %s%s" % [title, ClassDB.get_parent_class(title), can_new])
		var members := _members(title)
		members.sort()
		for member in members:
			all.append("%s %s" % [title, member])
	return all


static func snapshot() -> Array[String]:
	var text := FileAccess.get_file_as_string(SNAPSHOT)
	return Array(Array(text.split("\n", false)), TYPE_STRING, "", null)


static func without(these: Array[String], those: Array[String]) -> Array[String]:
	return these.filter(func(line: String) -> bool: return line not in those)


static func _members(title: String) -> Array[String]:
	var members: Array[String] = []
	for constant in ClassDB.class_get_integer_constant_list(title, true):
		members.append(
			"const %s = %d" % [constant, ClassDB.class_get_integer_constant(title, constant)]
		)
	for it in properties(title):
		var default := _value(ClassDB.class_get_property_default_value(title, it.name))
		var saved := "@export " if it.usage & PROPERTY_USAGE_STORAGE else ""
		members.append("%svar %s: %s = %s" % [saved, it.name, _type(it), default])
	for it in ClassDB.class_get_signal_list(title, true):
		members.append("signal " + _call(it))
	for it in ClassDB.class_get_method_list(title, true):
		var kind := "static func" if it.flags & METHOD_FLAG_STATIC else "func"
		members.append("%s %s -> %s" % [kind, _call(it), _type(it["return"])])
	return members


static func _call(method: Dictionary) -> String:
	var arguments: PackedStringArray = []
	var required: int = method.args.size() - method.default_args.size()
	for it: Dictionary in method.args:
		var optional := arguments.size() - required
		var default := " = " + _value(method.default_args[optional]) if optional >= 0 else ""
		arguments.append("%s: %s%s" % [it.name, _type(it), default])
	return "%s(%s)" % [method.name, ", ".join(arguments)]


static func _type(info: Dictionary) -> String:
	if info.class_name:
		return info.class_name
	if info.type == TYPE_NIL:
		return "Variant" if info.usage & PROPERTY_USAGE_NIL_IS_VARIANT else "void"
	if info.type == TYPE_ARRAY and info.hint_string:
		# An exported array's hint is "type:" or "type/hint:class".
		var element: String = (
			info.hint_string.get_slice(":", 1) if ":" in info.hint_string else info.hint_string
		)
		return "Array[%s]" % (element if element else type_string(info.hint_string.to_int()))
	return type_string(info.type)


static func _value(value: Variant) -> String:
	return "[]" if value is Array and value.is_empty() else var_to_str(value).replace("\n", " ")
