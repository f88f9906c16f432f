//! A body on a custom link. Nothing steers it meanwhile: the caller calls [`Agent::cross`] on each
//! tick, in place of stepping and observing.

use crate::geometry::Vec2;
use crate::margins;
use crate::plan::Path;
use crate::traversal::LinkKind;
use crate::traversal::link::{Passage, Transport};

use super::base::{Agent, Locomotion};
use super::order::{Event, Outcome};

/// Pixels from a link's end within which a script has left the body there.
const AT_END: f64 = 0.5;

/// The link that a body is on.
#[derive(Debug)]
pub(crate) struct Crossing {
    pub passage: Passage,
    seconds: f64,
}

/// Where a body is when a link gives it back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exit {
    AtEnd,
    Elsewhere,
    /// No further on, after the link with this id.
    Failed(u64),
}

impl<L: Locomotion> Agent<L> {
    pub fn is_on_link(&self) -> bool {
        self.crossing.is_some()
    }

    /// The id of the link on which the game has the body.
    pub fn script_link(&self) -> Option<u64> {
        let passage = &self.crossing.as_ref()?.passage;
        (passage.settings.transport == Transport::Script).then_some(passage.link)
    }

    /// One tick on a link. Gives where the feet are to glide to, through anything.
    pub fn cross(&mut self, feet: Vec2, dt: f64) -> Option<Vec2> {
        self.sit_out(dt);
        let crossing = self.crossing.as_mut()?;
        crossing.seconds += dt;
        let (passage, seconds) = (crossing.passage, crossing.seconds);
        let [from, to] = [passage.from, passage.to].map(|it| it - Vec2::Y * margins::PUT_DOWN);
        match passage.settings.transport {
            Transport::Script if seconds < passage.settings.timeout => {}
            Transport::Script => self.finish_link(feet),
            Transport::Glide if seconds < passage.seconds() => {
                return Some(self.up.to_world(from.lerp(to, seconds / passage.seconds())));
            }
            Transport::Glide | Transport::Teleport => {
                self.relocation = Some(to);
                self.leave_link(Exit::AtEnd, to);
            }
        }
        None
    }

    /// Takes the body back from the game, which has left it at `feet`. A link that has left it nearer
    /// the start than the end has failed, so that a door that stays shut is not tried for ever.
    pub fn finish_link(&mut self, feet: Vec2) {
        let Some(crossing) = self
            .crossing
            .as_ref()
            .filter(|_| self.script_link().is_some())
        else {
            return;
        };
        let Passage { link, from, to, .. } = crossing.passage;
        let feet = self.up.to_frame(feet);
        let exit = if feet.distance(to) <= AT_END {
            Exit::AtEnd
        } else if feet.distance(to) < feet.distance(from) {
            Exit::Elsewhere
        } else {
            Exit::Failed(link)
        };
        self.leave_link(exit, feet);
    }

    /// Cuts any link short, where the body is.
    pub fn abandon_link(&mut self) {
        self.leave_link(Exit::Elsewhere, Vec2::ZERO);
    }

    pub(crate) fn enter_link(&mut self, passage: Passage) {
        self.crossing = Some(Crossing {
            passage,
            seconds: 0.0,
        });
        self.show(L::ON_LINK);
        let way = passage.to.x - passage.from.x;
        if passage.settings.transport == Transport::Glide && way.abs() > 1.0 {
            self.face(way.signum() as i8);
        }
        self.events.push_back(Event::LinkEntered(passage));
        let [from, to] = [passage.from, passage.to].map(|it| self.up.to_world(it));
        let reached = Event::LinkReached(Passage {
            from,
            to,
            ..passage
        });
        self.events.extend(self.script_link().map(|_| reached));
    }

    /// Where a body at `feet` goes on from: there, or the end of the link that it is on.
    pub fn beyond_link(&self, feet: Vec2) -> Vec2 {
        self.crossing.as_ref().map_or(feet, |it| it.passage.to)
    }

    /// `path`, after the rest of any link that the body is on.
    pub(crate) fn after_link(&self, path: Path, feet: Vec2) -> Path {
        match &self.crossing {
            Some(it) if !path.points.is_empty() => path.after(
                LinkKind::Custom,
                &[feet],
                (it.passage.seconds() - it.seconds).max(0.0),
            ),
            Some(_) | None => path,
        }
    }

    fn leave_link(&mut self, exit: Exit, feet: Vec2) {
        let Some(crossing) = self.crossing.take() else {
            return;
        };
        self.events.push_back(Event::LinkExited(crossing.passage));
        let attempt = self.order.as_mut().map(|order| &mut order.attempt);
        if !self.locomotion.leave_link(exit, attempt) {
            self.dead_end = Some(feet);
            self.conclude(Outcome::Stuck);
        }
        self.show(L::State::default());
    }
}
