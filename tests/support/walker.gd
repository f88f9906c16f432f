extends CharacterBody2D
## A body with an agent, which records what the agent says and what the body does.

var agent := NavAgent2D.new()
var shape := CollisionShape2D.new()
var results: Array[int] = []
var states: Array[int] = []
var links: Array[int] = []
var jumps := 0
var landings := 0
var airborne_ticks := 0
## The feet at the start of every tick.
var trail := PackedVector2Array()


## `kind` is "box", "capsule" or "circle". Walkers pass through each other. The origin is the feet.
func _init(kind := "box", size := Vector2(12.8, 14.4), profile: MovementProfile = null) -> void:
	match kind:
		"box":
			shape.shape = RectangleShape2D.new()
			shape.shape.size = size
		"capsule":
			shape.shape = CapsuleShape2D.new()
			shape.shape.radius = size.x / 2
			shape.shape.height = size.y
		"circle":
			shape.shape = CircleShape2D.new()
			shape.shape.radius = size.x / 2
	shape.position.y = -shape.shape.get_rect().size.y / 2
	collision_layer = 0
	agent.profile = profile
	agent.move_finished.connect(func(result): results.append(result))
	agent.state_changed.connect(func(state): states.append(state))
	agent.link_started.connect(func(type): links.append(type))
	agent.jumped.connect(func(): jumps += 1)
	agent.landed.connect(func(): landings += 1)
	add_child(shape)
	add_child(agent)


func _physics_process(_delta: float) -> void:
	if trail and not is_on_floor():
		airborne_ticks += 1
	trail.append(global_position)


## Gives it and its up this many quarter turns clockwise, and returns it.
func turned(turns: int) -> CharacterBody2D:
	rotation = turns * PI / 2
	up_direction = Vector2.UP.rotated(rotation)
	return self


## The links that it has started, without the walks between them.
func flights() -> Array:
	return links.filter(func(type): return type != NavPath2D.LINK_WALK)


## How far above its starting point the feet have been.
func highest_rise() -> float:
	var top := trail[0].y
	for point in trail:
		top = minf(top, point.y)
	return trail[0].y - top


## Whether its shape's bounds have overlapped `area` at the start of any tick.
func has_touched(area: Rect2) -> bool:
	var bounds := shape.transform * shape.shape.get_rect()
	for point in trail:
		if area.intersects(Rect2(bounds.position + point, bounds.size)):
			return true
	return false


## The longest sideways step that it has made in one tick, in pixels a second.
func top_speed() -> float:
	var longest := 0.0
	for index in range(1, trail.size()):
		longest = maxf(longest, absf(trail[index].x - trail[index - 1].x))
	return longest / get_physics_process_delta_time()


## Starts the record afresh.
func forget() -> void:
	results.clear()
	states.clear()
	links.clear()
	trail.clear()
	jumps = 0
	landings = 0
	airborne_ticks = 0
