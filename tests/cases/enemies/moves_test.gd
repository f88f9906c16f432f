extends "res://tests/support/enemy_case.gd"
## Enemies whose profiles have moves.


func test_a_chaser_follows_the_player_up_a_wall_and_attacks_only_on_the_ground() -> void:
	build_room({Rect2i(20, ROW - 5, 6, 6): "#"})
	spawn_player(at(21, ROW - 6))
	var detection := {patrol_radius = 0.0, detection_range = 20.0, require_line_of_sight = false}
	var enemy := spawn_enemy("GroundChaser", at(12), detection)
	enemy.agent.profile = profile({wall_jump_height = 3.5, wall_slide_speed = 1.0})
	check(await enters(enemy, GroundChaser.STATE_ATTACK))
	check_near(enemy.position.y, at(21, ROW - 6).y, 1.0)
