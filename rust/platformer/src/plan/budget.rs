//! Spreads a crowd's searches over several ticks. It counts work, not time, so that a game plays
//! the same on every machine. Each thread has its own count.

use std::cell::Cell;

/// Links that one tick's searches look at before agents have to wait: about half a millisecond.
const BUDGET: u64 = 12_000;
/// What a search costs besides, in links.
const OVERHEAD: u64 = 60;
/// For each of this many ticks that an agent has waited it may overdraw by one more budget, so
/// that those who come last in a tick get their turn.
const PATIENCE: u64 = 8;

thread_local! {
    static TICK: Cell<u64> = const { Cell::new(0) };
    static SPENT: Cell<u64> = const { Cell::new(0) };
    static SEARCHES: Cell<u64> = const { Cell::new(0) };
}

/// One agent's place in the queue.
#[derive(Debug, Default)]
pub(crate) struct Ticket {
    ticks_waited: u64,
}

impl Ticket {
    pub fn is_served(&mut self) -> bool {
        let is_served = SPENT.get() < BUDGET + BUDGET * self.ticks_waited / PATIENCE;
        self.ticks_waited = if is_served { 0 } else { self.ticks_waited + 1 };
        is_served
    }
}

/// Renews the budget if `tick` is another than at the last call.
pub fn enter_tick(tick: u64) {
    if TICK.replace(tick) != tick {
        SPENT.set(0);
        super::shared::expire(tick);
    }
}

pub(super) fn tick() -> u64 {
    TICK.get()
}

/// How many searches there have been since the last call.
pub fn take_searches() -> u64 {
    SEARCHES.take()
}

/// Counts work that is as much as looking at this many links.
pub(crate) fn spend(links: u64) {
    SPENT.set(SPENT.get() + links);
}

pub(crate) fn count_search(links: u64) {
    SPENT.set(SPENT.get() + OVERHEAD + links);
    SEARCHES.set(SEARCHES.get() + 1);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crowd_that_wants_too_much_is_spread_out_and_the_last_still_gets_its_turn() {
        let mut tickets: Vec<(Ticket, u32)> = (0..500).map(|_| Default::default()).collect();
        take_searches();
        for tick in 1..=120 {
            enter_tick(tick);
            for (ticket, served) in &mut tickets {
                if ticket.is_served() {
                    count_search(BUDGET / 10);
                    *served += 1;
                }
            }
            assert!(take_searches() <= 100);
        }
        assert!(tickets.iter().all(|(_, served)| *served > 0));
    }
}
