//! Levels and walkers for the tests.

mod clockwork;
mod controller;
mod simulation;

pub use clockwork::{Clockwork, Machine};
pub use controller::Controller;
pub use simulation::Simulation;

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::geometry::{Aabb, Convex, Span, Transform, Vec2, shapes};
use crate::terrain::{Kind, Level, Piece, Platform, Terrain, TileLayer, Timetable, Zone};
use crate::{
    Asset, CustomLink, Graph, LinkSettings, Moves, Profile, Transport, Walker, WalkerSpec, Workers,
};

pub const CELL: f64 = 16.0;
const TILES: [(char, &[[f64; 2]], bool); 7] = [
    (
        '#',
        &[[-8.0, -8.0], [8.0, -8.0], [8.0, 8.0], [-8.0, 8.0]],
        false,
    ),
    (
        '-',
        &[[-8.0, -8.0], [8.0, -8.0], [8.0, -4.0], [-8.0, -4.0]],
        true,
    ),
    ('/', &[[-8.0, 8.0], [8.0, -8.0], [8.0, 8.0]], false),
    ('\\', &[[-8.0, -8.0], [8.0, 8.0], [-8.0, 8.0]], false),
    (
        'i',
        &[[-7.0, -5.5], [7.5, -6.0], [7.0, 7.0], [-7.0, 7.0]],
        false,
    ),
    (
        '_',
        &[[-8.0, 5.0], [8.0, 5.0], [8.0, 8.0], [-8.0, 8.0]],
        false,
    ),
    ('s', &[[-8.0, 8.0], [8.0, -8.0], [8.0, 8.0]], true),
];

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// `least`, or more if `SUREFOOT_AUDIT_LEVELS` asks for them.
pub fn audit_levels(least: u32) -> u32 {
    let asked = std::env::var("SUREFOOT_AUDIT_LEVELS").ok();
    asked.and_then(|it| it.parse().ok()).unwrap_or(0).max(least)
}

/// Cells by column and row, each a symbol of [`TILES`], or `H` for a ladder or `~` for a hazard.
pub fn level_of(cells: impl IntoIterator<Item = (i32, i32, char)>) -> Level {
    let cells: Vec<(i32, i32, char)> = cells.into_iter().collect();
    let areas = |wanted: char| {
        let found = cells.iter().filter(move |cell| cell.2 == wanted);
        found.map(|(x, y, _)| {
            Aabb::at(Vec2::new((*x).into(), (*y).into()) * CELL + 8.0).grown(Vec2::splat(8.0))
        })
    };
    let ladders = areas('H').collect();
    let pieces = areas('~')
        .map(|area| Piece::hazard(Convex::rectangle(area)))
        .collect();
    let tiles = TILES.map(|(_, points, one_way)| {
        vec![Piece {
            shape: Convex::hull(points.iter().copied().map(Vec2::from_array)).unwrap(),
            kind: if one_way {
                Kind::one_way(&Transform::IDENTITY, 1.0)
            } else {
                Kind::Solid
            },
            layers: 1,
        }]
    });
    let cells = cells.into_iter().filter_map(|(x, y, symbol)| {
        let tile = TILES.iter().position(|tile| tile.0 == symbol)?;
        Some(((Vec2::new(x.into(), y.into()) + 0.5) * CELL, tile as u32))
    });
    Level {
        cell_size: CELL,
        tile_layers: vec![Arc::new(TileLayer {
            tiles: tiles.into(),
            cells: cells.collect(),
        })],
        ladders,
        pieces,
        ..Level::default()
    }
}

pub fn drawn(rows: &[&str]) -> Level {
    level_of((0..).zip(rows).flat_map(|(y, row)| {
        (0..)
            .zip(row.chars())
            .map(move |(x, symbol)| (x, y, symbol))
    }))
}

/// The feet of something that stands in the middle of this cell, on the cell below.
pub fn feet(column: i32, row: i32) -> Vec2 {
    Vec2::new(f64::from(column) + 0.5, f64::from(row) + 1.0) * CELL
}

/// An open zone over a rectangle of cells.
pub fn zone(column: i32, row: i32, width: i32, height: i32) -> Zone {
    let span = |first: i32, count: i32| {
        Span::new(f64::from(first) * CELL, f64::from(first + count) * CELL)
    };
    Zone {
        id: 0,
        shapes: vec![Convex::rectangle(Aabb::new(
            span(column, width),
            span(row, height),
        ))],
        rules: Default::default(),
    }
}

