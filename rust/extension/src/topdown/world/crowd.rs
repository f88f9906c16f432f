//! The crowd of one physics space, and the navigation obstacles in it.

use godot::classes::{NavigationServer2D, NavigationServer3D};
use godot::prelude::*;
use surefoot_topdown::crowd::{AgentId, AgentSettings, Crowd, Obstacle, Stance};
use surefoot_topdown::space::{Vec3, flat, is_in_world};

use super::{Registry, Shared};
use crate::topdown::convert::{Dimension, Vector, points_to_core};

static CROWDS: Registry<WorldCrowd> = Registry::new();

/// A crowd, and how far it has been kept up with the engine.
pub struct WorldCrowd {
    pub crowd: Crowd,
    dimension: Dimension,
    /// The world's own, which its obstacles are on.
    map: Rid,
    frame: u64,
    /// The length of this tick.
    pub delta: f64,
    are_obstacles_read: bool,
}

/// A unit's place in its world's crowd, which it leaves when this is dropped.
pub struct Membership {
    pub world: Shared<WorldCrowd>,
    pub agent: AgentId,
}

impl Membership {
    pub fn new(dimension: Dimension, (space, map): (Rid, Rid), feet: Vec3) -> Self {
        let world = CROWDS.get(space, || WorldCrowd {
            crowd: Crowd::default(),
            dimension,
            map,
            frame: u64::MAX,
            delta: 0.0,
            are_obstacles_read: false,
        });
        let agent = world.lock().crowd.add(AgentSettings::default(), feet);
        Self { world, agent }
    }

    /// For a unit that something else moves.
    pub fn stand_fast(&self, position: Vec3, origin_height: f64, velocity: Vec3) {
        let crowd = &mut self.world.lock().crowd;
        crowd.place(self.agent, position - Vec3::Y * origin_height);
        crowd.skip_turn(self.agent, Stance::Fixed, flat(velocity));
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        self.world.lock().crowd.remove(self.agent);
    }
}

impl WorldCrowd {
    /// Each unit calls this on each tick, and the first one begins it.
    pub fn enter_tick(&mut self, frame: u64, delta: impl FnOnce() -> f64) {
        if std::mem::replace(&mut self.frame, frame) != frame {
            self.delta = delta();
            self.crowd.begin_tick(self.delta);
            self.are_obstacles_read = false;
        }
    }

    /// Once a tick at most, and only if some unit is awake.
    pub fn read_obstacles(&mut self) {
        if std::mem::replace(&mut self.are_obstacles_read, true) {
            return;
        }
        let scale = self.dimension.scale();
        macro_rules! read {
            ($server:ident, $height:expr) => {{
                let server = $server::singleton();
                let all = server.map_get_obstacles(self.map);
                let enabled = all
                    .iter_shared()
                    .filter(|&it| server.obstacle_get_avoidance_enabled(it));
                let read = |it: Rid| Obstacle {
                    id: it.to_u64(),
                    position: server.obstacle_get_position(it).to_core(),
                    height: $height(&server, it),
                    velocity: flat(server.obstacle_get_velocity(it).to_core()),
                    radius: f64::from(server.obstacle_get_radius(it)) / scale,
                    outline: points_to_core(server.obstacle_get_vertices(it).as_slice())
                        .into_iter()
                        .map(flat)
                        .collect(),
                };
                enabled
                    .map(read)
                    .filter(|it| is_in_world(it.position) && it.velocity.is_finite())
                    .collect()
            }};
        }
        self.crowd.set_obstacles(match self.dimension {
            Dimension::Two => read!(NavigationServer2D, |_, _| 0.0),
            Dimension::Three => read!(NavigationServer3D, |server: &Gd<NavigationServer3D>, it| {
                f64::from(server.obstacle_get_height(it))
            }),
        });
    }
}
