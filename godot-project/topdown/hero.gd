class_name SampleHero
extends CharacterBody3D
## The player's unit. Its child nodes do the moving; this script only says what an attack does.

## Tells the players of a network game apart.
@export var color := Color(0.35, 0.65, 1.0)

@onready var mover: ClickToMove = $ClickToMove
@onready var _torso: MeshInstance3D = $Model/Torso
@onready var _head: MeshInstance3D = $Model/Head
@onready var _sword: Node3D = $Model/RightArm/Sword


func _ready() -> void:
	var material := StandardMaterial3D.new()
	material.albedo_color = color
	_torso.material_override = material
	_head.material_override = material


func _on_attack_requested(target: Node3D) -> void:
	var toward := target.global_position - global_position
	rotation.y = atan2(-toward.x, -toward.z)
	create_tween().tween_property(_sword, ^"rotation:x", 0.0, 0.3).from(1.8)
	if target is SampleBrute:
		(target as SampleBrute).take_hit()
