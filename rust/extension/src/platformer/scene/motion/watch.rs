//! One node that is watched from tick to tick.

use std::sync::Arc;

use godot::classes::AnimatableBody2D;
use godot::prelude::*;
use surefoot_platformer::geometry::Convex;
use surefoot_platformer::mover::{Forecast, Learner, Moment, Mover, MoverShape, Status};
use surefoot_platformer::terrain::{Kind, Level, Piece, Terrain};

use super::pose::PoseReader;
use crate::platformer::scene::moving_platform::MovingPlatform2D;
use crate::platformer::scene::{LevelPart, Role, ScanSettings, exceptions};

/// The most convex pieces of something whose cycle is learned.
const MAX_PIECES: usize = 256;
/// Looks in a row at which a node's shapes or stops may have changed. After more, they are animated.
const MAX_STREAK: u32 = 2;
/// Looks after which animated shapes, and stops, count as having come to rest.
const REST_LOOKS: [u32; 2] = [2, 5];
/// Times that a cycle is read from what drives it, before it is left to watching.
const FORECASTS: u32 = 3;
/// Seconds between two of those.
const FORECAST_INTERVAL: f64 = 0.2;
/// Seconds of rest after which a node is no longer watched, besides the longest cycle.
const LINGER: f64 = 5.0;

/// A node, what has been learned of it, and what the graph has been told.
pub struct Watch {
    reader: PoseReader,
    role: Role,
    learner: Learner,
    status: Status,
    /// Whether it is colliders and hazards alone, and few enough.
    can_learn: bool,
    /// See [`PoseReader::find_shapes`].
    shapes: u64,
    /// As at the last look. Tiles are only counted, since painting them is no movement.
    last: (Level, usize),
    streak: u32,
    still_looks: u32,
    is_reshaping: bool,
    is_hopeless: bool,
    /// Forecasts that may still be made, and the time from which the next may.
    forecasts: (u32, f64),
    now: f64,
    /// The last mover that the game was told of.
    announced: Option<Arc<Mover>>,
}

impl Watch {
    /// `None` if it has nothing that could be in anybody's way.
    pub fn new(
        node: &Gd<Node>,
        role: Role,
        source: &ScanSettings,
        now: f64,
        is_animated: bool,
    ) -> Option<Self> {
        let mut reader = PoseReader::new(node.clone().try_cast().ok()?, role == Role::Hazard);
        let (shape, can_learn) = shape_of(&reader, role, source)?;
        let is_expected = is_animated
            || (node.clone().try_cast::<AnimatableBody2D>().is_ok()
                && !node.is_class("MovingPlatform2D"));
        let mut watch = Self {
            shapes: reader.find_shapes(),
            reader,
            role,
            learner: Learner::new(node.instance_id().to_i64() as u64, shape, now, is_expected),
            status: Status::Resting,
            can_learn,
            last: Default::default(),
            streak: 0,
            still_looks: 0,
            is_reshaping: false,
            is_hopeless: false,
            forecasts: (
                if is_animated || role == Role::Platform {
                    FORECASTS
                } else {
                    0
                },
                now,
            ),
            now,
            announced: None,
        };
        // The first bake then has it, and none of its track.
        watch.foresee(source.longest_cycle, |_| None);
        watch.status = watch.judged_status();
        Some(watch)
    }

    pub fn role(&self) -> Role {
        self.role
    }

    pub fn status(&self) -> &Status {
        &self.status
    }

    pub fn mover(&self) -> Option<&Arc<Mover>> {
        self.learner.running().map(|it| &it.mover)
    }

    pub fn period(&self) -> Option<f64> {
        self.learner.running().map(|it| it.period)
    }

    /// Says, once, whether it has been learned and is among `baked`.
    pub fn take_news(&mut self, baked: &[Arc<Mover>]) -> bool {
        let is_new =
            |mover: &&Arc<Mover>| self.announced.as_ref() != Some(mover) && baked.contains(mover);
        let news = self.mover().filter(is_new).cloned();
        news.map(|mover| self.announced = Some(mover)).is_some()
    }

