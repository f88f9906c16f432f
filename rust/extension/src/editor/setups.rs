//! The nodes that the Surefoot menu makes, fitted to the level that they go into.

use godot::classes::{
    CapsuleMesh, CapsuleShape3D, CharacterBody2D, CharacterBody3D, ClassDb, CollisionShape2D,
    CollisionShape3D, ConfigFile, EditorInterface, GDExtensionManager, MeshInstance3D, Polygon2D,
    RectangleShape2D, Texture2D,
};
use godot::prelude::*;
use surefoot_platformer::geometry::{Aabb, Vec2};
use surefoot_platformer::terrain::Terrain;

use super::{canvas, stage};
use crate::platformer::graph::NavGraph2D;
use crate::platformer::moving_platform::MovingPlatform2D;
use crate::platformer::scene::{DEFAULT_CELL_SIZE, Movers, Reading, Role, Source};
use crate::support::convert::{points_to_engine, to_engine};
use crate::support::node_ref::NodeRef;

pub struct Setup {
    pub name: &'static str,
    pub about: &'static str,
    /// The class that it is all about.
    class: &'static str,
    kind: Kind,
}

enum Kind {
    Graph,
    Enemy {
        agent: &'static str,
        profile: &'static str,
        settings: &'static str,
        color: Color,
    },
    Platform,
    Unit,
}

pub const SETUPS: [Setup; 6] = [
    Setup {
        name: "Nav Graph 2D",
        about: "The graph that the level's agents find their way on.",
        class: "NavGraph2D",
        kind: Kind::Graph,
    },
    Setup {
        name: "Ground Chaser",
        about: "An enemy that runs, jumps and climbs after the group \"player\".",
        class: "GroundChaser",
        kind: Kind::Enemy {
            agent: "NavAgent2D",
            profile: "MovementProfile",
            settings: "ChaserSettings",
            color: Color::from_rgb(0.95, 0.45, 0.35),
        },
    },
    Setup {
        name: "Flying Chaser",
        about: "An enemy that hovers over the group \"player\", and dives.",
        class: "FlyingChaser",
        kind: Kind::Enemy {
            agent: "FlyingAgent2D",
            profile: "FlyingProfile",
            settings: "FlyerSettings",
            color: Color::from_rgb(0.85, 0.5, 0.95),
        },
    },
    Setup {
        name: "Ranged Shooter",
        about: "An enemy that keeps its distance, and shoots at the group \"player\".",
        class: "RangedShooter",
        kind: Kind::Enemy {
            agent: "NavAgent2D",
            profile: "MovementProfile",
            settings: "ShooterSettings",
            color: Color::from_rgb(0.95, 0.75, 0.3),
        },
    },
    Setup {
        name: "Moving Platform",
        about: "A deck with two stops. Drag each to a ledge.",
        class: "MovingPlatform2D",
        kind: Kind::Platform,
    },
    Setup {
        name: "Click-to-Move Unit",
        about: "A 3D character that walks to where you right-click.",
        class: "ClickToMove",
        kind: Kind::Unit,
    },
];

/// In cells, and cells a second.
const DECK_SIZE: Vec2 = Vec2::new(3.0, 0.5);
const DECK_TRAVEL: f64 = 6.0;
const DECK_SPEED: f64 = 3.0;
const DECK_COLOR: Color = Color::from_rgb(0.65, 0.5, 1.0);
/// Metres.
const UNIT_RADIUS: f32 = 0.4;
const UNIT_HEIGHT: f32 = 1.8;

/// The level as a graph would find it.
struct Site {
    cell: f64,
    /// The physics layers to collide with, and all that the level uses.
    solid_layers: u32,
    used_layers: u32,
    terrain: Option<Terrain>,
    ladders: Vec<Gd<Node>>,
}

