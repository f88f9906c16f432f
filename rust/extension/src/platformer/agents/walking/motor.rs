//! Carries out the walker's motion on its `CharacterBody2D`.

use godot::classes::character_body_2d::{MotionMode, PlatformOnLeave};
use godot::classes::{CharacterBody2D, KinematicCollision2D, PhysicsServer2D};
use godot::prelude::*;
use surefoot_platformer::geometry::{Up, Vec2};
use surefoot_platformer::motor::{Body, Motion};
use surefoot_platformer::{Graph, PlatformState, Walker};

use super::rest::Rest;
use crate::platformer::agents::crowd::Frame;
use crate::platformer::agents::node::Motor;
use crate::support::convert::{to_core, to_engine};

/// Godot's default, and the most that the bake's margins allow for.
const SAFE_MARGIN: f32 = 0.08;
/// Godot's default.
const MIN_SLIDES: i32 = 4;
/// Pixels by which a move may fall short without anything having been in its way.
const SHORTFALL: f64 = 0.1;
/// The most one-way colliders that one move is repeated for.
const MAX_PASSED: usize = 8;
/// Cells a second. A floor that gains more speed than this in one tick has been teleported.
const TELEPORT_SPEED: f64 = 100.0;

/// Moves the body, and holds its settings as the game had them. It takes and gives all in the frame
/// of the body's up.
pub struct BodyMotor {
    node: Gd<CharacterBody2D>,
    original: Settings,
    applied: Settings,
    up: Up,
    /// [`TELEPORT_SPEED`] in pixels a second.
    teleport_speed: f64,
    /// The physics layers of the graph's platform that the body is at, or zero.
    deck_layers: u32,
    /// The body as the last tick left it, which spares asking the engine for its contacts again.
    left: Option<Body>,
    pub is_crouched: bool,
    pub rest: Rest,
}

#[derive(Clone, Copy, PartialEq)]
struct Settings {
    motion_mode: MotionMode,
    up: Vector2,
    floor_angle: f32,
    snap: f32,
    stop_on_slope: bool,
    constant_speed: bool,
    on_leave: PlatformOnLeave,
    safe_margin: f32,
    max_slides: i32,
    block_on_wall: bool,
    slide_on_ceiling: bool,
}

impl Motor for BodyMotor {
    fn attach(node: Gd<CharacterBody2D>) -> Self {
        let original = Settings::of(&node);
        Self {
            node,
            original,
            applied: original,
            up: Up::Up,
            teleport_speed: f64::INFINITY,
            deck_layers: 0,
            left: None,
            is_crouched: false,
            rest: Rest::default(),
        }
    }

    fn restore(mut self) {
        if self.node.is_instance_valid() {
            self.notice_up();
            self.original.apply(&mut self.node);
        }
    }
}

impl BodyMotor {
    pub fn configure(&mut self, walker: &Walker, up: Up, cell_size: f64) {
        self.up = up;
        self.teleport_speed = TELEPORT_SPEED * cell_size;
        let wanted = Settings {
            motion_mode: MotionMode::GROUNDED,
            up: to_engine(up.direction()),
            floor_angle: walker.floor_angle() as f32,
            snap: self.applied.snap,
            stop_on_slope: true,
            // The follower steers along slopes itself.
            constant_speed: false,
            on_leave: PlatformOnLeave::DO_NOTHING,
            safe_margin: self.original.safe_margin.min(SAFE_MARGIN),
            max_slides: self.original.max_slides.max(MIN_SLIDES),
            block_on_wall: true,
            slide_on_ceiling: true,
        };
        if wanted != self.applied {
            wanted.apply(&mut self.node);
            self.applied = wanted;
        }
    }

    /// Notes which of the graph's platforms the body is at. That one carries it whatever the game's
    /// `platform_floor_layers` say, since its paths count on it.
    pub fn find_deck(
        &mut self,
        feet: Vec2,
        graph: Option<&Graph>,
        platforms: &[PlatformState],
        delta: f64,
    ) {
        self.deck_layers = 0;
        let has_any =
            |graph: &&Graph| !platforms.is_empty() || !graph.terrain().movers().is_empty();
        let Some(graph) = graph.filter(has_any) else {
            return;
        };
        let feet = self.origin() + feet;
        self.deck_layers = graph.deck_layers_at(feet);
        for deck in platforms {
            let reach = (graph.walker().size() + Vec2::X * deck.width) / 2.0
                + deck.velocity.abs() * 2.0 * delta;
            if (feet - deck.top_center).abs().cmple(reach).all() {
                let platform = graph
                    .terrain()
                    .platforms()
                    .iter()
                    .find(|it| it.id == deck.id);
                self.deck_layers |= platform.map_or(0, |it| it.layers);
            }
        }
    }

    /// Takes in an up that the game has set since the last call.
    pub fn notice_up(&mut self) {
        let now = self.node.get_up_direction();
        if now != self.applied.up {
            (self.original.up, self.applied.up) = (now, now);
        }
    }

