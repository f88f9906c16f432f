extends "res://tests/support/enemy_case.gd"
## The base of the tests of enemies among allies.

const ATTACK := GroundChaser.STATE_ATTACK
const ALLY_LAYER := 4


## `count` enemies in a row from `column`, on a layer that shots hit and that bodies pass.
func spawn_squad(kind: String, count: int, column: float, group := {}, settings := {}) -> Array:
	var squad := []
	for index in count:
		var enemy := spawn_enemy(kind, at(column + index * 0.5), RELENTLESS, settings)
		enemy.collision_layer = ALLY_LAYER
		if group:
			enemy.mind.group_settings = with(GroupSettings.new(), group)
		squad.append(enemy)
	return squad


func projectile_with(properties: Dictionary) -> PackedScene:
	var scene := PackedScene.new()
	var root: EnemyProjectile2D = with(EnemyProjectile2D.new(), properties)
	scene.pack(root)
	root.free()
	return scene


## Cells between the two that are nearest to each other.
func least_gap(points: Array) -> float:
	var least := INF
	for index in points.size():
		for other in points.slice(0, index):
			least = minf(least, points[index].distance_to(other) / CELL)
	return least


func places(bodies: Array) -> Array:
	return bodies.map(func(it): return it.global_position)


## Cells from `target`, negative to its left, in order.
func offsets(bodies: Array, target: Node2D) -> Array:
	var all := bodies.map(
		func(it): return snappedf((it.position.x - target.position.x) / CELL, 0.1)
	)
	all.sort()
	return all


func count_right_of(target: Node2D, bodies: Array) -> int:
	return bodies.filter(func(it): return it.position.x > target.position.x).size()


func attacks(enemy: Enemy) -> int:
	return enemy.events.count("attack_started")


## The most that are attacking in any one tick of that time.
func most_attackers(squad: Array, duration: float) -> int:
	var most := 0
	for tick in roundi(duration * Engine.physics_ticks_per_second):
		await ticks(1)
		most = maxi(most, squad.filter(func(it): return it.is_in(ATTACK)).size())
	return most
