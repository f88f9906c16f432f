//! Why there is no path. It makes one change after another, bakes the level for each, and so names
//! only changes that really give a path.

mod changes;
#[cfg(test)]
mod tests;
mod trial;

use std::fmt;

use std::sync::Arc;
use tiny_sort::stable::sort_by;

use crate::geometry::{Vec2, polyline};
use crate::graph::{Graph, NavLocation};
use crate::plan::timed::Traffic;
use crate::plan::{GroundReach, Path, QueryFilter, Route};
use crate::terrain::{NoFloor, PlatformState};
use crate::{CustomLink, LinkKind, NavigationLayers, Workers};

use changes::Change;
use trial::{Trial, Trials};

/// Changes that are named after the smallest.
const MAX_OTHERS: usize = 3;
/// Surfaces up to which changes are tried together. Such a bake costs hundreds of plain ones.
const MAX_SURFACES_TO_COMBINE: usize = 2000;

/// Two points, and the level and the walker that they are asked about.
#[derive(Clone, Debug)]
pub struct Question {
    /// As it was baked, with no custom links.
    pub graph: Arc<Graph>,
    /// Disabled ones too.
    pub links: Arc<[CustomLink]>,
    pub platforms: Arc<[PlatformState]>,
    pub layers: NavigationLayers,
    /// In the graph's frame. The answer is in the world's.
    pub from: Vec2,
    pub to: Vec2,
}

/// Why there is no path.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// Where the way ends.
    pub place: Vec2,
    /// Sentences.
    pub lines: Vec<String>,
}

/// Changes that together give `path`, each with how many steps it is taken.
struct Remedy<'a> {
    changes: Vec<(&'a Change, u32)>,
    path: Path,
}

/// A point, as a user would type it.
struct At(Vec2);

