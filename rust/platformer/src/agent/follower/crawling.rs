//! The follower on a wall or a ceiling. It is in [`Phase::Climbing`] there, with a [`Grip`].

use crate::agent::tick::Tick;
use crate::geometry::{Span, Vec2};
use crate::graph::{Graph, NavLocation};
use crate::motor::{Body, Motion};
use crate::traversal::{LinkKind, crawl};

use super::{PathFollower, Phase, Report};

/// Pixels from its hold at which the body has been held up, and goes on from where it is.
const LAG: f64 = 0.5;
/// Pixels along a face within which a place has been reached.
const NEAR_ENOUGH: f64 = 0.02;

/// The place on a face that a crawler holds on to, is about to catch, or is just stepping off.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grip {
    pub point: Vec2,
    normal: Vec2,
    /// 1 if it went clockwise round the solid in this tick, -1 for the other way, or zero.
    pub heading: f64,
}

impl Grip {
    /// `None` unless `location` is on a face.
    pub fn at(graph: &Graph, location: NavLocation) -> Option<Self> {
        let face = graph.face(location.surface)?;
        let distance = location.x / graph.crawl_scale();
        Some(Self {
            point: face.point_at(distance),
            normal: face.normal_at(distance),
            heading: 0.0,
        })
    }
}

impl PathFollower {
    /// Points away from the wall or ceiling that the body holds on to.
    pub fn face_normal(&self) -> Option<Vec2> {
        let grip = self.grip().filter(|_| !self.is_on_arc());
        grip.map(|it| it.normal)
    }

    /// Takes hold of a face within `reach` pixels, unless the body is on a floor. Says whether it has.
    pub fn take_hold(&mut self, graph: &Graph, body: &Body, reach: f64) -> bool {
        let near = graph.location_on_face(body.feet, reach);
        // Past the end of a floor, it would fall. At the foot of a wall, it would not.
        let is_needed = |grip: &Grip| {
            graph.location_under(body.feet).is_none_or(|floor| {
                (floor.x - graph.extent(floor.surface).clamp(floor.x)) * grip.normal.x > 0.0
            })
        };
        let Some(grip) = near.and_then(|it| Grip::at(graph, it)).filter(is_needed) else {
            return false;
        };
        self.release(Vec2::ZERO);
        (self.phase, self.grip) = (Phase::Climbing, Some(grip));
        true
    }

    /// Falls from any face, and does not catch the one that it is jumping for.
    pub fn lose_grip(&mut self) {
        if self.grip().is_some() {
            self.release(self.velocity);
        }
    }

    /// Lets go of a face that a new graph does not have, and moves with one that is a little off.
    pub(super) fn check_grip(&mut self, graph: Option<&Graph>) {
        let Some(old) = self.grip() else { return };
        let location = |it: &Graph| it.location_on_face(old.point, it.walker().footing());
        match graph.and_then(|graph| Grip::at(graph, location(graph)?)) {
            Some(grip) => self.grip = Some(grip),
            None => self.lose_grip(),
        }
    }

    pub(super) fn grip(&self) -> Option<Grip> {
        (self.grip).filter(|_| matches!(self.phase, Phase::Climbing | Phase::OnLink(..)))
    }

    /// Where in `graph` it holds on, or is about to.
    pub(super) fn location_held(&self, graph: &Graph) -> Option<NavLocation> {
        graph.location_on_face(self.grip()?.point, graph.walker().footing())
    }

    pub(super) fn steer_on_face(
        &mut self,
        body: &Body,
        stand_off: f64,
        tick: &Tick,
    ) -> (Motion, Option<LinkKind>) {
        while let Some((route, at)) = &self.plan {
            let (graph, x) = (&route.graph, at.x);
            let scale = graph.crawl_scale();
            let target = match route.links.front() {
                Some(link) => graph.link_ends(*link).start_x,
                None => Span::at(route.goal.x).grown(stand_off * scale).clamp(x),
            };
            if (target - x).abs() > NEAR_ENOUGH * scale {
                return (self.crawl_by(target - x, body, tick), None);
            } else if route.links.is_empty() {
                self.is_at_goal = true;
                break;
            }
            // A seam is passed at once. Getting off is part of the crawl, which the game has been told of.
            if let Some(kind) = self.begin_link(x, None, tick) {
                let begun = Some(kind).filter(|it| *it != LinkKind::Crawl);
                return (self.coast(body, None, tick), begun);
            }
        }
        (self.coast(body, None, tick), None)
    }

    /// One tick along the route's face, by at most `way` along its x.
    pub(super) fn crawl_by(&mut self, way: f64, body: &Body, tick: &Tick) -> Motion {
        if let Some((route, at)) = &mut self.plan
            && let Some(face) = route.graph.face(at.surface)
        {
            let scale = route.graph.crawl_scale();
            let step = Span::at(0.0).grown(crawl::stride(tick)).clamp(way / scale);
            at.x = face.straight_run(at.x / scale, at.x / scale + step) * scale;
            let heading = if step == 0.0 { 0.0 } else { step.signum() };
            self.grip = Grip::at(&route.graph, *at).map(|it| Grip { heading, ..it });
        }
        crawl::motion_to(self.grip.map_or(body.feet, |it| it.point), body, tick)
    }

    /// One tick of staying where it holds on. `None` unless it is on a face.
    pub(super) fn cling(&mut self, body: &Body, tick: &Tick) -> Option<Motion> {
        let grip = self.grip.as_mut()?;
        grip.heading = 0.0;
        Some(crawl::motion_to(grip.point, body, tick))
    }

    pub(super) fn observe_crawl(
        &mut self,
        moved: Vec2,
        motion: &Motion,
        body: &Body,
        tick: &Tick,
    ) -> Option<Report> {
        self.velocity = Vec2::ZERO;
        let grip = self.grip?;
        let slack = LAG + body.feet.abs().max_element() * 2.0 * f64::from(f32::EPSILON);
        if body.feet.distance(grip.point) > slack {
            let regained = self.regain_grip(body, tick);
            self.grip = regained.map(|it| Grip {
                heading: grip.heading,
                ..it
            });
            if regained.is_none() {
                let had_route = self.plan.is_some();
                return self.abandon(body).filter(|_| had_route);
            }
        }
        if self.is_at_goal {
            return Some(Report::Arrived);
        }
        let asked = motion.velocity * tick.dt * grip.heading.abs();
        let is_blocked = self.stall.is_blocked(asked, moved, tick.dt);
        let (_, at) = self.plan.as_ref()?;
        is_blocked.then_some(Report::Blocked(*at, grip.heading))
    }

    /// Where the body holds on after something has kept it from its hold. `None` if it is pushed off.
    fn regain_grip(&mut self, body: &Body, tick: &Tick) -> Option<Grip> {
        let footing = tick.walker.footing();
        let grip = match &mut self.plan {
            Some((route, at)) => {
                *at = route.graph.location_at(at.surface, body.feet);
                Grip::at(&route.graph, *at)
            }
            None => {
                let graph = tick.map.graph()?;
                Grip::at(graph, graph.location_on_face(body.feet, footing)?)
            }
        };
        grip.filter(|it| it.point.distance(body.feet) <= footing)
    }
}
