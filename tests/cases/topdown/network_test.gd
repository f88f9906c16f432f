extends "res://tests/support/network_case.gd"
## Both network executors, with a server, an owner and a third peer.

const Session := preload("res://tests/support/network_session.gd")
const START := Vector3(-5, 0, 0)
const GOAL := Vector3(5, 0, 0)
const ARRIVED := ClickToMove.RESULT_ARRIVED
const CANCELLED := ClickToMove.RESULT_CANCELLED


class CountingProvider:
	var requests := 0

	func request_path(from: Vector3, to: Vector3, on_complete: Callable) -> void:
		requests += 1
		on_complete.call([from, to])


func test_a_bad_network_alone_causes_no_correction_and_no_step_back() -> void:
	await start(predicted)
	set_lag(0.1, 0.03, 0.05)
	owned.mover.move_to(GOAL)
	await ticks(5)
	check(owned.position.distance_to(START) > 0.1, "the owner waited")
	check_near(served.position, START, 0.01)
	await seconds(1.5)
	owned.mover.move_to(Vector3(12, 0, 9))
	await seconds(0.7)
	owned.mover.move_to(Vector3(13, 0, -9))
	await seconds(1.0)
	owned.mover.stop()
	await agree_on(owned.position)
	check_eq([corrections, owned.results, served.results], [[], [CANCELLED], [CANCELLED]])
	for unit in [served, owned, watched]:
		check(unit.worst_step_back(Vector3.RIGHT) < 0.02)
		check_near(unit.rotation.y, served.rotation.y, 0.01)
		check(unit.mover.get_executor().is_grounded())
	note("the watcher's top speed: %.1f m/s" % watched.speeds.max())
	check_near(watched.mover.get_executor().get_authoritative_position(), served.position, 1e-5)


func test_many_orders_on_a_bad_network_cause_no_correction() -> void:
	await start(predicted)
	set_lag(0.1, 0.05, 0.1)
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var goal: Vector3
	for order in 60:
		goal = Vector3(random.randf_range(2, 9) * (order % 2 * 2 - 1), 0, random.randf_range(-9, 9))
		for tick in random.randi_range(6, 40):
			owned.mover.move_to(goal)
			await ticks(1)
	await until(func(): return not owned.mover.is_moving(), 9.0)
	await agree_on(goal)
	check_eq(corrections, [])


func test_a_shove_on_the_server_is_corrected_once_and_the_route_goes_on() -> void:
	await start(predicted)
	set_lag(0.1, 0.02, 0.05)
	owned.mover.move_to(Vector3(-5, 0, 14))
	await seconds(0.8)
	served.position.x -= 1.0
	await finishes(owned, ARRIVED)
	await agree_on(Vector3(-5, 0, 14))
	check_eq([owned.arrivals, served.arrivals, corrections.size()], [1, 1, 1])
	check_near(corrections[0], Vector3.LEFT, 0.15)
	check_eq(owned.mover.get_executor().get_pending_correction(), Vector3.ZERO)


func test_a_teleport_by_the_server_reaches_all_and_late_poses_do_not_undo_it() -> void:
	await start(predicted)
	set_lag(0.4)
	owned.mover.move_to(Vector3(-5, 0, 14))
	await seconds(1.5)
	# Poses from after the teleport now overtake those from before it.
	set_lag(0.0)
	served.mover.teleport(GOAL)
	await agree_on(GOAL)
	check_eq(owned.results, [CANCELLED])
	for unit in [served, owned, watched]:
		check(unit.worst_step_back(Vector3.RIGHT) < 0.02)
		check(unit.speeds.max() < 12.0, "a spike of %s" % unit.speeds.max())
	await walks(owned, START)
	await agree_on(START)


func test_the_server_takes_no_position_or_speed_from_the_owner() -> void:
	await start(predicted)
	set_lag(0.05)
	owned.mover.teleport(GOAL)
	check_eq(owned.position, GOAL)
	await agree_on(START)
	owned.mover.move_speed = 15.0
	owned.mover.move_to(Vector3(-5, 0, 10))
	await seconds(2.0)
	await agree_on(Vector3(-5, 0, 10))
	check(served.speeds.filter(func(it): return it > 0.0).size() >= 120)


