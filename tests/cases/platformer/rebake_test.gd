extends "res://tests/support/platformer_case.gd"
## Levels that change while they are played.

const RandomLevel := preload("res://tests/support/random_level.gd")
const BANKS := ["            ", "###      ###"]
const BRIDGE := ["", "   ######"]
const LEFT := Vector2(8, 16)
const RIGHT := Vector2(184, 16)


func test_painted_and_erased_tiles_are_noticed_within_half_a_second() -> void:
	build(BANKS)
	await _check_noticed(
		func(is_on):
			for x in range(3, 9):
				Levels.paint(tiles, Vector2i(x, 1), "#" if is_on else " ")
	)


func test_toggled_layers_are_noticed_within_half_a_second() -> void:
	for property in ["enabled", "collision_enabled"]:
		build(BANKS)
		var bridge := Levels.layer(BRIDGE)
		world.add_child(bridge)
		await _check_noticed(func(is_on): bridge[property] = is_on)
		empty_world()


func test_toggled_shapes_and_changed_bodies_are_noticed_within_half_a_second() -> void:
	for change in [
		func(is_on, body): body.get_child(0).disabled = not is_on,
		func(is_on, body): body.get_child(0).shape.size.y = 16 if is_on else 200,
		func(is_on, body): body.collision_layer = int(is_on),
	]:
		build(BANKS)
		var bridge := Levels.block(Levels.cells(3, 1, 6, 1))
		world.add_child(bridge)
		await _check_noticed(change.bind(bridge))
		empty_world()


func test_bodies_that_come_and_go_are_noticed_within_half_a_second() -> void:
	build(BANKS)
	var holder := Node2D.new()
	world.add_child(holder)
	await _check_noticed(
		func(is_on):
			if is_on:
				holder.add_child(Levels.block(Levels.cells(3, 1, 6, 1)))
			elif holder.get_child_count():
				holder.get_child(0).queue_free()
	)


func test_with_auto_rebake_off_edits_wait_for_bake() -> void:
	build(BANKS)
	graph.auto_rebake = false
	await ticks(2)
	world.add_child(Levels.layer(BRIDGE))
	await seconds(2)
	check(not graph.find_path(LEFT, RIGHT).is_complete())
	graph.bake()
	check(graph.find_path(LEFT, RIGHT).is_complete())


func test_changes_that_are_not_terrain_cause_no_bake() -> void:
	build(BANKS)
	await ticks(2)
	var bakes := record_bakes()
	for step in 6:
		Levels.paint(tiles, Vector2i(step, -3), ".")
		world.add_child(Levels.area(Levels.cells(step, 0)))
		spawn(LEFT).collision_layer = 0b10
		await seconds(0.4)
		if step == 0:
			bakes.clear()
	check_eq(bakes.size(), 0)


func test_a_body_that_is_seen_to_move_is_left_out_with_one_warning() -> void:
	build(BANKS)
	var drifter := Levels.block(Levels.cells(3, 1, 6, 1))
	drifter.name = "Drifter"
	graph.auto_learn_motion = false
	world.add_child(drifter)
	var bakes := record_bakes()
	expect_message("Drifter")
	for tick in 600:
		drifter.position.y = 24 + sin(tick / 20.0) * 4
		await ticks(1)
	check(bakes.size() <= 3, "%d bakes" % bakes.size())
	check(not graph.find_path(LEFT, RIGHT).is_complete())


func test_a_layer_that_keeps_moving_does_not_cause_endless_rebakes() -> void:
	build(BANKS)
	var drifter := Levels.layer(BRIDGE)
	drifter.name = "Drifter"
	graph.auto_learn_motion = false
	world.add_child(drifter)
	var bakes := record_bakes()
	expect_message("Drifter")
	for tick in 600:
		drifter.position.y = sin(tick / 20.0) * 4
		await ticks(1)
	check(bakes.size() <= 3, "%d bakes" % bakes.size())


func test_a_whole_level_that_is_moved_once_is_baked_in_its_new_place() -> void:
	build(BANKS)
	world.add_child(Levels.block(Levels.cells(3, 1, 6, 1)))
	await seconds(1)
	world.position = Vector2(300, 200)
	await _settle()
	await check_trip(spawn(LEFT), world.position + RIGHT)


func test_an_edit_rebakes_only_the_chunks_near_it() -> void:
	build(["", "#  ".repeat(300)])
	var before := SurefootProbe.get_chunks_baked()
	graph.bake()
	var whole := SurefootProbe.get_chunks_baked() - before
	Levels.paint(tiles, Vector2i(450, 0), "#")
	graph.bake()
	var part := SurefootProbe.get_chunks_baked() - before - whole
	check(part > 0 and part < whole / 5, "%d chunks of %d" % [part, whole])


func test_fifty_agents_on_a_large_map_lose_a_bridge_while_edits_go_on() -> void:
	var scenery := RandomLevel.make(9, Vector2i(256, 48))
	scenery.position = Vector2(0, 256)
	world.add_child(scenery)
	build(["", "#".repeat(256)])
	var trips := []
	for index in 50:
		# The even ones mean to cross the bridge at column 60.
		trips.append([spawn(Levels.feet(index, 0)), Levels.feet(80 - index % 2 * 30, 0)])
		trips[-1][0].agent.move_to(trips[-1][1])
	await ticks(10)
	for x in range(60, 70):
		tiles.erase_cell(Vector2i(x, 1))
	var random := RandomNumberGenerator.new()
	random.seed = 9
	for edit in 20:
		var cell := Vector2i(random.randi_range(0, 255), random.randi_range(0, 47))
		Levels.paint(scenery.get_child(0), cell, "# -"[edit % 3])
		if edit % 5 == 0:
			graph.bake_async()
		await ticks(1)
	await _settle()
	for trip in trips:
		check(not trip[0].agent.find_path(Levels.feet(80, 0)).is_complete())
	await until(func(): return trips.all(func(trip): return trip[0].results), 20)
	for index in trips.size():
		var result := NavAgent2D.RESULT_ARRIVED if index % 2 else NavAgent2D.RESULT_UNREACHABLE
		check_eq(trips[index][0].results, [result])
		check_near(trips[index][0].position.y, 16.0, 0.2)
	var patched := SurefootProbe.get_links(trips[0][0].agent)
	graph.free()
	world.add_child(NavGraph2D.new())
	await ticks(2)
	check(patched == SurefootProbe.get_links(trips[0][0].agent), "it differs from a fresh bake")
	check(patched.size() > 1000)


func _check_noticed(set_bridge: Callable) -> void:
	await ticks(2)
	for is_on in [false, true, false]:
		set_bridge.call(is_on)
		await _settle()
		check_eq(graph.find_path(LEFT, RIGHT).is_complete(), is_on)


# Half a second to notice, and then as long as the work takes.
func _settle() -> void:
	for tick in 30:
		await ticks(1)
		while graph.is_baking():
			OS.delay_msec(2)
			await ticks(1)
