//! What might be changed to give a path, and how to say it.

use std::sync::Arc;

use crate::geometry::{Aabb, Convex, Vec2};
use crate::plan::Path;
use crate::terrain::{Kind, Terrain};
use crate::{LinkKind, Profile, limits};

use super::trial::Trial;
use super::{Question, along};

/// How large a change is, on a scale on which doubling a number is 0.7.
const SIZE_OF_OPENING: f64 = 0.0;
const SIZE_OF_ABILITY: f64 = 0.02;
const SIZE_OF_HAZARD: f64 = 0.04;
const SIZE_OF_MOVE: f64 = 0.5;
/// The least share of its height or width that a body is tried at.
const SMALLEST_BODY: f64 = 0.25;

/// Something that can be changed by one step, or by up to `steps`.
pub struct Change {
    subject: Subject,
    pub steps: u32,
}

enum Subject {
    /// All that are disabled, or on other layers.
    Links,
    /// All that are blocked, or on other layers.
    Zones,
    Hazards,
    Switch(Switch),
    Dial(Dial),
    /// Its width (0) or its height (1), from this many pixels, by one a step.
    Body {
        axis: usize,
        now: f64,
    },
}

/// A setting of the profile that is off.
struct Switch {
    what: &'static str,
    setting: &'static str,
    field: fn(&mut Profile) -> &mut bool,
    size: f64,
}

/// A number in the profile. At zero, its move is off.
struct Dial {
    what: &'static str,
    setting: &'static str,
    set: fn(&mut Profile, f64),
    now: f64,
    /// The value that the steps count from, and one step.
    origin: f64,
    step: f64,
}

/// The changes that could make a difference in this level, about from the smallest to the largest.
pub fn all(question: &Question) -> Vec<Change> {
    let (terrain, walker) = (question.graph.terrain(), question.graph.walker());
    let mut profile = walker.spec().profile;
    let (moves, size) = (profile.moves, walker.size());
    let (has_ladders, has_platforms) = (
        !terrain.ladders().is_empty(),
        !terrain.platforms().is_empty(),
    );
    let has = |is_wanted: fn(Kind) -> bool| terrain.pieces().any(|it| is_wanted(it.kind));
    let once = |subject, applies: bool| Change {
        subject,
        steps: applies.into(),
    };
    let mut switch = |what, setting, field: fn(&mut Profile) -> &mut bool, size, applies: bool| {
        let is_off = !*field(&mut profile);
        once(
            Subject::Switch(Switch {
                what,
                setting,
                field,
                size,
            }),
            applies && is_off,
        )
    };
    let abilities = [
        switch(
            "climbing ladders",
            "can_climb_ladders",
            |it| &mut it.can_climb_ladders,
            SIZE_OF_ABILITY,
            has_ladders,
        ),
        switch(
            "dropping through one-way floors",
            "can_drop_through",
            |it| &mut it.can_drop_through,
            SIZE_OF_ABILITY,
            has(Kind::is_one_way),
        ),
        switch(
            "riding platforms",
            "can_ride_platforms",
            |it| &mut it.can_ride_platforms,
            SIZE_OF_ABILITY,
            has_platforms,
        ),
    ];
    let grabs = [
        switch(
            "grabbing ledges",
            "ledge_grab",
            |it| &mut it.moves.ledge_grab,
            SIZE_OF_MOVE,
            true,
        ),
        switch(
            "grabbing ladders in the air",
            "can_grab_ladders",
            |it| &mut it.moves.can_grab_ladders,
            SIZE_OF_MOVE,
            has_ladders,
        ),
    ];
    let body = |axis: usize| Change {
        subject: Subject::Body {
            axis,
            now: size[axis],
        },
        steps: (size[axis] * (1.0 - SMALLEST_BODY)) as u32,
    };
    let depth =
        (terrain.bounds().size().y / walker.cell + profile.jump_height).min(limits::MAX_FALL);
    let height = size.y / walker.cell;
    let crouched = if moves.crouch_height > 0.0 {
        moves.crouch_height
    } else {
        height
    };
    let mut all = vec![
        once(
            Subject::Zones,
            !terrain.closed_zones(question.layers).is_empty(),
        ),
        once(
            Subject::Links,
            question
                .links
                .iter()
                .any(|it| !it.is_open_to(question.layers)),
        ),
        once(Subject::Hazards, has(|kind| kind == Kind::Hazard)),
    ];
    all.extend(abilities);
    all.extend([
        Dial::up(
            "a longer fall",
            "max_fall_height",
            profile.max_fall_height,
            depth,
            1.0,
            |it, value| it.max_fall_height = value,
        ),
        Dial::up(
            "a higher jump",
            "jump_height",
            profile.jump_height,
            2.0 * profile.jump_height + 6.0,
            0.25,
            |it, value| it.jump_height = value,
        ),
        body(1),
        body(0),
        Dial::up(
            "a faster run, for a longer jump",
            "move_speed",
            profile.move_speed,
            3.0 * profile.move_speed,
            0.5,
            |it, value| it.move_speed = value,
        ),
        Dial::up(
            "a steeper slope",
            "max_slope_degrees",
            profile.max_slope_degrees,
            80.0,
            5.0,
            |it, value| it.max_slope_degrees = value,
        ),
        Change {
            subject: Subject::Dial(Dial {
                what: "crouching",
                setting: "crouch_height",
                set: |it, value| it.moves.crouch_height = value,
                now: moves.crouch_height,
                origin: (crouched * 20.0).ceil() / 20.0,
                step: -0.05,
            }),
            steps: ((crouched - SMALLEST_BODY * height) * 20.0) as u32,
        },
    ]);
    all.extend(grabs);
    let (jumps, wall_jump) = (
        moves.air_jumps as f64,
        profile.jump_height.max(moves.wall_jump_height).max(1.0),
    );
    all.extend([
        Dial::up(
            "an air jump",
            "air_jumps",
            jumps,
            (jumps + 2.0).min(limits::MAX_AIR_MOVES.into()),
            1.0,
            |it, value| it.moves.air_jumps = value as i64,
        ),
        Dial::up(
            "a wall jump",
            "wall_jump_height",
            moves.wall_jump_height,
            2.0 * wall_jump,
            wall_jump,
            |it, value| it.moves.wall_jump_height = value,
        ),
        Dial::up(
            "a dash",
            "dash_distance",
            moves.dash_distance,
            moves.dash_distance + 12.0,
            1.0,
            |it, value| it.moves.dash_distance = value,
        ),
    ]);
    all.retain(|change| change.steps > 0);
    all
}

