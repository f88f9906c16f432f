extends "res://tests/support/network_case.gd"
## Queues, following, knockback, crowds, links and 2D over the predicted executor.

const Unit2D := preload("res://tests/support/unit_2d.gd")
const START := Vector3(-5, 0, 0)
const GOAL := Vector3(5, 0, 0)
const ARRIVED := ClickToMove.RESULT_ARRIVED


## Passes everything on to a SceneMultiplayer, as a game's logging API would.
class Wrapper:
	extends MultiplayerAPIExtension
	var inner := SceneMultiplayer.new()

	func _poll() -> Error:
		return inner.poll()

	func _rpc(peer: int, object: Object, method: StringName, arguments: Array) -> Error:
		return inner.rpc(peer, object, method, arguments)

	func _object_configuration_add(object: Object, configuration: Variant) -> Error:
		return inner.object_configuration_add(object, configuration)

	func _object_configuration_remove(object: Object, configuration: Variant) -> Error:
		return inner.object_configuration_remove(object, configuration)

	func _set_multiplayer_peer(peer: MultiplayerPeer) -> void:
		inner.multiplayer_peer = peer

	func _get_multiplayer_peer() -> MultiplayerPeer:
		return inner.multiplayer_peer

	func _get_unique_id() -> int:
		return inner.get_unique_id()

	func _get_remote_sender_id() -> int:
		return inner.get_remote_sender_id()

	func _get_peer_ids() -> PackedInt32Array:
		return inner.get_peers()


func test_queues_facing_and_suspension_are_predicted() -> void:
	await _start()
	owned.mover.stop_distance = 1.0
	owned.mover.move_to(Vector3(-5, 0, 6))
	owned.mover.queue_move(Vector3(4, 0, 6))
	await seconds(0.6)
	owned.mover.suspend(0.5)
	await seconds(1.0)
	owned.mover.suspend()
	await seconds(0.6)
	check(served.mover.is_suspended() and watched.mover.is_suspended())
	owned.mover.resume()
	await finishes(owned, ARRIVED)
	owned.mover.face(Vector3(3, 0, 9))
	await agree_on(Vector3(3, 0, 6))
	check_eq([corrections, served.results], [[], [ARRIVED]])
	for unit in [served, owned, watched]:
		check_near(-unit.basis.z, Vector3.BACK, 0.02)


func test_the_owner_can_follow_what_every_peer_has() -> void:
	furnish = func(peer):
		var flag := Marker3D.new()
		flag.position = Vector3(-5, 0, 9)
		peer.add_child(flag, true)
	await _start()
	owned.mover.follow(peers[1].get_node("Marker3D"), 2.0)
	await seconds(1.0)
	await agree_on(Vector3(-5, 0, 7), 0.02)
	for peer in peers:
		peer.get_node("Marker3D").position.z = 0
	await seconds(1.0)
	await agree_on(Vector3(-5, 0, 2), 0.02)


func test_the_servers_modifiers_reach_the_owner() -> void:
	await _start()
	served.mover.set_speed_modifier("haste", 1.0, 50.0)
	await seconds(0.5)
	check_eq(owned.mover.get_effective_move_speed(), 9.0)
	await walks(owned, GOAL)
	await agree_on(GOAL)
	check_eq(corrections, [])
	served.mover.remove_speed_modifier("haste")
	await seconds(0.5)
	check_eq(owned.mover.get_effective_move_speed(), 5.0)


func test_a_knockback_a_dash_and_a_stun_hold_only_from_the_server() -> void:
	await _start()
	owned.mover.dash(Vector3.BACK, 3.0, 20.0)
	await seconds(0.5)
	await agree_on(START)
	served.mover.dash(Vector3.BACK, 3.0, 20.0)
	await agree_on(START + Vector3.BACK * 3)
	owned.mover.move_to(Vector3(-5, 0, -9))
	await seconds(0.5)
	served.mover.apply_knockback(Vector3(-10, 0, 0), 0.4)
	served.mover.suspend()
	await seconds(0.5)
	owned.mover.resume()
	await seconds(0.5)
	await agree_on(served.position)
	check(owned.mover.is_suspended() and served.position.x < -6.9)
	served.mover.resume()
	await finishes(owned, ARRIVED)
	await agree_on(Vector3(-5, 0, -9))


func test_a_peer_that_does_not_own_the_unit_gives_it_none_of_these_orders() -> void:
	await _start()
	watched.mover.queue_move(GOAL)
	watched.mover.suspend()
	watched.mover.dash(Vector3.BACK, 3.0, 20.0)
	# A client that takes itself for the owner.
	await ticks(2)
	watched.mover.get_executor().owner_peer_id = id_of(peers[2])
	await ticks(2)
	watched.mover.queue_move(GOAL)
	watched.mover.suspend()
	await seconds(1.0)
	check_near(served.position, START, 0.01)
	check(not served.mover.is_suspended() and not served.mover.is_moving())


