//! The running count of passed and failed checks.

use std::fmt;
use std::ops::AddAssign;

use anyhow::Result;

/// How many tests and checks have passed and failed so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub passed: usize,
    pub failed: usize,
}

impl Tally {
    /// Counts and prints one check.
    pub fn record(&mut self, name: &str, outcome: Result<()>) {
        if self.require(name, outcome).is_some() {
            self.passed += 1;
            println!("PASS {name}");
        }
    }

    /// For a step that checks depend on: only its failure counts.
    pub fn require<T>(&mut self, name: &str, outcome: Result<T>) -> Option<T> {
        outcome
            .inspect_err(|error| {
                self.failed += 1;
                println!("FAIL {name}: {error:#}");
            })
            .ok()
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.passed += other.passed;
        self.failed += other.failed;
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} passed, {} failed", self.passed, self.failed)
    }
}
