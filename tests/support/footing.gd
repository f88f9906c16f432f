extends RefCounted
## Asks Godot's physics whether a box that has no body is where a body could be.

const Levels := preload("res://tests/support/levels.gd")
## That of the default profile.
const SIZE := Vector2(12.8, 14.4)
const STANDING := [NavAgent2D.STATE_IDLE, NavAgent2D.STATE_WALKING, NavAgent2D.STATE_WAITING]
## Solid all through, with slopes, steps and ledges.
const HILLS := [
	"#                      #",
	"#                      #",
	"#        ####     ###  #",
	"#                      #",
	"#                      #",
	"#    ###      ####     #",
	"#                      #",
	"#        /##\\      _   #",
	"########################",
	"########################",
	"########################",
	"########################",
]

## What has been wrong, in order.
var faults: Array[String] = []
var _world: Node2D
var _query := PhysicsShapeQueryParameters2D.new()


func _init(world: Node2D) -> void:
	_world = world
	_query.shape = RectangleShape2D.new()


## Notes a fault if the box is inside the terrain, or stands with nothing under it.
func judge(feet: Vector2, state: int) -> void:
	var box := Rect2(feet - Vector2(SIZE.x / 2, SIZE.y), SIZE)
	if _touches(box.grow(-0.3)):
		faults.append("inside the terrain at %s in state %d" % [feet, state])
	elif state in STANDING and not _touches(box.grow_individual(0.3, -1, 0.3, 1)):
		faults.append("in the air at %s in state %d" % [feet, state])


## Digs a tile out of HILLS or puts one in, under or at `feet`. It spares the walls and last row.
static func dig(tiles: TileMapLayer, feet: Vector2, fills := false) -> void:
	var cell := tiles.local_to_map(feet + Vector2(0, -4 if fills else 4))
	if Rect2i(1, 2, 22, 9).has_point(cell):
		Levels.paint(tiles, cell, "#" if fills else " ")
		tiles.update_internals()


func _touches(area: Rect2) -> bool:
	_query.shape.size = area.size
	_query.transform = Transform2D(0, area.get_center())
	return not _world.get_world_2d().direct_space_state.intersect_shape(_query, 1).is_empty()
