class_name SampleChest
extends StaticBody3D
## An item. Having [method interact] is all that makes it one.

var is_open := false

@onready var _lid: Node3D = $Lid


func interact(_unit: Node3D) -> void:
	is_open = not is_open
	create_tween().tween_property(_lid, ^"rotation:x", -1.7 if is_open else 0.0, 0.25)
