extends CharacterBody2D
## A body with an agent and perhaps a behaviour, which records what they say.

var agent: Node
var mind: Node
var shape := CollisionShape2D.new()
var results: Array[int] = []
var states: Array[int] = []
## The names of the behaviour's other signals, in order.
var events: Array[String] = []
## The feet at the start of every tick.
var trail := PackedVector2Array()


func _init(new_agent: Node, behaviour: Node = null, size := Vector2(12.8, 12.8)) -> void:
	agent = new_agent
	shape.shape = RectangleShape2D.new()
	shape.shape.size = size
	shape.position.y = -size.y / 2
	collision_layer = 0
	agent.move_finished.connect(func(result): results.append(result))
	add_child(shape)
	add_child(agent)
	if behaviour:
		mind = add_behaviour(behaviour)


func _physics_process(_delta: float) -> void:
	trail.append(global_position)


func add_behaviour(behaviour: Node) -> Node:
	behaviour.state_changed.connect(func(state): states.append(state))
	behaviour.target_lost.connect(func(): events.append("target_lost"))
	for event in ["target_detected", "attack_started", "attack_hit", "fired"]:
		if behaviour.has_signal(event):
			behaviour.connect(event, func(_node): events.append(event))
	add_child(behaviour)
	return behaviour


func hits() -> int:
	return events.count("attack_hit")


func shots() -> int:
	return events.count("fired")


func is_in(state: int) -> bool:
	return mind.get_state() == state


## The box around its trail.
func extent() -> Rect2:
	var area := Rect2(trail[0], Vector2.ZERO)
	for point in trail:
		area = area.expand(point)
	return area