    /// What drives it has changed.
    pub fn start_over(&mut self, is_animated: bool) {
        self.learner.unlearn();
        self.forecasts = (if is_animated { FORECASTS } else { 0 }, self.now);
    }

    /// Says whether it is still worth watching.
    pub fn tick(
        &mut self,
        now: f64,
        jitter: f64,
        longest: f64,
        forecast: impl FnOnce(&PoseReader) -> Option<Forecast>,
    ) -> bool {
        let pose = self.reader.is_alive().then(|| self.reader.read());
        let Some(pose) = pose.filter(|it| it.transform.is_finite()) else {
            self.status = Status::Resting;
            return false;
        };
        let longest = self.longest(longest);
        self.now = now;
        self.learner.observe(now, pose, jitter, longest);
        self.foresee(longest, forecast);
        self.status = self.judged_status();
        self.is_hopeless = self.status == Status::Moving
            && (self.is_hopeless || self.learner.is_hopeless(longest));
        let is_settled =
            self.status == Status::Resting && !self.is_reshaping && self.role != Role::Platform;
        !is_settled || self.learner.idle_time() < longest + LINGER
    }

    pub fn add_to(&self, moment: &mut Moment, longest: f64) {
        moment.running.extend(self.learner.running().cloned());
        // A platform that is not learned has its track baked, and its docks.
        if self.role != Role::Platform {
            moment
                .loose
                .extend(self.learner.loose(self.longest(longest)));
        }
    }

    /// What it adds to the level, given that it has just been read as `part`. Only looks that come at
    /// even intervals count as evidence of animated shapes.
    pub fn judge(&mut self, part: LevelPart, is_regular: bool, source: &ScanSettings) -> LevelPart {
        self.look(&part, is_regular, source);
        self.status = self.judged_status();
        let left_out = |fix: Option<&str>| LevelPart {
            problem: fix.map(Into::into),
            ..LevelPart::default()
        };
        match &self.status {
            _ if part.problem.is_some() => part,
            _ if self.is_reshaping && self.role == Role::Platform => {
                left_out(Some("Its stops, times or shape keep changing. Agents will ride it once they stay as they are"))
            }
            _ if self.is_reshaping => left_out(Some("It moves, and changes its shape. Move or switch whole shapes, or add it to the group nav_ignore")),
            Status::Resting => part,
            Status::Moving => left_out(self.is_hopeless.then_some(
                "It moves in no cycle that the graph has learned, and is terrain again once it rests. For agents to use it, have it repeat within max_learn_period, with auto_learn_motion on",
            )),
            Status::Learned(mover) => LevelPart {
                level: Level {
                    movers: vec![mover.clone()],
                    platforms: part.level.platforms,
                    ..Level::default()
                },
                exceptions: self.reader.node.clone().try_cast().map_or(Vec::new(), |it| exceptions::of(&it)),
                ..LevelPart::default()
            },
        }
    }

    fn longest(&self, longest: f64) -> f64 {
        if self.can_learn && !self.is_reshaping {
            longest
        } else {
            0.0
        }
    }

    fn judged_status(&self) -> Status {
        match self.learner.status() {
            Status::Moving if self.role == Role::Platform => Status::Resting,
            status => status,
        }
    }

    fn foresee(&mut self, longest: f64, animated: impl FnOnce(&PoseReader) -> Option<Forecast>) {
        let (left, from) = self.forecasts;
        if left == 0
            || self.now < from
            || self.learner.running().is_some()
            || self.longest(longest) <= 0.0
        {
            return;
        }
        let forecast = match self.reader.node.clone().try_cast::<MovingPlatform2D>() {
            Ok(platform) if self.role == Role::Platform => {
                platform.bind().forecast(longest).map(|mut forecast| {
                    forecast
                        .poses
                        .iter_mut()
                        .for_each(|it| it.transform = self.reader.with_shape(it.transform, None));
                    forecast
                })
            }
            _ => animated(&self.reader),
        };
        if let Some(forecast) = forecast.filter(|it| it.period <= longest) {
            self.forecasts = (left - 1, self.now + FORECAST_INTERVAL);
            self.learner.foresee(&forecast);
        } else if self.now > from {
            self.forecasts.0 = 0;
        }
    }

