extends SceneTree
## The owner or the watcher of processes_test.gd, in a process of its own. Arguments after `--`: the
## server's port, then "owner" or "watcher". It leaves when the server does, or after a time limit.

const Session := preload("res://tests/support/network_session.gd")


func _initialize() -> void:
	await process_frame
	var arguments := OS.get_cmdline_user_args()
	var enet := ENetMultiplayerPeer.new()
	enet.create_client("127.0.0.1", arguments[0].to_int())
	var session := Session.new()
	root.add_child(session)
	session.open(enet)
	session.multiplayer.server_disconnected.connect(quit)
	session.multiplayer.connection_failed.connect(quit.bind(1))
	create_timer(90.0).timeout.connect(quit.bind(1))
	await session.multiplayer.connected_to_server
	session.introduce.rpc_id(1, arguments[1])
