extends "res://tests/runner/test_case.gd"
## The samples' player and walker.

var play: SamplePlatformerPlay


func test_the_player_jumps_up_through_a_one_way_floor_and_drops_back() -> void:
	await _start("03_slopes_one_way", 34, 18)
	await play.hold(&"jump", 0.8)
	_check_player_stands_in_row(15)
	await play.hold(&"move_down", 0.8)
	_check_player_stands_in_row(18)
	await play.hold(&"move_down", 0.8)
	_check_player_stands_in_row(18)


func test_the_player_runs_over_both_hills_without_leaving_the_ground() -> void:
	await _start("03_slopes_one_way", 2, 18)
	play.press(&"move_right")
	check(not await until(func(): return not play.player.is_on_floor(), 6.0))
	play.release(&"move_right")
	check(play.player.position.x > play.feet(30, 18).x)


func test_the_player_hangs_on_a_ladder_and_climbs_through_its_floors_both_ways() -> void:
	await _start("04_ladders", 10, 18)
	await play.hold(&"move_up", 0.5)
	await ticks(2)
	var hanging_at := play.player.position
	await seconds(0.5)
	check(play.player.is_climbing and play.player.position == hanging_at, "it slid")
	await play.hold(&"move_up", 3.0)
	_check_player_stands_in_row(9)
	await play.hold(&"move_down", 3.0)
	_check_player_stands_in_row(18)


func test_the_player_rides_the_lift() -> void:
	await _start("05_moving_platforms", 25, 16)
	check(await until(play.scene.get_node("Lift").is_docked_at.bind(1), 10.0))
	await play.run_to(29)
	_check_player_stands_in_row(7)


func test_no_brick_is_painted_on_the_player_or_outside_the_level() -> void:
	await _start("08_runtime_bake", 13, 18)
	var bricks: TileMapLayer = play.scene.get_node("Bricks")
	for cell in [Vector2i(13, 18), Vector2i(13, 19), Vector2i(13, 0), Vector2i(14, 18)]:
		play.click(bricks.map_to_local(cell))
		check_eq(bricks.get_cell_source_id(cell) != -1, cell.x == 14, str(cell))


func test_the_walker_shows_its_state_and_facing() -> void:
	await _start("01_basics", 3, 16)
	var walker: SampleWalker = play.scene.get_node("Walker")
	var shown := []
	walker.sprite.animation_changed.connect(func(): shown.append(walker.sprite.animation))
	walker.agent.move_to(play.feet(4, 16))
	await until(func(): return not walker.agent.is_moving(), 5.0)
	walker.agent.suspend()
	await ticks(2)
	for animation in [&"walk", &"jump", &"fall", &"idle", &"stunned"]:
		check(animation in shown, "%s is not in %s" % [animation, shown])
	check(walker.sprite.flip_h, "it went left")
	for animation in SampleWalker.ANIMATIONS.values():
		check(walker.sprite.sprite_frames.has_animation(animation), animation)


func _start(scene_name: String, column: int, row: int) -> void:
	play = SamplePlay.create(scene_name)
	world.add_child(play)
	play.player.position = play.feet(column, row)
	await ticks(5)


func _check_player_stands_in_row(row: int) -> void:
	check_near(play.player.position.y, play.feet(0, row).y, 0.2)
	check(play.player.is_on_floor() and not play.player.is_climbing)
