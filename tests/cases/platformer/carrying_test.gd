extends "res://tests/support/ride_case.gd"
## What an agent does when the floor under it moves.

const FLOOR := ["", "", "", "##########"]


func test_it_stays_behind_when_someone_under_it_is_teleported() -> void:
	for jump in [Vector2(600, 0), Vector2(-600, 0), Vector2(0, -600), Vector2(60, 0)]:
		for has_wall in [false, true]:
			build(FLOOR)
			if has_wall:
				add_unbaked_block(Rect2(100, -200, 8, 230))
			var mount := _add_mount()
			var walker := spawn(Vector2(72, 30))
			await seconds(0.5)
			check_near(walker.position, Vector2(72, 32), 0.5, "it is not on top")
			mount.position += jump
			await seconds(1)
			check_near(walker.position, Vector2(72, 48), 1.0, "by %s, %s" % [jump, has_wall])
			empty_world()


func test_the_games_floor_layers_say_whether_someone_carries_it() -> void:
	for layers in [0xFFFFFFFF, 1, 2]:
		build(FLOOR)
		var mount := _add_mount()
		var walker := Walker.new()
		walker.platform_floor_layers = layers
		spawn(Vector2(72, 30), walker)
		await seconds(0.5)
		for tick in 12:
			mount.position.x += 0.5
			await ticks(1)
		await ticks(3)
		check_near(walker.position.x, 78.0 if layers & 1 else 72.0, 0.6, str(layers))
		check_eq(walker.platform_floor_layers, layers)
		empty_world()


func test_it_rides_the_graphs_platforms_whatever_its_floor_layers() -> void:
	build_ferry()
	var walker := Walker.new()
	walker.platform_floor_layers = 0
	await check_trip(spawn(LEFT, walker), RIGHT)
	check_eq(walker.platform_floor_layers, 0)


func _add_mount() -> CharacterBody2D:
	var mount := Walker.new("box", Vector2(16, 16))
	mount.agent.enabled = false
	mount.collision_layer = 1
	return spawn(Vector2(72, 48), mount)
