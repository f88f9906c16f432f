extends "res://tests/support/topdown_case.gd"
## A base for tests with several peers, each in its own world, over ENet on 127.0.0.1.

const LOOPBACK := "127.0.0.1"

## Each is a viewport with its own MultiplayerAPI.
var server: SubViewport
var peers: Array[SubViewport] = []
## The unit on the server, on its owner, and on a third peer.
var served: Unit
var owned: Unit
var watched: Unit
## The errors of the owner's corrections.
var corrections := []
## Called with each new peer, before it connects.
var furnish := func(_peer): pass

var _paths: Array[NodePath] = []


func _exit_tree() -> void:
	for path in _paths:
		get_tree().get_multiplayer(path).multiplayer_peer = null
		get_tree().set_multiplayer(null, path)


## A server, an owner and a third peer, each with a floor, a wall and the unit.
func start(make_components: Callable) -> void:
	await host()
	await join()
	await join()
	served = spawn(server, make_components.call())
	owned = spawn(peers[1], make_components.call())
	watched = spawn(peers[2], make_components.call())
	if owned.mover.get_executor() is PredictedMovementExecutor:
		owned.mover.get_executor().reconciled.connect(func(error): corrections.append(error))
	await ticks(10)


func host() -> void:
	var enet := ENetMultiplayerPeer.new()
	enet.set_bind_ip(LOOPBACK)
	enet.create_server(0)
	server = await _add_peer(enet)


func join() -> SubViewport:
	var enet := ENetMultiplayerPeer.new()
	enet.create_client(LOOPBACK, server.multiplayer.multiplayer_peer.enet.host.get_local_port())
	var peer := await _add_peer(enet)
	check(await until_threads(func(): return id_of(peer) in server.multiplayer.get_peers()))
	return peer


func spawn(peer: SubViewport, components: Array) -> Unit:
	var unit := Unit.new(Vector3(-5, 0, 0), components + [NavMeshPathProvider.new()])
	unit.name = "Unit"
	if unit.mover.get_executor() is ClientAuthMovementExecutor:
		unit.set_multiplayer_authority(id_of(peers[1]))
	peer.add_child(unit)
	return unit


func predicted() -> Array:
	var executor := PredictedMovementExecutor.new()
	executor.owner_peer_id = id_of(peers[1])
	return [executor]


func id_of(peer: Node) -> int:
	return peer.multiplayer.get_unique_id()


## Each way.
func set_lag(delay: float, jitter := 0.0, loss := 0.0) -> void:
	for peer in peers:
		var lag: SampleLagPeer = peer.multiplayer.multiplayer_peer
		lag.delay = delay
		lag.jitter = jitter
		lag.loss = loss


## Waits for the dust to settle, and checks that all three have the unit here.
func agree_on(point: Vector3, tolerance := 0.01) -> void:
	await seconds(1.5)
	for unit in [served, owned, watched]:
		check_near(unit.position, point, tolerance, "on peer %d" % peers.find(unit.get_parent()))


func _add_peer(enet: ENetMultiplayerPeer) -> SubViewport:
	var peer := SubViewport.new()
	peer.own_world_3d = true
	add_child(peer)
	get_tree().set_multiplayer(SceneMultiplayer.new(), peer.get_path())
	var lag := SampleLagPeer.new(enet)
	lag.random.seed = peers.size()
	peer.multiplayer.multiplayer_peer = lag
	peers.append(peer)
	_paths.append(peer.get_path())
	region = NavigationRegion3D.new()
	peer.add_child(region)
	add_floor()
	add_wall()
	furnish.call(peer)
	await bake()
	return peer
