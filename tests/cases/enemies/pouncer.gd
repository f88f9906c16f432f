extends CustomBehaviour2D


func _engage(target: Node2D, _delta: float) -> void:
	var agent: NavAgent2D = get_agent()
	var gap := target.global_position - agent.get_feet_position()
	if get_state() == STATE_ATTACK:
		if gap.length() < 12.0:
			attack_hit.emit(target)
			end_attack()
		elif not agent.is_suspended():
			end_attack()
	elif gap.length() > 48.0:
		agent.follow(target)
	elif not agent.is_suspended():
		begin_attack()
		agent.apply_knockback(Vector2(gap.x * 2.5, -190.0), 1.0)