impl Question {
    /// `None` if there is a path. Once `is_cancelled` says so, it soon ends, with an answer of no use.
    pub fn explain(
        &self,
        workers: &Workers,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Option<Explanation> {
        let found = self.explain_in_frame(workers, is_cancelled)?;
        Some(Explanation {
            place: self.at(found.place).0,
            ..found
        })
    }

    fn at(&self, point: Vec2) -> At {
        At(self.graph.walker().up().to_world(point))
    }

    fn explain_in_frame(
        &self,
        workers: &Workers,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Option<Explanation> {
        let trials = Trials {
            question: self,
            workers,
            is_cancelled,
        };
        let graph = Trial::of(self).with_links(&self.graph);
        let path = trials.path_on(&graph);
        if path.is_complete {
            return None;
        }
        if let Some(explanation) = self
            .lack_of_floor()
            .or_else(|| self.lack_of_time(&graph, &path))
        {
            return Some(explanation);
        }
        let changes = changes::all(self);
        let mut remedies: Vec<Remedy> = (changes.iter())
            .filter_map(|it| Remedy::least(vec![it], &trials))
            .collect();
        sort_by(&mut remedies, |a, b| a.size().total_cmp(&b.size()));
        let combines = graph.surfaces().len() <= MAX_SURFACES_TO_COMBINE;
        // Bakes with moves are by far the slowest, so it first tries to do without.
        for with_moves in [false, true] {
            if combines && remedies.is_empty() {
                let together = changes.iter().filter(|it| with_moves || !it.is_move());
                remedies.extend(Remedy::least(together.collect(), &trials));
            }
        }
        let Some((best, others)) = remedies.split_first() else {
            let place = path.points.last().copied().unwrap_or(self.from);
            let end = format!(
                "The way ends at {}, short of {}.",
                self.at(place),
                self.at(self.to)
            );
            let reason = if combines {
                "The goal is walled off, or too far for any jump or move. Open a way, or add a NavLink2D."
            } else {
                "No one change gives a path, and the level is too large to try several together. Set the graph's bounds to the part that matters."
            };
            return Some(Explanation {
                place,
                lines: vec![end, reason.into()],
            });
        };
        let place = self.last_reached(&graph, &best.path).unwrap_or(self.from);
        let mut lines = vec![
            format!("The way ends at {}.", self.at(place)),
            format!(
                "The smallest change that gives a path is {}.",
                best.text(self)
            ),
        ];
        lines.extend(
            (others.iter().take(MAX_OTHERS)).map(|it| format!("Another is {}.", it.text(self))),
        );
        Some(Explanation { place, lines })
    }

    fn lack_of_floor(&self) -> Option<Explanation> {
        let graph = &self.graph;
        let fault = |(name, place): (&str, Vec2)| {
            let is_known =
                graph.locate(place).is_some() || graph.deck_below(place, &self.platforms).is_some();
            let lack = graph
                .terrain()
                .floor_for(place, graph.walker().spec().mask)
                .err();
            let reason = match lack.filter(|_| !is_known)? {
                NoFloor::Buried => "is inside the terrain",
                NoFloor::Void => "has no floor below it",
            };
            let lines = vec![format!(
                "The {name}, {}, {reason}. Move it onto a floor.",
                self.at(place)
            )];
            Some(Explanation { place, lines })
        };
        [("start", self.from), ("goal", self.to)]
            .into_iter()
            .find_map(fault)
    }

    /// `path` is as far as the walker gets.
    fn lack_of_time(&self, graph: &Arc<Graph>, path: &Path) -> Option<Explanation> {
        let (moment, filter) = (graph.moment()?, QueryFilter::new(self.layers));
        let (from, to) = (graph.locate(self.from)?, graph.locate(self.to)?);
        Route::untimed(graph, from, to, &filter)?;
        let place = path.points.last().copied().unwrap_or(self.from);
        let reason = if Traffic::new(graph, &moment, filter.pace, self.layers).is_safe(to) {
            "Something that moves never leaves time to get past. Slow it down, give it a longer pause, or raise move_speed."
        } else {
            "Something that moves comes to the goal, so nobody can stay there. Move the goal out of its way."
        };
        Some(Explanation {
            place,
            lines: vec![
                format!("The way ends at {}.", self.at(place)),
                reason.into(),
            ],
        })
    }

    /// The last place on `path`, or on the floor under its next arc, that the walker can get to as
    /// things are.
    fn last_reached(&self, graph: &Arc<Graph>, path: &Path) -> Option<Vec2> {
        let reach = GroundReach::new(graph, graph.locate(self.from)?, self.layers, f64::INFINITY);
        let is_reached = |it: &NavLocation| reach.seconds_at(*it).is_some();
        let points: Vec<Vec2> = along(path, graph.walker().cell / 4.0).collect();
        let (index, last) = points.iter().enumerate().rev().find_map(|(index, feet)| {
            let location = graph
                .location_under(*feet)
                .or_else(|| graph.location_on_ladder(*feet))
                .or_else(|| graph.location_on_face(*feet, graph.walker().footing()));
            Some((index, location.filter(is_reached)?))
        })?;
        let floor = polyline::span(graph.line(last.surface));
        let below = (points[index..].iter())
            .take_while(|it| floor.contains(it.x) && graph.is_floor(last.surface))
            .map(|it| NavLocation { x: it.x, ..last });
        Some(graph.position(below.take_while(is_reached).last().unwrap_or(last)))
    }
}

impl<'a> Remedy<'a> {
    /// As few of `changes` as give a path, each taken no further than it must be.
    fn least(changes: Vec<&'a Change>, trials: &Trials) -> Option<Self> {
        let mut changes: Vec<_> = changes.into_iter().map(|it| (it, it.steps)).collect();
        let mut path = trials.path_with(&changes)?;
        // The largest changes are listed last, and are the first to be done without.
        let spare = if changes.len() > 1 { changes.len() } else { 0 };
        for index in (0..spare).rev() {
            let change = changes.remove(index);
            match trials.path_with(&changes) {
                Some(without) => path = without,
                None => changes.insert(index, change),
            }
        }
        for index in 0..changes.len() {
            let (mut too_few, mut enough) = (0, changes[index].1);
            while enough - too_few > 1 {
                changes[index].1 = too_few.midpoint(enough);
                match trials.path_with(&changes) {
                    Some(found) => (path, enough) = (found, changes[index].1),
                    None => too_few = changes[index].1,
                }
            }
            changes[index].1 = enough;
        }
        Some(Self { changes, path })
    }

    fn size(&self) -> f64 {
        self.changes.iter().map(|(it, steps)| it.size(*steps)).sum()
    }

    fn text(&self, question: &Question) -> String {
        let texts = (self.changes.iter()).map(|(it, steps)| it.text(*steps, &self.path, question));
        texts.collect::<Vec<_>>().join(", together with ")
    }
}

/// Points on `path` at most `spacing` pixels apart. A custom link has only its ends.
fn along(path: &Path, spacing: f64) -> impl Iterator<Item = Vec2> {
    let legs = polyline::segments(&path.points).zip(&path.kinds);
    let points = legs.flat_map(move |((a, b), kind)| {
        let count = if *kind == LinkKind::Custom {
            1
        } else {
            (a.distance(b) / spacing).ceil() as u32
        };
        (0..count).map(move |index| a.lerp(b, f64::from(index) / f64::from(count)))
    });
    points.chain(path.points.last().copied())
}

impl fmt::Display for Explanation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.lines.join(" "))
    }
}

impl fmt::Display for At {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let point = self.0.round() + Vec2::ZERO;
        write!(formatter, "({}, {})", point.x, point.y)
    }
}
