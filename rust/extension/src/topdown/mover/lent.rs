//! A mover's state, which it lends to the batch between its own ticks.

use std::cell::OnceCell;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use godot::classes::Engine;
use godot::prelude::*;

use super::{MoverState, Properties, batch};

/// Any use of the state takes it back. The batch then leaves the next tick to the mover itself.
#[derive(Default)]
pub struct Lent {
    home: OnceCell<Box<MoverState>>,
    seat: Option<Seat>,
}

/// A mover's place in the batch. No script may run while it is locked.
#[derive(Clone, Default)]
pub struct Seat(Arc<Mutex<Option<Loan>>>);

/// A lent state, with the properties as they were then.
pub struct Loan {
    pub state: Box<MoverState>,
    pub properties: Properties,
}

impl Seat {
    pub fn lock(&self) -> MutexGuard<'_, Option<Loan>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// For the batch's handle: whether the mover has dropped its own.
    pub fn is_given_up(&self) -> bool {
        Arc::strong_count(&self.0) == 1
    }
}

impl Lent {
    pub fn is_seated(&self) -> bool {
        self.seat.is_some()
    }

    /// Joins the batch as `mover`, or with None leaves it.
    pub fn change_seat(&mut self, mover: Option<Gd<Node>>) {
        self.left_batch_at = mover
            .is_none()
            .then(|| Engine::singleton().get_physics_frames());
        if let Some(parts) = &mut self.parts {
            parts.habitat.is_batched = mover.is_some();
        }
        let body = self.parts.as_ref().map(|it| it.body.clone());
        self.seat = mover
            .zip(body)
            .map(|(mover, body)| batch::join(mover, body));
    }

    pub fn lend(&mut self, properties: Properties) {
        if let Some((seat, state)) = self
            .seat
            .as_ref()
            .and_then(|it| Some((it, self.home.take()?)))
        {
            *seat.lock() = Some(Loan { state, properties });
        }
    }

    /// For a change that the batch would not notice, as of the properties.
    pub fn recall(&self) {
        self.get();
    }

    fn get(&self) -> &MoverState {
        self.home.get_or_init(|| {
            let loan = self.seat.as_ref().and_then(|it| it.lock().take());
            loan.map(|it| it.state).unwrap_or_default()
        })
    }
}

impl Deref for Lent {
    type Target = MoverState;

    fn deref(&self) -> &MoverState {
        self.get()
    }
}

impl DerefMut for Lent {
    fn deref_mut(&mut self) -> &mut MoverState {
        self.recall();
        self.home.get_mut().expect("it has just been recalled")
    }
}
