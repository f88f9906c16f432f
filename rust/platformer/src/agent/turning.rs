//! An agent whose up is another. All that it keeps, and all in a tick, is in the frame of that up. Its
//! orders, answers and events are in the world's.

use crate::geometry::Up;

use super::base::{Agent, Locomotion};
use super::order::{Goal, Order};

impl<L: Locomotion> Agent<L> {
    pub fn up(&self) -> Up {
        self.up
    }

    /// Another one than it has makes it let go, and start on its order afresh.
    pub fn set_up(&mut self, up: Up) {
        let turn = up.after(std::mem::replace(&mut self.up, up));
        if turn.is_upright() {
            return;
        }
        self.release(None);
        let places = self.dead_end.iter_mut().chain(&mut self.relocation);
        let ends =
            (self.crossing.iter_mut()).flat_map(|it| [&mut it.passage.from, &mut it.passage.to]);
        places.chain(ends).for_each(|it| *it = turn.to_frame(*it));
        if let Some(order) = &mut self.order {
            let mut turned = Order::new(order.goal);
            if let Goal::Point { point, .. } | Goal::Dash { point, .. } = &mut turned.goal {
                *point = turn.to_frame(*point);
            }
            turned.queue = order.queue.iter().map(|it| turn.to_frame(*it)).collect();
            *order = turned;
        }
    }
}
