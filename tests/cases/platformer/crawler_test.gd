extends "res://tests/support/enemy_case.gd"
## Crawlers, through the API that a game uses.

const SLUG := {can_crawl_walls = true, can_crawl_ceilings = true, jump_height = 0.0}
const ROOM := [
	"################",
	"#              #",
	"#              #",
	"#              #",
	"#              #",
	"#--            #",
	"#              #",
	"#              #",
	"#              #",
	"################",
]
## On the ceiling, and where the feet are there.
const OVERHEAD := Vector2(100, 16)
const HANGING := Vector2(100, 30.5)


func test_it_reaches_goals_on_a_wall_and_the_ceiling_and_says_how_to_turn_its_sprite() -> void:
	build(ROOM)
	var crawler := spawn_with(Levels.feet(3, 8), SLUG)
	crawler.agent.debug_draw = true
	graph.debug_draw = true
	await ticks(3)
	check_eq(crawler.agent.get_surface_normal(), Vector2.UP)
	check(NavPath2D.LINK_CRAWL in crawler.agent.find_path(OVERHEAD).get_link_types())
	# It comes to rest in the one-way floor that it passes.
	await _check_hold(crawler, Vector2(16, 88), Vector2(22.6, 88), Vector2.RIGHT)
	await _check_hold(crawler, OVERHEAD, HANGING, Vector2.DOWN)
	await _check_hold(crawler, Vector2(16, 120), Vector2(22.6, 120), Vector2.RIGHT)
	await check_trip(crawler, Levels.feet(8, 8))
	check(NavPath2D.LINK_CRAWL in crawler.links)
	check_eq(crawler.agent.get_surface_normal(), Vector2.UP)


func test_it_goes_round_a_concave_polygon_and_a_circle() -> void:
	var outline := CollisionPolygon2D.new()
	outline.polygon = Levels.outline(
		[[0, 0], [120, 0], [130, 70], [90, 90], [60, 30], [30, 100], [-20, 60]]
	)
	var rock := StaticBody2D.new()
	rock.add_child(outline)
	var circle := CircleShape2D.new()
	circle.radius = 24
	for node in [rock, Levels.body(circle, Vector2(140, 50)), NavGraph2D.new()]:
		world.add_child(node)
	var crawlers := []
	for kind in ["box", "circle", "capsule"]:
		var size := Vector2(10, 14 if kind == "capsule" else 10)
		crawlers.append(spawn(Vector2(20, 0), Walker.new(kind, size, profile(SLUG))))
	for goal in [Vector2(164, 50), Vector2(110, 80), Vector2(45, 65), Vector2(-10, 30)]:
		for crawler in crawlers:
			crawler.results.clear()
			crawler.agent.move_to(goal)
		await until(func(): return crawlers.all(func(it): return it.results), 15.0)
		for crawler in crawlers:
			check_eq(crawler.results, [NavAgent2D.RESULT_ARRIVED], str(goal))
			check_near(crawler.position, goal, 16.0)
			check_eq(crawler.agent.get_state(), NavAgent2D.STATE_CRAWLING)
			check_eq(SurefootProbe.get_setbacks(crawler.agent), 0)


func test_one_that_is_put_on_the_ceiling_stays_until_it_is_hit_or_the_ceiling_goes() -> void:
	build(ROOM)
	var crawlers := [0, 1, 2].map(func(it): return spawn_with(HANGING + Vector2(it * 48, 1), SLUG))
	await ticks(3)
	crawlers[0].agent.suspend(2.0)
	crawlers[1].agent.apply_knockback(Vector2(10, 0), 0.2)
	for x in range(11, 14):
		tiles.erase_cell(Vector2i(x, 0))
	await seconds(1.5)
	check_near(crawlers[0].position, HANGING, 0.2)
	for crawler in crawlers.slice(1):
		check_near(crawler.position.y, 144.0, 0.2)
		check_eq(crawler.agent.get_state(), NavAgent2D.STATE_IDLE)


