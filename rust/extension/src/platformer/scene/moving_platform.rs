//! `MovingPlatform2D`.

use godot::classes::notify::CanvasItemNotification;
use godot::classes::{AnimatableBody2D, Engine, IAnimatableBody2D};
use godot::prelude::*;
use surefoot_platformer::geometry::{Aabb, Transform, Vec2};
use surefoot_platformer::limits;
use surefoot_platformer::mover::{FRAME, Forecast, Pose};
use surefoot_platformer::schedule::{Call, PlatformSchedule, Progress};

use crate::platformer::body_shape::BodyShape;
use crate::support::convert::{
    points_to_core, points_to_engine, to_core, to_engine, transform_to_core,
};
use crate::support::editor_warnings;
use crate::support::reentry::Reentrant;
use crate::support::warnings::{self, WarnOnce};

/// Pixels by which the node may be off its course without anyone having put it elsewhere.
const ROUNDING: f64 = 0.25;

/// A platform that calls at its stops in turn, and that agents wait for and ride.
///
/// Give it a collision shape, and put each stop where the deck is flush with a ledge: level with
/// it, and side by side. A [NavGraph2D] finds it by itself, and keeps agents out of its way.
#[derive(GodotClass)]
#[class(init, tool, base = AnimatableBody2D)]
pub struct MovingPlatform2D {
    /// Off holds it still, as a piece of terrain that offers no rides.
    #[export]
    #[var(get = is_enabled)]
    #[init(val = true)]
    enabled: bool,
    /// Where it stops, relative to where the node starts, so stop 0 is usually zero. It goes
    /// straight from each to the next.
    #[export]
    #[var(get, set)]
    stops: PhantomVar<PackedVector2Array>,
    /// Its speed between stops.
    #[export(range = (1.0, 500.0, 0.1, or_greater, or_less, suffix = "px/s"))]
    #[var(get, set)]
    speed: PhantomVar<f64>,
    /// How long it stays at each stop. Agents ride it only if this gives them time to step on and off.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
    #[var(get, set)]
    wait_time: PhantomVar<f64>,
    /// Where it goes after the last stop.
    #[export(enum = (PingPong = 0, Loop = 1))]
    #[var(get, set)]
    mode: PhantomVar<i32>,

    #[init(val = PlatformSchedule { stops: Vec::new(), speed: 48.0, wait: 1.0, is_loop: false })]
    schedule: PlatformSchedule,
    progress: Progress,
    /// `None` until it has ticked.
    anchor: Option<Anchor>,
    /// The game has set its position, which is not to be overwritten before it reads back.
    was_placed: bool,
    /// Its shapes, about its origin.
    bounds: Option<Aabb>,
    warnings: WarnOnce,
    base: Base<AnimatableBody2D>,
}

/// What the stops are relative to and where the node was last put, in the parent's coordinates.
#[derive(Clone, Copy)]
struct Anchor {
    origin: Vec2,
    /// The last two, since a position that is written reads back a tick later.
    positions: [Vec2; 2],
}

#[godot_api]
impl IAnimatableBody2D for MovingPlatform2D {
    // Notifications rather than virtual methods, which an attached script would replace.
    fn on_notification(&mut self, what: CanvasItemNotification) {
        let _alive = self.begin_notification(what);
        match what {
            CanvasItemNotification::READY => {
                self.base_mut()
                    .set_physics_process_internal(!Engine::singleton().is_editor_hint());
            }
            CanvasItemNotification::INTERNAL_PHYSICS_PROCESS => self.tick(),
            CanvasItemNotification::LOCAL_TRANSFORM_CHANGED => self.was_placed = true,
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let mut messages = Vec::new();
        if BodyShape::of(&self.to_gd().upcast()).is_none() {
            messages.push("it has no deck. Add a CollisionShape2D with a shape".into());
        }
        if self.enabled && !self.is_running() {
            messages.push("it has nowhere to go. Give it two stops or more".into());
        }
        messages.extend(editor_warnings::about(self.base().instance_id()));
        warnings::as_warnings(messages)
    }
}

#[godot_api]
impl MovingPlatform2D {
    /// Back the way that it came: 0, 1, 2, 1, 0.
    #[constant]
    const MODE_PING_PONG: i32 = 0;
    /// Straight to the first stop: 0, 1, 2, 0.
    #[constant]
    const MODE_LOOP: i32 = 1;

