//! Turns the motion that the follower asks for into the buttons that come nearest to it.

use crate::geometry::Vec2;
use crate::motor::{Body, Motion, StepContext};
use crate::walker::handling::{Control, Inertia};

/// Seconds for which a body that still hangs at a ladder's end goes on climbing, before it jumps off.
const CLIMB_ON: f64 = 0.12;

/// What is pressed in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Buttons {
    /// From -1 to 1, with y down.
    pub direction: Vec2,
    pub jump: bool,
    pub dash: bool,
    /// Down is for dropping through a floor, which some games ask jump for too.
    pub drop: bool,
    /// Down is for crouching.
    pub crouch: bool,
}

/// What it has to remember from tick to tick.
#[derive(Debug, Default)]
pub(crate) struct Gamepad {
    /// The way that it last climbed, and seconds since, until the body is off the ladder.
    climbed: Option<(f64, f64)>,
}

impl Gamepad {
    pub fn press(
        &mut self,
        motion: &Motion,
        is_climbing: bool,
        body: &Body,
        context: &StepContext,
    ) -> Buttons {
        let (walker, press) = (context.walker, motion.press);
        let Some(inertia) = walker.inertia else {
            return Buttons::default();
        };
        if is_climbing {
            return self.climb(motion, &inertia, body, context);
        }
        let x = steer(motion.velocity.x, &inertia, body, context);
        let mut buttons = Buttons {
            direction: Vec2::new(
                x,
                f64::from(press.drop || motion.crouches) - f64::from(press.up),
            ),
            jump: press.jump,
            dash: press.dash,
            drop: press.drop,
            crouch: motion.crouches,
        };
        let is_hanging = !body.on_floor && body.velocity.y.abs() <= 1.1 * walker.climb_speed;
        self.climbed = (self.climbed.filter(|_| is_hanging && !press.jump))
            .map(|(way, seconds)| (way, seconds + context.dt))
            .filter(|(_, seconds)| *seconds < 2.0 * CLIMB_ON);
        if let Some((way, seconds)) = self.climbed {
            // Falling is told from hanging by a speed that is neither a climb's nor none.
            let speed = body.velocity.y.abs();
            if speed != 0.0 && (speed - walker.climb_speed).abs() > 0.1 * walker.climb_speed {
                self.climbed = None;
            } else if seconds < CLIMB_ON {
                buttons.direction.y = way;
            } else {
                (buttons.jump, self.climbed) = (true, None);
            }
        }
        buttons
    }

    /// Up and down are all or nothing, since that is what takes hold of a ladder.
    fn climb(
        &mut self,
        motion: &Motion,
        inertia: &Inertia,
        body: &Body,
        context: &StepContext,
    ) -> Buttons {
        let (wish, walker) = (motion.velocity, context.walker);
        let is_vertical =
            wish.y.abs() > 0.45 * walker.climb_speed * context.speed_multiplier.min(1.0);
        let direction = if is_vertical {
            self.climbed = Some((wish.y.signum(), 0.0));
            Vec2::Y * wish.y.signum()
        } else if wish.x.abs() * context.dt
            < 0.5 * walker.precision().min(walker.climb_speed * context.dt)
        {
            Vec2::ZERO
        } else if body.on_floor && inertia.control == Control::Stick {
            Vec2::X * steer(wish.x, inertia, body, context)
        } else {
            Vec2::X * wish.x.signum()
        };
        Buttons {
            direction,
            ..Buttons::default()
        }
    }
}

/// The sideways input that brings the body's speed nearest to `wish`.
fn steer(wish: f64, inertia: &Inertia, body: &Body, context: &StepContext) -> f64 {
    let (top_speed, dt) = (context.walker.speed, context.dt);
    let (speed, rates) = (body.velocity.x, inertia.rates(body.on_floor));
    if wish.abs() >= 0.999 * top_speed {
        return wish.signum();
    }
    let is_flat_out = (wish - speed).abs() >= 0.98 * rates.pressed * dt;
    let pushes = match inertia.control {
        Control::Keys => [-1.0, 1.0],
        _ if is_flat_out => [(wish - speed).signum(); 2],
        _ => [wish / top_speed; 2],
    };
    let miss = |input: f64| (rates.after(speed, input, top_speed, dt) - wish).abs();
    let push = if miss(pushes[0]) < miss(pushes[1]) {
        pushes[0]
    } else {
        pushes[1]
    };
    if miss(0.0) <= miss(push) + 1e-3 * top_speed {
        0.0
    } else {
        push
    }
}