impl Change {
    pub fn apply(&self, steps: u32, trial: &mut Trial, question: &Question) {
        let profile = &mut trial.spec.profile;
        match &self.subject {
            Subject::Links => trial.links = question.links.to_vec(),
            Subject::Zones => {
                let mut zones = trial.terrain.zones().to_vec();
                zones.retain(|it| it.rules.get().scale_for(question.layers).is_some());
                if let Ok(terrain) = Terrain::clone(&trial.terrain).with_zones(zones) {
                    trial.terrain = Arc::new(terrain);
                }
            }
            Subject::Hazards => trial.terrain = Arc::new(trial.terrain.without_hazards()),
            Subject::Switch(switch) => *(switch.field)(profile) = true,
            Subject::Dial(dial) => (dial.set)(profile, dial.value(steps)),
            Subject::Body { axis, now } => {
                let mut scale = Vec2::ONE;
                scale[*axis] = shrunk(*now, steps) / now;
                (profile.width, profile.height) =
                    (profile.width * scale.x, profile.height * scale.y);
                let scaled =
                    |outline: Convex| Convex::hull(outline.points().iter().map(|it| *it * scale));
                trial.spec.outline = trial.spec.outline.take().and_then(scaled);
            }
        }
    }

    /// Whether it turns on a move that is off.
    pub fn is_move(&self) -> bool {
        self.size(1) == SIZE_OF_MOVE
    }

    pub fn size(&self, steps: u32) -> f64 {
        match &self.subject {
            Subject::Links | Subject::Zones => SIZE_OF_OPENING,
            Subject::Hazards => SIZE_OF_HAZARD,
            Subject::Switch(switch) => switch.size,
            Subject::Dial(dial) if dial.now == 0.0 => {
                SIZE_OF_MOVE * (1.0 + f64::from(steps - 1) / f64::from(self.steps))
            }
            Subject::Dial(dial) => (dial.value(steps) / dial.now).ln().abs(),
            Subject::Body { now, .. } => (now / shrunk(*now, steps)).ln(),
        }
    }

