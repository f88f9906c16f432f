use proptest::prelude::*;

use super::*;
use crate::geometry::{Aabb, Vec2};
use crate::geometry::{Convex, shapes};
use crate::terrain::{Kind, Level, Piece, TerrainError};
use crate::testing::{self, CELL, drawn, spec};
use crate::{LinkKind, Path, Profile, Route};

/// From the floor under one cell's middle to the floor under another's.
fn path(graph: &Arc<Graph>, from: (i32, i32), to: (i32, i32)) -> Path {
    let [from, to] = [from, to].map(|(x, y)| (Vec2::new(x.into(), y.into()) + 0.5) * CELL);
    let from = graph.locate(from).unwrap();
    Route::toward(graph, from, to).path(from, true)
}

fn default_graph(rows: &[&str]) -> Arc<Graph> {
    testing::bake(&drawn(rows), spec(Profile::DEFAULT))
}

fn rise(path: &Path) -> f64 {
    path.points[0].y - Aabb::around(path.points.iter().copied()).min.y
}

#[test]
fn a_jump_is_only_as_high_as_it_needs_to_be() {
    let step = path(&default_graph(&["", "    ##", "######"]), (0, 0), (5, 0));
    assert!(step.is_complete);
    assert!((CELL..1.5 * CELL).contains(&rise(&step)), "{}", rise(&step));
    let gap = path(&default_graph(&["", "### ###"]), (0, 0), (6, 0));
    assert!(gap.is_complete);
    assert!(rise(&gap) < 0.6 * CELL, "{}", rise(&gap));
}

#[test]
fn a_ledge_out_of_reach_gives_an_incomplete_path_to_its_foot() {
    let path = path(
        &default_graph(&["", "    ##", "    ##", "    ##", "    ##", "######"]),
        (0, 0),
        (5, 0),
    );
    assert!(!path.is_complete);
    let end = path.points[path.points.len() - 1];
    assert!(
        end.distance(Vec2::new(3.6 * CELL, 5.0 * CELL)) < 1.0,
        "{end}"
    );
}

#[test]
fn a_low_ceiling_over_a_gap_is_jumped_under() {
    let path = path(
        &default_graph(&["#########", "", "", "###  ####"]),
        (0, 2),
        (8, 2),
    );
    assert!(path.is_complete && path.kinds.contains(&LinkKind::Jump));
}

#[test]
fn a_jump_steers_out_and_back_around_the_ledge_above() {
    let path = path(&default_graph(&["", "###", "", "", "###"]), (1, 3), (1, 0));
    assert!(path.is_complete);
}

#[test]
fn falls_stop_at_the_profiles_limit() {
    let level = drawn(&["", "##", "", "", "", "", "######"]);
    for (max_fall_height, reaches) in [(5.0, true), (4.9, false), (f64::INFINITY, true)] {
        let graph = testing::bake(
            &level,
            spec(Profile {
                max_fall_height,
                ..Profile::DEFAULT
            }),
        );
        assert_eq!(
            path(&graph, (0, 0), (5, 5)).is_complete,
            reaches,
            "{max_fall_height}"
        );
    }
}

#[test]
fn only_a_profile_that_may_drops_through_a_one_way_floor() {
    let level = drawn(&[
        "#    #", "#    #", "#    #", "#    #", "#----#", "#    #", "######",
    ]);
    for can_drop_through in [true, false] {
        let graph = testing::bake(
            &level,
            spec(Profile {
                can_drop_through,
                ..Profile::DEFAULT
            }),
        );
        let path = path(&graph, (2, 3), (2, 5));
        assert_eq!(path.kinds.contains(&LinkKind::Drop), can_drop_through);
        assert_eq!(path.is_complete, can_drop_through);
    }
}

#[test]
fn a_turned_one_way_shape_is_passed_in_one_direction() {
    let hall = ["#######", "#     #", "#######"];
    let shaft = [
        "#######", "#     #", "#     #", "###  ##", "#     #", "#######",
    ];
    let cases = [
        (&hall[..], 90.0, [56.0, 16.0, 60.0, 32.0], (1, 1), (5, 1)),
        (&hall[..], -90.0, [56.0, 16.0, 60.0, 32.0], (5, 1), (1, 1)),
        (&shaft[..], 180.0, [48.0, 52.0, 80.0, 56.0], (1, 2), (1, 4)),
    ];
    for (rows, degrees, [x0, y0, x1, y1], from, to) in cases {
        let mut level = drawn(rows);
        let turn = crate::geometry::Transform::from_angle(f64::to_radians(degrees));
        level.pieces.push(Piece {
            shape: Convex::rectangle(Aabb::around([Vec2::new(x0, y0), Vec2::new(x1, y1)])),
            kind: Kind::one_way(&turn, 1.0),
            layers: 1,
        });
        let graph = testing::bake(&level, spec(Profile::DEFAULT));
        assert!(path(&graph, from, to).is_complete, "{degrees}");
        assert!(!path(&graph, to, from).is_complete, "{degrees}");
    }
}