    /// It has come to rest at this stop.
    #[signal]
    fn docked(stop: i32);
    /// It has left this stop.
    #[signal]
    fn departed(stop: i32);

    /// The number of [member stops].
    #[func]
    pub fn get_stop_count(&self) -> i32 {
        self.schedule.stops.len() as i32
    }

    /// The global position of the deck's top centre when it is docked at `stop`.
    #[func]
    pub fn get_stop_position(&mut self, stop: i32) -> Vector2 {
        let Some(index) = self.checked("get_stop_position", stop) else {
            return self.get_top_center();
        };
        let parent = self
            .base()
            .get_parent()
            .and_then(|it| it.try_cast::<godot::classes::CanvasItem>().ok());
        let parent = parent.filter(|it| it.is_inside_tree() && !self.base().is_set_as_top_level());
        let to_world = parent.map_or(Transform::IDENTITY, |it| {
            transform_to_core(it.get_global_transform())
        });
        to_engine(
            to_world.transform_point2(self.origin() + self.schedule.stops[index])
                + self.top_offset(),
        )
    }

    /// The width of the deck, in pixels, from its collision shapes.
    #[func]
    pub fn get_width(&mut self) -> f64 {
        self.measure().size().x
    }

    /// Seconds for a whole round of its stops, with the waits.
    #[func]
    fn get_cycle_time(&self) -> f64 {
        self.schedule.cycle_time()
    }

    /// Seconds from leaving one stop to docking at another, with the waits at any between.
    #[func]
    fn get_travel_time(&mut self, from_stop: i32, to_stop: i32) -> f64 {
        let [from, to] = [from_stop, to_stop].map(|stop| self.checked("get_travel_time", stop));
        from.zip(to)
            .map_or(0.0, |(from, to)| self.schedule.travel_time(from, to))
    }

    /// Whether it is at rest at `stop`.
    #[func]
    fn is_docked_at(&self, stop: i32) -> bool {
        self.schedule
            .docked_at(self.progress)
            .is_some_and(|it| it as i32 == stop)
    }

    /// Its velocity in pixels a second, which is zero at a stop and while it is disabled.
    #[func]
    fn get_travel_velocity(&self) -> Vector2 {
        let velocity = to_engine(self.schedule.velocity(self.progress));
        if !self.enabled || velocity == Vector2::ZERO {
            return Vector2::ZERO;
        }
        let own = self.base().get_transform();
        (self.base().get_global_transform() * own.affine_inverse()).basis_xform(velocity)
    }

    /// The global position of the deck's top centre, now.
    #[func]
    fn get_top_center(&mut self) -> Vector2 {
        let offset = to_engine(self.top_offset());
        self.base().get_global_position() + offset
    }

    #[func]
    pub fn is_enabled(&self) -> bool {
        self.enabled
    }

    #[func]
    pub fn get_stops(&self) -> PackedVector2Array {
        points_to_engine(&self.schedule.stops)
    }

    #[func]
    fn set_stops(&mut self, stops: PackedVector2Array) {
        let stops = points_to_core(&stops);
        let rule = format!("at most {} finite points", limits::MAX_STOPS);
        if self.accepts("stops", PlatformSchedule::are_valid(&stops), &rule) {
            self.schedule.stops = stops;
        }
    }

    #[func]
    fn get_speed(&self) -> f64 {
        self.schedule.speed
    }

    #[func]
    fn set_speed(&mut self, speed: f64) {
        if self.accepts(
            "speed",
            speed > 0.0 && speed.is_finite(),
            "a finite number above 0",
        ) {
            self.schedule.speed = speed;
        }
    }

    #[func]
    fn get_wait_time(&self) -> f64 {
        self.schedule.wait
    }

    #[func]
    fn set_wait_time(&mut self, seconds: f64) {
        if self.accepts(
            "wait_time",
            seconds >= 0.0 && seconds.is_finite(),
            "a finite number, 0 or more",
        ) {
            self.schedule.wait = seconds;
        }
    }

    #[func]
    fn get_mode(&self) -> i32 {
        if self.schedule.is_loop {
            Self::MODE_LOOP
        } else {
            Self::MODE_PING_PONG
        }
    }

