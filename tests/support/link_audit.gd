extends RefCounted
## Has real bodies take every link that leaves the ground, and judges them by what they do.

const Walker := preload("res://tests/support/walker.gd")
const CROWD := 60
const MAX_SECONDS := 30.0

## Each way that waits for a platform is tried this often, over `cycle_time` seconds.
var phases := 1
var cycle_time := 0.0
## Only links of these types are taken, if there are any.
var types := []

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
		if types and link.type not in types and not link.is_aboard:
			continue
		var waits: bool = link.is_aboard or link.type == NavPath2D.LINK_RIDE
		for phase in phases if waits else 1:
			var delay := cycle_time * phase / phases
			trials.append({link = link, from = link.from[0], to = link.to[1], delay = delay})
			if link.from[0] != link.from[1] or link.to[0] != link.to[1]:
				trials.append({link = link, from = link.from[1], to = link.to[0], delay = delay})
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
	trials.sort_custom(func(a, b): return a.delay < b.delay)
	var start := Engine.get_physics_frames()
	for trial in trials:
		await test.ticks(
			start + int(trial.delay * Engine.physics_ticks_per_second) - Engine.get_physics_frames()
		)
		trial.walker.trail.clear()
		trial.walker.landings = 0
		SurefootProbe.take_link(trial.walker.agent, trial.link.id, trial.walker.position, trial.to)
	await test.until(
		func(): return trials.all(func(it): return it.walker.results), MAX_SECONDS + 2 * cycle_time
	)
	await test.ticks(3)
	for trial in trials:
		flown += 1
		var fault := _judge(trial.walker, trial)
		if fault:
			faults.append(
				(
					"%s: link %s after %s s, ended at %s"
					% [fault, trial.link, trial.delay, trial.walker.position]
				)
			)
		trial.walker.free()


func _judge(walker: Walker, trial: Dictionary) -> String:
	if walker.results != [NavAgent2D.RESULT_ARRIVED]:
		return "results %s" % [walker.results]
	var flights := walker.flights()
	if trial.link.is_aboard and flights.size() == 2:
		flights.erase(NavPath2D.LINK_RIDE)
	if flights != [trial.link.type] or SurefootProbe.get_setbacks(walker.agent) > 0:
		return "not on the first try"
	if trial.link.is_aboard:
		return "" if walker.agent.get_state() == NavAgent2D.STATE_RIDING else "not on board"
	if walker.position.distance_to(trial.to) > 1.0 or not walker.is_on_floor():
		return "did not stay where it landed"
	return ""