#[test]
fn a_worker_that_panics_fails_each_graph_with_an_error() {
    let level = Arc::new(drawn(&["", &"#".repeat(100)]));
    let terrain = Arc::new(Terrain::new(&level).unwrap());
    let workers = Arc::new(Workers::new(2));
    workers
        .is_faulty
        .store(true, std::sync::atomic::Ordering::Relaxed);
    for (level, terrain) in [(Some(level), None), (None, Some(terrain))] {
        let wanted = vec![(spec(Profile::DEFAULT), None); 2];
        let job = || Job::new(level.clone(), terrain.clone(), wanted.clone());
        let mut task = Task::start(job(), workers.clone());
        let in_background = std::iter::repeat_with(|| task.poll(|| true))
            .flatten()
            .next();
        for outcome in [job().finish(&workers), in_background.unwrap()] {
            let fault = Some(JobError::Panicked("a test's fault".into()));
            let errors: Vec<_> = outcome.graphs.into_iter().map(Result::err).collect();
            assert_eq!(errors, [fault.clone(), fault]);
        }
    }
}

#[test]
fn lips_up_to_the_step_height_are_walked_and_higher_ones_jumped() {
    let level = drawn(&["   __", "########"]);
    for (step_height, jumps) in [(0.25, false), (0.1, true)] {
        let graph = testing::bake(
            &level,
            spec(Profile {
                step_height,
                ..Profile::DEFAULT
            }),
        );
        assert_eq!(
            path(&graph, (0, 0), (7, 0)).kinds.contains(&LinkKind::Jump),
            jumps
        );
    }
}

#[test]
fn a_floor_across_many_chunks_is_one_straight_walk() {
    let graph = testing::bake(
        &testing::level_of((-70..70).map(|x| (x, 16, '#'))),
        spec(Profile::DEFAULT),
    );
    let path = path(&graph, (-69, 15), (69, 15));
    assert_eq!(path.kinds, [LinkKind::Walk]);
    assert!((path.duration - 138.0 / 5.0).abs() < 1e-6);
}

#[test]
fn a_round_body_finds_a_level_floor_level_past_every_seam() {
    let outline = Convex::hull(
        shapes::capsule(6.0, 12.0, shapes::BODY_SIDES)
            .into_iter()
            .map(|it| it - Vec2::Y * 6.0),
    );
    let graph = testing::bake(
        &testing::level_of((-70..70).map(|x| (x, 5, '#'))),
        crate::WalkerSpec {
            outline,
            ..spec(Profile::DEFAULT)
        },
    );
    for x in -69..69 {
        let location = graph.locate(testing::feet(x, 4)).unwrap();
        assert!(
            (graph.position(location).y - 5.0 * CELL).abs() < 1e-6,
            "{x}"
        );
    }
}

#[test]
fn a_walker_that_cannot_jump_slides_down_a_steep_face() {
    let mut level = drawn(&["", "###", "###", "###", "###", "###", "############"]);
    let face = [
        Vec2::new(48.0, 16.0),
        Vec2::new(48.0, 96.0),
        Vec2::new(104.0, 96.0),
    ];
    level.pieces.push(Piece {
        shape: Convex::hull(face).unwrap(),
        kind: Kind::Solid,
        layers: 1,
    });
    let graph = testing::bake(
        &level,
        spec(Profile {
            jump_height: 0.0,
            ..Profile::DEFAULT
        }),
    );
    assert!(path(&graph, (0, 0), (11, 5)).is_complete);
    assert!(!path(&graph, (11, 5), (0, 0)).is_complete);
}

#[test]
fn two_tiles_far_apart_take_a_few_chunks() {
    let graph = testing::bake(
        &testing::level_of([(5, 5, '#'), (62_500, 62_500, '#')]),
        spec(Profile::DEFAULT),
    );
    assert_eq!(graph.surfaces().len(), 2);
    assert!(graph.chunks().len() <= 4);
}