    /// It ends the sentence "The change is…". `path` is the one that it gives.
    pub fn text(&self, steps: u32, path: &Path, question: &Question) -> String {
        match &self.subject {
            Subject::Links => format!(
                "opening the NavLink2D{}, which is disabled or on other navigation_layers",
                at(closed_link_on(path, question), question)
            ),
            Subject::Zones => format!(
                "opening the NavZone2D{}, which is blocked or on other navigation_layers",
                at(closed_zone_on(path, question), question)
            ),
            Subject::Hazards => format!(
                "removing the hazard{}",
                at(hazard_on(path, question), question)
            ),
            Subject::Switch(Switch { what, setting, .. }) => format!("{what}: {setting} on"),
            Subject::Dial(dial) => {
                let [value, now] = [dial.value(steps), dial.now].map(rounded);
                format!("{}: {} {value} instead of {now}", dial.what, dial.setting)
            }
            Subject::Body { axis, now } => {
                let (side, value) = (["wide", "high"][*axis], shrunk(*now, steps));
                format!(
                    "a smaller body: {value} px {side} instead of {}",
                    rounded(*now)
                )
            }
        }
    }
}

impl Dial {
    /// From `now` to `most`, by multiples of `step`.
    fn up(
        what: &'static str,
        setting: &'static str,
        now: f64,
        most: f64,
        step: f64,
        set: fn(&mut Profile, f64),
    ) -> Change {
        let origin = (now / step).floor() * step;
        Change {
            subject: Subject::Dial(Self {
                what,
                setting,
                set,
                now,
                origin,
                step,
            }),
            steps: ((most - origin) / step).ceil() as u32,
        }
    }

    fn value(&self, steps: u32) -> f64 {
        rounded(self.origin + f64::from(steps) * self.step)
    }
}

fn shrunk(pixels: f64, steps: u32) -> f64 {
    (pixels - 1e-3).ceil() - f64::from(steps)
}

fn rounded(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

fn at(place: Option<Vec2>, question: &Question) -> String {
    place.map_or_else(String::new, |it| format!(" at {}", question.at(it)))
}

/// Where the first link on `path` starts that is not open.
fn closed_link_on(path: &Path, question: &Question) -> Option<Vec2> {
    let graph = &question.graph;
    let floor = |point| graph.floor_for(point).map(|it| graph.position(it));
    let legs = path.points.windows(2).zip(&path.kinds);
    let mut taken = legs.filter(|it| *it.1 == LinkKind::Custom).map(|it| it.0);
    taken.find_map(|leg| {
        let mut closed = (question.links.iter()).filter(|it| !it.is_open_to(question.layers));
        let is_an_end = |point| {
            floor(point)
                .is_some_and(|it| leg.iter().any(|end| end.distance(it) < graph.walker().cell))
        };
        Some(
            closed
                .find(|it| is_an_end(it.start) && is_an_end(it.end))?
                .start,
        )
    })
}

/// Where a body on `path` first comes to a closed zone.
fn closed_zone_on(path: &Path, question: &Question) -> Option<Vec2> {
    let (terrain, walker) = (question.graph.terrain(), question.graph.walker());
    let closed = terrain.closed_zones(question.layers).into_iter();
    let zones: Vec<_> = closed
        .map(|index| terrain.zones()[index as usize].grown(&walker.outline, 1.0))
        .collect();
    along(path, walker.cell / 4.0).find(|feet| zones.iter().any(|it| it.contains(*feet)))
}

/// The first point of a hazard that a body on `path` touches.
fn hazard_on(path: &Path, question: &Question) -> Option<Vec2> {
    let (terrain, walker) = (question.graph.terrain(), question.graph.walker());
    along(path, walker.cell / 4.0).find_map(|feet| {
        let body = Aabb::at(feet)
            .plus(walker.outline.bounds())
            .grown(Vec2::ONE);
        let mut pieces = terrain.pieces_in(body, u32::MAX);
        let hazard = pieces.find(|it| it.kind == Kind::Hazard)?.shape.bounds();
        Some(feet.clamp(hazard.min, hazard.max))
    })
}
