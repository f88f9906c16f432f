class_name SampleCombatPlay
extends SamplePlatformerPlay
## A play of a scene with [SampleEnemy] bodies under a node named Enemies.


func enemy(enemy_name: String) -> SampleEnemy:
	return scene.get_node("Enemies/" + enemy_name)


## Waits for a signal with one argument, and returns whether it came in time.
func hears(event: Signal, max_seconds := 15.0) -> bool:
	var heard: Array[Variant] = []
	var listener := func(argument: Variant) -> void: heard.append(argument)
	event.connect(listener)
	var was_heard := await until(func() -> bool: return not heard.is_empty(), max_seconds)
	event.disconnect(listener)
	return was_heard


## Waits for the enemy's behaviour to be in a state, and returns whether it was in time.
func enters(foe: SampleEnemy, state: int, max_seconds := 15.0) -> bool:
	return await until(func() -> bool: return foe.get_behaviour().get_state() == state, max_seconds)


## Runs at the enemy and swings until a blow lands, and returns whether one did in time.
func strike(foe: SampleEnemy, max_seconds := 15.0) -> bool:
	var before := foe.health.points
	for attempt in ceili(max_seconds / 0.1):
		var gap := foe.global_position - player.global_position
		var action := &"move_right" if gap.x > 0.0 else &"move_left"
		await hold(action, 0.06 if absf(gap.x) > CELL else 0.02)
		if gap.y < -2.0 * CELL and absf(gap.x) < 3.0 * CELL and player.is_on_floor():
			await hold(&"jump", 0.3)
		await hold(&"attack" if gap.length() < 2.0 * CELL else action, 0.04)
		if not is_instance_valid(foe) or foe.health.points < before:
			return true
	return false
