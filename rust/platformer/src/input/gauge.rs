//! Measures a controller in play, to tell which of its profile's numbers is wrong.

use std::fmt;

use crate::geometry::Vec2;
use crate::graph::Link;
use crate::motor::Body;
use crate::traversal::LinkKind;
use crate::traversal::moves::Move;
use crate::walker::{Walker, gravity};

use super::gamepad::Buttons;

/// The share by which a number must be off to be blamed.
const LEAST_ERROR: f64 = 0.03;

/// A link that the controller has failed twice, and the setting that looks wrong.
#[derive(Clone, Debug, PartialEq)]
pub struct Mismatch {
    pub kind: LinkKind,
    pub start: Vec2,
    /// `None` if all that could be measured agrees with the profile.
    pub setting: Option<&'static str>,
    /// What the profile says and what was measured, in its units.
    pub values: Option<[f64; 2]>,
}

/// What the controller has been seen to do, in pixels and seconds.
#[derive(Debug, Default)]
pub(crate) struct Gauge {
    top_speed: Option<f64>,
    /// On the ground and in the air, while a full direction was speeding it up.
    acceleration: [Option<f64>; 2],
    /// The vertical speed in the first tick of the last jump from the ground.
    launch: Option<f64>,
    /// On the way up, and on the way down.
    gravity: [Option<f64>; 2],
    jump_cut: Option<f64>,
    was_jump_pressed: bool,
    pub has_dropped: bool,
    pub has_climbed: bool,
}

impl Gauge {
    /// Takes in that `buttons` took the body from `before` to `after` in `dt` seconds.
    pub fn watch(
        &mut self,
        buttons: Buttons,
        [before, after]: [&Body; 2],
        walker: &Walker,
        dt: f64,
    ) {
        let was_pressed = std::mem::replace(&mut self.was_jump_pressed, buttons.jump);
        let raise = |slot: &mut Option<f64>, value: f64| {
            *slot = Some(slot.map_or(value, |it| it.max(value)))
        };
        let way = buttons.direction.x;
        let [from, to] = [before, after].map(|it| it.velocity.x * way);
        if way.abs() == 1.0 && to > 0.0 && to < 1.5 * walker.speed && !buttons.dash {
            if (to - from).abs() < 1e-3 * to {
                raise(&mut self.top_speed, to);
            } else if from >= 0.0 && to > from && to < 0.7 * walker.speed {
                raise(
                    &mut self.acceleration[usize::from(!before.on_floor)],
                    (to - from) / dt,
                );
            }
        }

        let [from, to] = [before, after].map(|it| it.velocity.y);
        self.has_dropped |= buttons.drop && before.on_floor && !after.on_floor;
        self.has_climbed |= !buttons.drop && to * buttons.direction.y > 0.0 && to == from;
        if before.on_floor {
            if buttons.jump && !was_pressed && !buttons.drop {
                self.launch = Some(if after.on_floor { 0.0 } else { -to })
                    .filter(|it| *it != 0.0 || after.on_floor)
                    .or(self.launch);
            }
        } else if after.on_floor || to <= from || to == 0.0 || from == 0.0 {
        } else if from < 0.0 && buttons.jump && was_pressed {
            self.gravity[0] = Some((to - from) / dt);
        } else if from < 0.0 && was_pressed && !buttons.jump {
            let pull = self.gravity[0].unwrap_or(walker.gravity.rising) * dt;
            self.jump_cut = Some((to - pull) / from)
                .filter(|_| -from > 2.0 * pull)
                .or(self.jump_cut);
        } else if from > 0.0 && to < 0.5 * walker.gravity.max_fall_speed {
            self.gravity[1] = Some((to - from) / dt);
        }
    }

    /// What may have made the controller fail `link`.
    pub fn blame(&self, link: &Link, walker: &Walker) -> Mismatch {
        let (profile, cell) = (walker.spec().profile, walker.cell);
        let rising = self.gravity[0].unwrap_or(walker.gravity.rising);
        let height =
            |speed: f64| gravity::jump_height(speed + rising * walker.dt, rising, walker.dt);
        let in_cells = |it: Option<f64>| it.map(|pixels| pixels / cell);
        let handling = profile.handling;
        let numbers = [
            ("move_speed", profile.move_speed, in_cells(self.top_speed)),
            (
                "jump_height",
                profile.jump_height,
                in_cells(self.launch.map(height)),
            ),
            ("gravity", profile.gravity, in_cells(self.gravity[0])),
            (
                "fall_gravity_scale",
                profile.fall_gravity_scale,
                self.gravity[1].map(|it| it / rising),
            ),
            (
                "acceleration",
                profile.acceleration,
                in_cells(self.acceleration[0]),
            ),
            (
                "air_acceleration",
                handling.air_acceleration,
                in_cells(self.acceleration[1]),
            ),
            ("jump_cut", handling.jump_cut, self.jump_cut),
        ];
        let error = |(name, said, seen): (&str, f64, f64)| match name {
            // A quicker controller does no harm, and a slower one less than its share.
            "acceleration" | "air_acceleration" if said == 0.0 => 0.2,
            "acceleration" | "air_acceleration" => 0.3 * (1.0 - seen / said),
            "jump_cut" => 0.3 * (seen - said).abs(),
            _ => (seen / said - 1.0).abs(),
        };
        let worst = (numbers.into_iter())
            .filter_map(|(name, said, seen)| Some((name, said, seen?)))
            .filter(|it| error(*it) > LEAST_ERROR)
            .max_by(|a, b| error(*a).total_cmp(&error(*b)))
            .filter(|_| link.kind() != LinkKind::Drop);
        Mismatch {
            kind: link.kind(),
            start: link.start,
            setting: worst.map(|it| it.0).or_else(|| setting_for(link)),
            values: worst.map(|(_, said, seen)| [said, seen]),
        }
    }
}

/// The setting that makes `link` possible, if it takes more than running and jumping.
fn setting_for(link: &Link) -> Option<&'static str> {
    let actions = link
        .inertial_arc()
        .map_or(&[][..], |it| &it.sequence.actions);
    let of_move = actions.iter().find_map(|action| match action.what {
        Move::AirJump => Some("air_jumps"),
        Move::WallJump(_) => Some("wall_jump_height"),
        Move::WallSlide(_) => Some("wall_slide_speed"),
        Move::Dash(_) => Some("dash_distance"),
        Move::Jump | Move::LedgeGrab(_) | Move::Spring => None,
    });
    of_move.or(match link.kind() {
        LinkKind::Drop => Some("can_drop_through"),
        LinkKind::Climb => Some("can_climb_ladders"),
        _ => None,
    })
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let what = match self.kind {
            LinkKind::Jump => "jump",
            LinkKind::Fall => "fall",
            LinkKind::Drop => "drop",
            LinkKind::Climb => "climb",
            _ => "link",
        };
        let Vec2 { x, y } = self.start;
        write!(
            f,
            "its controller has twice failed the {what} at ({x:.0}, {y:.0}), which is now left out of its paths. "
        )?;
        match (self.setting, self.values) {
            (Some(setting), Some([said, seen])) => write!(
                f,
                "The profile's {setting} is {said:.2}, and the controller's looks like {seen:.2}. Correct it, or call calibrate()"
            ),
            (Some(setting), None) => write!(
                f,
                "Make the profile's {setting} agree with what the controller can do"
            ),
            (None, _) => write!(
                f,
                "The profile's move_speed, jump_height and gravity look right. Look for something in the way that is not in the graph"
            ),
        }
    }
}
