class_name SampleJournal
extends Node
## Records what a body with a child named NavAgent2D does.

const LINK_NAMES: Dictionary[int, String] = {
	NavPath2D.LINK_JUMP: "jump",
	NavPath2D.LINK_FALL: "fall",
	NavPath2D.LINK_DROP: "drop",
	NavPath2D.LINK_CLIMB: "climb",
	NavPath2D.LINK_RIDE: "ride",
}

var body: CharacterBody2D
var agent: NavAgent2D
## The type of each link that the agent began.
var links: Array[int] = []
## The result of each order that ended.
var results: Array[int] = []
## The body's position on each tick.
var trail: PackedVector2Array = []


func _init(watched: CharacterBody2D) -> void:
	body = watched
	agent = body.get_node(^"NavAgent2D")
	agent.link_started.connect(func(type: int) -> void: links.append(type))
	agent.move_finished.connect(func(result: int) -> void: results.append(result))


func _physics_process(_delta: float) -> void:
	if is_instance_valid(body):
		trail.append(body.global_position)


func clear() -> void:
	links.clear()
	results.clear()
	trail.clear()


func has_been_in(area: Rect2) -> bool:
	return Array(trail).any(area.has_point)


## Such as "3 jumps, 1 fall".
func summarize() -> String:
	var parts: PackedStringArray = []
	for type in LINK_NAMES:
		var count := links.count(type)
		if count > 0:
			parts.append("%d %s%s" % [count, LINK_NAMES[type], "s" if count > 1 else ""])
	return ", ".join(parts) if parts else "walking only"
