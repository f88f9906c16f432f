//! Buffs and slows.

use std::collections::BTreeMap;

#[derive(Default)]
pub struct Modifiers {
    /// Sorted, so that peers which add them in different orders round their sums alike.
    by_id: BTreeMap<String, (f64, f64)>,
}

impl Modifiers {
    pub fn set(&mut self, id: String, flat: f64, percent: f64) {
        self.by_id.insert(id, (flat, percent));
    }

    pub fn remove(&mut self, id: &str) {
        self.by_id.remove(id);
    }

    pub fn apply(&self, base: f64) -> f64 {
        let (flat, percent) = (self.by_id.values())
            .fold((0.0, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
        // Each factor by itself, or two strong slows would multiply to a buff.
        (base + flat).max(0.0) * (1.0 + percent / 100.0).max(0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flats_add_before_percents_and_an_id_replaces_itself() {
        let mut modifiers = Modifiers::default();
        modifiers.set("boots".into(), 9.0, 9.0);
        modifiers.set("boots".into(), 1.0, 20.0);
        modifiers.set("haste".into(), 0.0, 30.0);
        assert_eq!(modifiers.apply(5.0), 9.0);
        modifiers.remove("boots");
        assert_eq!(modifiers.apply(5.0), 6.5);
    }

    #[test]
    fn two_slows_past_zero_do_not_make_a_buff() {
        let mut modifiers = Modifiers::default();
        modifiers.set("web".into(), -10.0, -300.0);
        assert_eq!(modifiers.apply(5.0), 0.0);
    }
}