/// The default walker, standing at `start`.
pub fn simulate(rows: &[&str], start: Vec2) -> Simulation {
    Simulation::new(&bake(&drawn(rows), spec(Profile::DEFAULT)), start)
}

/// A deck of 48 by 8 pixels that goes back and forth at 48 pixels a second.
pub fn shuttle(stops: &[[f64; 2]], wait: f64) -> Platform {
    let stops: Vec<Vec2> = stops.iter().copied().map(Vec2::from_array).collect();
    let back: Vec<f64> = stops
        .windows(2)
        .map(|leg| leg[0].distance(leg[1]) / 48.0)
        .collect();
    let one_way = back.iter().map(|time| time + wait).sum::<f64>();
    let onward = back.iter().copied().chain([one_way - wait]).collect();
    Platform {
        layers: 1,
        id: 1,
        width: 48.0,
        outline: Convex::rectangle(Aabb::new(Span::new(-24.0, 24.0), Span::new(0.0, 8.0))),
        stops,
        timetable: Timetable {
            cycle: 2.0 * one_way,
            onward,
            back,
        },
    }
}

/// A teleporter that goes both ways.
pub fn link(start: Vec2, end: Vec2) -> CustomLink {
    CustomLink {
        id: 1,
        start,
        end,
        settings: LinkSettings::default(),
    }
}

/// Up to 40 links of any kind among the runs of a random level.
pub fn any_links() -> impl Strategy<Value = Vec<CustomLink>> {
    let one = (any_point(), any_point(), 0.0..2.0, any::<[bool; 2]>()).prop_map(
        |(start, end, cost, [bidirectional, glides])| {
            let transport = if glides {
                Transport::Glide
            } else {
                Transport::Teleport
            };
            CustomLink {
                settings: LinkSettings {
                    transport,
                    bidirectional,
                    cost,
                    speed: 400.0,
                    ..LinkSettings::default()
                },
                ..link(start, end)
            }
        },
    );
    prop::collection::vec(one, 1..40)
}

pub fn spec(profile: Profile) -> WalkerSpec {
    WalkerSpec {
        profile,
        outline: None,
        crouch_outline: None,
        mask: 1,
        tick_rate: 60,
        up: Default::default(),
    }
}

pub fn bake(level: &Level, spec: WalkerSpec) -> Arc<Graph> {
    bake_with(level, spec, None, &Workers::default())
}

pub fn bake_with(
    level: &Level,
    spec: WalkerSpec,
    previous: Option<&Graph>,
    workers: &Workers,
) -> Arc<Graph> {
    let terrain =
        Arc::new(Terrain::after(level, previous.map(|graph| &**graph.terrain()), workers).unwrap());
    Arc::new(crate::bake(terrain, Walker::new(spec, CELL).unwrap(), previous, workers).unwrap())
}

/// A run of one kind of tile, somewhere in an area that takes in several chunks.
pub fn any_run() -> impl Strategy<Value = Vec<(i32, i32, char)>> {
    let symbol = prop::sample::select(&['#', '#', '#', '-', '-', '/', '\\', 'i', '_', 's'][..]);
    (-20..45, -10..22, 1..8, symbol)
        .prop_map(|(x, y, length, symbol)| (x..x + length).map(|x| (x, y, symbol)).collect())
}

/// Somewhere among the runs of a random level.
pub fn any_point() -> impl Strategy<Value = Vec2> {
    (-20.0..52.0, -10.0..22.0).prop_map(|(x, y)| Vec2::new(x, y) * CELL)
}

pub fn any_level() -> impl Strategy<Value = Level> {
    let floor = (-20..52).map(|x| (x, 22, '#'));
    prop::collection::vec(any_run(), 20..110)
        .prop_map(move |runs| level_of(runs.into_iter().flatten().chain(floor.clone())))
}

