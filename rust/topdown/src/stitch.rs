//! One path out of several searches that each may stop short.

use crate::space::{STOREY, Vec3, flat_distance};

/// Points nearer together than this are the same point.
const JOINT: f64 = 1e-3;

/// When stitching stops.
#[derive(Clone, Copy)]
pub struct Limits {
    /// At least one is made.
    pub max_queries: usize,
    /// How much nearer to the goal, horizontally, a leg has to end.
    pub min_progress: f64,
    pub goal_tolerance: f64,
}

/// Queries again from the end of each partial path. Empty only if the first query is.
pub fn stitch(
    from: Vec3,
    to: Vec3,
    limits: Limits,
    mut query: impl FnMut(Vec3, Vec3) -> Vec<Vec3>,
) -> Vec<Vec3> {
    let first = query(from, to);
    resume(first, from, to, limits, query)
}

/// Like [`stitch`], given the answer to the first query.
pub fn resume(
    mut path: Vec<Vec3>,
    from: Vec3,
    to: Vec3,
    limits: Limits,
    mut query: impl FnMut(Vec3, Vec3) -> Vec<Vec3>,
) -> Vec<Vec3> {
    let is_goal = |end: Vec3| {
        flat_distance(end, to) <= limits.goal_tolerance
            && (end.y - to.y).abs() <= limits.goal_tolerance.max(STOREY)
    };
    let gains =
        |start, end| flat_distance(start, to) - flat_distance(end, to) >= limits.min_progress;
    let Some(mut end) = path.last().copied().filter(|&end| gains(from, end)) else {
        return path;
    };
    for _ in 1..limits.max_queries {
        if is_goal(end) {
            break;
        }
        let leg = query(end, to);
        let Some(&next) = leg
            .last()
            .filter(|&&next| is_goal(next) || gains(end, next))
        else {
            break;
        };
        path.extend(leg.iter().skip_while(|point| point.distance(end) < JOINT));
        end = next;
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;

    const GOAL: Vec3 = Vec3::new(25.0, 0.0, 0.0);

    /// The x of each point, and how many queries it took.
    fn stitched(max_queries: usize, legs: &[Vec3]) -> (Vec<f64>, usize) {
        let limits = Limits {
            max_queries,
            min_progress: 0.5,
            goal_tolerance: 0.1,
        };
        let mut count = 0;
        let path = stitch(Vec3::ZERO, GOAL, limits, |from, _| {
            count += 1;
            legs.get(count - 1)
                .map_or(Vec::new(), |&leg| vec![from, from + leg])
        });
        (path.iter().map(|point| point.x).collect(), count)
    }

    #[test]
    fn it_stops_at_the_goal_or_at_the_cap() {
        let legs = [10.0, 10.0, 5.0, 5.0].map(|x| Vec3::new(x, 0.1, 0.0));
        assert_eq!(stitched(9, &legs), (vec![0.0, 10.0, 20.0, 25.0], 3));
        assert_eq!(stitched(2, &legs), (vec![0.0, 10.0, 20.0], 2));
        assert_eq!(stitched(0, &legs), (vec![0.0, 10.0], 1));
    }

    #[test]
    fn a_leg_that_climbs_retreats_or_is_empty_is_dropped() {
        for leg in [Vec3::new(0.1, 9.0, 0.0), Vec3::NEG_X * 5.0] {
            assert_eq!(stitched(9, &[Vec3::X, leg, Vec3::X]), (vec![0.0, 1.0], 2));
        }
        assert_eq!(stitched(9, &[Vec3::X]), (vec![0.0, 1.0], 2));
    }

    #[test]
    fn only_an_empty_first_query_gives_nothing() {
        assert_eq!(stitched(9, &[]), (vec![], 1));
        assert_eq!(stitched(9, &[Vec3::ZERO, Vec3::X]), (vec![0.0, 0.0], 1));
    }
}
