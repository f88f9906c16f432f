//! What each entry of the Surefoot menu makes.

mod survey;
mod unit;

use godot::classes::{ClassDb, ConfigFile, Texture2D};
use godot::prelude::*;
use surefoot_platformer::geometry::Vec2;

use super::edited_scene;
use crate::support::addon;
use survey::LevelSurvey;

/// One entry of the Surefoot menu.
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
    /// Only a node of the class.
    Single,
    Zone,
    Unit2D,
    Unit {
        has_physics: bool,
    },
}

pub static SETUPS: [Setup; 12] = [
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
        name: "Nav Link 2D",
        about: "A teleporter, a door or a rope. Drag its end to where it leads.",
        class: "NavLink2D",
        kind: Kind::Single,
    },
    Setup {
        name: "Nav Spring 2D",
        about: "Tells agents of one of the game's springs.",
        class: "NavSpring2D",
        kind: Kind::Single,
    },
    Setup {
        name: "Nav Zone 2D",
        about: "An area that agents avoid, or that only some may enter.",
        class: "NavZone2D",
        kind: Kind::Zone,
    },
    Setup {
        name: "Nav Swarm 2D",
        about: "Thousands of walkers with one target. A script adds them.",
        class: "NavSwarm2D",
        kind: Kind::Single,
    },
    Setup {
        name: "Click-to-Move Unit 2D",
        about: "A top-down character that walks to where you right-click.",
        class: "ClickToMove2D",
        kind: Kind::Unit2D,
    },
    Setup {
        name: "Click-to-Move Unit",
        about: "A 3D character that walks to where you right-click.",
        class: "ClickToMove",
        kind: Kind::Unit { has_physics: true },
    },
    Setup {
        name: "Bodiless Unit",
        about: "The same with no physics, for armies. It keeps to the navmesh.",
        class: "NavMeshMovementExecutor",
        kind: Kind::Unit { has_physics: false },
    },
];

impl Setup {
    pub fn is_3d(&self) -> bool {
        matches!(self.kind, Kind::Unit { .. })
    }

    /// The parent to add it to, and the new node, whose children have none of their own.
    pub fn build(&self, root: &Gd<Node>) -> (Gd<Node>, Gd<Node>) {
        // A selected body or layer is no place for an enemy, but a node that only groups others is.
        let is_folder = |node: &Gd<Node>| {
            ["Node", "Node2D", "Node3D"].contains(&node.get_class().to_string().as_str())
                && node.get_scene_file_path().is_empty()
        };
        let folder = edited_scene::selected().filter(is_folder);
        // A graph reads what is under its parent.
        let parent = folder
            .filter(|_| !matches!(self.kind, Kind::Graph))
            .unwrap_or(root.clone());
        let mut node = match self.kind {
            Kind::Graph => survey::graph(root),
            Kind::Enemy {
                agent,
                profile,
                settings,
                color,
            } => {
                let (survey, profile) = (LevelSurvey::survey(root), make::<Resource>(profile));
                let cells = |side: &str| profile.get(side).try_to::<f64>().unwrap_or(1.0);
                let size = Vec2::new(cells("width"), cells("height")) * survey.cell;
                let mut body = survey.body(&parent, size, color, agent == "NavAgent2D");
                add_part(&mut body, agent).set("profile", &profile.to_variant());
                let mut behaviour = add_part(&mut body, self.class);
                behaviour.set("settings", &make::<Resource>(settings).to_variant());
                behaviour.set(
                    "detection",
                    &make::<Resource>("DetectionSettings").to_variant(),
                );
                body
            }
            Kind::Platform => LevelSurvey::survey(root).platform(&parent),
            Kind::Single => LevelSurvey::survey(root).put_down(make(self.class), &parent),
            Kind::Zone => LevelSurvey::survey(root).zone(make(self.class), &parent),
            Kind::Unit2D => {
                let mut body = survey::top_down_body(&parent);
                for class in [self.class, "NavMeshPathProvider2D", "ClickInput2D"] {
                    add_part(&mut body, class);
                }
                body
            }
            Kind::Unit { has_physics } => {
                let mut body = unit::body(&parent, has_physics);
                if !has_physics {
                    add_part(&mut body, self.class);
                }
                add_part(&mut body, "ClickToMove")
                    .set("tuning", &make::<Resource>("MovementTuning").to_variant());
                add_part(&mut body, "NavMeshPathProvider");
                add_part(&mut body, "ClickInput");
                body
            }
        };
        node.set_name(&self.name.replace("-to-", "To").replace(' ', ""));
        (parent, node)
    }

    /// The icon of its class, from the manifest, wherever the addon has been put.
    pub fn icon(&self) -> Option<Gd<Texture2D>> {
        let mut manifest = ConfigFile::new_gd();
        manifest.load(&addon::file(addon::MANIFEST)?);
        let icon = manifest
            .get_value("icons", self.class)
            .try_to::<String>()
            .ok()?;
        try_load(&addon::file(&icon)?).ok()
    }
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
