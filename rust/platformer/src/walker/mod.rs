//! A body and how it moves, checked and in pixels. One graph serves all equal walkers.

pub mod abilities;
mod class;
pub mod crawl;
mod crouch;
pub mod gravity;
pub mod handling;
pub mod moves;
pub mod profile;

use std::f64::consts::PI;

use serde::{Deserialize, Serialize};

use crate::geometry::{Aabb, Convex, Span, Up, Vec2, polyline, shapes};
use crate::walker::abilities::Abilities;
use crate::walker::crouch::Crouch;
use crate::walker::gravity::Gravity;
use crate::walker::handling::Inertia;
use crate::walker::profile::{Profile, ProfileError};
use crate::{limits, margins};

/// How much steeper a floor the engine must accept than the graph does. It covers the half side by
/// which a round body's polygon differs from it, and the noise in contact normals far from the origin.
const FLOOR_ANGLE_SLACK: f64 = PI / shapes::BODY_SIDES as f64 + 0.01;

/// Everything about a body that a bake depends on, not yet checked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WalkerSpec {
    pub profile: Profile,
    /// In pixels, about the feet. `None` takes the profile's box.
    pub outline: Option<Convex>,
    /// The same while it crouches. `None` cuts `outline` off at the profile's crouch height.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub crouch_outline: Option<Convex>,
    pub mask: u32,
    pub tick_rate: u32,
    /// The outlines are in its frame, and so is the graph.
    #[serde(default, skip_serializing_if = "Up::is_upright")]
    pub up: Up,
}

/// Why a body and a profile cannot be baked for.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum WalkerError {
    #[error(transparent)]
    Profile(#[from] ProfileError),
    #[error("the body has no width or no height. Give its collision shape a size")]
    FlatBody,
    #[error(
        "the body is {0:.0} cells across, and the limit is {max}. Raise the graph's cell_size",
        max = limits::MAX_BODY_SIZE
    )]
    HugeBody(f64),
    #[error(
        "a full jump covers {cells:.0} cells in {seconds:.1} s, and the limits are {} cells and {} s. \
         Lower the profile's move_speed or jump_height, or raise its gravity",
        limits::MAX_JUMP_REACH,
        limits::MAX_AIR_TIME
    )]
    Reach { cells: f64, seconds: f64 },
    #[error(
        "physics runs at {0} ticks a second. Set physics_ticks_per_second to {max} or less",
        max = limits::TICK_RATE.end()
    )]
    TickRate(u32),
}

/// A checked [`WalkerSpec`], with its settings in pixels.
#[derive(Clone, Debug, PartialEq)]
pub struct Walker {
    spec: WalkerSpec,
    pub(crate) cell: f64,
    /// About the feet.
    pub(crate) outline: Convex,
    /// Seconds a tick.
    pub(crate) dt: f64,
    pub(crate) speed: f64,
    /// Infinite when it is instant.
    pub(crate) acceleration: f64,
    pub(crate) climb_speed: f64,
    pub(crate) jump_height: f64,
    pub(crate) gravity: Gravity,
    pub(crate) max_fall: f64,
    /// The steepest floor, as rise over run.
    pub(crate) max_slope: f64,
    /// The highest break in a surface that is walked over. A round body rolls up the rest of a lip.
    pub(crate) max_lip: f64,
    pub(crate) crouch: Option<Box<Crouch>>,
    pub(crate) abilities: Abilities,
    pub(crate) inertia: Option<Inertia>,
}

impl WalkerSpec {
    /// Its outline, or the profile's box.
    fn body(&self, cell: f64) -> Convex {
        self.outline.clone().unwrap_or_else(|| {
            let width = Span::at(0.0).grown(self.profile.width * cell / 2.0);
            let area = Aabb::new(width, Span::new(-self.profile.height * cell, 0.0));
            Convex::hull(area.corners()).unwrap_or_else(|| Convex::rectangle(area))
        })
    }
}

impl Walker {
    /// `cell` must be a size that [`crate::terrain::Terrain`] accepts.
    pub fn new(spec: WalkerSpec, cell: f64) -> Result<Self, WalkerError> {
        spec.profile.check()?;
        if !limits::TICK_RATE.contains(&spec.tick_rate) {
            return Err(WalkerError::TickRate(spec.tick_rate));
        }
        let walker = Self::unchecked(spec, cell);
        let across = walker.room().size().max_element() / cell;
        let seconds = walker
            .gravity
            .air_time(walker.jump_height, walker.jump_height);
        let cells = seconds * walker.speed / cell;
        if !walker.outline.has_area() {
            Err(WalkerError::FlatBody)
        } else if across > limits::MAX_BODY_SIZE {
            Err(WalkerError::HugeBody(across))
        } else if cells > limits::MAX_JUMP_REACH || seconds > limits::MAX_AIR_TIME {
            Err(WalkerError::Reach { cells, seconds })
        } else {
            Ok(walker)
        }
    }

    /// What a body falls by while it has no graph: `spec` if that is usable, or else the defaults.
    pub fn without_graph(spec: Option<WalkerSpec>, cell: f64) -> Self {
        spec.and_then(|spec| Self::new(spec, cell).ok())
            .unwrap_or_else(|| {
                let spec = WalkerSpec {
                    profile: Profile::DEFAULT,
                    outline: None,
                    crouch_outline: None,
                    mask: u32::MAX,
                    tick_rate: 60,
                    up: Up::Up,
                };
                Self::unchecked(spec, cell)
            })
    }

    pub fn spec(&self) -> &WalkerSpec {
        &self.spec
    }

    pub fn up(&self) -> Up {
        self.spec.up
    }

