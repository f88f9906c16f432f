//! `NavGraph2D`, as scripts and the inspector see it.

mod baking;
mod library;
pub mod registry;

pub use library::{Slot, SlotState};

use std::sync::Arc;

use godot::classes::file_access::ModeFlags;
use godot::classes::notify::CanvasItemNotification;
use godot::classes::{Engine, FileAccess, INode2D};
use godot::global::Error;
use godot::prelude::*;
use surefoot_platformer::{Path, Route, Snapshot};

use super::drawing;
use super::movement_profile::MovementProfile;
use super::nav_path::NavPath2D;
use crate::support::complaints::{self, Complaints};
use crate::support::convert::{to_core, to_engine};
use crate::support::node_ref::NodeRef;
use crate::support::optional::OrNull;
use crate::support::overlay::Overlay;
use library::Library;

/// Works out where agents can walk, jump, fall and drop in a 2D level.
///
/// Add one beside the level's tile layers and static bodies. It reads their colliders as they are,
/// so the level needs no preparing. Each kind of [NavAgent2D] gets a graph fitted to its own body.
///
/// Positions are global, in pixels, and mean the feet.
#[derive(GodotClass)]
#[class(init, tool, base = Node2D)]
pub struct NavGraph2D {
    /// Terrain is collected from this node and all under it. Empty means the graph's parent.
    #[export]
    #[var(get, set)]
    source_root: PhantomVar<Option<Gd<Node>>>,
    /// The length of the cell that a [MovementProfile] measures in. 0 takes the tile width of the
    /// colliding layer with the most tiles, or 16 if there is none.
    #[export(range = (0.0, 256.0, 0.01, or_greater, suffix = "px"))]
    cell_size: f64,
    /// The physics layers that are terrain for [method find_path] and for [member profiles]. An
    /// agent uses its own body's mask.
    #[export(flags_2d_physics)]
    #[init(val = u32::MAX)]
    collision_mask: u32,
    /// Nodes that are not terrain, along with all under them. The group `nav_ignore` does the same.
    #[export]
    ignored: Array<NodePath>,

    #[export_group(name = "Baking")]
    /// Profiles to bake ahead, each for a box of its own width and height. Agents that are in the
    /// scene need no listing.
    #[export]
    profiles: Array<Option<Gd<MovementProfile>>>,
    /// Scenes with a [NavAgent2D] that are spawned later, to bake ahead by their real shapes. An
    /// agent that is not listed is baked for when it arrives.
    #[export]
    agent_scenes: Array<Option<Gd<PackedScene>>>,

    #[export_group(name = "Debug")]
    /// Draws the surfaces in green, and the jumps in yellow, falls in blue and drops in pink with
    /// their real arcs. It shows the first of [member profiles], or else the first agent's graph.
    #[export]
    #[var(get = is_debug_draw, set)]
    debug_draw: bool,

    root: NodeRef<Node>,
    library: Library,
    /// Keeps the graphs that were asked for ahead from being dropped as unused.
    listed: Vec<Arc<Slot>>,
    has_read_scene: bool,
    is_baked: bool,
    is_announcement_due: bool,
    overlay: Option<Overlay>,
    complaints: Complaints,
    base: Base<Node2D>,
}

#[godot_api]
impl INode2D for NavGraph2D {
    // Notifications rather than virtual methods, which an attached script would replace.
    fn on_notification(&mut self, what: CanvasItemNotification) {
        match what {
            CanvasItemNotification::POST_ENTER_TREE => self.enter(),
            CanvasItemNotification::EXIT_TREE => self.leave(),
            CanvasItemNotification::INTERNAL_PHYSICS_PROCESS => {
                let delta = self.base().get_physics_process_delta_time();
                self.library.age(delta);
            }
            _ => {}
        }
    }
}

#[godot_api]
impl NavGraph2D {
    /// Emitted after each bake, also one for an agent that has just arrived.
    #[signal]
    fn baked();

    /// Reads the level and bakes it now. Only the parts that have changed are worked out again.
    /// Agents find new paths on their next tick.
    #[func]
    fn bake(&mut self) {
        if self.is_usable("bake") {
            self.bake_all();
            self.announce();
        }
    }

    /// Whether the first bake has happened. It does so at the end of the frame in which the graph
    /// enters the tree, so terrain that scripts build in `_ready` is included.
    #[func]
    fn is_baked(&self) -> bool {
        self.is_baked
    }

    /// The cell size in use, in pixels. See [member cell_size].
    #[func]
    fn get_effective_cell_size(&mut self) -> f64 {
        match self.library.terrain().filter(|_| self.is_baked) {
            _ if self.cell_size > 0.0 => self.cell_size,
            Some(terrain) => terrain.cell_size(),
            None => self.read().level.cell_size,
        }
    }

