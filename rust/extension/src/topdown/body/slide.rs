//! Moving a `CharacterBody3D`.

use godot::classes::{CharacterBody3D, KinematicCollision3D};
use godot::prelude::*;

use super::shape;

/// Godot's default snap keeps a body on a 45° slope for moves up to about this long.
const SNAPPED_MOVE: f32 = 0.095;
/// A default bake rounds heights to cells of 0.25 m and climbs one, so it joins floors this far apart.
const STEP_HEIGHT: f32 = 0.49;
/// How far on to a step the body may be put. A round foot needs more than a tick's move to stand.
const STEP_REACHES: [f32; 4] = [0.0, 0.08, 0.16, 0.24];

pub fn slide(body: &mut Gd<CharacterBody3D>, displacement: Vector3, delta: f64) {
    if delta <= 0.0 {
        return push(body, displacement);
    }
    let walk = Vector3::new(displacement.x, 0.0, displacement.z);
    let length = walk.length();
    // The floor snap holds it down, and pressing into the floor as well would cost another sweep.
    let is_walking = length > 0.0 && displacement.y <= 0.0 && body.is_on_floor();
    body.set_velocity(if is_walking { walk } else { displacement } / delta as f32);
    let snap = (is_walking && displacement.y < 0.0 && length > SNAPPED_MOVE)
        .then(|| body.get_floor_snap_length());
    if let Some(snap) = snap {
        body.set_floor_snap_length(snap.max(length * 1.1));
    }
    let has_collided = body.move_and_slide();
    if let Some(snap) = snap {
        body.set_floor_snap_length(snap);
    }
    if has_collided && is_walking && body.is_on_wall() {
        let left = walk * (1.0 - body.get_position_delta().dot(walk) / (length * length));
        if left.dot(walk) > 0.2 * length * length {
            step_up(body, left.limit_length(Some(length)));
        }
    }
}

/// Moves along collisions, and leaves the velocity and the floor state alone.
pub fn push(body: &mut Gd<CharacterBody3D>, motion: Vector3) {
    if let Some(hit) = body.move_and_collide(motion) {
        let (left, normal) = (hit.get_remainder(), hit.get_normal());
        body.move_and_collide(left - normal * left.dot(normal));
    }
}

/// For a body that something else moves, and whose own floor state is therefore out of date.
pub fn is_over_floor(body: &mut Gd<CharacterBody3D>) -> bool {
    body.is_inside_tree() && {
        let transform = body.get_global_transform();
        body.test_move(transform, Vector3::DOWN * 0.1)
    }
}

/// Navmeshes lead over kerbs and stairs, and `move_and_slide` alone climbs neither.
fn step_up(body: &mut Gd<CharacterBody3D>, walk: Vector3) {
    if body
        .get_last_slide_collision()
        .is_none_or(|it| is_with_character(&it))
    {
        return;
    }
    let start = body.get_global_transform();
    let least_upright = body.get_floor_max_angle().cos();
    let highest = start.origin.y - shape::Outline::of(&body.clone().upcast()).origin_height as f32
        + STEP_HEIGHT;
    let hit = KinematicCollision3D::new_gd();
    let mut sweep = |from: Transform3D, motion: Vector3| {
        let has_hit = body.test_move_ex(from, motion).collision(&hit).done();
        (
            from.translated(if has_hit { hit.get_travel() } else { motion }),
            has_hit,
        )
    };
    let (raised, _) = sweep(start, Vector3::UP * STEP_HEIGHT);
    for reach in STEP_REACHES {
        let (over, is_blocked) = sweep(raised, walk + walk.normalized_or_zero() * reach);
        if is_blocked {
            return;
        }
        let (landed, has_landed) = sweep(over, Vector3::DOWN * (raised.origin.y - start.origin.y));
        if !has_landed || hit.get_position().y > highest {
            return;
        }
        if hit.get_normal().y >= least_upright {
            body.set_global_position(landed.origin);
            return body.apply_floor_snap();
        }
    }
}

pub fn has_hit_character(body: &mut Gd<CharacterBody3D>) -> bool {
    (0..body.get_slide_collision_count())
        .filter_map(|index| body.get_slide_collision(index))
        .any(|it| is_with_character(&it))
}

fn is_with_character(hit: &KinematicCollision3D) -> bool {
    (0..hit.get_collision_count())
        .filter_map(|index| hit.get_collider_ex().collision_index(index).done())
        .any(|it| it.try_cast::<CharacterBody3D>().is_ok())
}
