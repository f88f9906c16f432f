//! The one place from which a mover tells the game what has happened.

use godot::prelude::*;
use surefoot_topdown::unit::Event;

use super::Driver;
use crate::support::reentry;
use crate::topdown::checks::Checks;

/// The events that have yet to go out.
#[derive(Default)]
pub struct Outbox {
    /// Each ending has the callback of its order.
    events: Vec<(Event, Option<Callable>)>,
    is_in_replaced_handler: bool,
}

impl Outbox {
    pub fn is_empty(&self) -> bool {
        self.events.is_empty()
    }
}

impl Driver<'_> {
    /// Takes the core's events, before any script can give the next order. Returns the last ending.
    pub(super) fn collect_events(&mut self) -> Option<surefoot_topdown::mover::Outcome> {
        let mut ending = None;
        while let Some(event) = self.unit.take_event() {
            let mut callback = None;
            if let Event::Finished(outcome) = event {
                (ending, callback, self.target) = (Some(outcome), self.on_arrived.take(), None);
            }
            self.outbox.events.push((event, callback));
        }
        ending
    }

    /// Emits the events from the `first` on. A method that a script calls emits only its own.
    pub(super) fn emit_events(&mut self, first: usize) {
        self.collect_events();
        let first = first.min(self.outbox.events.len());
        for (event, callback) in self.outbox.events.split_off(first) {
            self.emit_event(event, callback);
        }
    }

    pub(super) fn event_count(&self) -> usize {
        self.outbox.events.len()
    }

    fn emit_event(&mut self, event: Event, callback: Option<Callable>) {
        let dimension = self.dimension();
        match event {
            // A handler that gives another order would otherwise recurse for ever.
            Event::Replaced if self.outbox.is_in_replaced_handler => {
                self.outbox.events.push((event, None))
            }
            Event::Replaced => {
                self.outbox.is_in_replaced_handler = true;
                self.emit("order_replaced", &[]);
                self.outbox.is_in_replaced_handler = false;
            }
            Event::WaypointReached(position) => {
                self.emit("waypoint_reached", &[dimension.to_variant(position)])
            }
            Event::LinkReached { id, from, to } => {
                let link = InstanceId::try_from_i64(id as i64)
                    .and_then(|it| Gd::<Node>::try_from_instance_id(it).ok());
                self.emit(
                    "link_reached",
                    &[
                        link.to_variant(),
                        dimension.to_variant(from),
                        dimension.to_variant(to),
                    ],
                );
            }
            Event::Finished(outcome) => {
                if outcome.is_arrival() {
                    self.emit("arrived", &[]);
                    if let Some(callback) = callback
                        .filter(|it| it.is_valid() && !reentry::is_freed(self.node().instance_id()))
                    {
                        self.call_out(|| callback.call(&[]));
                    }
                }
                self.emit("move_finished", vslice![outcome as i32]);
            }
        }
    }
}
