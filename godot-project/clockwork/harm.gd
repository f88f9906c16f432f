extends Area2D
## Sends the player back to the start, and counts the other bodies that it catches.

var victims := 0


func _ready() -> void:
	body_entered.connect(_on_body_entered)


func _on_body_entered(body: Node2D) -> void:
	var player := body as SamplePlayer
	if player:
		player.respawn()
	else:
		victims += 1