impl Setup {
    /// The parent to add it to, and the new node, whose children have none of their own.
    pub fn build(&self, root: &Gd<Node>) -> (Gd<Node>, Gd<Node>) {
        // A selected body or layer is no place for an enemy, but a node that only groups others is.
        let is_folder = |node: &Gd<Node>| {
            ["Node", "Node2D", "Node3D"].contains(&node.get_class().to_string().as_str())
                && node.get_scene_file_path().is_empty()
        };
        let folder = stage::selected().filter(is_folder);
        // A graph reads what is under its parent.
        let parent = folder
            .filter(|_| !matches!(self.kind, Kind::Graph))
            .unwrap_or(root.clone());
        let mut node = match self.kind {
            Kind::Graph => graph(root),
            Kind::Enemy {
                agent,
                profile,
                settings,
                color,
            } => {
                let (site, profile) = (Site::survey(root), make::<Resource>(profile));
                let cells = |side: &str| profile.get(side).try_to::<f64>().unwrap_or(1.0);
                let size = Vec2::new(cells("width"), cells("height")) * site.cell;
                let mut body = site.body(&parent, size, color, agent == "NavAgent2D");
                add_part(&mut body, agent).set("profile", &profile.to_variant());
                let mut behaviour = add_part(&mut body, self.class);
                behaviour.set("settings", &make::<Resource>(settings).to_variant());
                behaviour.set(
                    "detection",
                    &make::<Resource>("DetectionSettings").to_variant(),
                );
                body
            }
            Kind::Platform => Site::survey(root).platform(&parent),
            Kind::Unit => unit(&parent),
        };
        node.set_name(&self.name.replace("-to-", "To").replace(' ', ""));
        (parent, node)
    }

    /// Its class's, from the manifest, wherever the addon has been put.
    pub fn icon(&self) -> Option<Gd<Texture2D>> {
        let manifests = GDExtensionManager::singleton().get_loaded_extensions();
        let path = manifests
            .as_slice()
            .iter()
            .find(|it| it.get_file() == "surefoot.gdextension")?;
        let mut manifest = ConfigFile::new_gd();
        manifest.load(path);
        let icon = manifest
            .get_value("icons", self.class)
            .try_to::<GString>()
            .ok()?;
        try_load(&path.get_base_dir().path_join(&icon)).ok()
    }
}

