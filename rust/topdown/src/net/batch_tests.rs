//! Batches, the orders beyond a plain move, and packets that no honest peer would send.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::batch::POSITION_STEP;
use super::tests::{goal, input, packet_down, packet_up, take_pose, through_the_wire};
use super::*;
use crate::mover::{Goal, Outcome};
use crate::order::{Finish, MAX_TARGET_NAME, Order};
use crate::space::{Quat, Vec2, Vec3, is_in_world};
use crate::unit::tests::{DT, FIELD, World};
use crate::unit::{Event, Issuer};

fn point() -> impl Strategy<Value = Vec3> {
    (-6.0..6.0, -6.0..6.0).prop_map(|(x, z)| Vec3::new(x, 0.0, z))
}

/// One that ends by itself.
fn order() -> impl Strategy<Value = Order> {
    let goal = || {
        point().prop_map(|destination| Goal {
            destination,
            accept_partial: false,
        })
    };
    let finish = || {
        (
            0.0..1.0,
            prop::option::of((-3.0..3.0).prop_map(Vec2::from_angle)),
        )
            .prop_map(|(stop_distance, facing)| Finish {
                stop_distance,
                facing,
            })
    };
    prop_oneof![
        Just(Order::Stop),
        goal().prop_map(Order::Move),
        (goal(), finish()).prop_map(|(goal, finish)| Order::Approach(goal, finish)),
        (goal(), finish()).prop_map(|(goal, finish)| Order::Queue(goal, finish)),
        point().prop_map(Order::Face),
        (0.0..0.5).prop_map(Order::Suspend),
        Just(Order::Resume),
    ]
}

fn pose() -> impl Strategy<Value = Pose> {
    let place = (
        prop::array::uniform3(-1e6..1e6),
        -3.1..3.1,
        prop_oneof![Just(0.0), -1.0..1.0],
    );
    let status = prop::sample::select(vec![
        Status::Idle,
        Status::Following,
        Status::Overruled,
        Status::Ended(Outcome::Stuck),
    ]);
    (place, status, any::<[u32; 5]>(), any::<[bool; 2]>()).prop_map(
        |((position, yaw, tilt), status, counts, flags)| Pose {
            serial: 7,
            teleports: counts[0],
            hops: counts[1],
            position: position.into(),
            rotation: Quat::from_rotation_y(yaw) * Quat::from_rotation_x(tilt),
            run: counts[2],
            ticks: counts[3],
            command: counts[4],
            status,
            is_held: flags[0],
            is_suspended: flags[1],
        },
    )
}

fn report() -> impl Strategy<Value = Report> {
    let follow = (1..=MAX_TARGET_NAME).prop_map(|it| Order::Follow {
        target: "a".repeat(it),
        distance: 1.0,
    });
    let given = prop::collection::vec(prop_oneof![order(), follow], 1..40).prop_map(|orders| {
        let mut owner = Owner::new(u32::MAX);
        for (now, order) in (1 << 31..).zip(orders) {
            owner.command(order);
            owner.record(now, Vec3::ZERO, Vec3::ZERO, true);
        }
        Report::Input(owner.input())
    });
    prop_oneof![
        Just(Report::Nothing),
        any::<u32>().prop_map(Report::Sent),
        given
    ]
}

fn message() -> impl Strategy<Value = Message> {
    let poses = || prop::collection::vec((any::<u32>(), pose(), any::<bool>()), 1..5);
    let update = |(handle, pose, _)| Update {
        key: 1,
        handle,
        modifiers: Some((1.0, 20.0)),
        pose,
    };
    prop_oneof![
        order().prop_map(|it| Message::Input(input(9, 1, it))),
        report().prop_map(|it| InputBatch::packets(9, vec![(0, it)]).remove(0)),
        poses().prop_map(|it| PoseBatch::packets(7, &it).remove(0)),
        poses().prop_map(move |it| Message::Updates(it.into_iter().map(update).collect())),
    ]
}

fn bytes_of(message: &Message) -> Vec<u8> {
    message.encode(&mut [0; MAX_PACKET]).unwrap().to_vec()
}

fn one_unit() -> World {
    let mut world = World::new(&[FIELD]);
    world.add(Vec3::ZERO, 0.5);
    world
}

/// A tick of the server. Returns the orders that it has obeyed.
fn serve(world: &mut World, server: &mut Server) -> Vec<Order> {
    let mut obeyed = Vec::new();
    for _ in 0..server.begin_tick(DT) {
        for order in server.begin_step() {
            let walker = &mut world.walkers[0];
            walker.unit.obey(&order, Issuer::Owner, walker.position);
            while walker.unit.take_event().is_some() {}
            obeyed.push(order);
        }
        world.tick();
        for event in world.walkers[0].events.drain(..) {
            if let Event::Finished(outcome) = event {
                server.end(outcome);
            }
        }
    }
    obeyed
}

