//! The heights that a controller's jump can have: full, cut short, or stopped by a ceiling.

use crate::margins;
use crate::traversal::airborne::Launch;
use crate::walker::Walker;
use crate::walker::handling::Inertia;

/// Pixels by which a jump by buttons is taken to be lower than the profile says.
const DOUBT: f64 = 0.25;

/// How an arc's height goes.
#[derive(Clone, Copy, Debug)]
pub struct Rise {
    pub launch: Launch,
    /// The tick at which jump is released, and the share of the speed that is kept.
    cut: Option<(usize, f64)>,
    /// The y at which a ceiling stops it.
    pub ceiling: Option<f64>,
    /// Pixels up to its peak, but for that ceiling.
    pub height: f64,
}

/// The jumps of one walker.
pub struct Rises<'a> {
    pub full: Rise,
    /// From low to high. Empty if any launch can be chosen.
    cut: Vec<Rise>,
    chooses_launch: bool,
    walker: &'a Walker,
}

impl Rise {
    /// After `coast` ticks at one height.
    pub fn fall(coast: u16) -> Self {
        Self {
            launch: Launch { speed: 0.0, coast },
            cut: None,
            ceiling: None,
            height: 0.0,
        }
    }

    fn jump(height: f64, walker: &Walker) -> Self {
        let mut rise = Self::fall(0);
        rise.launch.speed = walker.gravity.launch_speed(height, walker.dt);
        Self { height, ..rise }
    }

    pub fn under(self, ceiling: f64) -> Self {
        Self {
            ceiling: Some(ceiling),
            ..self
        }
    }

    pub fn is_cut(&self) -> bool {
        self.cut.is_some()
    }

    /// The height after each tick, without end.
    pub fn heights(self, from: f64, walker: &Walker) -> impl Iterator<Item = f64> + use<> {
        let (gravity, dt) = (walker.gravity, walker.dt);
        let (mut y, mut speed) = (from, self.launch.speed);
        (0..).map(move |tick: usize| {
            if tick < self.launch.coast.into() {
                return y;
            }
            if let Some((_, share)) = self.cut.filter(|it| it.0 == tick) {
                speed *= share;
            }
            speed = gravity.pull(speed, dt);
            y += speed * dt;
            if let Some(ceiling) = self.ceiling.filter(|it| y < *it) {
                (y, speed) = (ceiling, 0.0);
            }
            y
        })
    }
}

impl<'a> Rises<'a> {
    /// `None` for a walker that does not jump.
    pub fn of(inertia: &Inertia, walker: &'a Walker) -> Option<Self> {
        let doubt = if inertia.is_by_input() { DOUBT } else { 0.0 };
        let height = Some(walker.jump_height - margins::LIFT - doubt)
            .filter(|it| *it >= 2.0 * margins::SIDE)?;
        let full = Rise::jump(height, walker);
        let (gravity, dt) = (walker.gravity, walker.dt);
        let (mut cut, mut risen) = (Vec::new(), 0.0);
        let mut speed = gravity.pull(full.launch.speed, dt);
        while speed < 0.0 && inertia.jump_cut < 1.0 {
            risen -= speed * dt;
            let rest = crate::gravity::jump_height(speed * inertia.jump_cut, gravity.rising, dt);
            cut.push(Rise {
                cut: Some((cut.len() + 1, inertia.jump_cut)),
                height: risen + rest,
                ..full
            });
            speed = gravity.pull(speed, dt);
        }
        Some(Self {
            full,
            cut,
            chooses_launch: inertia.chooses_launch(),
            walker,
        })
    }

    /// The lowest jump that gets to `height`, or else the full one.
    pub fn at_least(&self, height: f64) -> Rise {
        if self.chooses_launch && height < self.full.height {
            return Rise::jump(height, self.walker);
        }
        let found = self.cut.iter().find(|it| it.height >= height);
        *found.unwrap_or(&self.full)
    }

    /// The highest jump that stays under `height`, which the full one does not.
    pub fn at_most(&self, height: f64) -> Option<Rise> {
        if self.chooses_launch {
            return Some(Rise::jump(height, self.walker));
        }
        self.cut.iter().rfind(|it| it.height <= height).copied()
    }
}
