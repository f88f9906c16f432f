extends SampleWalker
## Follows the player, and gains each move as the player does. A move is an edit of the profile.

const CELL := 16.0
## The layer of the zone that the key opens.
const KEY_LAYER := 2

@export var player: SampleAcrobat


func _ready() -> void:
	agent.profile = MovementProfile.from_pixels(
		CELL, player.run_speed, player.jump_speed, player.gravity
	)
	agent.profile.max_fall_height = 20.0
	player.learned.connect(_learn)
	agent.follow(player, 18.0)


func _learn(skill: SampleAcrobat.Skill) -> void:
	var profile := agent.profile
	match skill:
		SampleAcrobat.Skill.DASH:
			profile.dash_distance = SampleAcrobat.DASH_DISTANCE / CELL
			profile.dash_speed = SampleAcrobat.DASH_SPEED / CELL
		SampleAcrobat.Skill.LEDGE_GRAB:
			profile.ledge_grab = true
		SampleAcrobat.Skill.CROUCH:
			profile.crouch_height = SampleAcrobat.CROUCH_HEIGHT / CELL
			profile.crouch_speed = SampleAcrobat.CROUCH_SPEED / CELL
		SampleAcrobat.Skill.AIR_JUMP:
			profile.air_jumps = 1
		SampleAcrobat.Skill.KEY:
			agent.navigation_layers |= KEY_LAYER
		SampleAcrobat.Skill.WALL_JUMP:
			profile.wall_jump_height = profile.jump_height
			profile.wall_slide_speed = SampleAcrobat.WALL_SLIDE_SPEED / CELL
