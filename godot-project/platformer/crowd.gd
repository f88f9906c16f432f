class_name SampleCrowd
extends Node2D
## Keeps a crowd after one target. Whoever catches up starts again from one of the nests.

const STEP := 100
const MOST := 2000
## Spawning is the costly part, so it is spread over several ticks.
const SPAWNS_PER_TICK := 5
const CATCH_DISTANCE := 10.0

@export var walker_scene: PackedScene
@export var target: Node2D
## Its children are the places where walkers start.
@export var nests: Node
@export var hud: SampleHud
@export_range(0, MOST) var count := 300

var catches := 0

var _walkers: Array[SampleWalker] = []
var _random := RandomNumberGenerator.new()


func _ready() -> void:
	_random.seed = 1


func _physics_process(_delta: float) -> void:
	for spawn in mini(count - _walkers.size(), SPAWNS_PER_TICK):
		_walkers.append(_spawn())
	while _walkers.size() > count:
		(_walkers.pop_back() as SampleWalker).queue_free()
	# A few on each tick are enough to look at.
	for index in range(Engine.get_physics_frames() % 10, _walkers.size(), 10):
		if _walkers[index].global_position.distance_to(target.global_position) < CATCH_DISTANCE:
			catches += 1
			_send_off(_walkers[index])


func _process(_delta: float) -> void:
	var agents: float = Performance.get_custom_monitor(&"Surefoot/Agents")
	var time: float = Performance.get_custom_monitor(&"Surefoot/Time per tick (ms)")
	var fps := Engine.get_frames_per_second()
	hud.status = "%d agents: %.1f ms a tick, %d fps" % [agents, time, fps]


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_pressed() and (event as InputEventKey).physical_keycode == KEY_E:
		count = mini(count + STEP, MOST)
	elif event.is_pressed() and (event as InputEventKey).physical_keycode == KEY_Q:
		count = maxi(count - STEP, 0)


func _spawn() -> SampleWalker:
	var walker: SampleWalker = walker_scene.instantiate()
	walker.modulate = Color.from_hsv(_random.randf(), 0.5, 1.0)
	add_child(walker)
	# Unlike a profile of its own for each, this keeps them all on one graph.
	walker.agent.speed_multiplier = _random.randf_range(0.5, 1.1)
	_send_off(walker)
	return walker


func _send_off(walker: SampleWalker) -> void:
	var nest: Node2D = nests.get_child(_random.randi() % nests.get_child_count())
	walker.agent.teleport(nest.global_position + Vector2.RIGHT * _random.randf_range(-24.0, 24.0))
	walker.agent.follow(target)
