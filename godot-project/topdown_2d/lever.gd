class_name SampleLever
extends Area2D
## Opens a door by changing its tile. Having [method interact] is all that makes it an item.

const FLOOR := Vector2i(2, 0)

@export var tiles: TileMapLayer
@export var door: Vector2i

var is_pulled := false

@onready var _sprite: Sprite2D = $Sprite


func interact(_unit: Node2D) -> void:
	is_pulled = true
	_sprite.flip_h = true
	tiles.set_cell(door, 0, FLOOR)
