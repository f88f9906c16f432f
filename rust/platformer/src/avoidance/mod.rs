//! Agents among agents: where each is to stand, how fast it may go, and whose turn it is.
//!
//! Each agent posts its status to a [`Crowd`] at the end of its tick. Once a tick, the crowd looks at
//! all of them together and leaves advice for each, which the agent reads before it moves. So the order
//! in which agents are ticked does not matter, and no two take the same place.

mod advice;
mod claims;
mod floors;
mod gatherings;
mod grid;
mod headway;
mod hop;
mod impasse;
mod lineup;
mod member;
mod rings;
mod solid;
#[cfg(test)]
mod tests;

pub(crate) use advice::{Advice, Company, Place, Turn};
pub(crate) use hop::Hop;
pub(crate) use member::{Activity, Destination, Footwork, Intent, Medium, SingleLane, Status};
pub use member::{Solidity, Traits};

use crate::agent::{Agent, Locomotion};

use claims::Claims;
use floors::FloorCache;
use member::{Member, Memory};

/// Ticks from one look at what changes slowly, such as zones, to the next.
const REVIEW_INTERVAL: u64 = 15;

/// The agents of one world that keep their distance from each other.
#[derive(Default)]
pub struct Crowd {
    entries: Vec<Entry>,
    vacant: Vec<usize>,
    floors: FloorCache,
    /// The caller's number for the present tick, and how many there have been.
    frame: Option<u64>,
    ticks: u64,
}

/// One agent's entry in a [`Crowd`].
#[derive(Debug)]
pub struct MemberId(usize);

#[derive(Default)]
struct Entry {
    /// `None` unless the agent has moved, or stood, since the crowd last looked.
    status: Option<Status>,
    memory: Memory,
    advice: Advice,
}

impl Crowd {
    pub fn join(&mut self) -> MemberId {
        MemberId(self.vacant.pop().unwrap_or_else(|| {
            self.entries.push(Entry::default());
            self.entries.len() - 1
        }))
    }

    pub fn leave(&mut self, id: MemberId) {
        self.entries[id.0] = Entry::default();
        self.vacant.push(id.0);
    }

    /// Works out everyone's advice, if `frame` is another than at the last call.
    pub fn enter_tick(&mut self, frame: u64, dt: f64) {
        if self.frame.replace(frame) == Some(frame) {
            return;
        }
        self.ticks += 1;
        let is_review = self.ticks.is_multiple_of(REVIEW_INTERVAL);
        if is_review {
            self.floors = FloorCache::default();
        }
        let mut members = Vec::with_capacity(self.entries.len());
        for (id, entry) in self.entries.iter_mut().enumerate() {
            entry.advice = Advice::default();
            let memory = std::mem::take(&mut entry.memory);
            members.extend((entry.status.take()).map(|status| Member::new(id, status, memory, dt)));
        }
        let mut claims = Claims::of_those_who_stand(&mut members);
        for gathering in gatherings::find(&members) {
            match members[gathering.members[0]].medium.clone() {
                Medium::Ground(graph) => {
                    lineup::arrange(
                        &gathering,
                        &graph,
                        &mut members,
                        &mut claims,
                        &mut self.floors,
                    );
                }
                Medium::Air(air) => {
                    rings::arrange(&gathering, &air, &mut members, &mut claims, is_review);
                }
            }
        }
        headway::keep(&mut members);
        solid::arrange(&mut members, &mut self.floors, dt);
        for member in members {
            let entry = &mut self.entries[member.id];
            (entry.memory, entry.advice) = (member.memory, member.advice);
        }
    }

    /// To be called before the agent steps.
    pub fn advise<L: Locomotion>(&mut self, id: &MemberId, traits: Traits, agent: &mut Agent<L>) {
        agent.company.traits = Some(traits);
        agent.company.advice = std::mem::take(&mut self.entries[id.0].advice);
    }

    /// To be called after the agent has observed its move.
    pub fn hear<L: Locomotion>(&mut self, id: &MemberId, agent: &mut Agent<L>) {
        self.entries[id.0].status = agent.company.status.take();
    }
}
