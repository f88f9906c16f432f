extends Node
## Has an agent follow a node for as long as the scene runs.

@export var agent: NavAgent2D
@export var target: Node2D
## How far short of the target it stops.
@export_range(0.0, 200.0, 1.0, "or_greater", "suffix:px") var distance := 20.0


func _ready() -> void:
	agent.follow(target, distance)
