shader_type canvas_item;
// Tints each walker of a swarm by its own number, and bobs those that are walking.

const float STATE_WALKING = 1.0;

void vertex() {
	float own = INSTANCE_CUSTOM.y;
	COLOR.rgb = 0.72 + 0.28 * cos(TAU * (own + vec3(0.0, 0.33, 0.67)));
	if (INSTANCE_CUSTOM.x == STATE_WALKING) {
		VERTEX.y -= 1.5 * abs(sin(TIME * 12.0 + TAU * own));
	}
}
