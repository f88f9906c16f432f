extends SamplePlatformerPlay


func _play() -> void:
	var hiker := watch("Hiker")
	var dropper := watch("Dropper")
	expect(
		await arrives(dropper) and dropper.links.count(NavPath2D.LINK_DROP) == 4,
		"Dropper went down through the tower's floors (%s)" % dropper.summarize()
	)
	dropper.clear()
	expect(
		await arrives(dropper) and dropper.links.count(NavPath2D.LINK_JUMP) == 4,
		"Dropper went back up through them (%s)" % dropper.summarize()
	)

	await until(func() -> bool: return hiker.results.size() == 2, 30.0)
	var has_only_walked := hiker.links.count(NavPath2D.LINK_WALK) == hiker.links.size()
	expect(
		hiker.results.count(NavAgent2D.RESULT_ARRIVED) == 2 and has_only_walked,
		"Hiker crossed the 45° and 1:2 hills both ways (%s)" % hiker.summarize()
	)
