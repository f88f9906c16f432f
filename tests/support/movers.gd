extends RefCounted
## Things that move as games move them: by an animation, a tween, a path or a script.

const Levels := preload("res://tests/support/levels.gd")
const DRIVERS := [
	"animation", "idle animation", "remote", "tween", "idle tween", "path", "script", "idle script"
]
const SWITCHES := ["animation", "timer", "script"]
const DECK := Vector2(40, 8)


## Calls `work` with the time, on each tick or on each frame.
class Driver:
	extends Node
	var work: Callable
	var time := 0.0
	var is_idle := false

	func _process(delta: float) -> void:
		if is_idle:
			_advance(delta)

	func _physics_process(delta: float) -> void:
		if not is_idle:
			_advance(delta)

	func _advance(delta: float) -> void:
		time += delta
		work.call(time)


## A body that carries what stands on it. Its origin is the middle of its top.
static func deck(size := DECK, one_way := false) -> AnimatableBody2D:
	var body := AnimatableBody2D.new()
	_fit(body, size).one_way_collision = one_way
	return body


## A hazard, whose origin is the middle of its top.
static func hazard(size: Vector2) -> Area2D:
	var area := Area2D.new()
	area.add_to_group("nav_hazard")
	_fit(area, size)
	return area


## Has `node` go from `a` to `b` in `leg` seconds and back, for ever, resting `pause` seconds at
## each end. Add what this returns to the world.
static func shuttle(
	node: Node2D, driver: String, a: Vector2, b: Vector2, leg: float, pause := 0.0, phase := 0.0
) -> Node2D:
	var root := Node2D.new()
	var period := 2 * (leg + pause)
	var share := func(time: float) -> float:
		var at := fposmod(time + phase, period)
		return clampf(minf(at - pause, period - at) / leg, 0, 1)
	var eased := func(time: float) -> Vector2:
		return a.lerp(b, (1 - cos(share.call(time) * PI)) / 2)
	node.name = "Mover"
	node.position = a.lerp(b, share.call(0.0))
	root.add_child(node)
	var times := [0.0, pause, pause + leg, period - leg, period]
	match driver:
		"animation", "idle animation":
			var keys := [a, a, b, b, a]
			_play(root, ^"Mover:position", times, keys, phase, driver == "idle animation")
		"remote":
			_add_path(root, a, b)
			_play(root, ^"Path/Follower:progress_ratio", times, [0.0, 0.0, 1.0, 1.0, 0.0], phase)
		"path":
			var follower := _add_path(root, a, b)
			follower.progress = share.call(0.0) * a.distance_to(b)
			drive(root, func(time): follower.progress_ratio = share.call(time))
		"tween", "idle tween":
			node.position = eased.call(0.0)
			root.ready.connect(_tween.bind(node, a, b, leg, pause, phase, driver == "tween"))
		"script", "idle script":
			node.position = eased.call(0.0)
			drive(root, func(time): node.position = eased.call(time), driver == "idle script")
	return root


## Has the shape of `node` be there for `on` seconds and gone for `off`, for ever.
static func blinker(
	node: Node2D, driver: String, at: Vector2, on: float, off: float, phase := 0.0
) -> Node2D:
	var root := Node2D.new()
	var shape: CollisionShape2D = node.get_child(0)
	node.name = "Mover"
	node.position = at
	root.add_child(node)
	var is_off := func(time: float) -> bool: return fposmod(time + phase, on + off) >= on
	shape.disabled = is_off.call(0.0)
	match driver:
		"animation":
			_play(root, ^"Mover/Shape:disabled", [0.0, on, on + off], [false, true], phase)
		"script":
			drive(root, func(time): shape.disabled = is_off.call(time))
		"timer":
			var timer := Timer.new()
			var first := (on + off if shape.disabled else on) - fposmod(phase, on + off)
			timer.wait_time = maxf(first, 0.02)
			timer.autostart = true
			timer.timeout.connect(_toggle.bind(shape, timer, on, off))
			root.add_child(timer)
	return root


static func drive(parent: Node, work: Callable, is_idle := false) -> Driver:
	var driver := Driver.new()
	driver.work = work
	driver.is_idle = is_idle
	parent.add_child(driver)
	return driver


## The bounds of the shape of `node` now, or an empty rectangle while that is disabled.
static func bounds(node: Node2D) -> Rect2:
	var shape: CollisionShape2D = node.get_child(0)
	return Rect2() if shape.disabled else shape.global_transform * shape.shape.get_rect()


static func _fit(node: Node2D, size: Vector2) -> CollisionShape2D:
	var shape := CollisionShape2D.new()
	shape.name = "Shape"
	shape.shape = RectangleShape2D.new()
	shape.shape.size = size
	shape.position.y = size.y / 2
	node.add_child(shape)
	return shape


static func _toggle(shape: CollisionShape2D, timer: Timer, on: float, off: float) -> void:
	shape.disabled = not shape.disabled
	timer.start(off if shape.disabled else on)


static func _tween(
	node: Node2D, a: Vector2, b: Vector2, leg: float, pause: float, phase: float, in_physics: bool
) -> void:
	var tween := node.create_tween().set_loops().set_trans(Tween.TRANS_SINE)
	tween.set_process_mode(Tween.TWEEN_PROCESS_PHYSICS if in_physics else Tween.TWEEN_PROCESS_IDLE)
	for ends in [[a, b], [b, a]]:
		tween.tween_property(node, "position", ends[1], leg).from(ends[0]).set_delay(pause)
	tween.custom_step(phase)


static func _add_path(root: Node2D, a: Vector2, b: Vector2) -> PathFollow2D:
	var path := Path2D.new()
	path.name = "Path"
	path.curve = Curve2D.new()
	path.curve.add_point(a)
	path.curve.add_point(b)
	var follower := PathFollow2D.new()
	follower.name = "Follower"
	follower.rotates = false
	follower.loop = false
	var remote := RemoteTransform2D.new()
	remote.remote_path = ^"../../../Mover"
	follower.add_child(remote)
	path.add_child(follower)
	root.add_child(path)
	return follower


## The last of `times` is the length.
static func _play(
	root: Node2D, track: NodePath, times: Array, keys: Array, phase: float, is_idle := false
) -> void:
	var animation := Animation.new()
	animation.length = times[-1]
	animation.loop_mode = Animation.LOOP_LINEAR
	animation.add_track(Animation.TYPE_VALUE)
	animation.track_set_path(0, track)
	if keys[0] is bool:
		animation.value_track_set_update_mode(0, Animation.UPDATE_DISCRETE)
	for index in keys.size():
		animation.track_insert_key(0, times[index], keys[index])
	var player := AnimationPlayer.new()
	player.name = "Player"
	player.add_animation_library("", AnimationLibrary.new())
	player.get_animation_library("").add_animation("cycle", animation)
	if not is_idle:
		player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_PHYSICS
	root.add_child(player)
	root.ready.connect(_start.bind(player, fposmod(phase, animation.length)))


static func _start(player: AnimationPlayer, phase: float) -> void:
	player.play("cycle")
	player.seek(phase, true)
