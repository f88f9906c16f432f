//! What a script's provider passes to `on_complete`.

use std::sync::{Arc, OnceLock};

use godot::prelude::*;
use surefoot_topdown::path::Path;
use surefoot_topdown::space::{Vec3, is_in_world};

use crate::topdown::convert::{Dimension, points_to_core};

/// Holds the first answer to one request. Its callable touches no node, so a provider may call it
/// again, from any thread, or after the unit is gone.
#[derive(Default)]
pub struct Reply(Arc<OnceLock<Result<Path, String>>>);

impl Reply {
    pub fn callable(&self, dimension: Dimension) -> Callable {
        let slot = self.0.clone();
        crate::support::signals::for_any_thread("on_complete", move |arguments| {
            slot.get_or_init(|| {
                Ok(Path {
                    points: arguments
                        .first()
                        .map_or(Ok(Vec::new()), |it| read_points(it, dimension))?,
                    links: Vec::new(),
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
pub fn read_points(value: &Variant, dimension: Dimension) -> Result<Vec<Vec3>, String> {
    let points: Option<Vec<Vec3>> = match value.get_type() {
        VariantType::NIL => Some(Vec::new()),
        VariantType::PACKED_VECTOR3_ARRAY if dimension == Dimension::Three => value
            .try_to()
            .ok()
            .map(|it: PackedVector3Array| points_to_core(it.as_slice())),
        VariantType::PACKED_VECTOR2_ARRAY if dimension == Dimension::Two => value
            .try_to()
            .ok()
            .map(|it: PackedVector2Array| points_to_core(it.as_slice())),
        VariantType::ARRAY => value
            .try_to::<AnyArray>()
            .ok()
            .and_then(|array| array.iter_shared().map(|it| dimension.read(&it)).collect()),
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
