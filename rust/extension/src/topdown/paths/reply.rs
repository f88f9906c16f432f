//! What a script's provider passes to `on_complete`.

use std::sync::{Arc, OnceLock};

use godot::prelude::*;
use surefoot_topdown::space::{Vec3, is_in_world};

use super::Path;
use crate::topdown::convert::{points_to_core, to_core};

/// Holds the first answer to one request. Its callable touches no node, so a provider may call it
/// again, from any thread, or after the unit is gone.
#[derive(Default)]
pub struct Reply(Arc<OnceLock<Result<Path, String>>>);

impl Reply {
    pub fn callable(&self) -> Callable {
        let slot = self.0.clone();
        Callable::from_sync_fn("on_complete", move |arguments| {
            slot.get_or_init(|| {
                Ok(Path {
                    points: arguments
                        .first()
                        .map_or(Ok(Vec::new()), |it| read_points(it))?,
                    reaches_goal: arguments.get(1).is_none_or(|it| it.booleanize()),
                })
            });
        })
    }

    pub fn get(&self) -> Option<&Result<Path, String>> {
        self.0.get()
    }
}

/// The error says what it was instead.
pub fn read_points(value: &Variant) -> Result<Vec<Vec3>, String> {
    let points: Option<Vec<Vec3>> = match value.get_type() {
        VariantType::NIL => Some(Vec::new()),
        VariantType::PACKED_VECTOR3_ARRAY => value.try_to().ok().map(|it| points_to_core(&it)),
        VariantType::ARRAY => value.try_to::<AnyArray>().ok().and_then(|array| {
            array
                .iter_shared()
                .map(|it| it.try_to().ok().map(to_core))
                .collect()
        }),
        _ => None,
    };
    match points {
        Some(points) if points.iter().copied().all(is_in_world) => Ok(points),
        Some(_) => Err("a point that is not finite, or is over 1,000 km away".into()),
        None => Err(format!(
            "a value of type {}",
            godot::global::type_string(value.get_type().ord().into())
        )),
    }
}
