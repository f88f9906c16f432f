extends "res://tests/runner/test_case.gd"
## The addon's folder holds what its classes need.

const Api := preload("res://tests/api/api.gd")

const ADDON := "res://addons/surefoot/"


func test_every_class_has_an_icon_of_its_own() -> void:
	var manifest := ConfigFile.new()
	manifest.load(ADDON + "surefoot.gdextension")
	check_eq(Array(manifest.get_section_keys("icons")), Api.classes())
	var drawings := {}
	for title in manifest.get_section_keys("icons"):
		var path: String = ADDON + manifest.get_value("icons", title)
		check(load(path) is Texture2D, path)
		drawings[FileAccess.get_sha256(path)] = true
	check_eq(drawings.size(), Api.classes().size())


func test_every_preset_loads() -> void:
	var presets := ResourceLoader.list_directory(ADDON + "presets")
	check(not presets.is_empty())
	for file in presets:
		check(load(ADDON + "presets/" + file) != null, file)
