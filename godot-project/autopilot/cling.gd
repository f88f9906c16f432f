extends Node
## Turns a crawler's sprite to stand on the wall or the ceiling that it holds on to.

const TURN_SPEED := 18.0

@export var walker: SampleWalker
## From the body's feet to its middle, which the sprite turns round.
@export var middle := Vector2(0.0, -7.0)


func _process(delta: float) -> void:
	var normal := walker.agent.get_surface_normal()
	var angle := Vector2.UP.angle_to(normal) if normal else 0.0
	var sprite := walker.sprite
	sprite.rotation = rotate_toward(sprite.rotation, angle, TURN_SPEED * delta)
	sprite.position = middle - middle.rotated(sprite.rotation)
