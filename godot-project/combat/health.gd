class_name SampleHealth
extends Node2D
## Hit points, drawn as a row of pips. Surefoot only says when an attack hits.

signal hurt
signal emptied

const PIP := Vector2(3.0, 2.0)
const OUTLINE := Color(0.078, 0.071, 0.122)

@export_range(1, 20) var maximum := 3
## After a hit, others do nothing for this long.
@export_range(0.0, 3.0, 0.05, "suffix:s") var grace := 0.0
@export var color := Color(1.0, 0.35, 0.35)

var _grace_left := 0.0

@onready var points := maximum:
	set(value):
		points = value
		queue_redraw()


func _physics_process(delta: float) -> void:
	_grace_left -= delta


func _draw() -> void:
	var step := PIP.x + 1.0
	var left := -roundf(step * maximum / 2.0)
	draw_rect(Rect2(left - 1.0, -1.0, step * maximum + 1.0, PIP.y + 2.0), OUTLINE)
	for index in maximum:
		var shade := color if index < points else color.darkened(0.75)
		draw_rect(Rect2(Vector2(left + step * index, 0.0), PIP), shade)


## Returns whether the hit counted.
func take_hit(damage := 1) -> bool:
	if points == 0 or _grace_left > 0.0:
		return false
	points = maxi(points - damage, 0)
	_grace_left = grace
	hurt.emit()
	if points == 0:
		emptied.emit()
	return true