    pub fn size(&self) -> Vec2 {
        self.outline.bounds().size()
    }

    /// The `floor_max_angle` that the body needs, in radians.
    pub fn floor_angle(&self) -> f64 {
        self.max_slope.atan() + FLOOR_ANGLE_SLACK
    }

    /// Pixels that it can move sideways in a tick.
    pub(crate) fn stride(&self) -> f64 {
        self.speed * self.dt
    }

    /// Pixels that its feet rise with a jump and all its air jumps.
    pub(crate) fn full_rise(&self) -> f64 {
        let moves = self.spec.profile.moves;
        let each = Some(moves.air_jump_height * self.cell).filter(|height| *height > 0.0);
        self.jump_height + moves.air_jumps as f64 * each.unwrap_or(self.jump_height)
    }

    /// Pixels that it walks in the time that it climbs one.
    pub(crate) fn ladder_scale(&self) -> f64 {
        self.speed / self.climb_speed
    }

    /// Seconds for which a platform must stay for it to get `distance` pixels on or off, from rest.
    pub(crate) fn crossing_time(&self, distance: f64, speed_multiplier: f64) -> f64 {
        let speed = self.speed * speed_multiplier;
        let speeding_up = distance
            .abs()
            .min(speed * speed / (2.0 * self.acceleration));
        let cruising = (distance.abs() - speeding_up) / speed;
        (2.0 * speeding_up / self.acceleration).sqrt() + cruising + 3.0 * self.dt
    }

    /// Whether the line between two points is flat enough to stand on.
    pub(crate) fn can_stand_on(&self, a: Vec2, b: Vec2) -> bool {
        // The allowance is for rounded vertices and trimmed ends: a 45° slope must pass a limit of 45°.
        (b.y - a.y).abs() <= (b.x - a.x).abs() * self.max_slope * 1.01 + 0.01
    }

    /// `x`, moved off the very end of `line` and off its lips, where a body would not stay.
    pub(crate) fn steady_x(&self, line: &[Vec2], mut x: f64) -> f64 {
        for (a, b) in polyline::segments(line).filter(|(a, b)| !self.can_stand_on(*a, *b)) {
            let lip = Span::new(a.x, b.x).grown(margins::EDGE);
            if lip.contains(x) {
                x = lip.end(x - lip.middle());
            }
        }
        polyline::span(line).inset(self.edge_margin()).clamp(x)
    }

    /// Pixels from the end of the ground within which it does not mean to be.
    pub(crate) fn edge_margin(&self) -> f64 {
        match self.inertia.filter(Inertia::is_by_input) {
            // A round body is only just held by the very end of a corner.
            Some(it) => margins::ONE_WAY_EDGE + it.precision + self.rounding(),
            None => margins::EDGE,
        }
    }

    /// Whether the game's own controller moves it.
    pub fn is_by_input(&self) -> bool {
        self.inertia.is_some_and(|it| it.is_by_input())
    }

    /// Pixels from a place within which it counts as there, besides rounding.
    pub(crate) fn precision(&self) -> f64 {
        self.inertia.map_or(0.0, |it| it.precision)
    }

    /// The rate at which it counts on slowing down on the ground. Infinite when it is instant.
    pub(crate) fn braking(&self) -> f64 {
        (self.inertia).map_or(self.acceleration, |it| it.braking() * it.trust())
    }

    /// Pixels of an upright side of its outline that stand for a curve. Zero for a box.
    pub(crate) fn rounding(&self) -> f64 {
        if self.outline.points().len() < shapes::BODY_SIDES {
            return 0.0;
        }
        self.size().x / 2.0 * (PI / shapes::BODY_SIDES as f64).tan() + margins::SIDE
    }

    /// How far from a surface the feet may be while they stand on it.
    pub(crate) fn footing(&self) -> f64 {
        Self::footing_at(self.size().x)
    }

    fn footing_at(width: f64) -> f64 {
        1.0 + 0.08 * width
    }

    fn unchecked(spec: WalkerSpec, cell: f64) -> Self {
        let profile = spec.profile;
        let outline = spec.body(cell);
        let instant = profile.acceleration == 0.0;
        let mut walker = Self {
            cell,
            outline,
            dt: 1.0 / f64::from(spec.tick_rate),
            speed: profile.move_speed * cell,
            acceleration: if instant {
                f64::INFINITY
            } else {
                profile.acceleration * cell
            },
            climb_speed: profile.climb_speed * cell,
            jump_height: profile.jump_height * cell,
            gravity: Gravity {
                rising: profile.gravity * cell,
                falling: profile.gravity * profile.fall_gravity_scale * cell,
                max_fall_speed: profile.max_fall_speed * cell,
            },
            max_fall: profile.max_fall_height.min(limits::MAX_FALL) * cell,
            max_slope: profile.max_slope_degrees.to_radians().tan(),
            max_lip: 0.0,
            crouch: None,
            inertia: Inertia::of(&profile, cell, 1.0 / f64::from(spec.tick_rate)),
            abilities: Abilities::of(&profile, cell, 1.0 / f64::from(spec.tick_rate)),
            spec,
        };
        walker.max_lip = (profile.step_height * cell - walker.roll_height()).max(0.0);
        walker.crouch = Crouch::of(&walker).map(Box::new);
        walker
    }

    /// How high a corner the underside of the body takes as a slope.
    fn roll_height(&self) -> f64 {
        let underside = self
            .outline
            .edges()
            .filter(|(a, b)| b.x < a.x && self.can_stand_on(*a, *b));
        let reached = Aabb::around(underside.flat_map(|(a, b)| [a, b]));
        if reached.is_empty() {
            0.0
        } else {
            -reached.min.y
        }
    }
}