func test_the_server_can_order_and_stop_the_unit_itself() -> void:
	await start(predicted)
	set_lag(0.1)
	owned.mover.move_to(Vector3(-5, 0, 14))
	await seconds(1.0)
	await walks(served, GOAL)
	await agree_on(GOAL)
	owned.mover.move_to(Vector3(5, 0, 14))
	await seconds(1.0)
	served.mover.stop()
	await agree_on(served.position)
	check_eq(owned.results, [CANCELLED, CANCELLED])


func test_a_peer_that_does_not_own_the_unit_cannot_order_it() -> void:
	await start(predicted)
	watched.mover.move_to(GOAL)
	await finishes(watched, CANCELLED, START)
	watched.mover.get_executor().owner_peer_id = id_of(watched)
	watched.mover.move_to(GOAL)
	await seconds(2.0)
	check_near(served.position, START, 0.01)
	for unit in [served, owned]:
		unit.mover.get_executor().owner_peer_id = id_of(watched)
	await seconds(3.0)
	await agree_on(GOAL)


func test_the_server_refuses_bad_destinations_and_packets() -> void:
	await start(predicted)
	owned.mover.move_to(Vector3(NAN, 0, 0))
	expect_message("move_to was given")
	await agree_on(START)
	for x in [NAN, INF, 1e9]:
		_send(_order_packet(1, Vector3(x, 0, 0)))
	for rubbish in ["text", PackedByteArray(), _order_packet(1, GOAL).slice(0, 12)]:
		_send(rubbish)
	await agree_on(START)
	check_eq(served.results, [])
	_send(_order_packet(1, GOAL))
	await finishes(served, ARRIVED, GOAL)


func test_a_flood_of_orders_is_thinned_and_the_last_one_wins() -> void:
	await start(predicted)
	var provider := CountingProvider.new()
	served.mover.path_provider = provider
	for number in range(1, 1201):
		_send(_order_packet(number, START + Vector3.BACK * number / 200.0))
		if number % 20 == 0:
			await ticks(1)
	note("%d of 1200 orders were obeyed" % provider.requests)
	check(provider.requests > 0 and provider.requests <= 31)
	await seconds(4.0)
	check_near(served.position, START + Vector3.BACK * 6, 0.02)


func test_the_unit_walks_on_when_its_owner_leaves_and_a_late_joiner_sees_it() -> void:
	await start(predicted)
	owned.mover.move_to(GOAL)
	await seconds(0.5)
	var components := predicted()
	owned.multiplayer.multiplayer_peer.close()
	await finishes(served, ARRIVED, GOAL)
	await agree_on(GOAL)
	var late := spawn(await join(), components)
	check(not components[0].has_authoritative_pose())
	await ticks(10)
	check_near(late.position, GOAL, 0.01)
	check(components[0].has_authoritative_pose() and late.speeds.max() < 0.1)


func test_units_may_come_and_go_on_each_peer_at_any_time() -> void:
	await start(predicted)
	set_lag(0.05)
	owned.mover.move_to(GOAL)
	await seconds(0.5)
	watched.free()
	await seconds(0.5)
	peers[1].remove_child(owned)
	await ticks(5)
	peers[1].add_child(owned)
	watched = spawn(peers[2], predicted())
	await finishes(owned, ARRIVED)
	await agree_on(GOAL)
	served.free()
	await ticks(20)
	served = spawn(server, predicted())
	await ticks(20)
	await walks(owned, Vector3(-5, 0, 3))
	await agree_on(Vector3(-5, 0, 3))


func test_a_handler_of_a_correction_may_give_an_order() -> void:
	await start(predicted)
	var executor: PredictedMovementExecutor = owned.mover.get_executor()
	var handler := func(_error):
		owned.mover.teleport(executor.get_authoritative_position())
		owned.mover.move_to(GOAL)
	executor.reconciled.connect(handler, CONNECT_ONE_SHOT)
	served.position.z += 2.0
	await finishes(owned, ARRIVED)
	await agree_on(GOAL)


