class_name SampleBrute
extends CharacterBody3D
## A hostile, by being in the group "hostile". It patrols with the same mover as the player.

## From where it starts to the other end of its patrol.
@export var patrol := Vector3(0, 0, 5)

var hits := 0

@onready var _mover: ClickToMove = $ClickToMove
@onready var _model: Node3D = $Model
@onready var _label: Label3D = $Label


func _ready() -> void:
	_walk(global_position + patrol, global_position)


func take_hit() -> void:
	hits += 1
	_label.text = "Hostile, hit %d×" % hits
	create_tween().tween_property(_model, ^"scale", Vector3.ONE, 0.3).from(Vector3(1.4, 0.6, 1.4))


func _walk(to: Vector3, back_to: Vector3) -> void:
	_mover.move_to(to, _walk.bind(back_to, to), true)
