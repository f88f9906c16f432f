//! A cache of what something is in each turned frame.

use std::fmt;
use std::sync::{Arc, OnceLock};

use crate::geometry::Up;

/// The turned forms of the value that holds it. A clone is empty, since that is made to be changed.
pub(crate) struct PerUp<T>([OnceLock<Arc<T>>; 4]);

impl<T> PerUp<T> {
    pub fn get(&self, up: Up, make: impl FnOnce() -> T) -> Arc<T> {
        (self.0[up as usize].get_or_init(|| Arc::new(make()))).clone()
    }
}

impl<T> Default for PerUp<T> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<T> Clone for PerUp<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T> fmt::Debug for PerUp<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("PerUp")
    }
}
