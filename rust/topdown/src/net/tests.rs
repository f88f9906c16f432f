use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::mover::{Body, Goal, Mover};
use crate::order::Order;
use crate::path::Path;
use crate::space::Vec3;
use crate::tuning::Tuning;

const DT: f64 = 1.0 / 60.0;

#[derive(Default)]
struct Unit {
    mover: Mover,
    position: Vec3,
}

impl Unit {
    fn obey(&mut self, order: &Order) {
        match order {
            Order::Move(goal) => self.mover.move_to(*goal),
            _ => self.mover.stop(),
        };
    }

    fn step(&mut self) -> Option<crate::mover::Outcome> {
        if let Some(to) = self.mover.take_request(self.position) {
            self.mover
                .answer(&Path::through(vec![self.position, to]), self.position);
        }
        let body = Body {
            position: self.position,
            is_grounded: true,
            ..Body::default()
        };
        let motion = self.mover.step(&body, 5.0, &Tuning::DEFAULT, DT);
        self.position += motion.displacement.with_y(0.0);
        motion.outcome
    }

    /// Returns how many commands it obeyed.
    fn serve(&mut self, server: &mut Server) -> usize {
        let mut obeyed = 0;
        for _ in 0..server.begin_tick(DT) {
            for order in server.begin_step() {
                self.obey(&order);
                obeyed += 1;
            }
            if let Some(outcome) = self.step() {
                server.end(outcome);
            }
        }
        obeyed
    }
}

pub(super) fn goal(x: f64, z: f64) -> Order {
    Order::Move(Goal {
        destination: Vec3::new(x, 0.0, z),
        accept_partial: false,
    })
}

pub(super) fn input(ticks: u32, number: u32, order: Order) -> Input {
    Input {
        run: 1,
        ticks,
        commands: vec![Command {
            number,
            tick: ticks - 1,
            order,
        }],
    }
}

pub(super) fn through_the_wire(message: &Message) -> Option<Message> {
    Message::decode(message.encode(&mut [0; MAX_PACKET]).unwrap())
}

/// What the owner of the unit with handle 0 sends after the tick `now`.
pub(super) fn packet_up(owner: &mut Owner, now: usize) -> Option<Message> {
    let is_due = owner.has_news() || now.is_multiple_of(SEND_EVERY as usize);
    let report = is_due.then(|| owner.take_report())??;
    InputBatch::packets(now as u32 + 1, vec![(0, report)]).pop()
}

/// What the server sends to that owner, and whether it does so reliably.
pub(super) fn packet_down(
    server: &mut Server,
    position: Vec3,
    now: usize,
) -> Option<(Message, bool)> {
    let body = Pose {
        serial: now as u32 + 1,
        position,
        ..Pose::default()
    };
    let (pose, is_reliable) = now
        .is_multiple_of(SEND_EVERY as usize)
        .then(|| server.take_pose(body))??;
    let mut packets = if is_reliable {
        updates_in_packets(vec![Update {
            key: 0,
            handle: 0,
            modifiers: None,
            pose,
        }])
    } else {
        PoseBatch::packets(pose.serial, &[(0, pose, true)])
    };
    Some((packets.pop()?, is_reliable))
}

