//! One loop for the ticks of many units that have no body.
//!
//! A notification from the engine costs more than all that such a unit does in a tick. So in a large
//! crowd their own processing is off, and they lend their state to this loop. It makes the plain
//! moves, and notifies a mover for any tick that takes a search, a signal or a script.

use std::cell::RefCell;

use godot::classes::Engine;
use godot::classes::notify::NodeNotification;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use surefoot_topdown::space::{Vec2, Vec3, resolution};
use surefoot_topdown::tuning::Tuning;
use surefoot_topdown::unit::Step;

use super::decision::{STANDING, Tick};
use super::lent::{Loan, Seat};
use super::{Driver, MoverState};
use crate::support::monitors::{self, Stopwatch};
use crate::topdown::body::Body;
use crate::topdown::checks::Checks;
use crate::topdown::executors::Executor;
use crate::topdown::tuning::MovementTuning;

/// The units of a smaller crowd keep their places in the tree's order of processing.
const LEAST_CROWD: usize = 64;

thread_local! {
    static BATCH: RefCell<Batch> = RefCell::default();
}

#[derive(Default)]
struct Batch {
    members: Vec<Member>,
    is_scheduled: bool,
}

/// Its nodes are alive until the seat is given up.
struct Member {
    mover: Gd<Node>,
    body: Body,
    seat: Seat,
}

/// What the batch has made of one unit's tick.
enum Turn {
    Stood,
    /// The node is to be put there, and turned if a direction is given.
    Moved(Vec3, Option<Vec2>),
    /// The mover has to make the tick, or the rest of it.
    Referred,
}

/// What all units share in one run.
struct Run {
    frame: u64,
    delta: f64,
    speed_signal: StringName,
    /// The last that was read. Most units of a crowd have the same.
    tuning: (Option<InstanceId>, Tuning),
}

impl Driver<'_> {
    pub(super) fn belongs_in_batch(&self) -> bool {
        self.parts().is_some_and(|parts| {
            let habitat = &parts.habitat;
            matches!(parts.executor, Executor::NavMesh(_))
                && godot::init::is_main_thread()
                && (habitat.is_batched
                    || habitat.membership.world.lock().crowd.population() >= LEAST_CROWD)
                && !self.properties().debug_draw
                && self.node().get_physics_process_priority() == 0
        })
    }
}

/// From the next tick on, for as long as the mover keeps the seat.
pub fn join(mover: Gd<Node>, body: Body) -> Seat {
    let seat = Seat::default();
    BATCH.with_borrow_mut(|batch| {
        batch.members.push(Member {
            mover,
            body,
            seat: seat.clone(),
        });
        batch.schedule();
    });
    seat
}

impl Batch {
    fn schedule(&mut self) {
        let tree = Engine::singleton().get_main_loop();
        if let Some(mut tree) = tree.filter(|_| !self.is_scheduled && !self.members.is_empty()) {
            self.is_scheduled = true;
            let callable = Callable::from_fn("Surefoot batch", |_| run());
            tree.connect_flags("physics_frame", &callable, ConnectFlags::ONE_SHOT);
        }
    }
}

/// Scripts run in here, and may add or free any member.
fn run() {
    let mut members = BATCH.take().members;
    let stopwatch = Stopwatch::start();
    let (mut run, mut referred, mut count) = (None, Vec::new(), 0);
    for (index, Member { mover, body, seat }) in members.iter_mut().enumerate() {
        if seat.is_given_up() {
            continue;
        }
        let run = run.get_or_insert_with(|| Run::new(mover));
        let turn = seat.lock().as_mut().and_then(|it| run.tick(mover, it));
        match turn.unwrap_or(Turn::Referred) {
            Turn::Stood => {}
            Turn::Moved(position, direction) => {
                count += 1;
                if let Some(direction) = direction {
                    body.turn_to(direction);
                }
                if !seat.is_given_up() {
                    body.set_position(position);
                }
            }
            Turn::Referred => referred.push(index),
        }
    }
    monitors::count_agent_ticks(count);
    drop(stopwatch);
    for index in referred {
        let Member { mover, seat, .. } = &mut members[index];
        if !seat.is_given_up() && mover.can_process() {
            mover.notify(NodeNotification::INTERNAL_PHYSICS_PROCESS);
        }
    }
    members.retain(|it| !it.seat.is_given_up());
    BATCH.with_borrow_mut(|batch| {
        members.append(&mut batch.members);
        batch.members = members;
        batch.schedule();
    });
}

impl Run {
    fn new(mover: &Node) -> Self {
        Self {
            frame: Engine::singleton().get_physics_frames(),
            delta: mover.get_physics_process_delta_time(),
            speed_signal: "measured_speed_changed".into(),
            tuning: (None, Tuning::DEFAULT),
        }
    }

    /// None leaves the whole tick to the mover.
    fn tick(&mut self, mover: &Gd<Node>, loan: &mut Loan) -> Option<Turn> {
        let (state, properties, delta) = (&mut *loan.state, loan.properties, self.delta);
        let is_quiet = state.outbox.is_empty() && !mover.has_connections(&self.speed_signal);
        let parts = state.parts_mut().filter(|_| is_quiet && delta > 0.0)?;
        parts
            .habitat
            .enter_plain_tick(self.frame, delta)
            .then_some(())?;
        if state.speedometer.is_still() && state.rests(properties.hold_position) {
            return Some(Turn::Stood);
        }
        let parts = state.parts_mut()?;
        let ((from, forward), dimension) = (parts.body.pose(), parts.body.dimension());
        // Anything beyond rounding is a move by the game.
        (from.distance(parts.position) < STANDING + 4.0 * resolution(from)).then_some(())?;
        state.aim_at_target(delta);
        state.notice_map_change(delta);
        let follower = &state.unit.mover;
        (!follower.is_request_due() && !follower.is_waiting()).then_some(())?;
        let tuning = self.tuning_of(state)?;
        let gravity = dimension.pick(0.0, tuning.gravity);
        let tick = Tick {
            properties,
            tuning: Tuning { gravity, ..tuning },
            delta,
            is_held: false,
            is_grounded: true,
        };
        let step = state.decide((from, forward), &tick)?;
        let (Step::Slide(displacement), false) = (step, state.unit.has_events()) else {
            state.unfinished = Some((step, from));
            return Some(Turn::Referred);
        };
        let to = state.glide(from, displacement)?;
        let direction = state.turn(properties.rotate_body);
        let stands = to.distance(from) < STANDING;
        let to = if stands {
            from
        } else {
            to.as_vec3().as_dvec3()
        };
        state.speedometer.measure(to, delta);
        let rests = stands && state.unit.is_at_rest();
        let parts = state.parts_mut()?;
        (parts.position, parts.rest) = (to, rests.then_some(None));
        Some(if stands && direction.is_none() {
            Turn::Stood
        } else {
            Turn::Moved(to, direction)
        })
    }

    /// None if it has a bad value, which the mover warns of.
    fn tuning_of(&mut self, state: &MoverState) -> Option<Tuning> {
        let Some(resource) = &state.tuning else {
            return Some(Tuning::DEFAULT);
        };
        let id = Some(resource.instance_id_unchecked());
        if self.tuning.0 != id {
            self.tuning = (id, MovementTuning::if_sound(resource)?);
        }
        Some(self.tuning.1)
    }
}
