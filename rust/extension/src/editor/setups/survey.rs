//! The 2D set-ups' bodies, fitted to the level that they go into.

use godot::classes::{
    CharacterBody2D, CircleShape2D, CollisionShape2D, Polygon2D, RectangleShape2D, Shape2D,
};
use godot::prelude::*;
use surefoot_platformer::geometry::{Aabb, Vec2};
use surefoot_platformer::terrain::Terrain;

use crate::editor::{canvas, edited_scene};
use crate::platformer::graph::NavGraph2D;
use crate::platformer::scene::moving_platform::MovingPlatform2D;
use crate::platformer::scene::{DEFAULT_CELL_SIZE, LevelScan, MotionTracker, Role, ScanSettings};
use crate::support::convert::{points_to_engine, to_engine};
use crate::support::node_ref::NodeRef;

/// In cells, and cells a second.
const DECK_SIZE: Vec2 = Vec2::new(3.0, 0.5);
const DECK_TRAVEL: f64 = 6.0;
const DECK_SPEED: f64 = 3.0;
const DECK_COLOR: Color = Color::from_rgb(0.65, 0.5, 1.0);

/// In cells.
const ZONE_SIZE: Vec2 = Vec2::new(4.0, 2.0);
/// In pixels.
const UNIT_RADIUS: f64 = 12.0;
const UNIT_COLOR: Color = Color::from_rgb(0.4, 0.75, 1.0);

/// The level as a graph would find it.
pub struct LevelSurvey {
    pub cell: f64,
    /// The physics layers to collide with, and all that the level uses.
    solid_layers: u32,
    used_layers: u32,
    terrain: Option<Terrain>,
    ladders: Vec<Gd<Node>>,
}

impl LevelSurvey {
    pub fn survey(root: &Gd<Node>) -> Self {
        let source = ScanSettings {
            root: NodeRef::new(Some(root)),
            finds_ladders: true,
            world: root.get_viewport().and_then(|it| it.find_world_2d()),
            ..ScanSettings::default()
        };
        let scan = LevelScan::new(&source, &mut MotionTracker::default(), &Default::default());
        let terrain = Terrain::new(&scan.level()).ok();
        let used_layers = terrain.as_ref().map_or(0, Terrain::collision_layers);
        let solid_layers = (used_layers & !scan.ladder_layers()).max(1);
        let of_graph =
            |graph: &Gd<NavGraph2D>| Some(graph.bind().last_review().terrain.as_ref()?.cell_size());
        let cell = edited_scene::graphs().iter().find_map(of_graph);
        let ladders = scan.nodes().map(|(node, _)| node);
        Self {
            cell: cell
                .or(terrain.as_ref().map(Terrain::cell_size))
                .unwrap_or(DEFAULT_CELL_SIZE),
            solid_layers,
            used_layers: used_layers | solid_layers,
            terrain,
            // A TileMap's layers are not in the scene dock, and are found by name anyway.
            ladders: ladders
                .filter(|node| node.get_owner().is_some() && source.role_of(node) == Role::Ladder)
                .collect(),
        }
    }

    pub fn body(&self, parent: &Gd<Node>, size: Vec2, color: Color, is_walker: bool) -> Gd<Node> {
        let mut body = CharacterBody2D::new_alloc();
        // On a layer of their own, enemies neither block each other nor count as a floor.
        let free_layer = 1_u32.checked_shl(self.used_layers.trailing_ones());
        body.set_collision_layer(free_layer.unwrap_or_default());
        body.set_collision_mask(self.solid_layers);
        let feet = if is_walker {
            self.ground(size)
        } else {
            self.open_air(size)
        };
        place(body.upcast_mut(), parent, feet);
        let mut body = body.upcast();
        add_box(&mut body, Vec2::new(0.0, -size.y / 2.0), size, color);
        body
    }

    pub fn platform(&self, parent: &Gd<Node>) -> Gd<Node> {
        let mut platform = MovingPlatform2D::new_alloc();
        let size = DECK_SIZE * self.cell;
        let stops = points_to_engine(&[Vec2::ZERO, Vec2::X * DECK_TRAVEL * self.cell]);
        platform.set("stops", &stops.to_variant());
        platform.set("speed", &(DECK_SPEED * self.cell).to_variant());
        platform.set_collision_layer(1 << self.solid_layers.trailing_zeros());
        place(
            platform.upcast_mut(),
            parent,
            self.open_air(size) - Vec2::Y * size.y,
        );
        let mut platform = platform.upcast();
        add_box(&mut platform, Vec2::Y * size.y / 2.0, size, DECK_COLOR);
        platform
    }

