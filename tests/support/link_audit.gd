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
## Only links with moves are taken: this many at most, spread over all of them.
var moves_sample := 0
## Only links to or from a crawler's walls and ceilings are taken.
var only_faces := false
## At most this many are taken, spread over all of them. 0 takes all.
var sample := 0
## Pixels from its goal within which a body must end.
var tolerance := 1.0

var flown := 0
var faults: Array[String] = []

var _under_way := 0


## `make_walker` returns a new walker. Each link is flown from one end of its take-off window to the
## far end of its landing window, and the other way round if that differs.
func run(test: Node, parent: Node, make_walker: Callable) -> void:
	var scout: Walker = make_walker.call()
	parent.add_child(scout)
	await test.ticks(2)
	var trials := []
	var links := SurefootProbe.get_links(scout.agent)
	if moves_sample > 0:
		links = links.filter(func(link): return link.has_moves)
		var stride := ceili(links.size() / float(moves_sample))
		links = links.slice(0, links.size(), maxi(stride, 1))
	if only_faces:
		links = links.filter(func(link): return link.from_face or link.to_face)
	if sample > 0:
		links = links.slice(0, links.size(), maxi(ceili(links.size() / float(sample)), 1))
	for link in links:
		if types and link.type not in types and not link.is_aboard:
			continue
		# It only turns round at a tunnel's mouth, and need not crouch for that.
		if link.type == NavPath2D.LINK_CROUCH and absf(link.to[0].x - link.from[0].x) < 1.0:
			continue
		var waits: bool = link.is_aboard or link.type == NavPath2D.LINK_RIDE
		for phase in phases if waits else 1:
			var delay := cycle_time * phase / phases
			trials.append({link = link, from = link.from[0], to = link.to[1], delay = delay})
			if link.from[0] != link.from[1] or link.to[0] != link.to[1]:
				trials.append({link = link, from = link.from[1], to = link.to[0], delay = delay})
	trials.sort_custom(func(a, b): return a.delay < b.delay)
	var start := Engine.get_physics_frames()
	for trial in trials:
		var due: int = start + trial.delay * Engine.physics_ticks_per_second
		while Engine.get_physics_frames() < due or (_under_way >= CROWD and trial.delay == 0):
			await test.ticks(1)
		_fly(test, parent, make_walker.call(), trial)
	while _under_way > 0:
		await test.ticks(1)
	scout.free()


func _fly(test: Node, parent: Node, walker: Walker, trial: Dictionary) -> void:
	_under_way += 1
	parent.add_child(walker)
	walker.agent.teleport(trial.from + walker.up_direction * 0.05)
	await test.ticks(3)
	# One that is put at the very foot of a wall stands on the floor there.
	var is_at_foot: bool = (
		trial.from.distance_to(trial.to) < 3.0
		and not trial.link.to_face
		and walker.agent.get_state() != NavAgent2D.STATE_CRAWLING
	)
	if trial.link.from_face and (walker.is_on_floor() or is_at_foot):
		walker.free()
		_under_way -= 1
		return
	SurefootProbe.take_link(walker.agent, trial.link.id, walker.position, trial.to)
	await test.until(func(): return walker.results.size() > 0, MAX_SECONDS + 2 * cycle_time)
	await test.ticks(3)
	var fault := _judge(walker, trial)
	if fault:
		faults.append(
			"%s: %s, ended at %s after %s" % [fault, trial, walker.position, walker.links]
		)
	walker.free()
	flown += 1
	_under_way -= 1


func _judge(walker: Walker, trial: Dictionary) -> String:
	if walker.results != [NavAgent2D.RESULT_ARRIVED]:
		return "results %s" % [walker.results]
	var flights := walker.flights()
	if trial.link.is_aboard and flights.size() == 2:
		flights.erase(NavPath2D.LINK_RIDE)
	if trial.link.type == NavPath2D.LINK_CROUCH:
		# A tunnel may have falls and drops in it, and end in one.
		flights = flights.slice(0, 1)
	if trial.link.has_moves and trial.link.link_count > 1:
		flights.resize(1)
	if trial.link.from_face or trial.link.to_face:
		# It crawls on from a jump, and may step off or pass a seam with no crawl to tell of.
		flights = flights.filter(func(type): return type != NavPath2D.LINK_CRAWL)
		if trial.link.type == NavPath2D.LINK_CRAWL:
			flights.append(NavPath2D.LINK_CRAWL)
	if flights != [trial.link.type] or SurefootProbe.get_setbacks(walker.agent) > 0:
		return "not on the first try"
	if trial.link.is_aboard:
		return "" if walker.agent.get_state() == NavAgent2D.STATE_RIDING else "not on board"
	var is_crawling := walker.agent.get_state() == NavAgent2D.STATE_CRAWLING
	var is_held := is_crawling if trial.link.to_face else walker.is_on_floor()
	if walker.position.distance_to(trial.to) > tolerance or not is_held:
		return "did not stay where it landed"
	return ""
