class_name SampleList
extends RefCounted
## The sample scenes: whatever is in [constant FOLDER].

const FOLDER := "res://scenes/"


## Such as "01_basics", in order.
static func get_names() -> PackedStringArray:
	var names: PackedStringArray = []
	for file in ResourceLoader.list_directory(FOLDER):
		if file.get_extension() == "tscn":
			names.append(file.get_basename())
	names.sort()
	return names


static func load_scene(scene_name: String) -> PackedScene:
	return load(FOLDER + scene_name + ".tscn")


## Whether the scene uses anything from res://platformer/.
static func is_platformer(scene_name: String) -> bool:
	return (
		"res://platformer/"
		in "".join(ResourceLoader.get_dependencies(FOLDER + scene_name + ".tscn"))
	)


## The caption of the scene's [SampleHud], read without running the scene.
static func get_caption(scene_name: String) -> String:
	var state := load_scene(scene_name).get_state()
	for node in state.get_node_count():
		for property in state.get_node_property_count(node):
			if state.get_node_property_name(node, property) == &"caption":
				return state.get_node_property_value(node, property)
	return ""
