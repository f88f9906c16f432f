extends NavLink2D
## Takes the player to its other end at a press of Up. Agents go through by themselves.

const REACH := 10.0
const SPARKS := Color(0.55, 0.9, 1.0)

@export var player: Node2D


func _physics_process(_delta: float) -> void:
	if not Input.is_action_just_pressed(&"move_up"):
		return
	var ends: Array[Vector2] = [global_position, to_global(end)]
	for index in 2:
		if player.global_position.distance_to(ends[index]) < REACH:
			player.global_position = ends[1 - index]
			_on_entered(player)
			return


func _on_entered(_traveller: Node) -> void:
	for place: Vector2 in [global_position, to_global(end)]:
		SampleBurst.spawn(self, place + Vector2.UP * 10.0, SPARKS)
