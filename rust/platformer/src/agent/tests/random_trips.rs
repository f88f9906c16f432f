use proptest::prelude::*;

use crate::agent::Outcome;
use crate::testing::{self, Simulation};

proptest! {
    #![proptest_config(testing::seeded(96))]

    #[test]
    fn every_offered_path_on_a_random_level_is_completed(
        level in testing::any_furnished_level(),
        spec in testing::any_walker(),
        start in testing::any_point(),
        goals in prop::collection::vec(testing::any_point(), 6),
    ) {
        let graph = testing::bake(&level, spec);
        let start = graph.position(graph.closest_location(start).unwrap());
        let mut simulation = Simulation::new(&graph, start);
        for goal in goals {
            let (from, path) = (simulation.feet(), simulation.find_path(goal));
            simulation.agent.move_to(goal, true);
            let outcome = simulation.finish();
            let trip = format!("from {from} for {goal}, ended at {}", simulation.feet());
            prop_assert_eq!(outcome, Some(Outcome::at_end(path.is_complete)), "{}", trip);
            prop_assert_eq!(simulation.agent.setbacks(), 0, "{}", trip);
            prop_assert!(simulation.feet().distance(path.points[path.points.len() - 1]) < 1.0, "{}", trip);
        }
    }
}
