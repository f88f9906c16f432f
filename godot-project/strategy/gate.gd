class_name SampleGate
extends StaticBody3D
## Shuts the bridge. It only rebakes the navmesh: the soldiers notice that by themselves.

@export var level: NavigationRegion3D

var is_open := true

@onready var _shape: CollisionShape3D = $Shape
@onready var _bars: Node3D = $Bars
@onready var _gateway: Area3D = $Gateway


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"jump") and not _gateway.has_overlapping_bodies():
		is_open = not is_open
		_shape.disabled = is_open
		level.bake_navigation_mesh(false)
		create_tween().tween_property(_bars, ^"position:y", -0.85 if is_open else 0.9, 0.2)