func test_a_group_avoids_itself_agrees_and_then_causes_no_traffic() -> void:
	await _start()
	var groups := [[served], [owned], [watched]]
	for index in 7:
		for peer in 3:
			var components := predicted() + [NavMeshPathProvider.new()]
			groups[peer].append(Unit.new(Vector3(-7 - index % 2, 0, index - 3), components))
			groups[peer][-1].name = "Unit%d" % index
			peers[peer].add_child(groups[peer][-1])
	await seconds(0.7)
	var places: Array = MoveGroup.move(groups[1], GOAL, MoveGroup.FORMATION_GRID)
	await until(func(): return groups[0].all(func(it): return it.results), 12.0)
	await seconds(3.0)
	for group in groups:
		for index in places.size():
			check_near(flat(group[index].position), flat(places[index]), 0.05)
	check(groups[1].all(func(it): return it.results == [ARRIVED]))
	note("%d corrections of one unit" % corrections.size())
	var hosts := peers.map(func(it): return it.multiplayer.multiplayer_peer.enet.host)
	var sent := func(it): return it.pop_statistic(ENetConnection.HOST_TOTAL_SENT_DATA)
	hosts.map(sent)
	await seconds(1.0)
	# ENet's own pings take a few dozen bytes in each half second of wall time.
	check(hosts.map(sent).max() < 200)


func test_a_link_is_predicted_in_each_mode() -> void:
	furnish = func(peer):
		var link := NavigationLink3D.new()
		link.start_position = Vector3(-1, 0.5, 0)
		link.end_position = Vector3(1, 0.5, 0)
		peer.add_child(link)
	await _start()
	for mode in [ClickToMove.LINK_JUMP, ClickToMove.LINK_TELEPORT, ClickToMove.LINK_SCRIPT]:
		for unit in [served, owned]:
			unit.mover.link_mode = mode
			if mode == ClickToMove.LINK_SCRIPT:
				unit.mover.link_reached.connect(func(_link, _from, _to): unit.mover.finish_link())
		var to := -owned.position.round()
		await walks(owned, to, 3.0)
		await agree_on(to)
	check_eq(corrections, [])


func test_2d_units_are_predicted_and_corrected() -> void:
	await _start()
	var units := peers.map(func(_peer): return Unit2D.new(Vector2.ZERO, predicted()))
	for index in 3:
		units[index].name = "Flat"
		peers[index].add_child(units[index])
	var errors := []
	units[1].mover.get_executor().reconciled.connect(func(error): errors.append(error))
	await seconds(0.5)
	units[1].mover.move_to(Vector2(300, 0))
	await seconds(1.0)
	check_eq(errors, [])
	units[0].position.y += 40.0
	await seconds(3.0)
	if check_eq(errors.size(), 1):
		check_near(errors[0], Vector3(0, 40, 0), 4.0)
	for unit in units:
		check_near(unit.position, Vector2(300, 0), 0.5)
		check_near(unit.mover.get_facing(), units[0].mover.get_facing(), 0.03)
		check_eq(unit.rotation, 0.0)


func test_the_first_pose_comes_once_an_authenticated_peer_is_in() -> void:
	await host()
	var enet := ENetMultiplayerPeer.new()
	enet.create_client(LOOPBACK, server.multiplayer.multiplayer_peer.enet.host.get_local_port())
	server.multiplayer.auth_callback = func(_id, _data): pass
	server.multiplayer.auth_timeout = 0.0
	furnish = func(peer):
		peer.multiplayer.auth_callback = func(_id, _data): pass
		peer.multiplayer.auth_timeout = 0.0
	var client := await _add_peer(enet)
	var is_waiting := func(it): return not it.multiplayer.get_authenticating_peers().is_empty()
	await until_threads(func(): return peers.all(is_waiting))
	served = spawn(server, predicted())
	owned = spawn(client, predicted())
	served.position = GOAL
	await seconds(5.0)
	check(not owned.mover.get_executor().has_authoritative_pose())
	server.multiplayer.complete_auth(id_of(client))
	client.multiplayer.complete_auth(1)
	await seconds(0.3)
	check_near(owned.position, GOAL, 0.01)


func test_the_transport_works_through_a_multiplayer_api_extension() -> void:
	furnish = func(peer):
		var api := Wrapper.new()
		var lag: MultiplayerPeer = peer.multiplayer.multiplayer_peer
		peer.multiplayer.multiplayer_peer = null
		get_tree().set_multiplayer(api, peer.get_path())
		api.multiplayer_peer = lag
	await start(predicted)
	await walks(owned, GOAL)
	await agree_on(GOAL)


func _start() -> void:
	await start(predicted)
	set_lag(0.1, 0.03, 0.05)
