class_name SampleLagPeer
extends MultiplayerPeerExtension
## An ENet peer behind a bad network: what it receives is late, out of order or lost.
##
## Reliable packets are only ever late. A game uses [ENetMultiplayerPeer] as it is.


class Packet:
	var due: float
	var bytes: PackedByteArray
	var sender: int
	var channel: int
	var mode: MultiplayerPeer.TransferMode


## In seconds of game time.
var delay := 0.0
## Up to this many seconds are added to or taken from each delay.
var jitter := 0.0
## The share of unreliable packets that never arrive.
var loss := 0.0
var random := RandomNumberGenerator.new()
var enet: ENetMultiplayerPeer

var _on_the_way: Array[Packet] = []
var _arrived: Array[Packet] = []
var _last_reliable_due := 0.0


func _init(wrapped: ENetMultiplayerPeer) -> void:
	enet = wrapped
	enet.peer_connected.connect(_on_peer_connected)
	enet.peer_disconnected.connect(_on_peer_disconnected)


func _on_peer_connected(id: int) -> void:
	# ENet would drop packets of its own accord whenever this machine stutters.
	enet.get_peer(id).throttle_configure(5000, 2, 0)
	peer_connected.emit(id)


func _on_peer_disconnected(id: int) -> void:
	var is_kept := func(packet: Packet) -> bool: return packet.sender != id
	_on_the_way = _on_the_way.filter(is_kept)
	_arrived = _arrived.filter(is_kept)
	peer_disconnected.emit(id)


func _poll() -> void:
	enet.poll()
	var now := float(Engine.get_physics_frames()) / Engine.physics_ticks_per_second
	while enet.get_available_packet_count() > 0:
		var packet := Packet.new()
		packet.sender = enet.get_packet_peer()
		packet.channel = enet.get_packet_channel()
		packet.mode = enet.get_packet_mode()
		packet.bytes = enet.get_packet()
		packet.due = now + delay + random.randf_range(-jitter, jitter)
		if packet.mode == TRANSFER_MODE_RELIABLE:
			packet.due = maxf(packet.due, _last_reliable_due)
			_last_reliable_due = packet.due
		if packet.mode == TRANSFER_MODE_RELIABLE or random.randf() >= loss:
			_on_the_way.append(packet)
	_arrived.append_array(_on_the_way.filter(func(it: Packet) -> bool: return it.due <= now))
	_on_the_way = _on_the_way.filter(func(it: Packet) -> bool: return it.due > now)


func _get_available_packet_count() -> int:
	return _arrived.size()


func _get_packet_script() -> PackedByteArray:
	var packet: Packet = _arrived.pop_front()
	return packet.bytes


func _get_packet_peer() -> int:
	return _arrived[0].sender


func _get_packet_channel() -> int:
	return _arrived[0].channel


func _get_packet_mode() -> TransferMode:
	return _arrived[0].mode


func _put_packet_script(bytes: PackedByteArray) -> Error:
	return enet.put_packet(bytes)


func _set_target_peer(id: int) -> void:
	enet.set_target_peer(id)


func _set_transfer_channel(channel: int) -> void:
	enet.transfer_channel = channel


func _set_transfer_mode(mode: TransferMode) -> void:
	enet.transfer_mode = mode


func _get_unique_id() -> int:
	return enet.get_unique_id()


func _is_server() -> bool:
	return enet.get_unique_id() == 1


func _is_server_relay_supported() -> bool:
	return true


func _get_connection_status() -> ConnectionStatus:
	return enet.get_connection_status()


func _close() -> void:
	enet.close()