#[test]
fn levels_past_the_limits_are_refused() {
    let far = testing::level_of([(300_000, 0, '#')]);
    assert!(matches!(Terrain::new(&far), Err(TerrainError::TooFar(_))));
    let area = Aabb::at(Vec2::ZERO).grown(Vec2::splat(3_000_000.0));
    let huge = Level {
        cell_size: 1.0,
        pieces: vec![Piece {
            shape: Convex::rectangle(area),
            kind: Kind::Solid,
            layers: 1,
        }],
        ..Level::default()
    };
    let walker = Walker::new(spec(Profile::DEFAULT), 1.0).unwrap();
    let baked = bake(
        Arc::new(Terrain::new(&huge).unwrap()),
        walker,
        None,
        &Workers::default(),
    );
    assert_eq!(baked, Err(BakeError::TooLarge));
}

proptest! {
    #![proptest_config(testing::seeded(32))]

    #[test]
    fn one_thread_bakes_the_same_graph_as_many(level in testing::any_furnished_level(), spec in testing::any_walker()) {
        let parallel = testing::bake_with(&level, spec.clone(), None, &Workers::new(4));
        prop_assert!(parallel.link_count() > 0 || spec.profile.jump_height < 1.0);
        prop_assert!(parallel == testing::bake(&level, spec));
    }

    #[test]
    fn the_order_of_the_cells_makes_no_difference(mut level in testing::any_level(), spec in testing::any_walker()) {
        let graph = testing::bake(&level, spec.clone());
        Arc::make_mut(&mut level.tile_layers[0]).cells.reverse();
        prop_assert!(graph == testing::bake(&level, spec));
    }

    #[test]
    fn a_rebake_after_any_edits_equals_a_full_bake(
        mut level in testing::any_furnished_level(),
        spec in testing::any_walker(),
        edits in prop::collection::vec((prop_oneof![2 => testing::any_run(), 1 => testing::any_fitting()], any::<bool>(), 0..8), 1..6),
    ) {
        let mut graph = testing::bake(&level, spec.clone());
        for (run, erases, other) in edits {
            let mut added = testing::level_of(run);
            level.ladders.append(&mut added.ladders);
            level.pieces.append(&mut added.pieces);
            match other {
                0 => drop(level.ladders.pop()),
                1 => drop(level.pieces.pop()),
                2 => level.platforms[0].stops[1].y += 80.0,
                3 => level.platforms.insert(0, testing::shuttle(&[[40.0, 300.0], [40.0, 100.0]], 1.0)),
                _ => {}
            }
            let painted = added.tile_layers[0].cells.clone();
            let cells = &mut Arc::make_mut(&mut level.tile_layers[0]).cells;
            cells.retain(|cell| painted.iter().all(|new| new.0.distance(cell.0) > if erases { 40.0 } else { 0.0 }));
            cells.extend(painted.iter().filter(|_| !erases));
            graph = testing::bake_with(&level, spec.clone(), Some(&graph), &Workers::default());
            prop_assert!(graph == testing::bake(&level, spec.clone()));
        }
    }

    #[test]
    fn no_flight_is_faster_or_higher_than_the_profile_or_touches_a_solid_or_hazard(
        level in testing::any_furnished_level(),
        spec in testing::any_walker(),
    ) {
        let graph = testing::bake(&level, spec);
        let walker = graph.walker();
        let reflected = walker.outline.reflected();
        let links = graph.surfaces().flat_map(|surface| graph.exits(surface)).map(|id| graph.link(id));
        for link in links.filter(|link| matches!(link.kind(), LinkKind::Jump | LinkKind::Fall | LinkKind::Drop)) {
            for (from, aim) in [(link.takeoff(walker).lo, f64::MAX), (link.takeoff(walker).hi, f64::MIN)] {
                let to = link.landing(crate::geometry::Span::at(from), walker).clamp(aim);
                let track = link.track(from, to, walker);
                let area = Aabb::around(track.iter().copied());
                prop_assert!(link.start.y - area.min.y <= walker.jump_height);
                prop_assert!(track.windows(2).all(|step| (step[1].x - step[0].x).abs() <= walker.stride() + 1e-6));
                for piece in graph.terrain().pieces_in(area.plus(walker.outline.bounds()), 1) {
                    let grown = piece.shape.plus(&reflected);
                    let hit = track.windows(2).find(|step| grown.clip(step[0], step[1], |_| 0.0).is_some());
                    prop_assert!(piece.kind.is_one_way() || hit.is_none(), "{link:?} meets {piece:?} at {hit:?}");
                }
            }
        }
    }
}
