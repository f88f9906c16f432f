extends "res://tests/support/topdown_2d_case.gd"
## The scripts on the pages about units and top-down 2D do what they say.

const Tutorial := preload("res://tests/support/tutorial.gd")


func test_the_manuals_climber_gets_up_a_ledge() -> void:
	add_patch(Rect2(-4, -2, 4, 4))
	add_patch(Rect2(1, -2, 4, 4), 3.0)
	add_link(Vector3.ZERO, Vector3(1, 3, 0))
	await sync_at_once()
	var body := make_box(Vector3.ONE * 0.5, Vector3(-2, 0, 0), CharacterBody3D.new())
	var mover: ClickToMove = Tutorial.compile(Tutorial.blocks("units.md")[0]).new()
	body.get_child(0).position.y = 0.25
	body.add_child(mover)
	body.add_child(NavMeshPathProvider.new())
	world.add_child(body)
	mover.move_to(Vector3(4, 3, 0))
	await seconds(1.0)
	check(absf(body.position.x) < 0.1 and body.position.y > 0.5, "it climbs straight up")
	check(await until(func(): return mover.get_last_result() == ARRIVED, 3.0))
	check_near(body.position, Vector3(4, 3, 0), 0.02)


func test_the_manuals_2d_hero_goes_to_a_click_and_flips_its_sprite() -> void:
	add_tiles(["....."])
	var hero: CharacterBody2D = Tutorial.compile(Tutorial.blocks("top-down-2d.md")[0]).new()
	var shape := CollisionShape2D.new()
	shape.shape = CircleShape2D.new()
	hero.position = Vector2(140, 16)
	for node in [shape, Sprite2D.new(), NavMeshPathProvider2D.new(), ClickInput2D.new()]:
		hero.add_child(node, true)
	world.add_child(hero)
	await click_2d(Vector2(20, 16))
	check(await until_threads(func(): return hero.position.x < 20.5, 20.0))
	check(hero.get_node("Sprite2D").flip_h)
