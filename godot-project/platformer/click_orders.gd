extends Node2D
## Sends an agent to wherever the left mouse button is clicked, and plants a flag there.

const REPORTS: Dictionary[int, String] = {
	NavAgent2D.RESULT_ARRIVED: "Arrived",
	NavAgent2D.RESULT_PARTIAL: "As near as it can get",
	NavAgent2D.RESULT_UNREACHABLE: "No way there",
	NavAgent2D.RESULT_STUCK: "Stuck",
	NavAgent2D.RESULT_CANCELLED: "Stopped",
}

@export var agent: NavAgent2D
@export var flag: Node2D
@export var hud: SampleHud


func _ready() -> void:
	agent.move_finished.connect(func(result: int) -> void: hud.status = REPORTS[result])


func _unhandled_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if click and click.pressed and click.button_index == MOUSE_BUTTON_LEFT:
		_send_to(get_canvas_transform().affine_inverse() * click.position)


func _send_to(point: Vector2) -> void:
	agent.move_to(point, true)

	# The path ends on the floor that the click stands for.
	var points := agent.find_path(point).get_points()
	flag.global_position = points[-1] if points else point
	flag.show()
	hud.status = "On its way"
