extends Node
## The game of processes_test.gd: one client owns a unit with each network executor.

const Case := preload("res://tests/support/topdown_case.gd")
const Unit := preload("res://tests/support/unit_3d.gd")

var roles := {}
var ready_clients := 0
var reports := {}
var units: Array[Unit] = []
var corrections := 0


static func make_synchronizer() -> MultiplayerSynchronizer:
	var synchronizer := MultiplayerSynchronizer.new()
	synchronizer.replication_config = SceneReplicationConfig.new()
	synchronizer.replication_config.add_property(":position")
	synchronizer.replication_config.add_property(":rotation")
	return synchronizer


func open(enet: ENetMultiplayerPeer) -> void:
	get_tree().set_multiplayer(SceneMultiplayer.new(), get_path())
	multiplayer.multiplayer_peer = enet
	add_child(Case.make_box(Vector3(30, 1, 30), Vector3.DOWN * 0.5))


func close() -> void:
	for unit in units:
		unit.free()
	multiplayer.multiplayer_peer.close()
	multiplayer.multiplayer_peer = null
	get_tree().set_multiplayer(null, get_path())


func positions() -> Array:
	return units.map(func(unit): return unit.position)


@rpc("any_peer", "reliable")
func introduce(role: String) -> void:
	roles[role] = multiplayer.get_remote_sender_id()


@rpc("call_local", "reliable")
func spawn(owner_id: int) -> void:
	var executor := PredictedMovementExecutor.new()
	executor.owner_peer_id = owner_id
	executor.reconciled.connect(func(_error): corrections += 1)
	var synchronizer := make_synchronizer()
	# Until every peer has the unit.
	synchronizer.public_visibility = false
	units.append(Unit.new(Vector3.LEFT * 2, [executor]))
	units.append(Unit.new(Vector3.RIGHT * 2, [ClientAuthMovementExecutor.new(), synchronizer]))
	units[1].set_multiplayer_authority(owner_id)
	for unit in units:
		add_child(unit, true)
	if not multiplayer.is_server():
		confirm.rpc_id(1)


@rpc("any_peer", "reliable")
func confirm() -> void:
	ready_clients += 1


@rpc("reliable")
func walk(offset: Vector3) -> void:
	units[1].get_node("MultiplayerSynchronizer").public_visibility = true
	for unit in units:
		unit.mover.move_to(unit.position + offset)


@rpc("reliable")
func ask() -> void:
	report.rpc_id(1, positions(), corrections)


@rpc("any_peer", "reliable")
func report(seen: Array, corrected: int) -> void:
	reports[roles.find_key(multiplayer.get_remote_sender_id())] = [seen, corrected]
