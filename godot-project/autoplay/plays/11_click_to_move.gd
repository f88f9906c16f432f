extends SamplePlay

@onready var _hero: SampleHero = scene.get_node(^"Hero")


func _play() -> void:
	await wait(0.3)
	var top := Vector3(7, 2, -6)
	_click(top)
	await wait(0.5)
	var tree: AnimationTree = _hero.get_node(^"AnimationTree")
	var leg: Node3D = _hero.get_node(^"Model/LeftLeg")
	var runs := await until(func() -> bool: return absf(leg.rotation.x) > 0.4, 1.0)
	expect(runs and tree["parameters/Speed/blend_position"] > 4.0, "The hero's legs run")
	expect(await _reaches(top), "After a click on the terrace, the hero went up the ramp")

	var chest: SampleChest = scene.get_node(^"Level/Chest")
	_click(chest.global_position + Vector3.UP * 0.4)
	expect(await until(func() -> bool: return chest.is_open, 10.0), "It opened the chest")

	var brute: SampleBrute = scene.get_node(^"Brute")
	_click(brute.global_position + Vector3.UP)
	expect(await until(func() -> bool: return brute.hits == 1, 15.0), "It caught the hostile")

	var potion: SampleHastePotion = scene.get_node(^"HastePotion")
	_click(potion.global_position + Vector3.UP * 0.5)
	await until(func() -> bool: return not potion.visible, 15.0)
	var start := Vector3(0, 0, 6)
	_click(start)
	var is_fast := await until(func() -> bool: return _hero.mover.get_measured_speed() > 8.9, 2.0)
	expect(is_fast and await _reaches(start), "The potion made it run at 9 m/s")

	var spot := Vector3(4, 0, 6)
	press(&"jump")
	_click(spot)
	await wait(0.3)
	expect(_hero.position.distance_to(start) < 0.1, "While it aimed, a click gave no order")
	release(&"jump")
	expect(_hero.position.distance_to(spot) < 0.8, "It blinked to the pointer")


func _click(point: Vector3) -> void:
	click_screen(get_viewport().get_camera_3d().unproject_position(point), MOUSE_BUTTON_RIGHT)


func _reaches(point: Vector3) -> bool:
	await until(func() -> bool: return not _hero.mover.is_moving(), 20.0)
	return _hero.position.distance_to(point) < 0.1
