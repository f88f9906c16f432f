use godot::prelude::*;
use surefoot_topdown::stitch::{self, Limits};

use super::reply::read_points;
use crate::topdown::convert::{Dimension, points_to_engine, to_core, to_engine};

pub const MAX_QUERIES: i64 = 1024;

/// Joins searches that each may stop short into one path, for path providers of your own.
#[derive(GodotClass)]
#[class(no_init, tool, base = RefCounted)]
pub struct PathStitcher;

#[godot_api]
impl PathStitcher {
    /// Calls `query(from, to)`, which returns a [PackedVector3Array] that may end short of `to`, and
    /// then again from where each path ends.
    ///
    /// It stops within `goal_tolerance` of the goal, or after `max_queries` calls (1 to 1024). A leg
    /// that ends under `min_progress` nearer to the goal, measured horizontally, is discarded and
    /// ends the stitching. The result is empty only if the very first query is.
    #[func]
    fn stitch(
        from: Vector3,
        to: Vector3,
        query: Callable,
        max_queries: i64,
        min_progress: f64,
        #[opt(default = 0.1)] goal_tolerance: f64,
    ) -> PackedVector3Array {
        let limits = Limits {
            max_queries: max_queries.clamp(1, MAX_QUERIES) as usize,
            min_progress,
            goal_tolerance,
        };
        let path = stitch::stitch(to_core(from), to_core(to), limits, |from, to| {
            let leg = if query.is_valid() {
                read_points(
                    &query.call(vslice![to_engine(from), to_engine(to)]),
                    Dimension::Three,
                )
            } else {
                Err("nothing, as it cannot be called".into())
            };
            leg.unwrap_or_else(|what| {
                let text = format!("PathStitcher.stitch: the query returned {what}. Pass a function that returns a PackedVector3Array.");
                godot::global::push_warning(&[text.to_variant()]);
                Vec::new()
            })
        });
        points_to_engine(&path)
    }
}
