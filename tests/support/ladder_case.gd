extends "res://tests/support/platformer_case.gd"
## The base of the tests of ladders.

## Three storeys, too far apart to jump. The ladder is column 4, from the cap down to the ground.
const TOWER := [
	"#        #",
	"#        #",
	"#        #",
	"#        #",
	"#        #",
	"####-#####",
	"#        #",
	"#        #",
	"#        #",
	"#        #",
	"#### #####",
	"#        #",
	"#        #",
	"#        #",
	"#        #",
	"##########",
]
const SHAFT := Rect2(64, 80, 16, 160)
const ROOF := Vector2(120, 80)
const MIDDLE := Vector2(24, 160)
const GROUND := Vector2(136, 240)
const HALF_WAY := Vector2(72, 128)


func ladder_layer(symbol := ".") -> TileMapLayer:
	var layer := Levels.layer([])
	for y in range(5, 15):
		Levels.paint(layer, Vector2i(4, y), symbol)
	return layer


func build_tower() -> TileMapLayer:
	build(TOWER)
	var ladder := ladder_layer()
	ladder.name = "Ladders"
	world.add_child(ladder)
	return ladder


func start_climbing() -> Walker:
	var walker := spawn(GROUND)
	walker.agent.move_to(ROOF)
	check(await until(func(): return walker.position.y < 210, 5), "it never climbed")
	return walker
