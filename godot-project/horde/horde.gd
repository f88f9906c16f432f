class_name SampleHorde
extends NavSwarm2D
## Keeps a swarm at its size. Whoever reaches the target, or falls, is replaced at one of the nests.

const STEP := 5000
const MOST := 50000
const SPAWNS_PER_TICK := 100
const BLAST_RADIUS := 110.0
const BLAST_SPEED := 420.0

## Its children are the places where walkers start.
@export var nests: Node
@export var hud: SampleHud
@export_range(0, MOST) var count := 10000

var catches := 0

var _random := RandomNumberGenerator.new()


func _ready() -> void:
	_random.seed = 1
	walker_reached.connect(_on_walker_reached)


func _physics_process(_delta: float) -> void:
	for spawn in mini(count - get_walker_count(), SPAWNS_PER_TICK):
		var nest: Node2D = nests.get_child(_random.randi() % nests.get_child_count())
		add_walker(nest.global_position + Vector2.RIGHT * _random.randf_range(-24.0, 24.0))
	if get_walker_count() > count:
		for id in get_walker_ids().slice(count):
			remove_walker(id)
	if Input.is_action_just_pressed(&"attack"):
		blast()


func _process(_delta: float) -> void:
	var time: float = Performance.get_custom_monitor(&"Surefoot/Time per tick (ms)")
	var figures: Array[float] = [get_walker_count(), time, Engine.get_frames_per_second()]
	hud.status = "%d walkers: %.1f ms a tick, %d fps" % figures


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_pressed() and (event as InputEventKey).physical_keycode == KEY_E:
		count = mini(count + STEP, MOST)
	elif event.is_pressed() and (event as InputEventKey).physical_keycode == KEY_Q:
		count = maxi(count - STEP, 0)


## Throws the walkers that are near the target away from it.
func blast() -> void:
	var center := target.global_position + Vector2.DOWN * 24.0
	for id in get_walkers_in_circle(target.global_position, BLAST_RADIUS):
		var away := center.direction_to(get_walker_position(id))
		apply_knockback(id, (away + Vector2.UP) * BLAST_SPEED * _random.randf_range(0.4, 0.8), 0.5)


func _on_walker_reached(id: int) -> void:
	catches += 1
	remove_walker(id)
