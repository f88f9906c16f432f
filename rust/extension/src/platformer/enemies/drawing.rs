//! What a behaviour adds to its agent's `debug_draw`.

use godot::prelude::*;
use surefoot_platformer::enemy::Perception;
use surefoot_platformer::geometry::Vec2;

use crate::support::overlay::Lines;

const VIEW: Color = Color::from_rgba(1.0, 0.9, 0.3, 0.6);
const EARSHOT: Color = Color::from_rgba(1.0, 0.4, 0.3, 0.35);
const INTEREST: Color = Color::from_rgba(0.4, 0.9, 1.0, 0.9);
const ARC_STEPS: u8 = 48;

/// A narrowed view, the reach of its alerts, and the place that it is searching.
pub fn senses(perception: &Perception, interest: Option<Vec2>) -> Lines {
    let terrain = perception.query.terrain();
    let (cell, eye) = (terrain.cell_size(), perception.me.center());
    let arc = |center: Vec2, cells: f64, degrees: f64| {
        (0..=ARC_STEPS).map(move |step| {
            let angle = degrees.to_radians() * (f64::from(step) / f64::from(ARC_STEPS) - 0.5);
            center + Vec2::from_angle(angle) * f64::from(perception.agent.facing) * cells * cell
        })
    };
    let mut lines = Lines::default();
    let mut add = |points: &mut dyn Iterator<Item = Vec2>, color| {
        let line: Vec<Vec2> = points.map(|it| terrain.up().to_world(it)).collect();
        lines.add(&line, color);
    };
    let (detection, radius) = (perception.detection, perception.group.alert_radius);
    if detection.view_angle < 360.0 {
        let rim = arc(eye, detection.detection_range, detection.view_angle);
        add(&mut [eye].into_iter().chain(rim).chain([eye]), VIEW);
    }
    if radius > 0.0 {
        add(&mut arc(perception.me.feet, radius, 360.0), EARSHOT);
    }
    if let Some(place) = interest {
        add(&mut arc(place, 0.4, 360.0), INTEREST);
    }
    lines
}
