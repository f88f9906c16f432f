class_name SampleStation
extends SubViewportContainer
## One player's copy of a network game, with its own world and its own [MultiplayerAPI].
##
## A real game is one of these in each window, and needs neither the viewport nor the lag.

const ADDRESS := "127.0.0.1"
const COLORS: Array[Color] = [
	Color(0.35, 0.65, 1.0), Color(1.0, 0.7, 0.36), Color(0.75, 0.5, 1.0), Color(1.0, 0.5, 0.7)
]

## The kinds of unit. They differ only in their executors.
@export var unit_scenes: Array[PackedScene] = []
@export var port := 24565

## Which of [member unit_scenes] the host spawns.
var kind := 0
## In seconds, for all that this station receives.
var delay := 0.0:
	set = set_delay

var _peer: SampleLagPeer
var _seats: Dictionary[int, int] = {}

@onready var units: Node3D = %Units
@onready var _spawner: MultiplayerSpawner = %Spawner
@onready var _lobby: Node3D = %Lobby
@onready var _status: Label = %Status


func _enter_tree() -> void:
	get_tree().set_multiplayer(SceneMultiplayer.new(), get_path())


func _ready() -> void:
	_spawner.spawn_function = _make_unit
	multiplayer.peer_connected.connect(_on_peer_connected)
	multiplayer.peer_disconnected.connect(_on_peer_disconnected)
	multiplayer.connected_to_server.connect(_status.set_text.bind("Client"))
	multiplayer.connection_failed.connect(leave, CONNECT_DEFERRED)
	multiplayer.server_disconnected.connect(leave, CONNECT_DEFERRED)


func _exit_tree() -> void:
	if _peer:
		_peer.close()
	get_tree().set_multiplayer(null, get_path())


func host() -> void:
	leave()
	if OS.has_feature("web"):
		_status.text = "A browser has no ENet"
		return
	var enet := ENetMultiplayerPeer.new()
	enet.set_bind_ip(ADDRESS)
	if enet.create_server(port, COLORS.size() - 1) != OK:
		_status.text = "Port %d is taken. Join instead" % port
		return
	port = enet.host.get_local_port()
	_use(enet, "Server")
	_on_peer_connected(1)


func join() -> void:
	leave()
	var enet := ENetMultiplayerPeer.new()
	if enet.create_client(ADDRESS, port) == OK:
		_use(enet, "Looking for a host...")


func leave() -> void:
	if _peer:
		_peer.close()
	_peer = null
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()
	_seats.clear()
	for unit in units.get_children():
		unit.free()
	_status.text = "Offline"
	_lobby.show()


func is_host() -> bool:
	return _peer and multiplayer.is_server()


func is_client() -> bool:
	return _peer and not multiplayer.is_server()


func set_delay(seconds: float) -> void:
	delay = seconds
	if _peer:
		_peer.delay = delay


func _use(enet: ENetMultiplayerPeer, status: String) -> void:
	_peer = SampleLagPeer.new(enet)
	_peer.delay = delay
	multiplayer.multiplayer_peer = _peer
	_status.text = status
	_lobby.hide()


func _on_peer_connected(id: int) -> void:
	if multiplayer.is_server():
		var seat := 0
		while seat in _seats.values():
			seat += 1
		_seats[id] = seat
		_spawner.spawn([id, seat, kind])


func _on_peer_disconnected(id: int) -> void:
	if _seats.erase(id):
		units.get_node(str(id)).queue_free()


# Runs on every peer, so all agree on the unit's name and owner.
func _make_unit(data: Array) -> Node:
	var id: int = data[0]
	var seat: int = data[1]
	var unit: SampleHero = unit_scenes[data[2]].instantiate()
	unit.name = str(id)
	unit.color = COLORS[seat]
	unit.position = Vector3(seat * 2.5 - 3.75, 0, 4)
	var predicted := unit.get_node(^"Executor") as PredictedMovementExecutor
	if predicted:
		predicted.owner_peer_id = id
	else:
		unit.set_multiplayer_authority(id)
	return unit
