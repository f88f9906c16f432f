extends "res://tests/bench/ground_3d.gd"
## The bytes that ENet sends on 127.0.0.1 for 100 units, beside a MultiplayerSynchronizer for each.

const COUNT := 100
const SECONDS := 20
const HALF := 30

var _peers: Array[SubViewport] = []


func run() -> void:
	var listener := ENetMultiplayerPeer.new()
	listener.set_bind_ip("127.0.0.1")
	listener.create_server(0)
	await _add_peer(listener)
	var caller := ENetMultiplayerPeer.new()
	caller.create_client("127.0.0.1", listener.host.get_local_port())
	await _add_peer(caller)
	while _peers.any(func(it): return it.multiplayer.get_peers().is_empty()):
		await get_tree().physics_frame
	# ENet would drop packets of its own accord whenever this machine stutters.
	listener.get_peer(caller.get_unique_id()).throttle_configure(5000, 2, 0)

	var baseline := await _measure(false)
	var predicted := await _measure(true)
	report("Bytes down for 100 moving units", predicted.moving[0], baseline.moving[0], 0.3, "KB/s")
	report("Bytes up from their owner", predicted.moving[1], 5.0, 1, "KB/s")
	note("At rest: %.3f KB/s down and %.3f up" % predicted.resting)
	note("The synchronizers at rest: %.1f KB/s down" % baseline.resting[0])
	note("%.2f corrections a unit a second" % (float(predicted.corrections) / COUNT / SECONDS))
	for peer in _peers:
		peer.multiplayer.multiplayer_peer = null
		get_tree().set_multiplayer(null, peer.get_path())


func _add_peer(enet: ENetMultiplayerPeer) -> void:
	var peer := SubViewport.new()
	peer.own_world_3d = true
	add_child(peer)
	get_tree().set_multiplayer(SceneMultiplayer.new(), peer.get_path())
	peer.multiplayer.multiplayer_peer = enet
	_peers.append(peer)
	await build_pillars(HALF)
	region.reparent(peer)
	region = null


func _measure(is_predicted: bool) -> Dictionary:
	var outcome := {"corrections": 0}
	var bodies := []
	var ordered := []
	for index in COUNT:
		var at := spot_among_pillars(HALF)
		for peer in _peers:
			var body := CharacterBody3D.new()
			body.name = "Unit%d" % index
			if is_predicted:
				var executor := PredictedMovementExecutor.new()
				executor.owner_peer_id = _peers[1].multiplayer.get_unique_id()
				executor.reconciled.connect(func(_error): outcome.corrections += 1)
				body.add_child(executor)
			else:
				body.add_child(_make_synchronizer(), true)
			if is_predicted or peer == _peers[0]:
				var mover := add_mover(body)
				if peer == _peers[int(is_predicted)]:
					ordered.append(mover)
			bodies.append(add_capsule(body, at, peer))
	await time_frames(60)
	var send := func(_result, mover): mover.move_to(spot_among_pillars(HALF))
	for mover in ordered:
		mover.move_finished.connect(send.bind(mover))
		send.call(0, mover)
	outcome.corrections = 0
	outcome.moving = await _rates(SECONDS)
	for mover in ordered:
		mover.move_finished.disconnect(send)
		mover.stop()
	await time_frames(300)
	outcome.resting = await _rates(2)
	if not is_predicted:
		for body in bodies:
			body.get_node("MultiplayerSynchronizer").public_visibility = false
		await time_frames(30)
	for body in bodies:
		body.free()
	return outcome


func _make_synchronizer() -> MultiplayerSynchronizer:
	var synchronizer := MultiplayerSynchronizer.new()
	synchronizer.replication_config = SceneReplicationConfig.new()
	for property in [":position", ":rotation"]:
		synchronizer.replication_config.add_property(property)
	return synchronizer


## Kilobytes a second of game time, from the server and from the client.
func _rates(seconds: int) -> Array:
	var take := func(peer):
		var host: ENetConnection = peer.multiplayer.multiplayer_peer.host
		return host.pop_statistic(ENetConnection.HOST_TOTAL_SENT_DATA) / 1000.0 / seconds
	_peers.map(take)
	await time_frames(seconds * Engine.physics_ticks_per_second)
	return _peers.map(take)