impl Site {
    fn survey(root: &Gd<Node>) -> Self {
        let source = Source {
            root: NodeRef::new(Some(root)),
            finds_ladders: true,
            world: root.get_viewport().and_then(|it| it.find_world_2d()),
            ..Source::default()
        };
        let reading = Reading::new(&source, &Movers::default());
        let terrain = Terrain::new(&reading.level()).ok();
        let used_layers = terrain.as_ref().map_or(0, Terrain::collision_layers);
        let solid_layers = (used_layers & !reading.ladder_layers()).max(1);
        let of_graph =
            |graph: &Gd<NavGraph2D>| Some(graph.bind().last_review().terrain.as_ref()?.cell_size());
        let cell = stage::graphs().iter().find_map(of_graph);
        let ladders = reading.nodes().map(|(node, _)| node);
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

    fn body(&self, parent: &Gd<Node>, size: Vec2, color: Color, is_walker: bool) -> Gd<Node> {
        let mut body = CharacterBody2D::new_alloc();
        // On a layer of their own, enemies neither block each other nor count as a floor.
        let free_layer = 1_u32.checked_shl(self.used_layers.trailing_ones());
        body.set_collision_layer(free_layer.unwrap_or_default());
        body.set_collision_mask(self.solid_layers);
        let air = self.open_air(size);
        let floor = self
            .terrain
            .as_ref()
            .filter(|_| is_walker)
            .and_then(|terrain| {
                let below =
                    |x: f64| terrain.floor_below(air + Vec2::X * x * size.x, self.solid_layers);
                let floors = [-0.5, 0.0, 0.5].into_iter().filter_map(below);
                floors.map(|it| it.y).reduce(f64::min)
            });
        place(
            body.upcast_mut(),
            parent,
            air.with_y(floor.unwrap_or(air.y)),
        );
        let mut body = body.upcast();
        add_box(&mut body, Vec2::new(0.0, -size.y / 2.0), size, color);
        body
    }

    fn platform(&self, parent: &Gd<Node>) -> Gd<Node> {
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

fn graph(root: &Gd<Node>) -> Gd<Node> {
    let mut graph = NavGraph2D::new_alloc();
    let from_graph =
        |ladder: &Gd<Node>| NodePath::from(&format!("../{}", root.get_path_to(ladder)));
    let ladders: Array<NodePath> = Site::survey(root).ladders.iter().map(from_graph).collect();
    graph.set("ladders", &ladders.to_variant());
    graph.upcast()
}

fn unit(parent: &Gd<Node>) -> Gd<Node> {
    let mut capsule = CapsuleShape3D::new_gd();
    capsule.set_radius(UNIT_RADIUS);
    capsule.set_height(UNIT_HEIGHT);
    let mut collider = CollisionShape3D::new_alloc();
    collider.set_shape(&capsule);
    let mut mesh = CapsuleMesh::new_gd();
    mesh.set_radius(UNIT_RADIUS);
    mesh.set_height(UNIT_HEIGHT);
    let mut placeholder = MeshInstance3D::new_alloc();
    placeholder.set_mesh(&mesh);

    let mut body = CharacterBody3D::new_alloc();
    let space = parent.clone().try_cast::<Node3D>();
    let to_parent = space.map_or(Transform3D::IDENTITY, |it| {
        it.get_global_transform().affine_inverse()
    });
    body.set_position(to_parent * ground_in_view());
    let parts = [
        (placeholder.upcast::<Node3D>(), "Placeholder"),
        (collider.upcast(), "CollisionShape3D"),
    ];
    for (mut part, name) in parts {
        part.set_name(name);
        part.set_position(Vector3::UP * UNIT_HEIGHT / 2.0);
        body.add_child(&part);
    }
    let mut body = body.upcast();
    add_part(&mut body, "ClickToMove")
        .set("tuning", &make::<Resource>("MovementTuning").to_variant());
    add_part(&mut body, "NavMeshPathProvider");
    add_part(&mut body, "ClickInput");
    body
}

/// Where the 3D view looks at the plane y = 0, or the origin if that is far off.
fn ground_in_view() -> Vector3 {
    const MAX_DISTANCE: f32 = 200.0;
    let viewport = EditorInterface::singleton().get_editor_viewport_3d();
    let eye = viewport
        .and_then(|it| it.get_camera_3d())
        .map(|it| it.get_global_transform());
    let hit = eye.and_then(|eye| {
        let hit = Plane::new(Vector3::UP, 0.0).intersect_ray(eye.origin, -eye.basis.col_c())?;
        (hit.distance_to(eye.origin) < MAX_DISTANCE).then_some(hit)
    });
    hit.unwrap_or_default().round()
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
    let mut placeholder = Polygon2D::new_alloc();
    placeholder.set_name("Placeholder");
    placeholder.set_polygon(&points_to_engine(
        &Aabb::at(center).grown(size / 2.0).corners(),
    ));
    placeholder.set_color(color);
    body.add_child(&placeholder);

    let mut shape = RectangleShape2D::new_gd();
    shape.set_size(to_engine(size));
    let mut collider = CollisionShape2D::new_alloc();
    collider.set_name("CollisionShape2D");
    collider.set_shape(&shape);
    collider.set_position(to_engine(center));
    body.add_child(&collider);
}

fn add_part(body: &mut Gd<Node>, class: &str) -> Gd<Node> {
    let mut part = make::<Node>(class);
    part.set_name(class);
    body.add_child(&part);
    part
}

fn make<T: GodotClass>(class: &str) -> Gd<T> {
    ClassDb::singleton().instantiate(class).to()
}