    #[func]
    fn set_mode(&mut self, mode: i32) {
        let is_known = [Self::MODE_PING_PONG, Self::MODE_LOOP].contains(&mode);
        if self.accepts("mode", is_known, "MODE_PING_PONG or MODE_LOOP") {
            self.schedule.is_loop = mode == Self::MODE_LOOP;
        }
    }
}

impl MovingPlatform2D {
    /// Whether it has anywhere to go.
    pub fn is_running(&self) -> bool {
        self.enabled && self.schedule.stops.len() > 1
    }

    pub fn is_loop(&self) -> bool {
        self.schedule.is_loop
    }

    /// Its next cycle, unless that takes over `longest` seconds.
    pub fn forecast(&self, longest: f64) -> Option<Forecast> {
        let period = Some(self.schedule.cycle_time())
            .filter(|it| self.is_running() && (FRAME..=longest).contains(it))?;
        let own = transform_to_core(self.base().get_transform());
        let above = transform_to_core(self.base().get_global_transform()) * own.inverse();
        let (origin, frames, mut progress) =
            (self.origin(), (period / FRAME).round(), self.progress);
        let pose = |_| {
            let translation = origin + self.schedule.position(progress);
            self.schedule
                .advance(&mut progress, period / frames, &mut Vec::new());
            Pose {
                transform: above * Transform { translation, ..own },
                is_on: true,
            }
        };
        Some(Forecast {
            period,
            elapsed: 0.0,
            poses: (0..frames as usize).map(pose).collect(),
        })
    }

    fn tick(&mut self) {
        let delta = self.base().get_physics_process_delta_time();
        if !self.is_running() || !delta.is_normal() {
            return;
        }
        if std::mem::take(&mut self.was_placed) {
            return;
        }
        let (origin, now) = (self.origin(), to_core(self.base().get_position()));
        let mut calls = Vec::new();
        self.schedule.advance(&mut self.progress, delta, &mut calls);
        let position = origin + self.schedule.position(self.progress);
        let before = self
            .anchor
            .filter(|anchor| anchor.origin == origin)
            .map_or(now, |anchor| anchor.positions[0]);
        self.anchor = Some(Anchor {
            origin,
            positions: [position, before],
        });
        if position != before || position.distance(now) > ROUNDING {
            self.base_mut().set_position(to_engine(position));
            self.was_placed = false;
        }
        for call in calls {
            match call {
                Call::Docked(stop) => self.signals().docked().emit(stop as i32),
                Call::Departed(stop) => self.signals().departed().emit(stop as i32),
            }
        }
    }

    /// What the stops are relative to. It goes along when the game puts the node elsewhere.
    fn origin(&self) -> Vec2 {
        let now = to_core(self.base().get_position());
        match self.anchor {
            None => now,
            Some(anchor)
                if anchor
                    .positions
                    .iter()
                    .any(|it| it.distance(now) <= ROUNDING) =>
            {
                anchor.origin
            }
            Some(anchor) => anchor.origin + now - anchor.positions[0],
        }
    }

    fn measure(&mut self) -> Aabb {
        let body_shape = BodyShape::of(&self.to_gd().upcast());
        self.bounds = body_shape.map(|it| it.outline.translated(it.feet).bounds());
        self.bounds.unwrap_or(Aabb::at(Vec2::ZERO))
    }

    /// The graph asks for the width a few times a second, which keeps this fresh.
    fn top_offset(&mut self) -> Vec2 {
        let bounds = self.bounds.unwrap_or_else(|| self.measure());
        bounds.center().with_y(bounds.min.y)
    }

    fn checked(&mut self, method: &str, stop: i32) -> Option<usize> {
        let count = self.schedule.stops.len();
        let index = usize::try_from(stop).ok().filter(|index| *index < count);
        if index.is_none() {
            let message = format!(
                "{method} was given stop {stop}. Pass one of its {count} stops, counting from 0"
            );
            self.warnings.once(&self.to_gd().upcast(), method, message);
        }
        index
    }

    fn accepts(&mut self, property: &str, is_valid: bool, rule: &str) -> bool {
        if !is_valid {
            let message = format!("{property} keeps its old value. Set it to {rule}");
            self.warnings
                .once(&self.to_gd().upcast(), property, message);
        }
        is_valid
    }
}
