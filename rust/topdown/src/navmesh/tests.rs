use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::space::Transform;

/// Level rectangles, each as its least and greatest x and z.
pub fn region_of(id: u64, rectangles: &[[f64; 4]]) -> Region {
    let polygon = |&[left, top, right, bottom]: &[f64; 4]| {
        let corners = [(left, top), (right, top), (right, bottom), (left, bottom)];
        corners.map(|(x, z)| Vec3::new(x, 0.0, z)).to_vec()
    };
    Region::new(id, 1, &rectangles.iter().map(polygon).collect::<Vec<_>>())
}

pub fn mesh(regions: &[Region]) -> NavMesh<'_> {
    NavMesh { regions, layers: 1 }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_move_leaves_the_mesh_or_passes_a_wall(moves in prop::collection::vec((-9.0..9.0, -9.0..9.0), 20)) {
        let regions = [region_of(1, &[[0.0, 0.0, 4.0, 1.0], [3.0, 1.0, 4.0, 5.0], [4.8, 0.0, 9.0, 5.0]])];
        let mut at = Vec3::new(1.0, 0.0, 0.5);
        for motion in moves {
            at += with_height(mesh(&regions).confine(at, motion.into()), 0.0);
            prop_assert!(mesh(&regions).contains(at) && at.x < 4.001, "{at}");
        }
    }
}

#[test]
fn a_move_slides_along_an_edge_and_crosses_a_seam_between_regions() {
    let regions = [
        region_of(1, &[[0.0, 0.0, 4.0, 1.0]]),
        region_of(2, &[[4.2, 0.0, 8.0, 1.0]]),
    ];
    let motion = mesh(&regions).confine(Vec3::new(1.0, 0.0, 0.5), Vec2::new(6.0, 1.0));
    assert!(motion.distance(Vec2::new(6.0, 0.5)) < 0.1, "{motion}");
}

#[test]
fn a_point_belongs_to_the_floor_of_its_own_storey_and_layers() {
    let ramp = [(0.0, 0.0), (8.0, 0.0), (8.0, 2.0), (0.0, 2.0)].map(|(x, z)| Vec3::new(x, x, z));
    let regions = [
        region_of(1, &[[0.0, 0.0, 8.0, 2.0]]),
        Region::new(2, 3, &[ramp.to_vec()]),
    ];
    let height = |y, layers| {
        let found = NavMesh {
            regions: &regions,
            layers,
        }
        .nearest(Vec3::new(6.0, y, 1.0), 0.0);
        found.map(|it| it.position.y)
    };
    assert_eq!(
        [
            height(0.4, 1),
            height(5.5, 1),
            height(3.0, 1),
            height(0.4, 2)
        ],
        [Some(0.0), Some(6.0), None, None]
    );
}

#[test]
fn a_moving_region_carries_only_what_is_on_it() {
    let mut regions = [
        region_of(1, &[[0.0, 0.0, 4.0, 4.0]]),
        region_of(2, &[[4.0, 0.0, 8.0, 4.0]]),
    ];
    regions[1].set_motion(Some(Transform::from_translation(Vec3::Z * 9.0)));
    let carrier = |x| {
        mesh(&regions)
            .carrier_of(Vec3::new(x, 0.0, 1.0))
            .map(|it| it.id)
    };
    assert_eq!([carrier(3.9), carrier(4.1)], [None, Some(2)]);
    assert!(mesh(&regions).contains(Vec3::new(6.0, 0.0, 12.0)));
}

#[test]
fn polygons_of_no_use_are_left_out() {
    let regions = [Region::new(
        1,
        1,
        &[
            vec![],
            vec![Vec3::ZERO; 3],
            vec![Vec3::X, Vec3::Z, Vec3::NAN],
        ],
    )];
    assert_eq!(mesh(&regions).nearest(Vec3::ZERO, 9.0), None);
}

#[test]
fn an_inset_keeps_a_body_off_walls_and_out_of_corners() {
    let regions = [region_of(1, &[[0.0, 0.0, 9.0, 9.0]])];
    let inset = Inset {
        ground: &mesh(&regions),
        radius: 0.5,
    };
    assert!(
        inset
            .clear_of_edges(Vec3::ZERO)
            .distance(Vec3::new(0.5, 0.0, 0.5))
            < 1e-9
    );
    let slid = inset.confine(Vec3::new(4.0, 0.0, 0.5), Vec2::new(0.1, -0.1));
    assert!(slid.distance(Vec2::X * 0.1) < 1e-9, "{slid}");
}
