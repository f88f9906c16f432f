extends RefCounted
## Follows a page of docs/ as a reader would: its tables of nodes, and its scripts.
##
## A script is a `gdscript` block whose first line is a comment with its file name. A later block of
## the same name replaces it. A node is a table row of `Path`, `Type` and any `property`: `value`.
## A `text` block is a picture of what to paint on the node `Tiles`.

const FOLDER := "res://tests/docs/"
## The cell of a picture's bottom left corner.
const CORNER := Vector2i(-1, 15)

var _page: String
var _sections: PackedStringArray


func _init(page: String) -> void:
	_page = page
	_sections = FileAccess.get_file_as_string(FOLDER + page).replace("\r", "").split("\n## ")


## The source of each code block on the page, in order.
static func blocks(page: String, language := "gdscript") -> PackedStringArray:
	return _blocks_in(FileAccess.get_file_as_string(FOLDER + page).replace("\r", ""), language)


static func compile(source: String) -> GDScript:
	var script := GDScript.new()
	script.source_code = source
	script.reload()
	return script


## Makes a new scene as it is at the end of the section whose heading contains `last_heading`. The
## first node on the page is its root.
func build(last_heading: String) -> Node:
	var text := ""
	for section in _sections:
		text += section + "\n"
		if last_heading in section.get_slice("\n", 0):
			return _build(text)
	push_error("%s has no heading with '%s'" % [_page, last_heading])
	return null


static func _blocks_in(text: String, language: String) -> PackedStringArray:
	var pattern := RegEx.create_from_string("(?ms)^```%s\\n(.*?)^```" % language)
	return PackedStringArray(pattern.search_all(text).map(func(it): return it.get_string(1)))


func _build(text: String) -> Node:
	var scripts := {}
	for source in _blocks_in(text, "gdscript"):
		scripts[source.get_slice("\n", 0).trim_prefix("# ")] = source
	var root: Node
	for row in RegEx.create_from_string("(?m)^\\| `(.+?)` \\| `(\\w+)` \\|(.*)$").search_all(text):
		var node: Node = ClassDB.instantiate(row.get_string(2))
		var path := row.get_string(1)
		node.name = path.get_file()
		if root:
			root.get_node(path.get_base_dir() if "/" in path else ".").add_child(node)
		else:
			root = node
		for pair in RegEx.create_from_string("`([\\w:]+)`: `(.+?)`").search_all(row.get_string(3)):
			node.set_indexed(pair.get_string(1), _value(pair.get_string(2), scripts))
	for picture in _blocks_in(text, "text"):
		var rows := picture.split("\n", false)
		for y in rows.size():
			for x in rows[y].length():
				if rows[y][x] == "#":
					var cell := CORNER + Vector2i(x, y + 1 - rows.size())
					root.get_node("Tiles").set_cell(cell, 0, Vector2i.ZERO)
	return root


func _value(text: String, scripts: Dictionary) -> Variant:
	if text.ends_with(".gd"):
		return compile(scripts[text])
	if text.begins_with("res://"):
		var loaded := Array(GDExtensionManager.get_loaded_extensions())
		return load(text.replace("res://addons/surefoot", loaded[0].get_base_dir()))
	if ClassDB.class_exists(text):
		return ClassDB.instantiate(text)
	return str_to_var(text)
