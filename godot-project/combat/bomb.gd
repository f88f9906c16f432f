extends EnemyProjectile2D
## A projectile of the game's own: any scene will do, with this class as its root.


func _on_impact(_collider: Object, where: Vector2, _normal: Vector2) -> void:
	SampleBurst.spawn(self, where, Color(1.0, 0.7, 0.25))
