extends Timer
## Sends an agent to each stop in turn, round and round, resting for [member Timer.wait_time].
##
## If the way to a stop is cut, the agent gets as near as it can and tries again after each rest.

@export var agent: NavAgent2D
@export var stops: Array[Node2D] = []

var _next := 0


func _ready() -> void:
	one_shot = true
	timeout.connect(_set_out)
	agent.move_finished.connect(_on_move_finished)
	_set_out()


func _set_out() -> void:
	agent.move_to(stops[_next].global_position, true)


func _on_move_finished(result: int) -> void:
	if result == NavAgent2D.RESULT_ARRIVED:
		_next = (_next + 1) % stops.size()
	start()
