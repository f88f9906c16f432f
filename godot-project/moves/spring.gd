extends Area2D
## Throws the player. Agents need no help: the NavSpring2D tells them all about it.

@onready var _marker: NavSpring2D = $NavSpring2D


func _on_body_entered(body: Node2D) -> void:
	(body as CharacterBody2D).velocity = _marker.launch_velocity