func test_a_chaser_crawls_over_a_wall_to_its_target_and_falls_when_it_is_stunned() -> void:
	build_room({Rect2i(10, 3, 2, 7): "#"}, 22)
	spawn_player(at(16))
	var enemy := spawn_enemy("GroundChaser", at(6), RELENTLESS)
	enemy.agent.profile = profile(SLUG)
	var hits := []
	enemy.mind.attack_hit.connect(func(target): hits.append(target))
	check(await until(func(): return enemy.position.y < 90, 5.0), "it never crawled")
	enemy.mind.stun(1.0)
	await seconds(0.8)
	check_near(enemy.position.y, at(0).y, 0.2)
	check(await until(func(): return hits.size() > 0, 10.0), "it never attacked")


func test_an_enemy_on_the_ceiling_patrols_there() -> void:
	build(ROOM)
	var enemy := spawn_enemy("GroundChaser", HANGING, {patrol_radius = 3.0, patrol_wait = 0.1})
	enemy.agent.profile = profile(SLUG)
	check(await until(func(): return absf(enemy.position.x - HANGING.x) > 15, 3.0))
	check_eq(enemy.agent.get_state(), NavAgent2D.STATE_CRAWLING)
	check_near(enemy.position.y, HANGING.y, 2.0)


func test_one_with_no_body_crawls_falls_when_it_is_hit_and_leans_on_a_slope() -> void:
	build(ROOM)
	fill(Rect2i(13, 8, 1, 1), "/")
	fill(Rect2i(14, 8, 1, 1), "#")
	var agent := NavAgent2D.new()
	agent.profile = profile(SLUG)
	var spider := Node2D.new()
	spider.position = Levels.feet(3, 8)
	spider.add_child(agent)
	world.add_child(spider)
	var normals := {OVERHEAD: Vector2.DOWN, Vector2(210, 130): Vector2(-1, -1).normalized()}
	for goal in normals:
		agent.move_to(goal)
		await until(func(): return not agent.is_moving(), 15.0)
		check_eq(agent.get_last_result(), NavAgent2D.RESULT_ARRIVED)
		check_near(agent.get_surface_normal(), normals[goal], 0.001)
		agent.apply_knockback(Vector2.ZERO, 0.1)
		await seconds(1)
		check(spider.position.y > 128, "it held on")
	check_eq(SurefootProbe.get_setbacks(agent), 0)


func test_its_graph_loads_from_an_asset_without_a_bake() -> void:
	build(ROOM)
	graph.profiles = [profile(SLUG)]
	var data := graph.bake_to_data()
	empty_world()
	build(ROOM)
	graph.profiles = [profile(SLUG)]
	graph.baked_data = data
	var baked := SurefootProbe.get_chunks_baked()
	await ticks(2)
	var path := graph.find_path(Levels.feet(8, 8), OVERHEAD, graph.profiles[0])
	check(path.is_complete())
	check_near(path.get_points()[-1], HANGING, 0.2)
	check_eq(SurefootProbe.get_chunks_baked(), baked)


func test_a_crawl_speed_of_zero_is_named() -> void:
	build(ROOM)
	expect_message("crawl_speed is 0")
	var crawler := spawn_with(Levels.feet(3, 8), SLUG.merged({crawl_speed = 0.0}))
	await check_no_way(crawler, OVERHEAD)


func _check_hold(crawler: Walker, goal: Vector2, feet: Vector2, normal: Vector2) -> void:
	crawler.agent.move_to(goal)
	check_eq(await result_of(crawler), NavAgent2D.RESULT_ARRIVED)
	await ticks(20)
	check_near(crawler.position, feet, 0.5)
	check_eq(crawler.agent.get_state(), NavAgent2D.STATE_CRAWLING)
	check_near(crawler.agent.get_surface_normal(), normal, 0.001)
	check_eq(SurefootProbe.get_setbacks(crawler.agent), 0)