pub fn any_walker() -> impl Strategy<Value = WalkerSpec> {
    let rate = prop::sample::select(&[30, 60, 120][..]);
    (3.0..9.0, 0.0..5.0, 0.5..1.8, any::<bool>(), rate).prop_map(
        |(move_speed, jump_height, height, round, tick_rate)| {
            let capsule = shapes::capsule(4.0, height * CELL, shapes::BODY_SIDES);
            let outline = Convex::hull(
                capsule
                    .into_iter()
                    .map(|point| point - Vec2::Y * height * CELL / 2.0),
            );
            WalkerSpec {
                outline: outline.filter(|_| round),
                tick_rate,
                ..spec(Profile {
                    move_speed,
                    jump_height,
                    height,
                    ..Profile::DEFAULT
                })
            }
        },
    )
}

/// A ladder or a run of hazards.
pub fn any_fitting() -> impl Strategy<Value = Vec<(i32, i32, char)>> {
    (-20..45, -10..22, 1..12, any::<bool>()).prop_map(|(x, y, length, is_ladder)| {
        let cell = |step: i32| {
            if is_ladder {
                (x, y + step, 'H')
            } else {
                (x + step / 3, y, '~')
            }
        };
        (0..length).map(cell).collect()
    })
}

/// With ladders, hazards, and a platform that docks at a ledge at each end.
pub fn any_furnished_level() -> impl Strategy<Value = Level> {
    let runs = prop::collection::vec(prop_oneof![5 => any_run(), 1 => any_fitting()], 20..110);
    (runs, -15..20, -14..-11, 0.2..1.0).prop_map(|(runs, x, y, hurry): (_, i32, i32, f64)| {
        let ledges = (x - 4..x).chain(x + 20..x + 24).map(|x| (x, y, '#'));
        let mut level = level_of(
            runs.into_iter()
                .flatten()
                .chain(ledges)
                .chain((-20..52).map(|x| (x, 22, '#'))),
        );
        let [left, top] = [x, y].map(|cells| f64::from(cells) * CELL);
        let mut platform = shuttle(&[[left + 24.0, top], [left + 20.0 * CELL - 24.0, top]], 1.0);
        let leg = platform.timetable.back[0] * hurry;
        platform.timetable = Timetable {
            cycle: 2.0 * leg + 2.0,
            onward: vec![leg; 2],
            back: vec![leg],
        };
        level.platforms.push(platform);
        level
    })
}

/// One that lies on the floor at `feet`.
pub fn spring(feet: Vec2, velocity: Vec2) -> Piece {
    let area = Aabb::at(feet - Vec2::Y * 3.0).grown(Vec2::new(7.0, 3.0));
    Piece::spring(Convex::hull(area.corners()).unwrap(), velocity)
}

/// With ladders, hazards and springs.
pub fn any_sprung_level() -> impl Strategy<Value = Level> {
    let springs = prop::collection::vec((any_point(), -200.0..200.0, -600.0..0.0), 0..6);
    (any_furnished_level(), springs).prop_map(|(mut level, springs)| {
        let springs = springs
            .into_iter()
            .map(|(at, x, y)| spring(at, Vec2::new(x, y)));
        level.pieces.extend(springs);
        level.platforms.clear();
        level
    })
}

/// With any of the moves that are made in the air.
pub fn any_agile_walker() -> impl Strategy<Value = WalkerSpec> {
    let or_none = |range: std::ops::Range<f64>| prop_oneof![Just(0.0), range];
    let sizes = (or_none(1.0..4.0), or_none(0.5..5.0), or_none(1.0..6.0));
    let details = (or_none(2.0..12.0), 0.0..0.4, 0.0..0.6);
    (any_walker(), 0..3i64, sizes, details, any::<[bool; 2]>()).prop_map(
        |(mut spec, air_jumps, (wall, slide, dash), (push, lock, cooldown), [ledges, ladders])| {
            spec.profile.moves = Moves {
                air_jumps,
                wall_jump_height: wall,
                wall_jump_speed: push,
                wall_jump_lock: lock,
                wall_slide_speed: slide,
                dash_distance: dash,
                dash_cooldown: cooldown,
                ledge_grab: ledges,
                can_grab_ladders: ladders,
                ..Moves::NONE
            };
            spec
        },
    )
}

/// The graph as it is after being saved in an asset and loaded again.
pub fn through_an_asset(graph: &Arc<Graph>) -> Graph {
    let workers = Workers::default();
    let asset = Asset::new(graph.terrain(), std::slice::from_ref(graph), &workers).unwrap();
    let asset = Asset::decode(Asset::VERSION, &asset.encode(), &workers).unwrap();
    asset.graphs(graph.terrain(), &workers).unwrap().remove(0)
}
