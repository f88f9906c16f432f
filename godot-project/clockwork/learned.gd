extends Node
## Says on the screen what the graph has learned.

@export var graph: NavGraph2D
@export var hud: SampleHud


func _ready() -> void:
	graph.motion_learned.connect(_on_motion_learned)


func _on_motion_learned(node: Node) -> void:
	hud.status = "Learned: %s, every %.1f s" % [node.name, graph.get_motion_period(node)]
