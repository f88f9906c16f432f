use proptest::prelude::*;

use crate::agent::{GraphNeed, Outcome};
use crate::testing::{self, CELL, Simulation, feet};
use crate::{Profile, Walker, WalkerSpec};

/// A body of `spec` on the graph of its class.
fn sharing(level: &crate::terrain::Level, spec: &WalkerSpec, start: glam::DVec2) -> Simulation {
    let class = spec.class(CELL).unwrap();
    let pace = spec.profile.move_speed / class.profile.move_speed;
    let graph = testing::bake(level, class);
    let mut simulation = Simulation::new(
        &graph,
        graph.position(graph.closest_location(start).unwrap()),
    );
    simulation.body = Some(Walker::new(spec.clone(), CELL).unwrap());
    simulation.agent.share_graph(Some(pace));
    simulation
}

#[test]
fn it_walks_at_its_own_speed() {
    let spec = testing::spec(Profile {
        move_speed: 6.0,
        ..Profile::DEFAULT
    });
    let mut simulation = sharing(&testing::drawn(&["", &"#".repeat(30)]), &spec, feet(1, 0));
    simulation.agent.move_to(feet(28, 0), false);
    simulation.run(1.0);
    assert_eq!(simulation.graph.walker().speed, 5.0 * CELL);
    assert!((simulation.motor.body.velocity.x - 6.0 * CELL).abs() < 1e-6);
}

#[test]
fn it_needs_its_own_graph_only_where_the_best_of_its_class_has_a_way() {
    let spec = testing::spec(Profile {
        move_speed: 6.2,
        ..Profile::DEFAULT
    });
    let level = testing::drawn(&["", "####     #####            ####"]);
    let best = testing::bake(&level, spec.class(CELL).unwrap().best_of_class(CELL));
    let mut simulation = sharing(&level, &spec, feet(1, 0));
    simulation.agent.move_to(feet(28, 0), false);
    simulation.run(0.5);
    assert_eq!(simulation.agent.graph_need(), Some(GraphNeed::BestOfClass));
    assert_eq!(simulation.outcomes(), []);
    simulation.agent.set_best_of_class(Some(best));
    assert_eq!(simulation.finish(), Some(Outcome::Unreachable));

    simulation.agent.move_to(feet(12, 0), false);
    simulation.run(0.5);
    assert_eq!(simulation.agent.graph_need(), Some(GraphNeed::Own));
    assert!(simulation.agent.has_order());
}

proptest! {
    #![proptest_config(testing::seeded(testing::audit_levels(256)))]

    #[test]
    fn every_path_that_a_class_offers_is_completed_by_any_body_of_it(
        level in testing::any_furnished_level(),
        spec in testing::any_walker(),
        width in 0.4..1.6,
        start in testing::any_point(),
        goals in prop::collection::vec(testing::any_point(), 6),
    ) {
        let spec = WalkerSpec { profile: Profile { width, ..spec.profile }, ..spec };
        prop_assume!(spec.class(CELL).is_some());
        let mut simulation = sharing(&level, &spec, start);
        for goal in goals {
            let from = simulation.feet();
            let Some(&end) = simulation.find_path(goal).points.last() else { continue };
            let outcome = simulation.trip(end);
            let trip = format!("from {from} for {end}, ended at {}, size {:?} of {:?}", simulation.feet(), simulation.body.as_ref().map(Walker::size), simulation.graph.walker().size());
            prop_assert_eq!(outcome, Some(Outcome::Arrived), "{}", trip);
            prop_assert_eq!(simulation.agent.setbacks(), 0, "{}", trip);
        }
    }
}
