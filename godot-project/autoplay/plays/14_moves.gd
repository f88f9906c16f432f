extends SamplePlatformerPlay

var _companion: SampleJournal
## The name of each signal of a move that the companion has emitted.
var _moves: Array[StringName] = []


func _play() -> void:
	_companion = watch("Companion")
	for move: StringName in [&"dashed", &"ledge_grabbed", &"air_jumped", &"wall_jumped"]:
		_companion.agent.connect(move, _note.bind(move))

	await hold_until(&"move_right", _stands_in.bind(8))
	await run_to(9)
	await _expect_to_join("bounced up on the spring", _has_taken.bind(NavPath2D.LINK_SPRING))

	await run_to(11)
	press(&"move_right")
	await hold(&"jump", 0.35)
	await hold(&"dash")
	await until(player.is_on_floor, 2.0)
	release(&"move_right")
	await run_to(20.5)
	await _expect_to_join("dashed over the lava", _moves.has.bind(&"dashed"))

	await _leap(4, 1)
	await run_to(23.5)
	await _expect_to_join("pulled itself up the ledge", _moves.has.bind(&"ledge_grabbed"))

	press(&"move_down")
	await run_to(29)
	release(&"move_down")
	await run_to(30)
	await _expect_to_join("crouched through the tunnel", _has_taken.bind(NavPath2D.LINK_CROUCH))

	await hold(&"move_up")
	await run_to(13.5)
	await _expect_to_join("took the teleporter", _has_taken.bind(NavPath2D.LINK_CUSTOM))

	await _leap(12, 2)
	await _expect_to_join("jumped again in the air", _moves.has.bind(&"air_jumped"))

	await run_to(24)
	await wait(3.0)
	expect(
		not _companion.agent.is_target_reachable() and _companion.body.position.x < feet(20, 0).x,
		"Without the key, the companion waits outside the locked zone"
	)
	await run_to(27)
	expect(await joins_player(_companion), "With the key, it came through")

	await run_to(34)
	await _climb_the_shaft()
	await _expect_to_join("wall-jumped up the shaft", _moves.has.bind(&"wall_jumped"))


## The signals have no argument, or a direction.
func _note(first: Variant, second: Variant = null) -> void:
	_moves.append(first if second == null else second)


func _has_taken(link_type: int) -> bool:
	return link_type in _companion.links


func _stands_in(row: int) -> bool:
	return player.is_on_floor() and absf(player.position.y - feet(0, row).y) < 1.0


func _expect_to_join(how: String, has_done_so: Callable) -> void:
	var has_joined := await joins_player(_companion, 15.0)
	expect(has_joined and has_done_so.call(), "The companion " + how)
	_moves.clear()
	_companion.clear()


## Jumps to the right, and on up to a floor in this row.
func _leap(row: int, jumps: int) -> void:
	press(&"move_right")
	for jump in jumps:
		await hold(&"jump", 0.35)
		await wait(0.03)
	await until(_stands_in.bind(row), 2.0)
	release(&"move_right")


func _climb_the_shaft() -> void:
	press(&"move_right")
	for jump in 12:
		await hold(&"jump", 0.35)
		await until(func() -> bool: return player.is_on_wall() or player.is_on_floor(), 0.5)
		await wait(0.03)
		if player.position.x > feet(35.5, 0).x:
			break
	await until(_stands_in.bind(5), 2.0)
	release(&"move_right")
	await run_to(37.5)
