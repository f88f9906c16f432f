//! What the executors do when a script calls them.

use godot::classes::Engine;
use godot::prelude::*;
use surefoot_topdown::navmesh::{NEAR_MESH, Walkable};
use surefoot_topdown::space::{Vec3, flat, with_height};

use crate::support::reentry::Reentrant;
use crate::support::threads;
use crate::topdown::body::Body;
use crate::topdown::checks::Checks;
use crate::topdown::convert::Dimension;
use crate::topdown::unit;
use crate::topdown::world::{MapCopy, Shared};

pub fn warnings(executor: &Node) -> PackedStringArray {
    Body::warnings(Body::of_any(executor), Dimension::Three)
}

/// The executor's body and `given` in the core's terms, unless something is wrong with either.
pub fn body_for(executor: &mut impl Checks, method: &str, given: Vector3) -> Option<(Body, Vec3)> {
    executor
        .may_call(method)
        .then(|| executor.point(method, given))??;
    let body = Body::of_any(&executor.node());
    if body.is_none() {
        executor.complain("body", unit::no_body(Dimension::Three));
    }
    body.map(|it| (it.dimension().narrow(given), it))
        .map(|(given, it)| (it, given))
}

/// Along collisions, or with no physics along the navmesh. `map` keeps the copy of that between calls.
pub fn move_body(
    executor: &mut impl Reentrant,
    mut body: Body,
    displacement: Vec3,
    map: &mut Option<Shared<MapCopy>>,
) {
    let Some((_, rid)) = body.is_in_tree().then(|| body.world()).flatten() else {
        return;
    };
    if body.has_physics() {
        return executor.call_out(|| body.slide(displacement, body.delta()));
    }
    let mut copy = map.insert(MapCopy::of(body.dimension(), rid)).lock();
    copy.enter_tick(Engine::singleton().get_physics_frames());
    let (ground, from) = (copy.ground(u32::MAX), body.position());
    let to = from + with_height(ground.confine(from, flat(displacement)), 0.0);
    let [before, after] =
        [from, to].map(|it| ground.nearest(it, NEAR_MESH).map(|it| it.position.y));
    let rise = after
        .zip(before)
        .map_or(0.0, |(after, before)| after - before);
    drop(copy);
    executor.call_out(|| body.set_position(to + Vec3::Y * rise));
}

pub fn is_grounded(executor: &Gd<Node>, is_moved_here: bool) -> bool {
    threads::can_access(executor)
        && Body::of_any(executor).is_some_and(|mut it| it.is_grounded(is_moved_here))
}