    /// The quickest way between two points for a box with `profile`, or with the default profile.
    ///
    /// A point in the air means the floor below it, and one inside terrain the nearest floor within
    /// two cells. It answers at once, baking first if need be.
    #[func]
    fn find_path(
        &mut self,
        from: Vector2,
        to: Vector2,
        #[opt(default = OrNull(None))] profile: OrNull<MovementProfile>,
    ) -> Gd<NavPath2D> {
        let graph = self
            .are_finite("find_path", &[from, to])
            .then(|| self.graph_for_profile("find_path", profile.0));
        let path = graph.flatten().and_then(|graph| {
            let from = graph.spot_for(to_core(from))?;
            Some(Route::toward(&graph, from, to_core(to)).path(from, false))
        });
        NavPath2D::wrap(path.unwrap_or_else(Path::default))
    }

    /// The nearest place where a box with `profile`, or with the default profile, can stand. If
    /// there is none at all, `point` itself.
    #[func]
    fn get_closest_point(
        &mut self,
        point: Vector2,
        #[opt(default = OrNull(None))] profile: OrNull<MovementProfile>,
    ) -> Vector2 {
        let method = "get_closest_point";
        let graph = self
            .are_finite(method, &[point])
            .then(|| self.graph_for_profile(method, profile.0));
        let closest = graph
            .flatten()
            .and_then(|graph| Some(graph.position(graph.closest_spot(to_core(point))?)));
        closest.map_or(point, to_engine)
    }

    /// Writes the terrain and every body and profile in use to a text file. Attach it to a bug
    /// report: the bake can be repeated from it without your project.
    #[func]
    fn export_snapshot(&mut self, path: GString) -> Error {
        if !self.is_usable("export_snapshot") {
            return Error::ERR_UNCONFIGURED;
        }
        if !self.is_baked {
            self.bake();
        }
        let walkers = self.library.slots().map(|slot| slot.spec.clone());
        let Some(Ok(text)) = self
            .library
            .terrain()
            .map(|terrain| Snapshot::new(terrain, walkers).to_ron())
        else {
            return Error::ERR_INVALID_DATA;
        };
        let error = match FileAccess::open(&path, ModeFlags::WRITE) {
            Some(mut file) => {
                if file.store_string(&text) {
                    Error::OK
                } else {
                    Error::ERR_FILE_CANT_WRITE
                }
            }
            None => FileAccess::get_open_error(),
        };
        if error != Error::OK {
            complaints::warn(
                &self.node(),
                format!(
                    "cannot write \"{path}\". Give a file in a folder that exists, such as user://"
                ),
            );
        }
        error
    }

    #[func]
    fn get_source_root(&self) -> Option<Gd<Node>> {
        self.root.get()
    }

    #[func]
    fn set_source_root(&mut self, node: Option<Gd<Node>>) {
        self.root = NodeRef::new(node.as_ref());
    }

    #[func]
    fn is_debug_draw(&self) -> bool {
        self.debug_draw
    }

    #[func]
    fn set_debug_draw(&mut self, on: bool) {
        self.debug_draw = on;
        self.redraw();
    }
}

impl NavGraph2D {
    fn node(&self) -> Gd<Node> {
        self.to_gd().upcast()
    }

    fn enter(&mut self) {
        registry::add(self.base().instance_id());
        if !Engine::singleton().is_editor_hint() {
            self.base_mut().set_physics_process_internal(true);
            self.defer(|graph| {
                if graph.base().is_inside_tree() {
                    graph.bake();
                }
            });
        }
    }

    /// Wherever it is put next, the level around it may be another.
    fn leave(&mut self) {
        registry::remove(self.base().instance_id());
        self.library = Library::default();
        self.listed.clear();
        self.has_read_scene = false;
        self.is_baked = false;
        self.overlay = None;
    }

    /// Runs `work` at the end of the frame, unless the graph has been freed by then.
    fn defer(&self, work: fn(&mut Self)) {
        let graph = NodeRef::new(Some(&self.to_gd()));
        let call = Callable::from_fn("NavGraph2D deferred work", move |_| {
            if let Some(mut graph) = graph.get() {
                work(&mut graph.bind_mut());
            }
        });
        call.call_deferred(&[]);
    }

    fn announce(&mut self) {
        self.is_announcement_due = false;
        self.redraw();
        self.signals().baked().emit();
    }

    fn redraw(&mut self) {
        let graph = self
            .listed
            .iter()
            .chain(self.library.slots())
            .find_map(|slot| slot.graph());
        self.overlay = graph.filter(|_| self.debug_draw).map(|graph| {
            let mut overlay = Overlay::new(self.base().get_canvas());
            drawing::draw_graph(&graph, &mut overlay);
            overlay
        });
    }

    fn is_usable(&mut self, method: &str) -> bool {
        let is_inside = self.base().is_inside_tree();
        if !is_inside {
            let message = format!(
                "{method} was called outside the scene tree. Add the graph to the level first"
            );
            self.complaints.once(&self.node(), "tree", message);
        }
        is_inside
    }

    fn are_finite(&mut self, method: &str, points: &[Vector2]) -> bool {
        let bad = points.iter().find(|point| !point.is_finite());
        if let Some(point) = bad {
            self.complaints.once(
                &self.node(),
                method,
                format!("{method} was given {point}. Pass finite positions"),
            );
        }
        bad.is_none()
    }
}