    /// The body's motion mode and its up, as the game had set them at [`Self::notice_up`].
    pub fn game_mode_and_up(&self) -> (MotionMode, Vector2) {
        (self.original.motion_mode, self.original.up)
    }

    fn in_frame(&self, vector: Vector2) -> Vec2 {
        self.up.to_frame(to_core(vector))
    }

    fn origin(&self) -> Vec2 {
        self.in_frame(self.node.get_global_position())
    }

    fn place(&mut self, origin: Vec2) {
        self.node
            .set_global_position(to_engine(self.up.to_world(origin)));
    }

    fn set_velocity(&mut self, velocity: Vec2) {
        self.node
            .set_velocity(to_engine(self.up.to_world(velocity)));
    }

    pub fn node(&self) -> &Gd<CharacterBody2D> {
        &self.node
    }

    pub fn halt(&mut self) {
        self.node.set_velocity(Vector2::ZERO);
    }

    /// `feet` is where they are from the body's origin.
    pub fn read(&self, feet: Vec2) -> Body {
        let feet = self.origin() + feet;
        let velocity = self.in_frame(self.node.get_velocity());
        let is_undisturbed = |it: &Body| {
            (it.feet, it.velocity, it.carry, it.is_crouched)
                == (feet, velocity, Vec2::ZERO, self.is_crouched)
        };
        (self.left.filter(is_undisturbed)).unwrap_or_else(|| self.read_contacts(feet, velocity))
    }

    fn read_contacts(&self, feet: Vec2, velocity: Vec2) -> Body {
        let on_floor = self.node.is_on_floor();
        Body {
            feet,
            velocity,
            carry: if on_floor { self.carry() } else { Vec2::ZERO },
            on_floor,
            is_crouched: self.is_crouched,
        }
    }

    /// As [`Self::apply`], but with no move at all for a body at rest.
    pub fn apply_unless_resting(
        &mut self,
        motion: &Motion,
        before: &Body,
        feet: Vec2,
        frame: Frame,
        graph: Option<&Graph>,
    ) -> Body {
        if before.is_crouched == self.is_crouched && self.rest.spares(motion, before, frame.number)
        {
            return *before;
        }
        let after = self.apply(motion, before, feet, frame.delta, graph);
        self.left = Some(after).filter(|it| !it.on_floor || self.deck_layers == 0);
        (self.rest).observe(&self.node, (motion, [before, &after]), graph, frame.number);
        after
    }

    /// Carries out `motion` in a physics tick of `delta` seconds, and reads the body afterwards.
    pub fn apply(
        &mut self,
        motion: &Motion,
        before: &Body,
        feet: Vec2,
        delta: f64,
        graph: Option<&Graph>,
    ) -> Body {
        if motion.lift > 0.0 {
            self.node
                .move_and_collide(self.applied.up * motion.lift as f32);
        }
        if self.applied.snap != motion.snap as f32 {
            self.applied.snap = motion.snap as f32;
            self.node.set_floor_snap_length(self.applied.snap);
        }
        let velocity = motion.velocity * (motion.duration / delta);
        let mut has_collided = self.slide(velocity);
        if before.on_floor && self.was_flung(before, feet, velocity, delta, has_collided) {
            self.place(before.feet - feet + Vec2::NEG_Y * motion.lift);
            has_collided = self.slide_carried_by(0, velocity);
        }
        if motion.passes_one_way {
            if let Some(graph) = graph.filter(|_| has_collided) {
                let from = before.feet - feet;
                let to = from + (velocity + before.carry) * delta;
                self.pass_one_way(from, to, velocity, graph);
                self.undo_deflection(to, feet, graph);
            }
            if has_collided || motion.duration != delta {
                self.set_velocity(motion.velocity);
            }
        }
        if motion.snap > 0.0 && !self.node.is_on_floor() {
            self.node.apply_floor_snap();
        }
        let feet = self.origin() + feet;
        let mut body = self.read_contacts(feet, self.in_frame(self.node.get_velocity()));
        // As after any `move_and_slide` that ends on the floor, which scripts rely on.
        if motion.snap > 0.0 && body.on_floor && body.velocity.y != 0.0 {
            body.velocity.y = 0.0;
            self.set_velocity(body.velocity);
        }
        body
    }

    /// The velocity at which the floor moves the body. Godot reports the floor's, even if
    /// `platform_floor_layers` leave it out.
    fn carry(&self) -> Vec2 {
        let velocity = self.in_frame(self.node.get_platform_velocity());
        if velocity == Vec2::ZERO || self.deck_layers != 0 {
            return velocity;
        }
        let layers = self.node.get_platform_floor_layers();
        let is_left_out = layers != u32::MAX && {
            let mut body = self.node.clone();
            let floor = body
                .move_and_collide_ex(-self.applied.up)
                .test_only(true)
                .done();
            let layers_of = |rid| PhysicsServer2D::singleton().body_get_collision_layer(rid);
            floor.is_some_and(|it| layers_of(it.get_collider_rid()) & layers == 0)
        };
        if is_left_out { Vec2::ZERO } else { velocity }
    }

