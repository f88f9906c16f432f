extends SamplePlay

@onready var _hero: SampleCharacter2D = scene.get_node(^"Hero")
@onready var _guard: SampleCharacter2D = scene.get_node(^"Guard")
@onready var _lever: SampleLever = scene.get_node(^"Lever")


func _play() -> void:
	await wait(0.3)
	_click(_guard.position)
	await wait(8.0)
	expect(_guard.hits == 0, "With the door shut, the hero cannot strike through the wall")

	_click(_lever.position)
	expect(await until(func() -> bool: return _lever.is_pulled, 15.0), "It pulled the lever")
	await until(_is_guard_in_reach, 5.0)
	var post := _guard.position
	_click(post)
	expect(await until(func() -> bool: return _guard.hits == 1, 15.0), "It went in, and struck")
	await wait(0.5)
	expect(_guard.position.distance_to(post) > 10.0, "The blow knocked the guard back")

	var spot := Vector2(104, 264)
	_click(spot)
	var is_there := func() -> bool: return _hero.position.distance_to(spot) < 1.0
	expect(await until(is_there, 15.0), "After a click on the grass, it went back over the river")
	await wait(3.0)
	var is_near := func(it: Node2D) -> bool: return it.position.distance_to(spot) < 64.0
	expect(scene.get_node(^"Pets").get_children().all(is_near), "Its pets have followed it")


func _click(point: Vector2) -> void:
	click_screen(_hero.get_canvas_transform() * point, MOUSE_BUTTON_RIGHT)


func _is_guard_in_reach() -> bool:
	# Godot builds its map on a thread, which a headless game would outrun.
	OS.delay_msec(5)
	var map := _hero.get_world_2d().navigation_map
	var path := NavigationServer2D.map_get_path(map, _hero.position, _guard.position, true)
	return not path.is_empty() and path[-1].distance_to(_guard.position) < 1.0