fn receive(server: &mut Server, message: &Message) {
    match message {
        Message::Input(input) => server.receive(input),
        Message::Inputs(batch) => {
            if let Some(report) = batch.report_on(0) {
                server.receive_report(batch.ticks, report);
            }
        }
        Message::Hello | Message::Poses(_) | Message::Updates(_) => {}
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 128,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_number_of_poses_fits_in_packets_and_comes_back(poses in prop::collection::vec((any::<u32>(), pose(), any::<bool>()), 0..200)) {
        let mut received = Vec::new();
        for message in PoseBatch::packets(7, &poses) {
            let Some(Message::Poses(batch)) = through_the_wire(&message) else {
                panic!("{message:?} is refused");
            };
            received.extend(batch.poses());
        }
        prop_assert_eq!(received.len(), poses.len());
        for ((handle, sent, is_owner), got) in poses.into_iter().zip(received) {
            let Pose { position, rotation, .. } = got.1;
            prop_assert!(position.distance(sent.position) < POSITION_STEP);
            prop_assert!(rotation.angle_between(sent.rotation).to_degrees() < 1.0);
            let told = if is_owner { Pose { hops: 0, ..sent } } else { Pose { run: 0, ticks: 0, command: 0, ..sent } };
            prop_assert_eq!(got, (handle, Pose { position, rotation, ..told }));
        }
    }

    #[test]
    fn exactly_one_packet_speaks_for_each_unit(reports in prop::collection::btree_map(any::<u32>(), report(), 0..12), other in any::<u32>()) {
        let packets = InputBatch::packets(9, reports.clone().into_iter().collect());
        let packets: Vec<_> = packets.iter().map(|it| through_the_wire(it).unwrap()).collect();
        for handle in reports.keys().chain([&other]) {
            let said = packets.iter().filter_map(|it| if let Message::Inputs(batch) = it { batch.report_on(*handle) } else { None });
            prop_assert_eq!(said.collect::<Vec<_>>(), [reports.get(handle).unwrap_or(&Report::Nothing)]);
        }
    }

    #[test]
    fn a_packet_of_the_wrong_length_is_refused(message in message(), cut in any::<prop::sample::Index>(), extra in 1..2 * MAX_PACKET) {
        let bytes = bytes_of(&message);
        prop_assert_eq!(Message::decode(&bytes), Some(message));
        prop_assert_eq!(Message::decode(&bytes[..cut.index(bytes.len())]), None);
        prop_assert_eq!(Message::decode(&[bytes, vec![0; extra]].concat()), None);
    }

    #[test]
    fn a_damaged_packet_is_refused_or_harmless(
        message in message(),
        damages in prop::collection::vec(prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![Just(0xff), Just(0x7f), any::<u8>()]), 1..4), 40),
    ) {
        let (mut world, mut server) = (one_unit(), Server::default());
        for (tick, damage) in (1..).zip(damages) {
            let mut bytes = bytes_of(&message);
            for (index, byte) in damage {
                *index.get_mut(&mut bytes) = byte;
            }
            let mut poses = Vec::new();
            match Message::decode(&bytes) {
                Some(Message::Poses(batch)) => poses.extend(batch.poses().map(|it| it.1)),
                Some(Message::Updates(updates)) => poses.extend(updates.iter().map(|it| it.pose)),
                Some(message) => receive(&mut server, &message),
                None => {}
            }
            prop_assert!(poses.iter().all(|it| is_in_world(it.position) && it.rotation.is_normalized()));
            serve(&mut world, &mut server);
            prop_assert!(world.walkers[0].position.length() <= 5.0 * DT * f64::from(tick));
            prop_assert!(world.walkers[0].unit.facing.direction().is_normalized());
        }
    }

    #[test]
    fn a_replayed_packet_changes_nothing(
        orders in prop::collection::vec((1..30usize, order()), 1..8),
        replays in prop::collection::vec(any::<prop::sample::Index>(), 300),
    ) {
        let mut owner = Owner::new(1);
        let mut servers = [(); 2].map(|()| (one_unit(), Server::default()));
        let mut script = orders.into_iter().flat_map(|(wait, order)| [Some(order)].into_iter().chain(vec![None; wait]));
        let (mut sent, mut obeyed) = (Vec::new(), 0);
        for (now, replay) in replays.into_iter().enumerate() {
            if let Some(order) = script.next().flatten() {
                owner.command(order);
            }
            owner.record(now as u32 + 1, Vec3::ZERO, Vec3::ZERO, true);
            if let Some(message) = packet_up(&mut owner, now) {
                servers.iter_mut().for_each(|it| receive(&mut it.1, &message));
                sent.push(message);
            }
            receive(&mut servers[1].1, replay.get(&sent));
            let [plain, pestered] = servers.each_mut().map(|(world, server)| (serve(world, server), world.walkers[0].position));
            obeyed += plain.0.len();
            prop_assert_eq!(plain, pestered);
        }
        prop_assert!(obeyed > 0);
    }

    #[test]
    fn every_order_is_predicted_through_delay_loss_and_reordering(
        orders in prop::collection::vec((4..50usize, order()), 1..8),
        delays in prop::collection::vec(prop::option::weighted(0.9, 3..12usize), 97).no_shrink(),
    ) {
        let (mut mine, mut theirs) = (one_unit(), one_unit());
        let (mut owner, mut server) = (Owner::new(1), Server::default());
        let mut script = orders.into_iter().flat_map(|(wait, order)| [Some(order)].into_iter().chain(vec![None; wait]));
        let (mut flying, mut delays, mut newest) = (Vec::<(usize, Message)>::new(), delays.into_iter().cycle(), None);
        for now in 0..1500 {
            for (_, message) in flying.extract_if(.., |it| it.0 <= now) {
                match through_the_wire(&message).unwrap() {
                    message @ Message::Inputs(_) => receive(&mut server, &message),
                    message => take_pose(&mut newest, &message),
                }
            }
            if let Some(Verdict::Error(error)) = newest.map(|pose| owner.judge(&pose, Vec3::ZERO)) {
                prop_assert_eq!(error, Vec3::ZERO);
            }
            if let Some(order) = script.next().flatten() {
                mine.walkers[0].obey(order.clone());
                owner.command(order);
            }
            mine.tick();
            owner.record(now as u32 + 1, mine.walkers[0].position, Vec3::ZERO, mine.walkers[0].unit.has_order());
            serve(&mut theirs, &mut server);
            let up = packet_up(&mut owner, now).map(|it| (it, false));
            for (message, is_reliable) in up.into_iter().chain(packet_down(&mut server, theirs.walkers[0].position, now)) {
                flying.extend(delays.next().flatten().or(is_reliable.then_some(30)).map(|delay| (now + delay, message)));
                prop_assert!(now < 1400, "a unit at rest still causes traffic");
            }
        }
        prop_assert_eq!(mine.walkers[0].position, theirs.walkers[0].position);
    }
}