    pub fn put_down(&self, mut node: Gd<Node2D>, parent: &Gd<Node>) -> Gd<Node> {
        place(&mut node, parent, self.ground(Vec2::splat(self.cell)));
        node.upcast()
    }

    pub fn zone(&self, zone: Gd<Node2D>, parent: &Gd<Node>) -> Gd<Node> {
        let (mut zone, size) = (self.put_down(zone, parent), ZONE_SIZE * self.cell);
        add_collider(&mut zone, Vec2::NEG_Y * size.y / 2.0, rectangle(size));
        zone
    }

    /// For the feet of a box: the floor below [`Self::open_air`], if there is one.
    fn ground(&self, size: Vec2) -> Vec2 {
        let air = self.open_air(size);
        let below = |x: f64| {
            self.terrain
                .as_ref()?
                .floor_below(air + Vec2::X * x * size.x, self.solid_layers)
        };
        let floors = [-0.5, 0.0, 0.5].into_iter().filter_map(below);
        air.with_y(floors.map(|it| it.y).reduce(f64::min).unwrap_or(air.y))
    }

    /// For the feet of a box: the middle of the view, or the nearest place above it with room.
    fn open_air(&self, size: Vec2) -> Vec2 {
        const MAX_RISE: u32 = 64;
        let center = (canvas::center() / self.cell).round() * self.cell;
        let is_open = |feet: &Vec2| {
            let room = Aabb::at(*feet - Vec2::Y * size.y / 2.0).grown(size / 2.0 - 0.01);
            let mut pieces = self
                .terrain
                .iter()
                .flat_map(|it| it.pieces_in(room, self.solid_layers));
            !pieces.any(|piece| piece.shape.bounds().overlaps(room))
        };
        let mut places = (0..MAX_RISE).map(|cells| center - Vec2::Y * f64::from(cells) * self.cell);
        places.find(is_open).unwrap_or(center)
    }
}

pub fn graph(root: &Gd<Node>) -> Gd<Node> {
    let mut graph = NavGraph2D::new_alloc();
    let from_graph =
        |ladder: &Gd<Node>| NodePath::from(&format!("../{}", root.get_path_to(ladder)));
    let ladders: Array<NodePath> = LevelSurvey::survey(root)
        .ladders
        .iter()
        .map(from_graph)
        .collect();
    graph.set("ladders", &ladders.to_variant());
    graph.upcast()
}

pub fn top_down_body(parent: &Gd<Node>) -> Gd<Node> {
    let mut body = CharacterBody2D::new_alloc();
    place(body.upcast_mut(), parent, canvas::center().round());
    let mut body = body.upcast();
    let corner =
        |index: u8| Vec2::from_angle(f64::from(index) * std::f64::consts::TAU / 16.0) * UNIT_RADIUS;
    add_placeholder(
        &mut body,
        &(0..16).map(corner).collect::<Vec<_>>(),
        UNIT_COLOR,
    );
    let mut circle = CircleShape2D::new_gd();
    circle.set_radius(UNIT_RADIUS as f32);
    add_collider(&mut body, Vec2::ZERO, circle.upcast());
    body
}

fn place(node: &mut Node2D, parent: &Gd<Node>, at: Vec2) {
    let space = parent.clone().try_cast::<Node2D>();
    let to_parent = space.map_or(Transform2D::IDENTITY, |it| {
        it.get_global_transform().affine_inverse()
    });
    // The shapes are sized in the world, so a scaled parent must not scale them again.
    node.set_transform(to_parent * Transform2D::IDENTITY.translated(to_engine(at)));
}

/// A collider, and something to see until there is art.
fn add_box(body: &mut Gd<Node>, center: Vec2, size: Vec2, color: Color) {
    add_placeholder(body, &Aabb::at(center).grown(size / 2.0).corners(), color);
    add_collider(body, center, rectangle(size));
}

fn add_placeholder(body: &mut Gd<Node>, corners: &[Vec2], color: Color) {
    let mut placeholder = Polygon2D::new_alloc();
    placeholder.set_name("Placeholder");
    placeholder.set_polygon(&points_to_engine(corners));
    placeholder.set_color(color);
    body.add_child(&placeholder);
}

fn rectangle(size: Vec2) -> Gd<Shape2D> {
    let mut shape = RectangleShape2D::new_gd();
    shape.set_size(to_engine(size));
    shape.upcast()
}

fn add_collider(body: &mut Gd<Node>, center: Vec2, shape: Gd<Shape2D>) {
    let mut collider = CollisionShape2D::new_alloc();
    collider.set_name("CollisionShape2D");
    collider.set_shape(&shape);
    collider.set_position(to_engine(center));
    body.add_child(&collider);
}
