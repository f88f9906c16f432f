//! Which agents get a graph of their own, and which that of their class.

use surefoot_platformer::WalkerSpec;

use super::NavGraph2D;
use super::cache::GraphCache;
use crate::platformer::scene::DEFAULT_CELL_SIZE;

/// Variations of one kind of walker that each get a graph of their own.
const HANDFUL: usize = 4;

/// The classes that a cache has graphs for.
#[derive(Default)]
pub struct Classes {
    specs: Vec<WalkerSpec>,
    /// Of the level as it was last read.
    pub cell_size: Option<f64>,
}

impl NavGraph2D {
    /// What to bake for an agent of `spec`: that itself, or its class once there are many like it.
    pub fn spec_to_share(&mut self, spec: WalkerSpec) -> WalkerSpec {
        let cell = self.classes.cell_size.unwrap_or(DEFAULT_CELL_SIZE);
        self.classes.choose(spec, cell, &self.cache)
    }

    #[cfg(feature = "probe")]
    pub fn graph_count(&self) -> usize {
        self.cache.handles().count()
    }
}

impl Classes {
    fn choose(&mut self, spec: WalkerSpec, cell: f64, cache: &GraphCache) -> WalkerSpec {
        let has = |spec: &WalkerSpec| cache.handles().any(|it| it.spec == *spec);
        let Some(class) = (!has(&spec)).then(|| spec.class(cell)).flatten() else {
            return spec;
        };
        self.specs.retain(has);
        if let Some(known) = self.specs.iter().find(|it| it.is_same_class(&class, cell)) {
            return known.clone();
        }
        let variations = cache
            .in_use()
            .filter(|it| it.spec.is_variation_of(&spec, cell));
        if variations.count() < HANDFUL {
            return spec;
        }
        self.specs.push(class.clone());
        class
    }
}
