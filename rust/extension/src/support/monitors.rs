//! The figures in the debugger's Monitors tab.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use godot::classes::{Engine, Performance};
use godot::prelude::*;
use surefoot_platformer::budget;

use super::tick_rate;

const NAMES: [&str; 3] = [
    "Surefoot/Agents",
    "Surefoot/Path queries per second",
    "Surefoot/Time per tick (ms)",
];
/// Physics ticks over which each figure is a mean.
const WINDOW: u64 = 15;

static AGENT_TICKS: AtomicU64 = AtomicU64::new(0);
static QUERIES: AtomicU64 = AtomicU64::new(0);
static NANOSECONDS: AtomicU64 = AtomicU64::new(0);
/// The tick at which the window began, and the figures of the one before.
static FIGURES: Mutex<(u64, [f64; 3])> = Mutex::new((0, [0.0; 3]));

/// Counts the time until it is dropped.
pub struct Stopwatch(Instant);

impl Stopwatch {
    pub fn start() -> Self {
        Self(Instant::now())
    }
}

impl Drop for Stopwatch {
    fn drop(&mut self) {
        NANOSECONDS.fetch_add(self.0.elapsed().as_nanos() as u64, Relaxed);
    }
}

/// Counts one physics tick of one agent, and its searches against that tick's budget.
pub fn begin_agent_tick() -> Stopwatch {
    count_agent_ticks(1);
    begin_ticks(Engine::singleton().get_physics_frames())
}

/// The same for ticks in this physics frame that are counted with [`count_agent_ticks`].
pub fn begin_ticks(frame: u64) -> Stopwatch {
    budget::enter_tick(frame);
    Stopwatch::start()
}

pub fn count_agent_ticks(count: u64) {
    AGENT_TICKS.fetch_add(count, Relaxed);
}

pub fn count_queries(count: u64) {
    QUERIES.fetch_add(count, Relaxed);
}

pub fn add() {
    for (index, name) in NAMES.into_iter().enumerate() {
        let read =
            move |_: &[&Variant]| FIGURES.lock().unwrap_or_else(PoisonError::into_inner).1[index];
        Performance::singleton().add_custom_monitor(name, &Callable::from_fn(name, read));
    }
}

pub fn remove() {
    let mut performance = Performance::singleton();
    for name in NAMES {
        if performance.has_custom_monitor(name) {
            performance.remove_custom_monitor(name);
        }
    }
}

/// To be called between frames.
pub fn update() {
    let now = Engine::singleton().get_physics_frames();
    let mut figures = FIGURES.lock().unwrap_or_else(PoisonError::into_inner);
    let ticks = now - figures.0;
    if ticks >= WINDOW {
        count_queries(budget::take_searches());
        let [agents, queries, nanoseconds] = [&AGENT_TICKS, &QUERIES, &NANOSECONDS]
            .map(|sum| sum.swap(0, Relaxed) as f64 / ticks as f64);
        *figures = (
            now,
            [
                agents.round(),
                queries * f64::from(tick_rate::get()),
                nanoseconds / 1e6,
            ],
        );
    }
}
