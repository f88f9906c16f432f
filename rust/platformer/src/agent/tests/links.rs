use std::sync::Arc;

use proptest::prelude::*;

use crate::agent::{Event, Outcome};
use crate::geometry::Vec2;
use crate::motor::{KinematicMotor, State};
use crate::testing::{self, Simulation, feet};
use crate::{CustomLink, LinkFault, LinkKind, Profile, Snapshot, Transport, Workers};

const LEVEL: &[&str] = &["", "########          ########"];

fn across(transport: Transport) -> CustomLink {
    let mut link = testing::link(feet(5, -1), feet(20, 0));
    link.settings.transport = transport;
    link
}

fn simulate(link: CustomLink) -> Simulation {
    let graph = testing::bake(&testing::drawn(LEVEL), testing::spec(Profile::DEFAULT));
    Simulation::new(&Arc::new(graph.with_links(&[link])), feet(1, 0))
}

#[test]
fn a_link_is_taken_both_ways_in_the_time_that_its_path_says() {
    for transport in [Transport::Teleport, Transport::Glide] {
        let mut simulation = simulate(across(transport));
        let path = simulation.find_path(feet(24, 0));
        assert_eq!(
            path.kinds,
            [LinkKind::Walk, LinkKind::Custom, LinkKind::Walk]
        );
        simulation.trip(feet(24, 0));
        assert!((0.0..0.4).contains(&(simulation.time - path.duration)));
        simulation.assert_trip(feet(1, 0));
        assert_eq!(simulation.links(), [LinkKind::Custom; 2]);
        assert!(simulation.has_been(State::OnLink) && !simulation.has_been(State::Falling));
    }
}

#[test]
fn a_glide_ends_whatever_the_agent_is_told() {
    for case in 0..3 {
        let mut simulation = simulate(across(Transport::Glide));
        simulation.agent.move_to(feet(24, 0), false);
        assert!(simulation.run_until(5.0, |it| it.feet().x > feet(10, 0).x));
        match case {
            0 => simulation.agent.finish(Outcome::Cancelled),
            1 => simulation.agent.suspend(5.0),
            _ => simulation.knock_back(Vec2::new(-200.0, -200.0), 5.0),
        }
        simulation.run(3.0);
        assert!(simulation.feet().distance(feet(20, 0)) < 0.2, "case {case}");
    }
}

#[test]
fn after_a_script_it_goes_on_from_wherever_it_is() {
    let mut simulation = simulate(across(Transport::Script));
    simulation.agent.move_to(feet(19, 0), false);
    assert!(simulation.run_until(5.0, |it| it.agent.script_link().is_some()));
    simulation.motor = KinematicMotor::at(feet(24, -3));
    simulation.run(1.0);
    assert_eq!(simulation.feet(), feet(24, -3));
    simulation.agent.finish_link(simulation.feet());
    assert_eq!(simulation.finish(), Some(Outcome::Arrived));
    assert_eq!(simulation.agent.setbacks(), 0);
}

#[test]
fn a_script_that_never_answers_is_tried_twice() {
    let mut simulation = simulate(across(Transport::Script));
    assert_eq!(simulation.trip(feet(24, 0)), Some(Outcome::Stuck));
    let calls = simulation
        .events
        .iter()
        .filter(|it| matches!(it, Event::LinkReached(_)));
    assert_eq!(calls.count(), 2);
    assert!((20.0..22.0).contains(&simulation.time));
}

#[test]
fn an_end_that_is_of_no_use_is_named() {
    let mut rows = vec!["", "  ~"];
    rows.extend(["##########"; 8]);
    let graph = testing::bake(&testing::drawn(&rows), testing::spec(Profile::DEFAULT));
    for (end, fault) in [
        (feet(7, -9), None),
        (feet(7, 2), None),
        (feet(5, 6), Some(LinkFault::Buried("end"))),
        (feet(20, 1), Some(LinkFault::NoFloor("end"))),
        (feet(2, 0), Some(LinkFault::Hazard("end"))),
        (Vec2::NAN, Some(LinkFault::Nowhere("end"))),
    ] {
        let link = testing::link(feet(9, 1), end);
        assert_eq!(link.fault(graph.terrain(), 1), fault);
        let added = graph.with_links(&[link]).link_count() - graph.link_count();
        assert_eq!(added, if fault.is_some() { 0 } else { 2 }, "{end}");
    }
}

#[test]
fn a_snapshot_has_the_links() {
    let link = across(Transport::Glide);
    let graph = simulate(link).graph;
    let snapshot = Snapshot::new(graph.terrain(), [graph.walker().spec().clone()]);
    let text = snapshot.with_links(&[link]).to_ron().unwrap();
    let graphs = Snapshot::parse(&text).unwrap().bake(&Workers::default());
    assert!(graphs.unwrap()[0] == *graph);
}

proptest! {
    #![proptest_config(testing::seeded(10))]

    #[test]
    fn every_path_with_links_is_completed(
        level in testing::any_level(),
        spec in testing::any_walker(),
        links in testing::any_links(),
        goals in prop::collection::vec(testing::any_point(), 6),
    ) {
        let graph = Arc::new(testing::bake(&level, spec).with_links(&links));
        let mut places = goals.iter().filter_map(|it| Some(graph.position(graph.floor_for(*it)?)));
        let mut simulation = Simulation::new(&graph, places.next().unwrap());
        for goal in places {
            if simulation.find_path(goal).is_complete {
                prop_assert_eq!(simulation.trip(goal), Some(Outcome::Arrived));
            }
        }
        prop_assert_eq!(simulation.agent.setbacks(), 0);
    }
}
