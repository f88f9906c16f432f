//! Any node with the methods of `MovingPlatform2D`, as a platform and as a deck.

use godot::classes::{CollisionObject2D, Engine};
use godot::prelude::*;
use surefoot_platformer::geometry::{Aabb, Convex, Vec2};
use surefoot_platformer::terrain::{Platform, PlatformError, Timetable};
use surefoot_platformer::{Docking, PlatformState, limits};

use crate::platformer::body_shape::BodyShape;
use crate::platformer::scene::moving_platform::MovingPlatform2D;
use crate::support::convert::to_core;

const METHODS: [&str; 8] = [
    "get_stop_count",
    "get_stop_position",
    "get_width",
    "get_cycle_time",
    "get_travel_time",
    "is_docked_at",
    "get_travel_velocity",
    "get_top_center",
];
/// Pixels, for a platform whose shape is not known.
const THICKNESS: f64 = 8.0;

/// What keeps `node` from being a platform, as the fix.
pub fn missing_method(node: &Gd<Node>) -> Option<String> {
    let method = METHODS
        .into_iter()
        .find(|method| !node.has_method(*method))?;
    Some(format!(
        "To be a moving platform, it needs the method {method}()"
    ))
}

/// `None` in the editor, for a platform whose script runs only in the game.
pub fn read(node: &Gd<Node>) -> Result<Option<Platform>, String> {
    let is_inert = Engine::singleton().is_editor_hint()
        && node.clone().try_cast::<MovingPlatform2D>().is_err()
        && node.get_script().is_some_and(|script| !script.is_tool());
    if let Some(fix) = missing_method(node) {
        return Err(fix);
    } else if is_inert {
        return Ok(None);
    }
    let unusable = |error: PlatformError| format!("As a moving platform, {error}");
    let count = ask::<i64>(node, "get_stop_count", &[])?.max(0) as usize;
    if !(2..=limits::MAX_STOPS).contains(&count) {
        return Err(unusable(PlatformError::StopCount(count)));
    }
    let width: f64 = ask(node, "get_width", &[])?;
    let travel = |from, to| ask::<f64>(node, "get_travel_time", &[from, to]);
    let object = Gd::<CollisionObject2D>::try_from_instance_id(node.instance_id_unchecked()).ok();
    let outline = object.as_ref().and_then(BodyShape::of).map_or_else(
        || {
            Convex::hull(
                Aabb {
                    min: Vec2::new(-width / 2.0, 0.0),
                    max: Vec2::new(width / 2.0, THICKNESS),
                }
                .corners(),
            )
        },
        |body_shape| {
            Some(
                body_shape
                    .outline
                    .translated(Vec2::Y * body_shape.outline.bounds().size().y),
            )
        },
    );
    let platform = Platform {
        id: id_of(node),
        width,
        layers: object.map_or(u32::MAX, |object| object.get_collision_layer()),
        outline: outline.ok_or_else(|| unusable(PlatformError::Width(width)))?,
        stops: (0..count)
            .map(|stop| ask(node, "get_stop_position", &[stop]).map(to_core))
            .collect::<Result<_, _>>()?,
        timetable: Timetable {
            cycle: ask(node, "get_cycle_time", &[])?,
            onward: (0..count)
                .map(|stop| travel(stop, (stop + 1) % count))
                .collect::<Result<_, _>>()?,
            back: (1..count)
                .map(|stop| travel(stop, stop - 1))
                .collect::<Result<_, _>>()?,
        },
    };
    ask::<Vector2>(node, "get_top_center", &[])?;
    ask::<Vector2>(node, "get_travel_velocity", &[])?;
    ask::<bool>(node, "is_docked_at", &[0])?;
    platform.checked().map(Some).map_err(unusable)
}

pub fn node_of(platform: &Platform) -> Option<Gd<Node>> {
    Gd::try_from_instance_id(InstanceId::try_from_i64(platform.id as i64)?).ok()
}

/// The deck as it is now. A docking has no history.
pub fn read_state(platform: &Platform) -> Option<PlatformState> {
    let node = node_of(platform).filter(|node| node.is_inside_tree())?;
    let vector = |method| {
        ask(&node, method, &[])
            .ok()
            .map(to_core)
            .filter(|it| it.is_finite())
    };
    let top_center = vector("get_top_center")?;
    // Only the nearest stops are asked about, since a platform may have just lost one.
    let distance = |stop: &usize| platform.stops[*stop].distance(top_center);
    let stops = 0..platform
        .stops
        .len()
        .min(ask::<i64>(&node, "get_stop_count", &[]).ok()?.max(0) as usize);
    let nearest = stops
        .clone()
        .map(|stop| distance(&stop))
        .fold(f64::MAX, f64::min);
    let stop = stops
        .filter(|stop| distance(stop) <= nearest + platform.width)
        .find(|stop| ask(&node, "is_docked_at", &[*stop]) == Ok(true));
    Some(PlatformState {
        id: platform.id,
        top_center,
        width: platform.width,
        velocity: vector("get_travel_velocity")?,
        docking: stop.map(|stop| Docking {
            stop,
            after: None,
            seconds: 0.0,
        }),
    })
}

fn id_of(node: &Gd<Node>) -> u64 {
    node.instance_id_unchecked().to_i64() as u64
}

fn ask<T: FromGodot>(node: &Gd<Node>, method: &str, stops: &[usize]) -> Result<T, String> {
    let arguments: Vec<Variant> = stops
        .iter()
        .map(|stop| (*stop as i64).to_variant())
        .collect();
    let answer = node
        .is_instance_valid()
        .then(|| node.clone().try_call(method, &arguments).ok());
    (answer
        .flatten()
        .and_then(|answer| answer.try_to_relaxed().ok()))
    .ok_or_else(|| format!("Make its {method}() take and return what MovingPlatform2D's does"))
}
