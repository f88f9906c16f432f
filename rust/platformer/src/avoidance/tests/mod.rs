mod flyers;
mod solid;
mod spacing;

use std::sync::Arc;

use crate::Profile;
use crate::agent::Outcome;
use crate::geometry::Vec2;
use crate::graph::Graph;
use crate::terrain::Level;
use crate::testing::{self, Simulation};

use super::{Crowd, MemberId, Traits};

const SPACING: f64 = 16.0;

/// Walkers in one crowd. Their bodies pass through each other, so that a test can tell if they touch.
struct Troop {
    graph: Arc<Graph>,
    crowd: Crowd,
    walkers: Vec<Simulation>,
    members: Vec<(MemberId, Traits)>,
    ticks: u64,
}

fn spaced() -> Traits {
    Traits {
        spacing: SPACING,
        ..Traits::default()
    }
}

/// The least distance between any two.
fn least_gap(points: &[Vec2]) -> f64 {
    let pairs = (0..points.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    (pairs.map(|(a, b)| points[a].distance(points[b]))).fold(f64::INFINITY, f64::min)
}

impl Troop {
    fn new(level: &Level, traits: Traits, starts: impl IntoIterator<Item = Vec2>) -> Self {
        Self::on(
            testing::bake(level, testing::spec(Profile::DEFAULT)),
            traits,
            starts,
        )
    }

    fn on(graph: Arc<Graph>, traits: Traits, starts: impl IntoIterator<Item = Vec2>) -> Self {
        let mut crowd = Crowd::default();
        let walkers: Vec<_> = (starts.into_iter().map(|it| Simulation::new(&graph, it))).collect();
        Self {
            members: walkers.iter().map(|_| (crowd.join(), traits)).collect(),
            graph,
            crowd,
            walkers,
            ticks: 0,
        }
    }

    fn tick(&mut self) {
        self.ticks += 1;
        self.crowd.enter_tick(self.ticks, self.graph.walker().dt);
        for (walker, (id, traits)) in self.walkers.iter_mut().zip(&self.members) {
            self.crowd.advise(id, *traits, &mut walker.agent);
            walker.tick();
            self.crowd.hear(id, &mut walker.agent);
        }
    }

    fn run(&mut self, seconds: f64) {
        (0..(seconds / self.graph.walker().dt) as usize).for_each(|_| self.tick());
    }

    fn feet(&self) -> Vec<Vec2> {
        self.walkers.iter().map(Simulation::feet).collect()
    }

    fn send(&mut self, to: Vec2) {
        for walker in &mut self.walkers {
            walker.agent.move_to(to, false);
        }
    }

    fn follow(&mut self, target: Vec2, distance: f64) {
        for walker in &mut self.walkers {
            walker.place_target(target);
            walker.agent.follow(distance, true);
        }
    }

    #[track_caller]
    fn assert_all_have_arrived(&self) {
        for walker in &self.walkers {
            assert_eq!(
                walker.outcomes(),
                [Outcome::Arrived],
                "at {} of {:.0?}",
                walker.feet(),
                self.feet()
            );
        }
    }

    /// They are this far apart, and for two seconds more nothing moves or is signalled.
    #[track_caller]
    fn assert_at_rest(&mut self, gap: f64) {
        let before = self.feet();
        assert!(least_gap(&before) >= gap - 1.0, "{before:.1?}");
        self.walkers.iter_mut().for_each(|it| it.events.clear());
        for _ in 0..120 {
            self.tick();
            for (walker, feet) in self.walkers.iter().zip(&before) {
                assert!(
                    walker.feet().distance(*feet) < 1e-6,
                    "{feet} to {}",
                    walker.feet()
                );
                assert_eq!(walker.events, []);
            }
        }
    }
}