pub(super) fn take_pose(newest: &mut Option<Pose>, message: &Message) {
    let pose = match message {
        Message::Updates(updates) => updates[0].pose,
        Message::Poses(batch) => batch.poses().next().unwrap().1,
        _ => panic!("{message:?} holds no pose"),
    };
    *newest = newest.filter(|it| it.serial >= pose.serial).or(Some(pose));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 64,
        ..ProptestConfig::default()
    })]

    #[test]
    fn delay_loss_and_reordering_cause_no_error(
        orders in prop::collection::vec((4..70usize, prop::option::weighted(0.8, (-9.0..9.0, -9.0..9.0))), 1..8),
        delays in prop::collection::vec(prop::option::weighted(0.9, 3..12usize), 97),
    ) {
        let (mut mine, mut theirs) = (Unit::default(), Unit::default());
        let (mut owner, mut server) = (Owner::new(1), Server::default());
        let mut flying: Vec<(usize, Message)> = Vec::new();
        let mut delays = delays.into_iter().cycle();
        let mut script = orders.into_iter().flat_map(|(wait, to)| {
            std::iter::once(Some(to.map_or(Order::Stop, |(x, z)| goal(x, z)))).chain(vec![None; wait])
        });
        let mut newest: Option<Pose> = None;
        let mut last_packet = 0;
        for now in 0..1100 {
            for (_, message) in flying.extract_if(.., |it| it.0 <= now) {
                match through_the_wire(&message).unwrap() {
                    Message::Inputs(batch) => server.receive_report(batch.ticks, batch.report_on(0).unwrap()),
                    message => take_pose(&mut newest, &message),
                }
                last_packet = now;
            }
            if let Some(Verdict::Error(error)) = newest.map(|pose| owner.judge(&pose, Vec3::ZERO)) {
                prop_assert_eq!(error, Vec3::ZERO);
            }
            if let Some(order) = script.next().flatten() {
                mine.obey(&order);
                owner.command(order);
            }
            mine.step();
            owner.record(now as u32 + 1, mine.position, Vec3::ZERO, mine.mover.has_order());
            theirs.serve(&mut server);
            if let (Some(message), Some(delay)) = (packet_up(&mut owner, now), delays.next().flatten()) {
                flying.push((now + delay, message));
            }
            if let Some((message, is_reliable)) = packet_down(&mut server, theirs.position, now) {
                let delay = delays.next().flatten().or(is_reliable.then_some(30));
                flying.extend(delay.map(|delay| (now + delay, message)));
            }
        }
        prop_assert_eq!(mine.position, theirs.position);
        prop_assert_eq!(owner.judge(&newest.unwrap(), Vec3::ZERO), Verdict::Settle);
        prop_assert!(last_packet < 1000, "a unit at rest still causes traffic");
    }

    #[test]
    fn no_count_of_ticks_makes_a_unit_faster(jumps in prop::collection::vec(prop_oneof![Just(0), 0..9u32, 0..99_999u32], 300)) {
        let (mut unit, mut server) = (Unit::default(), Server::default());
        server.receive(&input(1, 1, goal(1000.0, 0.0)));
        let mut ticks = 1;
        for (now, jump) in jumps.into_iter().enumerate() {
            ticks += jump;
            server.receive(&Input { run: 1, ticks, commands: Vec::new() });
            unit.serve(&mut server);
            prop_assert!(unit.position.x <= 5.0 * DT * (now + 1) as f64);
        }
    }

    #[test]
    fn a_packet_that_is_cut_short_is_refused(cut in 1..30usize) {
        let mut buffer = [0; MAX_PACKET];
        let bytes = Message::Input(input(9, 1, goal(1.0, 2.0))).encode(&mut buffer).unwrap();
        prop_assert_eq!(Message::decode(&bytes[..bytes.len() - cut]), None);
    }
}

#[test]
fn a_destination_out_of_range_is_refused() {
    for x in [f64::NAN, f64::INFINITY, 2e6] {
        assert_eq!(
            through_the_wire(&Message::Input(input(1, 1, goal(x, 0.0)))),
            None
        );
    }
}

#[test]
fn the_largest_input_fits_in_a_packet() {
    let command = Command {
        number: u32::MAX,
        tick: u32::MAX - 1,
        order: goal(1.0, 1.0),
    };
    let commands = vec![command; wire::MAX_COMMANDS];
    let message = Message::Input(Input {
        run: u32::MAX,
        ticks: u32::MAX,
        commands,
    });
    assert_eq!(through_the_wire(&message), Some(message));
}

#[test]
fn a_flood_is_thinned_to_the_rate_and_its_last_order_wins() {
    let (mut unit, mut server) = (Unit::default(), Server::default());
    let mut obeyed = 0;
    for number in 1..=6000 {
        server.receive(&input(
            number,
            number,
            goal(f64::from(number) / 1000.0, 0.0),
        ));
        if number % 100 == 0 {
            obeyed += unit.serve(&mut server);
        }
    }
    assert!(obeyed <= 30, "{obeyed}");
    for _ in 0..300 {
        unit.serve(&mut server);
    }
    assert!((unit.position.x - 6.0).abs() < 0.01, "{}", unit.position);
}

#[test]
fn a_correction_adds_up_to_its_error_and_starts_once() {
    let mut correction = Correction::default();
    assert!(!correction.report(Vec3::new(0.2, 9.0, 0.0), 0.25));
    assert_eq!(correction.pending(), Vec3::ZERO);
    assert!(correction.report(Vec3::X, 0.25));
    for _ in 0..60 {
        correction.advance(DT);
        assert!(!correction.report(Vec3::X - correction.applied(), 0.25));
    }
    assert_eq!(correction.pending(), Vec3::ZERO);
    assert!(correction.applied().distance(Vec3::X) < 1e-9);
}
