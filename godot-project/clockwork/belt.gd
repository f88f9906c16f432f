@tool
extends StaticBody2D
## Draws a conveyor as long as its shape, which runs at its constant linear velocity.

const SPACING := 12.0

var _travel := 0.0


func _process(delta: float) -> void:
	_travel += constant_linear_velocity.x * delta
	queue_redraw()


func _draw() -> void:
	var area := ($CollisionShape2D as CollisionShape2D).shape.get_rect()
	var wing := 3.0 * signf(constant_linear_velocity.x)
	draw_rect(area, Color(0.16, 0.15, 0.22))
	draw_rect(area.grow(-0.5), Color(0.55, 0.56, 0.66), false, 1.0)
	var x := area.position.x + 4.0 + fposmod(_travel, SPACING)
	while x < area.end.x - 4.0:
		var chevron: PackedVector2Array = [
			Vector2(x - wing, -4.0), Vector2(x, 0.0), Vector2(x - wing, 4.0)
		]
		draw_polyline(chevron, Color(1.0, 0.8, 0.3), 1.5)
		x += SPACING