func test_with_replicate_off_the_game_hands_over_the_poses() -> void:
	await start(_manual)
	var turned := Quaternion(Vector3.UP, 1.0)
	var executors := [served, owned, watched].map(func(unit): return unit.mover.get_executor())
	for executor in executors:
		check_eq(executor.get_authoritative_position(), executor.get_parent().position)
		executor.apply_authoritative_pose(START + Vector3(0.2, 3, 0), turned)
	check_eq(executors[1].get_pending_correction(), Vector3.ZERO)
	for executor in executors:
		executor.apply_authoritative_pose(START + Vector3.BACK, turned)
	await ticks(10)
	check_eq(executors.map(func(it): return it.has_authoritative_pose()), [false, true, true])
	check_near(executors[1].get_pending_correction(), Vector3.BACK, 0.001)
	for executor in executors:
		executor.tick(0.02)
	check(watched.position.z > 0.1 and watched.position.z < 0.5, "it glides")
	for executor in executors:
		executor.tick(5.0)
	check_near(served.position, START, 0.01)
	check_near(owned.position, START + Vector3.BACK, 0.01)
	check_near(watched.position, START + Vector3.BACK, 0.01)
	check_near(watched.rotation.y, 1.0, 0.01)
	check_eq(corrections.size(), 1)

	executors[1].apply_authoritative_pose(GOAL, turned)
	owned.mover.teleport(START)
	check_eq(executors[1].get_pending_correction(), Vector3.ZERO)
	executors[2].teleport(GOAL)
	executors[2].move(Vector3.ONE)
	await walks(owned, GOAL)
	check(served.position.x < -4.9 and watched.position.x < -4.9)


func test_a_client_authoritative_unit_moves_on_its_owner_alone() -> void:
	await start(func(): return [ClientAuthMovementExecutor.new(), Session.make_synchronizer()])
	set_lag(0.1, 0.03, 0.05)
	for unit in [served, watched]:
		unit.mover.teleport(-START)
		unit.mover.get_executor().move(Vector3.ONE)
		check_near(unit.position, START, 0.01)
		unit.mover.move_to(Vector3(-5, 0, 9))
		await finishes(unit, CANCELLED, START)
	await walks(owned, GOAL)
	await agree_on(GOAL)
	check(watched.mover.get_executor().is_grounded() and watched.speeds.max() > 4.0)


func test_a_click_orders_only_the_unit_that_this_peer_owns() -> void:
	await start(func(): return predicted() + [ClickInput.new()])
	var orders := []
	for peer in peers:
		var camera := Camera3D.new()
		peer.add_child(camera)
		camera.look_at_from_position(Vector3(5, 9, 1), GOAL)
		peer.get_node("Unit/ClickInput").move_ordered.connect(func(_at): orders.append(peer))
		var click := InputEventMouseButton.new()
		click.position = camera.unproject_position(GOAL)
		click.button_index = MOUSE_BUTTON_RIGHT
		click.pressed = true
		peer.push_input(click, true)
	await finishes(served, ARRIVED, GOAL)
	check_eq(orders, [peers[1]])


func _manual() -> Array:
	var components := predicted()
	components[0].replicate = false
	components[0].auto_tick = false
	return components


# To the server's unit, from the owner's peer.
func _send(packet: Variant) -> void:
	peers[1].get_node("SurefootRelay").rpc_id(
		1, "_receive_reliably", "Unit".md5_buffer().decode_s64(0), packet
	)


# An input of a later run than the owner's own, whose one command is on the tick before its last.
func _order_packet(number: int, to: Vector3) -> PackedByteArray:
	var bytes := PackedByteArray()
	for value in [1, 1 << 30, number + 1, 1, number, number, 1]:
		while value > 127:
			bytes.append(value & 127 | 128)
			value >>= 7
		bytes.append(value)
	return bytes + PackedFloat64Array([to.x, to.y, to.z]).to_byte_array() + PackedByteArray([0])