    /// Notices changes that its pose does not account for.
    fn look(&mut self, part: &LevelPart, is_regular: bool, source: &ScanSettings) {
        let is_there = part.level != Level::default();
        let tiles = part
            .level
            .tile_layers
            .iter()
            .map(|it| it.cells.len() + it.tiles.len())
            .sum();
        let level = if tiles == 0 {
            part.level.clone()
        } else {
            Level::default()
        };
        let shapes = self.reader.find_shapes();
        let has_other_shapes = std::mem::replace(&mut self.shapes, shapes) != shapes;
        let is_known = self.last != Default::default();
        let is_repainted = is_there && is_known && tiles != self.last.1;
        let is_still = self.role == Role::Platform || self.learner.idle_time() > 0.5;
        let has_changed = is_there && is_known && is_still && level != self.last.0;
        if is_there {
            self.last = (level, tiles);
        }

        let is_better_read = is_there
            && self.learner.shape().pieces.iter().all(|it| it.layers == 0)
            && self.can_learn;
        if (has_other_shapes
            || is_repainted
            || is_better_read
            || (has_changed && self.role == Role::Platform))
            && let Some((shape, can_learn)) = shape_of(&self.reader, self.role, source)
        {
            self.learner.reshape(shape);
            self.can_learn = can_learn;
            self.forecasts = (
                if self.role == Role::Platform {
                    FORECASTS
                } else {
                    self.forecasts.0
                },
                self.now,
            );
            self.foresee(source.longest_cycle, |_| None);
        }

        let is_reshaped = has_other_shapes || has_changed;
        let count = |on: bool, count: u32| if on { count.saturating_add(1) } else { 0 };
        if is_regular {
            self.streak = count(is_reshaped, self.streak);
            self.still_looks = count(!is_reshaped, self.still_looks);
            self.is_reshaping |= self.streak > MAX_STREAK;
            self.is_reshaping &=
                self.still_looks < REST_LOOKS[usize::from(self.role == Role::Platform)];
        }
    }
}

/// Its colliders and hazards, and whether its cycle can be learned from them.
fn shape_of(reader: &PoseReader, role: Role, source: &ScanSettings) -> Option<(MoverShape, bool)> {
    let placed = reader.placed();
    let level = LevelPart::read_even_if_off(&reader.node, role, source).level;
    // A zone may move as often as it likes, since a bake that lags behind it breaks no path.
    let level = Level {
        zones: Vec::new(),
        ..level
    };
    if level == Level::default() && role != Role::Platform {
        return None;
    }
    let cell = source.known_cell_size;
    let is_plain = level.ladders.is_empty()
        && level.belts.is_empty()
        && level.boundaries.is_empty()
        && placed.inverse().is_finite();
    let merged = is_plain
        .then(|| {
            Terrain::new(&Level {
                cell_size: cell,
                ..level
            })
            .ok()
        })
        .flatten();
    let pieces: Option<Vec<Piece>> = (merged.map(|it| it.pieces().cloned().collect::<Vec<_>>()))
        .filter(|it| (1..=MAX_PIECES).contains(&it.len()));
    let can_learn = pieces.is_some();
    // It is then a point that is in nobody's way.
    let point = || {
        Some(vec![Piece {
            shape: Convex::hull([placed.translation])?,
            kind: Kind::Blocker,
            layers: 0,
        }])
    };
    let shape = MoverShape {
        pieces: pieces.or_else(point)?,
        placed: if can_learn {
            placed
        } else {
            surefoot_platformer::geometry::Transform::from_translation(placed.translation)
        },
        carries: reader.carries(),
        cell,
    };
    Some((shape, can_learn))
}
