extends Area2D
## Something to leave cover for.


func _on_body_entered(_body: Node2D) -> void:
	SampleBurst.spawn(self, global_position, Color(1.0, 0.87, 0.35))
	queue_free()
