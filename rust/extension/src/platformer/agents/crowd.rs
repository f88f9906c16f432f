//! What agents do differently when there are many of them.
//!
//! A notification from the engine costs more than all that an agent with no body, or one at rest, does
//! in a tick. So in a crowd their own processing is off, and one loop ticks them after the other nodes.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use godot::classes::Engine;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use super::walking::Sleep;
use crate::support::monitors;

/// Fewer agents keep their places in the tree's order of processing, and never rest.
const LEAST_CROWD: usize = 64;

static POPULATION: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static BATCH: RefCell<Batch> = RefCell::default();
}

/// Counts an agent as being in a tree, until it is dropped.
pub struct Headcount(());

/// An agent's place in the loop, which it leaves by dropping this on the main thread.
pub struct Seat(Rc<IsCalled>);

/// Whether the agent has been called, on any thread, since its last tick.
type IsCalled = AtomicBool;

/// One physics tick, as all agents share it.
#[derive(Clone, Copy)]
pub struct Frame {
    pub number: u64,
    pub delta: f64,
}

#[derive(Default)]
struct Batch {
    members: Vec<Member>,
    is_scheduled: bool,
}

struct Member {
    seat: Rc<IsCalled>,
    tick: Box<dyn FnMut(Frame, f64) -> Option<Sleep>>,
    sleep: Option<Sleep>,
    /// Seconds since its last tick.
    slept: f64,
}

impl Headcount {
    pub fn new() -> Self {
        POPULATION.fetch_add(1, Relaxed);
        Self(())
    }
}

impl Drop for Headcount {
    fn drop(&mut self) {
        POPULATION.fetch_sub(1, Relaxed);
    }
}

impl Frame {
    pub fn of(node: &Node) -> Self {
        Self {
            number: Engine::singleton().get_physics_frames(),
            delta: node.get_physics_process_delta_time(),
        }
    }
}

pub fn is_crowded() -> bool {
    POPULATION.load(Relaxed) >= LEAST_CROWD && godot::init::is_main_thread()
}

/// Has `tick` called on every physics tick for as long as the seat is kept, but for those that the
/// sleep which it returns lasts through. It is given the seconds that it has slept.
pub fn join(tick: impl FnMut(Frame, f64) -> Option<Sleep> + 'static) -> Seat {
    let seat = Rc::<IsCalled>::default();
    BATCH.with_borrow_mut(|batch| {
        batch.members.push(Member {
            seat: seat.clone(),
            tick: Box::new(tick),
            sleep: None,
            slept: 0.0,
        });
        batch.schedule();
    });
    Seat(seat)
}

impl Seat {
    pub fn wake(&self) {
        self.0.store(true, Relaxed);
    }
}

impl Member {
    fn run(&mut self, frame: Frame) {
        let is_asleep = |it: &Sleep| !self.seat.load(Relaxed) && it.lasts(frame.number);
        if self.sleep.as_ref().is_some_and(is_asleep) {
            self.slept += frame.delta;
            monitors::count_agent_ticks(1);
        } else {
            self.sleep = (self.tick)(frame, std::mem::take(&mut self.slept));
            self.seat.store(false, Relaxed);
        }
    }

    fn is_seated(&self) -> bool {
        Rc::strong_count(&self.seat) > 1
    }
}

impl Batch {
    fn schedule(&mut self) {
        if !self.is_scheduled
            && !self.members.is_empty()
            && let Some(mut tree) = Engine::singleton().get_main_loop()
        {
            self.is_scheduled = true;
            let callable = Callable::from_fn("Surefoot crowd", |_| run());
            let flags = ConnectFlags::ONE_SHOT | ConnectFlags::DEFERRED;
            tree.connect_flags("physics_frame", &callable, flags);
        }
    }
}

/// Scripts run in here, and may add or free any member.
fn run() {
    let mut members = BATCH.take().members;
    let tree = Engine::singleton().get_main_loop();
    let root = tree.and_then(|it| it.try_cast::<SceneTree>().ok()?.get_root());
    if let Some(frame) = root.map(|root| Frame::of(&root)) {
        let _stopwatch = monitors::begin_ticks(frame.number);
        for member in &mut members {
            if member.is_seated() {
                member.run(frame);
            }
        }
    }
    members.retain(Member::is_seated);
    BATCH.with_borrow_mut(|batch| {
        members.append(&mut batch.members);
        batch.members = members;
        batch.schedule();
    });
}
