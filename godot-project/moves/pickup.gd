extends Area2D
## Teaches the player a skill.

@export var skill := SampleAcrobat.Skill.DASH


func _on_body_entered(body: Node2D) -> void:
	(body as SampleAcrobat).learn(skill)
	SampleBurst.spawn(self, global_position, Color(1.0, 0.87, 0.35))
	queue_free()