#[test]
fn an_order_with_a_number_or_a_path_out_of_range_is_refused() {
    let Order::Move(goal) = goal(1.0, 1.0) else {
        panic!("that is no move");
    };
    let follow = |target: &str, distance| Order::Follow {
        target: target.into(),
        distance,
    };
    let long = "a".repeat(MAX_TARGET_NAME + 1);
    let mut orders = Vec::from(
        [
            "",
            "/root/Other",
            "a/../../b",
            "a//b",
            "a:position",
            "%a",
            "a\0",
            &long,
        ]
        .map(|it| follow(it, 1.0)),
    );
    for bad in [f64::NAN, -2e6] {
        orders.extend([
            follow("a", bad),
            Order::Face(Vec3::X * bad),
            Order::Suspend(bad),
            Order::Queue(
                goal,
                Finish {
                    stop_distance: bad,
                    facing: None,
                },
            ),
            Order::Approach(
                goal,
                Finish {
                    stop_distance: 0.0,
                    facing: Some(Vec2::X * bad),
                },
            ),
        ]);
    }
    for order in orders {
        let input = input(9, 1, order);
        assert_eq!(
            through_the_wire(&InputBatch::packets(9, vec![(1, Report::Input(input.clone()))])[0]),
            None
        );
        assert_eq!(through_the_wire(&Message::Input(input)), None);
    }
    assert!(
        through_the_wire(&Message::Input(input(9, 1, follow("Level/@Node3D@7", 1.0)))).is_some()
    );
}

#[test]
fn a_body_that_trembles_where_it_stands_causes_no_traffic() {
    let mut server = Server::default();
    let mut is_sent =
        |now: usize| packet_down(&mut server, Vec3::Y * 0.001 * (now % 3) as f64, now).is_some();
    assert_eq!(
        (0..100).filter(|&now| is_sent(now)).collect::<Vec<_>>(),
        [0, 2]
    );
}
