class_name SamplePlatformerPlay
extends SamplePlay
## A play of a 2D scene that has a node named Player, and tiles of [constant CELL] pixels.

const CELL := 16.0

@onready var player: SamplePlayer = scene.get_node(^"Player")


## The feet of something that stands in the middle of this cell.
static func feet(column: float, row: float) -> Vector2:
	return Vector2(column + 0.5, row + 1.0) * CELL


## Starts a journal of the body with this name.
func watch(body_name: String) -> SampleJournal:
	var journal := SampleJournal.new(scene.get_node(body_name) as CharacterBody2D)
	add_child(journal)
	return journal


## Clicks at a point in the level.
func click(point: Vector2, button := MOUSE_BUTTON_LEFT) -> void:
	click_screen(get_viewport().canvas_transform * point, button)


## Runs the player to the middle of this column, and returns whether it got there.
func run_to(column: float) -> bool:
	var x := feet(column, 0.0).x
	var side := signf(x - player.global_position.x)
	return await hold_until(
		&"move_right" if side > 0.0 else &"move_left",
		func() -> bool: return (x - player.global_position.x) * side <= 1.0
	)


## Waits for the body's order to end, and returns whether it arrived.
func arrives(journal: SampleJournal, max_seconds := 30.0) -> bool:
	var before := journal.results.size()
	var has_ended := await until(
		func() -> bool: return journal.results.size() > before, max_seconds
	)
	return has_ended and journal.results[-1] == NavAgent2D.RESULT_ARRIVED


## Waits for the body to stand beside the player, and returns whether it did.
func joins_player(journal: SampleJournal, max_seconds := 30.0) -> bool:
	var is_beside := func() -> bool:
		var gap := (journal.body.global_position - player.global_position).abs()
		return journal.body.is_on_floor() and gap.y < 1.0 and gap.x < 4.0 * CELL
	return await until(is_beside, max_seconds)
