//! A game's own character controller, which only buttons move.

use crate::geometry::{Aabb, Vec2};
use crate::input::Buttons;
use crate::motor::{KinematicMotor, Motion, StepContext};
use crate::{Graph, Walker};

pub struct Controller {
    /// What it really does, which need not be what the graph was baked for.
    pub walker: Walker,
    /// Whether its speed eases by a share of what is left, as with `lerp`.
    pub eases: bool,
    pub can_drop: bool,
    was_jump_pressed: bool,
    can_cut: bool,
    is_climbing: bool,
    /// The side of the wall that stopped its last move, or zero.
    wall: f64,
    air_jumps: u8,
    /// Ticks for which a move leaves no steering, and whether that is a dash.
    lock: (u16, bool),
}

impl Controller {
    pub fn like(walker: &Walker) -> Self {
        Self {
            walker: walker.clone(),
            eases: false,
            can_drop: true,
            was_jump_pressed: false,
            can_cut: false,
            is_climbing: false,
            wall: 0.0,
            air_jumps: 0,
            lock: (0, false),
        }
    }

    pub fn step(
        &mut self,
        buttons: Buttons,
        motor: &mut KinematicMotor,
        graph: &Graph,
        context: &StepContext,
    ) {
        let (walker, body, input) = (&self.walker, motor.body, buttons.direction);
        let (inertia, moves, dt) = (walker.inertia.unwrap(), walker.abilities, walker.dt);
        let jumps = buttons.jump && !self.was_jump_pressed;
        self.was_jump_pressed = buttons.jump;
        let room = walker
            .outline
            .bounds()
            .plus(Aabb::at(body.feet))
            .grown(Vec2::Y * 0.5);
        let is_at_ladder = graph.terrain().ladders().iter().any(|it| it.overlaps(room));
        self.is_climbing = is_at_ladder && !jumps && (self.is_climbing || input.y != 0.0);
        let launch = |height: f64| walker.gravity.launch_speed(height, dt);
        let (mut velocity, rates) = (body.velocity, inertia.rates(body.on_floor));
        if body.on_floor {
            self.air_jumps = moves.charges.air_jumps;
        }
        self.lock.0 = self.lock.0.saturating_sub(1);
        if self.lock.0 == 0 && self.eases {
            let rate = if input.x == 0.0 {
                rates.released
            } else {
                rates.pressed
            };
            let share = (2.0 * rate * dt / walker.speed).min(1.0);
            velocity.x += (input.x * walker.speed - velocity.x) * share;
        } else if self.lock.0 == 0 {
            velocity.x = velocity.x.clamp(-walker.speed, walker.speed);
            velocity.x = rates.after(velocity.x, input.x, walker.speed, dt);
        }

        if buttons.dash && moves.can_dash() {
            let speed = moves.dash_distance / (f64::from(moves.dash_ticks) * dt);
            (velocity, self.lock) = (Vec2::X * speed.copysign(input.x), (moves.dash_ticks, true));
        } else if jumps && (body.on_floor || is_at_ladder) {
            (velocity.y, self.can_cut) = (launch(walker.jump_height), true);
        } else if jumps && self.wall != 0.0 && moves.wall_jump_height > 0.0 {
            velocity = Vec2::new(
                -self.wall * moves.wall_jump_speed,
                launch(moves.wall_jump_height),
            );
            (self.lock, self.can_cut) = ((moves.wall_lock_ticks, false), true);
        } else if jumps && self.air_jumps > 0 {
            self.air_jumps -= 1;
            (velocity.y, self.can_cut) = (launch(moves.air_jump_height), true);
        } else if body.on_floor && input.y > 0.5 && self.can_drop && !self.is_climbing {
            motor.body.feet.y += 1.5;
        } else if !buttons.jump && velocity.y < 0.0 && std::mem::take(&mut self.can_cut) {
            velocity.y *= inertia.jump_cut;
        }
        let is_dashing = self.lock.0 > 0 && self.lock.1;
        if self.is_climbing {
            velocity = input * walker.climb_speed;
        } else if !is_dashing && (!body.on_floor || velocity.y < 0.0) {
            velocity.y = walker.gravity.pull(velocity.y, dt);
        }
        let stays_down = body.on_floor && velocity.y >= 0.0 && !self.is_climbing;
        let motion = Motion {
            velocity,
            duration: dt,
            passes_one_way: self.is_climbing,
            snap: if stays_down {
                2.0 * walker.stride().max(1.0)
            } else {
                0.0
            },
            ..Motion::default()
        };
        let after = motor.apply(&motion, graph.terrain(), context);
        self.is_climbing &= !(after.on_floor && input.y >= 0.0);
        self.wall = if velocity.x != 0.0 && after.velocity.x == 0.0 {
            velocity.x.signum()
        } else {
            0.0
        };
    }
}
