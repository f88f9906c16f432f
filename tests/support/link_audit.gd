extends RefCounted
## Has real bodies take every link that leaves the ground, and judges them by what they do.

const Walker := preload("res://tests/support/walker.gd")
const CROWD := 60
const MAX_SECONDS := 30.0

var flown := 0
var faults: Array[String] = []


## `make_walker` returns a new walker. Each link is flown from one end of its take-off window to the
## far end of its landing window, and the other way round if that differs.
func run(test: Node, parent: Node, make_walker: Callable) -> void:
	var scout: Walker = make_walker.call()
	parent.add_child(scout)
	await test.ticks(2)
	var trials := []
	for link in SurefootProbe.get_links(scout.agent):
		trials.append({link = link, from = link.from[0], to = link.to[1]})
		if link.from[0] != link.from[1] or link.to[0] != link.to[1]:
			trials.append({link = link, from = link.from[1], to = link.to[0]})
	while trials:
		var batch := trials.slice(0, CROWD)
		trials = trials.slice(CROWD)
		await _fly(test, parent, make_walker, batch)
	scout.free()


func _fly(test: Node, parent: Node, make_walker: Callable, trials: Array) -> void:
	for trial in trials:
		trial.walker = make_walker.call()
		parent.add_child(trial.walker)
		trial.walker.agent.teleport(trial.from + Vector2.UP * 0.05)
	await test.ticks(3)
	for trial in trials:
		trial.walker.trail.clear()
		trial.walker.landings = 0
		SurefootProbe.take_link(trial.walker.agent, trial.link.id, trial.walker.position, trial.to)
	await test.until(func(): return trials.all(func(it): return it.walker.results), MAX_SECONDS)
	await test.ticks(3)
	for trial in trials:
		flown += 1
		var fault := _judge(trial.walker, trial)
		if fault:
			faults.append("%s: link %s, ended at %s" % [fault, trial.link, trial.walker.position])
		trial.walker.free()


func _judge(walker: Walker, trial: Dictionary) -> String:
	if walker.results != [NavAgent2D.RESULT_ARRIVED]:
		return "results %s" % [walker.results]
	if walker.flights() != [trial.link.type] or SurefootProbe.get_setbacks(walker.agent) > 0:
		return "not on the first try"
	if walker.position.distance_to(trial.to) > 1.0 or not walker.is_on_floor():
		return "did not stay where it landed"
	return ""
