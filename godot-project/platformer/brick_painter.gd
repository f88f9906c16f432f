extends Node2D
## Paints bricks with the left mouse button, and erases them with the right.
##
## Nothing here tells the graph: with [member NavGraph2D.auto_rebake] on, it notices by itself.

const BRICK_SOURCE := 0
const BRICK := Vector2i(8, 2)
const CURSOR_COLOR := Color(1.0, 1.0, 1.0, 0.7)

@export var bricks: TileMapLayer
## The cells that can be edited.
@export var area := Rect2i()

var _cell := Vector2i.MIN


func _unhandled_input(event: InputEvent) -> void:
	var mouse := bricks.make_input_local(event) as InputEventMouse
	if not mouse:
		return
	var cell := bricks.local_to_map(mouse.position)
	# A quick drag skips cells, so fill in the line from the last one.
	var is_drag := mouse is InputEventMouseMotion and area.has_point(_cell)
	for on_line in Geometry2D.bresenham_line(_cell if is_drag else cell, cell):
		_edit(on_line, mouse.button_mask)
	_cell = cell
	queue_redraw()


func _draw() -> void:
	if area.has_point(_cell):
		draw_set_transform_matrix(global_transform.affine_inverse() * bricks.global_transform)
		var size := Vector2(bricks.tile_set.tile_size)
		draw_rect(Rect2(Vector2(_cell) * size, size), CURSOR_COLOR, false, 1.0)


func _edit(cell: Vector2i, buttons: int) -> void:
	if not area.has_point(cell):
		return
	if buttons & MOUSE_BUTTON_MASK_RIGHT:
		bricks.erase_cell(cell)
	elif buttons & MOUSE_BUTTON_MASK_LEFT and _is_free(cell):
		bricks.set_cell(cell, BRICK_SOURCE, BRICK)


## Whether no terrain and no character is in the cell.
func _is_free(cell: Vector2i) -> bool:
	var box := RectangleShape2D.new()
	box.size = Vector2(bricks.tile_set.tile_size) - Vector2.ONE
	var query := PhysicsShapeQueryParameters2D.new()
	query.shape = box
	query.transform = bricks.global_transform.translated_local(bricks.map_to_local(cell))
	return get_world_2d().direct_space_state.intersect_shape(query, 1).is_empty()
