extends SampleCombatPlay


func _play() -> void:
	var boss := enemy("Boss") as SampleBoss
	expect(await hears(boss.melee.attack_hit), "The boss charged, and hit the player")
	while boss.melee.enabled and await strike(boss):
		await wait(0.1)
	expect(
		boss.get_behaviour() == boss.ranged and boss.ranged.is_stunned(),
		"At half health it was stunned, and changed to its ranged behaviour"
	)
	expect(await hears(boss.ranged.attack_hit), "It backed off, and shot the player")
	expect(
		await until(func() -> bool: return boss.ranged.settings == boss.volleys[1], 10.0),
		"After a volley it swapped its settings for lobs"
	)
	expect(await hears(boss.ranged.fired), "It lobbed a bomb")
