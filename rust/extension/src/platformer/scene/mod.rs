//! Reads a scene's colliders, ladders, hazards and platforms into plain data for the core.

pub mod carriers;
mod cells;
pub mod exceptions;
pub mod link;
mod motion;
pub mod moving_platform;
pub mod one_way;
mod part;
pub mod platforms;
pub mod runtime_tiles;
mod settings;
pub mod spring;
mod tile;
mod tiles;
mod watcher;
pub mod zone;

pub use motion::MotionTracker;
pub use part::LevelPart;
pub use settings::{Role, ScanSettings};
pub use watcher::ChangeWatcher;

use godot::classes::CharacterBody2D;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use surefoot_platformer::geometry::Aabb;
use surefoot_platformer::mover::Clock;
use surefoot_platformer::terrain::Level;

use tiles::TileCache;

/// Pixels, where there are no tiles to go by.
pub const DEFAULT_CELL_SIZE: f64 = 16.0;

/// What the last reading of each tile layer has left.
pub type TileCaches = FxHashMap<InstanceId, TileCache>;

/// A level as it was read from the scene, node by node.
pub struct LevelScan {
    pub characters: Vec<Gd<CharacterBody2D>>,
    parts: Vec<(InstanceId, LevelPart)>,
    cell_size: f64,
    room: Option<Aabb>,
    clock: Clock,
}

impl LevelScan {
    /// `before` only saves time. Scripts may run in here, so the
    /// caller must not hold a borrow that they need.
    pub fn new(source: &ScanSettings, motion: &mut MotionTracker, before: &TileCaches) -> Self {
        let clock = motion.begin_scan(source);
        let survey = source.survey();
        let nodes = survey
            .candidates
            .iter()
            .filter(|node| node.is_instance_valid());
        let read = |node: &Gd<Node>| {
            let id = node.instance_id();
            let part = LevelPart::read(node, source, before.get(&id));
            (id, motion.judge(node, part, None, source))
        };
        let parts = nodes.map(read).collect();
        motion.end_scan();
        Self {
            parts,
            clock,
            characters: survey.characters,
            cell_size: source.cell_size,
            room: source.room,
        }
    }

    pub fn level(&self) -> Level {
        Level {
            room: self.room,
            clock: self.clock.clone(),
            ..LevelPart::join(&self.parts, self.cell_size(), &[])
        }
    }

    pub fn cell_size(&self) -> f64 {
        let colliding = self.parts.iter().filter(|(_, part)| part.other_layers != 0);
        let layers = colliding.filter_map(|(_, part)| {
            let blocks = part.level.tile_layers.iter().map(|it| it.cells.len());
            Some((blocks.reduce(|a, b| a + b)?, part.level.cell_size))
        });
        match layers.max_by_key(|(cells, _)| *cells) {
            _ if self.cell_size != 0.0 => self.cell_size,
            Some((_, tile_width)) => tile_width,
            None => DEFAULT_CELL_SIZE,
        }
    }

    /// The physics layers that hold nothing but ladders. Games use them to detect ladders, not to
    /// collide with them.
    pub fn ladder_layers(&self) -> u32 {
        let all = |layers: fn(&LevelPart) -> u32| {
            self.parts
                .iter()
                .fold(0, |all, (_, part)| all | layers(part))
        };
        all(|part| part.ladder_layers) & !all(|part| part.other_layers)
    }

    /// The nodes that are left out, each with the fix.
    pub fn problems(&self) -> impl Iterator<Item = (Gd<Node>, &str)> {
        self.nodes()
            .filter_map(|(node, part)| Some((node, part.problem.as_deref()?)))
    }

    pub fn nodes(&self) -> impl Iterator<Item = (Gd<Node>, &LevelPart)> {
        (self.parts.iter())
            .filter_map(|(id, part)| Some((Gd::try_from_instance_id(*id).ok()?, part)))
    }
}
