extends "res://tests/support/enemy_case.gd"
## Projectiles in games that use the physics server or physics interpolation.


class Bomb:
	extends EnemyProjectile2D
	## Where it was, each time that its interpolation was reset.
	var resets := []

	func _notification(what: int) -> void:
		if what == NOTIFICATION_RESET_PHYSICS_INTERPOLATION:
			resets.append(global_position)


func test_it_hits_a_wall_that_has_no_node() -> void:
	var wall := PhysicsServer2D.body_create()
	var shape := PhysicsServer2D.rectangle_shape_create()
	PhysicsServer2D.shape_set_data(shape, Vector2(4, 100))
	PhysicsServer2D.body_set_mode(wall, PhysicsServer2D.BODY_MODE_STATIC)
	PhysicsServer2D.body_add_shape(wall, shape, Transform2D(0, Vector2(104, 0)))
	PhysicsServer2D.body_set_space(wall, world.get_world_2d().space)
	var impacts := []
	var shot := EnemyProjectile2D.new()
	shot.impact.connect(func(it: Object, where, _normal): impacts.append([it, where]))
	world.add_child(shot)
	shot.launch(Vector2(300, 0))
	await seconds(1)
	if check_eq(impacts.size(), 1):
		check_eq(impacts[0][0], null)
		check_near(impacts[0][1], Vector2(100, 0), 0.5)
	PhysicsServer2D.free_rid(wall)
	PhysicsServer2D.free_rid(shape)


func test_it_is_not_drawn_on_its_way_from_where_it_was_added() -> void:
	get_tree().physics_interpolation = true
	var muzzle := Vector2(500, 300)
	for is_placed_first in [true, false]:
		await get_tree().process_frame
		var bomb := Bomb.new()
		world.add_child(bomb)
		if is_placed_first:
			bomb.global_position = muzzle
		bomb.launch(Vector2(60, -60), 400.0, 3.0)
		bomb.global_position = muzzle
		await ticks(1)
		check_eq(bomb.resets.back(), muzzle)
	get_tree().physics_interpolation = false
