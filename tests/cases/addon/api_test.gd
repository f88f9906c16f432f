extends "res://tests/runner/test_case.gd"

const Api := preload("res://tests/api/api.gd")


func test_nothing_in_the_snapshot_is_removed_or_changed() -> void:
	check("NavGraph2D extends Node2D, new" in Api.snapshot(), "the snapshot is missing")
	for line in Api.without(Api.snapshot(), Api.lines()):
		check(false, "removed or changed: " + line)


func test_the_snapshot_holds_every_member() -> void:
	var missing := Api.without(Api.lines(), Api.snapshot())
	check_eq(missing, [], "`cargo xtask api` adds them")


func test_every_class_and_member_has_help() -> void:
	var help := _help()
	for title in Api.classes():
		var texts: Dictionary = help.get(title, {})
		check(texts.get("class", "") != "", "%s has no doc comment" % title)
		for member in _members_with_help(title):
			check(texts.get(member, "") != "", "%s: %s has no doc comment" % [title, member])


func test_every_link_in_the_help_leads_somewhere() -> void:
	var link := RegEx.create_from_string(
		"\\[(?:(member|method|signal|constant) ([\\w.]+)|([A-Z]\\w+))\\]"
	)
	var help := _help()
	for title in Api.classes():
		for found in link.search_all(" ".join(help.get(title, {}).values())):
			var path := found.get_string(2).split(".")
			var owner_class := path[0] if path.size() > 1 else title
			var exists := _exists(found.get_string(1), owner_class, path[-1])
			if found.get_string(3):
				exists = _is_type(found.get_string(3))
			check(exists, "%s: %s" % [title, found.get_string()])


# Godot lists a property's accessors with the property, and not among the methods.
func _members_with_help(title: String) -> Array[String]:
	var members: Array[String] = []
	var accessors := []
	for it in Api.properties(title):
		members.append("member " + it.name)
		accessors.append(ClassDB.class_get_property_getter(title, it.name))
		accessors.append(ClassDB.class_get_property_setter(title, it.name))
	for it in ClassDB.class_get_method_list(title, true):
		if StringName(it.name) not in accessors:
			members.append("method " + it.name)
	for it in ClassDB.class_get_signal_list(title, true):
		members.append("signal " + it.name)
	for constant in ClassDB.class_get_integer_constant_list(title, true):
		members.append("constant " + constant)
	return members


func _exists(kind: String, title: String, member: String) -> bool:
	if not ClassDB.class_exists(title):
		return _is_type(title)
	var lists := {
		"member": ClassDB.class_get_property_list(title),
		"method": ClassDB.class_get_method_list(title),
		"signal": ClassDB.class_get_signal_list(title),
	}
	if kind in lists:
		return lists[kind].any(func(it): return it.name == member)
	return ClassDB.class_has_integer_constant(title, member)


func _is_type(title: String) -> bool:
	return ClassDB.class_exists(title) or title in range(TYPE_MAX).map(type_string)


# For each class, the text under "class" and under each "kind name".
func _help() -> Dictionary:
	var help := {}
	for page in SurefootProbe.get_help():
		var parser := XMLParser.new()
		parser.open_buffer(page.to_utf8_buffer())
		var texts := {}
		var key := "class"
		while parser.read() == OK:
			if parser.get_node_type() == XMLParser.NODE_TEXT:
				texts[key] = texts.get(key, "") + parser.get_node_data().strip_edges()
			elif parser.get_node_type() == XMLParser.NODE_ELEMENT:
				var title := parser.get_named_attribute_value_safe("name")
				if parser.get_node_name() == "class":
					help[title] = texts
				elif parser.get_node_name() in ["member", "method", "signal", "constant"]:
					key = "%s %s" % [parser.get_node_name(), title]
	return help
