class_name SampleSoldier
extends CharacterBody3D
## A unit that the player can select. Its ClickToMove does the moving.

var is_selected := false:
	set(selected):
		is_selected = selected
		_ring.visible = selected

@onready var mover: ClickToMove = $ClickToMove
@onready var _ring: Node3D = $Ring
