use super::{Agent, Event};

impl Agent {
    /// Turns to face left (-1) or right (1), until it next moves the other way.
    pub fn face(&mut self, direction: i8) {
        if std::mem::replace(&mut self.facing, direction) != direction {
            self.events.push_back(Event::FacingChanged(direction));
        }
    }
}
