extends "res://tests/bench/moves.gd"
## A crawler of walls and ceilings, beside a plain walker.


func _init() -> void:
	super()
	title = "for a crawler"
	settings = {can_crawl_walls = true, can_crawl_ceilings = true}
	targets = {bake = 4, path = INF}
