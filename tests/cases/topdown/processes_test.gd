extends "res://tests/support/topdown_case.gd"
## A server here, and an owner and a watcher in processes of their own, on no common clock.

const Session := preload("res://tests/support/network_session.gd")
const OFFSET := Vector3(0, 0, 5)
const GOALS := [Vector3(-2, 0, 5), Vector3(2, 0, 5)]

var session := Session.new()
var clients: Array[int] = []


func _exit_tree() -> void:
	for pid in clients.filter(OS.is_process_running):
		OS.kill(pid)


func test_three_processes_agree_with_both_executors() -> void:
	var enet := ENetMultiplayerPeer.new()
	enet.set_bind_ip("127.0.0.1")
	enet.create_server(0)
	add_child(session)
	session.open(enet)
	for role in ["owner", "watcher"]:
		var arguments := engine_arguments(
			"res://tests/support/network_client.gd",
			["--max-fps", "60", "--no-header"],
			[str(enet.host.get_local_port()), role]
		)
		clients.append(OS.create_process(OS.get_executable_path(), arguments))
	if check(await until_threads(func(): return session.roles.size() == 2), "no clients came"):
		await _play()
	session.close()
	check(await until_threads(func(): return not clients.any(OS.is_process_running)))
	check_eq(clients.map(OS.get_process_exit_code), [0, 0])


func _play() -> void:
	session.spawn.rpc(session.roles.owner)
	check(await until_threads(func(): return session.ready_clients == 2))
	session.walk.rpc_id(session.roles.owner, OFFSET)
	var all_agree := func():
		# About real time, so that the server does not outrun its patience with the owner.
		OS.delay_msec(14)
		session.ask.rpc()
		var seen := session.reports.values().map(func(it): return it[0]) + [session.positions()]
		return seen.size() == 3 and seen.all(_is_at_goals)
	check(await until_threads(all_agree, 30.0), "%s, %s" % [session.reports, session.positions()])
	check_eq(session.units[0].results, [ClickToMove.RESULT_ARRIVED])
	note("corrections: %s" % session.reports.owner[1])


func _is_at_goals(positions: Array) -> bool:
	return [0, 1].all(func(i): return positions[i].distance_to(GOALS[i]) < 0.01)