    /// Moves for one tick, and returns whether anything was in the way.
    fn slide(&mut self, velocity: Vec2) -> bool {
        if self.deck_layers != 0 {
            let layers = self.node.get_platform_floor_layers() | self.deck_layers;
            return self.slide_carried_by(layers, velocity);
        }
        self.set_velocity(velocity);
        self.node.move_and_slide()
    }

    /// The same, with `layers` as the body's `platform_floor_layers` for just this move.
    fn slide_carried_by(&mut self, layers: u32, velocity: Vec2) -> bool {
        let own = self.node.get_platform_floor_layers();
        self.node.set_platform_floor_layers(layers);
        self.set_velocity(velocity);
        let has_collided = self.node.move_and_slide();
        self.node.set_platform_floor_layers(own);
        has_collided
    }

    /// Whether the last move dragged the body after a floor that has been teleported, which Godot
    /// takes for one tick of great speed. The graph's own platforms take their riders along.
    fn was_flung(
        &mut self,
        before: &Body,
        feet: Vec2,
        velocity: Vec2,
        delta: f64,
        has_collided: bool,
    ) -> bool {
        if self.deck_layers != 0 {
            return false;
        }
        let expected = (velocity + before.carry) * delta;
        let limit = (velocity.length() + before.carry.length() + self.teleport_speed) * delta;
        let moved = self.origin() + feet - before.feet;
        // If a wall cut the dragging short, the first collision tells how far it would have gone.
        let is_cut_short = has_collided && moved.distance(expected) > SHORTFALL;
        let first = is_cut_short
            .then(|| self.node.get_slide_collision(0))
            .flatten();
        let tried = first.map_or(0.0, |it| (it.get_travel() + it.get_remainder()).length());
        moved.length().max(tried.into()) > limit
    }

    /// If one-way terrain has kept the body from `to`, makes the move again without it. Anything else
    /// that is in the way still stops it, which setting the position would not.
    fn pass_one_way(&mut self, from: Vec2, to: Vec2, velocity: Vec2, graph: &Graph) {
        let mut server = PhysicsServer2D::singleton();
        let own = self.node.get_rid();
        let mut passed = Vec::new();
        while passed.len() < MAX_PASSED && self.origin().distance(to) > SHORTFALL {
            let before = passed.len();
            for index in 0..self.node.get_slide_collision_count() {
                let contact = self.node.get_slide_collision(index).filter(|contact| {
                    graph.terrain().is_one_way_at(
                        self.in_frame(contact.get_position()),
                        graph.walker().spec().mask,
                    )
                });
                passed.extend(
                    contact
                        .map(|it| it.get_collider_rid())
                        .filter(|it| !passed.contains(it)),
                );
            }
            if passed.len() == before {
                break;
            }
            for other in &passed[before..] {
                server.body_add_collision_exception(own, *other);
            }
            self.place(from);
            self.slide(velocity);
        }
        for other in passed {
            server.body_remove_collision_exception(own, other);
        }
    }

    /// A one-way corner can also push the body aside with no contact to show for it. Where only the
    /// terrain is about, the graph knows that the way is free.
    fn undo_deflection(&mut self, to: Vec2, feet: Vec2, graph: &Graph) {
        let mask = graph.walker().spec().mask;
        let is_baked = |contact: Gd<KinematicCollision2D>| {
            graph
                .terrain()
                .is_touched_at(self.in_frame(contact.get_position()), mask)
        };
        if self.origin().distance(to) > SHORTFALL
            && graph.is_among_one_ways(to + feet)
            && (0..self.node.get_slide_collision_count())
                .filter_map(|index| self.node.get_slide_collision(index))
                .all(is_baked)
        {
            self.place(to);
        }
    }
}

impl Settings {
    fn of(body: &Gd<CharacterBody2D>) -> Self {
        Self {
            motion_mode: body.get_motion_mode(),
            up: body.get_up_direction(),
            floor_angle: body.get_floor_max_angle(),
            snap: body.get_floor_snap_length(),
            stop_on_slope: body.is_floor_stop_on_slope_enabled(),
            constant_speed: body.is_floor_constant_speed_enabled(),
            on_leave: body.get_platform_on_leave(),
            safe_margin: body.get_safe_margin(),
            max_slides: body.get_max_slides(),
            block_on_wall: body.is_floor_block_on_wall_enabled(),
            slide_on_ceiling: body.is_slide_on_ceiling_enabled(),
        }
    }

    fn apply(self, body: &mut Gd<CharacterBody2D>) {
        body.set_motion_mode(self.motion_mode);
        body.set_up_direction(self.up);
        body.set_floor_max_angle(self.floor_angle);
        body.set_floor_snap_length(self.snap);
        body.set_floor_stop_on_slope_enabled(self.stop_on_slope);
        body.set_floor_constant_speed_enabled(self.constant_speed);
        body.set_platform_on_leave(self.on_leave);
        body.set_safe_margin(self.safe_margin);
        body.set_max_slides(self.max_slides);
        body.set_floor_block_on_wall_enabled(self.block_on_wall);
        body.set_slide_on_ceiling_enabled(self.slide_on_ceiling);
    }
}
