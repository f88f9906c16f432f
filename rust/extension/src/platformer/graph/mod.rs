//! `NavGraph2D`, as scripts and the inspector see it.

mod bake_warnings;
mod baking;
mod checks;
mod decks;
mod exceptions;
mod library;
mod news;
mod reading;
pub mod registry;
mod review;
mod stored;

pub use library::{Slot, SlotState};
pub use reading::GraphUser;

use std::sync::Arc;

use godot::classes::file_access::ModeFlags;
use godot::classes::notify::CanvasItemNotification;
use godot::classes::{Engine, FileAccess, INode2D};
use godot::global::Error;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use surefoot_platformer::{Path, Route, Snapshot, WalkerSpec};

use super::drawing;
use super::graph_data::NavGraphData;
use super::movement_profile::MovementProfile;
use super::nav_path::NavPath2D;
use super::scene::{DEFAULT_CELL_SIZE, Movers, Role, Watch, platforms};
use super::tile_types::NavTileTypes;
use crate::support::convert::{to_core, to_engine};
use crate::support::lenient::{Layers, List};
use crate::support::node_ref::NodeRef;
use crate::support::optional::{OptionalCallable, OrNull};
use crate::support::overlay::Overlay;
use crate::support::reentry::Reentrant;
use crate::support::threads;
use crate::support::warnings::{self, WarnOnce};
use baking::Pace;
use exceptions::ReducedLevel;
use library::Library;
use news::News;
use review::Review;

/// Works out where agents can walk, jump, drop, climb and ride in a 2D level.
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
    #[init(val = Layers::ALL)]
    collision_mask: Layers,
    /// Nodes that are not terrain, along with all under them. The group `nav_ignore` does the same.
    #[export]
    #[var(get, set)]
    ignored: List<NodePath>,

    /// Marks single tiles as ladders or hazards, or overrules their colliders.
    #[export]
    tile_types: Option<Gd<NavTileTypes>>,

    #[export_group(name = "Ladders, Hazards and Platforms")]
    /// Tile layers and areas that are ladders. The group `nav_ladder` does the same.
    #[export]
    #[var(get, set)]
    ladders: List<NodePath>,
    /// Takes a tile layer or an area with "ladder" in its name, in any case, for a ladder.
    #[export]
    #[var(get = is_auto_find_ladders_enabled)]
    #[init(val = true)]
    auto_find_ladders: bool,
    /// Tile layers and areas that no path touches. The group `nav_hazard` does the same.
    #[export]
    #[var(get, set)]
    hazards: List<NodePath>,
    /// Platforms to ride: any nodes that have the methods of [MovingPlatform2D].
    #[export]
    #[var(get, set)]
    moving_platforms: List<NodePath>,
    /// Finds every enabled [MovingPlatform2D] under the source root.
    #[export]
    #[var(get = is_auto_find_moving_platforms_enabled)]
    #[init(val = true)]
    auto_find_moving_platforms: bool,

    #[export_group(name = "Baking")]
    /// When and how the first bake happens, as a `BAKE_` constant. Orders wait for it.
    #[export(enum = (OnReady = 0, InBackground = 1, Manual = 2))]
    #[var(set)]
    bake_mode: i32,
    /// After the first bake, notices edited tiles, toggled layers and shapes, and new or changed
    /// platforms within half a second, and bakes what they affect.
    #[export]
    #[var(get = is_auto_rebake_enabled)]
    #[init(val = true)]
    auto_rebake: bool,
    /// Graphs to load in place of the first bake, in any mode. If they no longer match the level,
    /// there is a warning and a bake.
    #[export]
    #[var(set)]
    baked_data: Option<Gd<NavGraphData>>,
    /// Profiles to bake ahead, each for a box of its own width and height. Agents that are in the
    /// scene need no listing.
    #[export]
    #[var(get, set)]
    profiles: List<Option<Gd<MovementProfile>>>,
    /// Scenes with a [NavAgent2D] that are spawned later, to bake ahead by their real shapes. An
    /// agent that is not listed is baked for when it arrives.
    #[export]
    #[var(get, set)]
    agent_scenes: List<Option<Gd<PackedScene>>>,

    #[export_group(name = "Debug")]
    /// Draws the surfaces in green, and the jumps in yellow, falls in blue and drops in pink with
    /// their real arcs, ladders in orange, rides in violet and hazards in red. It shows
    /// the first of [member profiles], or else the first agent's graph.
    #[export]
    #[var(get = is_debug_draw_enabled, set)]
    debug_draw: bool,

    root: NodeRef<Node>,
    library: Library,
    reduced: Vec<ReducedLevel>,
    /// Keeps the graphs that were asked for ahead from being dropped as unused.
    listed: Vec<Arc<Slot>>,
    stored: Vec<Arc<Slot>>,
    queried: Option<Arc<Slot>>,
    /// The walkers in `agent_scenes`, after the scenes and the tick rate that they are of.
    measured_scenes: ((Vec<Gd<PackedScene>>, u32), Vec<WalkerSpec>),
    /// What scripts have added and removed.
    platform_choices: FxHashMap<InstanceId, Role>,
    /// See [`super::scene::Reading::ladder_layers`].
    ladder_layers: u32,
    /// Once the level has been read.
    watch: Option<Watch>,
    movers: Movers,
    is_baked: bool,
    /// A script has asked for a bake, so even a manual graph bakes when it is put back in the tree.
    was_asked: bool,
    is_data_pending: bool,
    awaits_end_of_frame: bool,
    news: News,
    review: Review,
    overlay: Option<Overlay>,
    warnings: WarnOnce,
    base: Base<Node2D>,
}

#[godot_api]
impl INode2D for NavGraph2D {
    // Notifications rather than virtual methods, which an attached script would replace.
    fn on_notification(&mut self, what: CanvasItemNotification) {
        let _alive = self.begin_notification(what);
        match what {
            CanvasItemNotification::POST_ENTER_TREE => self.enter(),
            CanvasItemNotification::EXIT_TREE => self.leave(),
            CanvasItemNotification::INTERNAL_PHYSICS_PROCESS => self.tick(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings::as_warnings(crate::support::editor_warnings::about(
            self.base().instance_id(),
        ))
    }
}

#[godot_api]
impl NavGraph2D {
    /// Bakes at the end of the frame in which the graph enters the tree, so terrain that scripts build
    /// in `_ready` is included.
    #[constant]
    const BAKE_ON_READY: i32 = 0;
    /// Starts then, and does that and every later bake as [method bake_async] does.
    #[constant]
    const BAKE_IN_BACKGROUND: i32 = 1;
    /// Waits for [method bake] or [method bake_async].
    #[constant]
    const BAKE_MANUAL: i32 = 2;

    /// Emitted after each bake, also one for an agent that has just arrived.
    #[signal]
    fn baked();

    /// Reads the level and bakes it now. Only the parts that have changed are worked out again.
    /// Agents find new paths on their next tick.
    #[func(gd_self)]
    fn bake(this: Gd<Self>) {
        Self::tell_after(this, |graph| graph.bake_as_asked("bake", Pace::AtOnce));
    }

    /// Reads the level now and bakes it in the background. The old graph serves until then.
    ///
    /// The newest request wins: [signal baked] is emitted, and each request's `on_complete` is called
    /// once, when that has ended. Called from another thread, it starts at the end of the frame.
    #[func(gd_self)]
    fn bake_async(
        this: Gd<Self>,
        #[opt(default = OptionalCallable::none())] on_complete: OptionalCallable,
    ) {
        if !threads::can_access(&this.clone().upcast()) {
            this.clone()
                .call_deferred("bake_async", vslice![on_complete]);
            return;
        }
        Self::tell_after(this, |graph| {
            graph.news.callbacks.extend(on_complete.given());
            graph.bake_as_asked("bake_async", Pace::InBackground);
        });
    }

    /// Whether a bake is going on in the background.
    #[func]
    fn is_baking(&self) -> bool {
        self.library.is_baking()
    }

    /// Bakes now, and returns the graphs to save and assign to [member baked_data]. They are for
    /// [member profiles], [member agent_scenes] and the agents in the level.
    #[func(gd_self)]
    fn bake_to_data(this: Gd<Self>) -> Option<Gd<NavGraphData>> {
        Self::tell_after(this, |graph| {
            let data = graph.is_usable("bake_to_data").then(|| graph.make_data())?;
            graph.news.is_due = true;
            data
        })
    }

    /// Whether there is [member baked_data] that could not be loaded for the level as it is now.
    #[func]
    fn is_baked_data_stale(&mut self) -> bool {
        self.is_usable("is_baked_data_stale") && self.data_problem().is_some()
    }

    /// Lets agents ride `node`, which has the methods of [MovingPlatform2D].
    #[func]
    fn add_moving_platform(&mut self, node: Option<Gd<Node>>) {
        if !self.check_thread("add_moving_platform") {
            return;
        }
        let fix = match &node {
            Some(node) => platforms::missing_method(node)
                .map(|fix| format!("\"{}\" is left out. {fix}", warnings::label(node))),
            None => Some("add_moving_platform was given no node. Pass the platform".into()),
        };
        match fix {
            Some(fix) => self.warnings.once(&self.node(), &fix, &fix),
            None => self.choose_platform(node, Role::Platform),
        }
    }

    /// Leaves a platform out, however it was found.
    #[func]
    fn remove_moving_platform(&mut self, node: Option<Gd<Node>>) {
        if !self.check_thread("remove_moving_platform") {
            return;
        }
        let platform = node.filter(|node| platforms::missing_method(node).is_none());
        self.choose_platform(platform, Role::Ignored);
    }

    /// Whether the first bake has ended. See [member bake_mode].
    #[func]
    pub fn is_baked(&self) -> bool {
        self.is_baked
    }

    /// The cell size in use, in pixels. See [member cell_size].
    #[func]
    fn get_effective_cell_size(&mut self) -> f64 {
        let baked = self.library.terrain().filter(|_| self.is_baked);
        match baked.map(|terrain| terrain.cell_size()) {
            _ if self.cell_size > 0.0 => self.cell_size,
            Some(size) => size,
            None if !self.check_thread("get_effective_cell_size") => DEFAULT_CELL_SIZE,
            None => self.read().1.cell_size(),
        }
    }

    /// The quickest way between two points for a box with `profile`, or with the default profile.
    ///
    /// A point in the air means the floor below it, and one inside terrain the nearest floor within
    /// two cells. It answers at once, baking first if need be. Once [method is_baked] is true, any
    /// thread may call it.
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
            let from = graph.locate(to_core(from))?;
            let decks = self.library.decks.clone();
            let delta = self.base().get_physics_process_delta_time();
            let decks = self.call_out(|| decks.now(graph.terrain(), delta));
            Some(Route::among(&graph, from, to_core(to), &decks).path(from, false))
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
            .and_then(|graph| Some(graph.position(graph.closest_location(to_core(point))?)));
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
            self.rebake(Pace::AtOnce);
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
            warnings::warn(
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
    fn get_ignored(&self) -> List<NodePath> {
        self.ignored.clone()
    }

    #[func]
    fn set_ignored(&mut self, paths: List<NodePath>) {
        self.ignored = paths.checked(self.to_gd(), "ignored", "a NodePath");
    }

    #[func]
    fn get_ladders(&self) -> List<NodePath> {
        self.ladders.clone()
    }

    #[func]
    fn set_ladders(&mut self, paths: List<NodePath>) {
        self.ladders = paths.checked(self.to_gd(), "ladders", "a NodePath");
    }

    #[func]
    fn get_hazards(&self) -> List<NodePath> {
        self.hazards.clone()
    }

    #[func]
    fn set_hazards(&mut self, paths: List<NodePath>) {
        self.hazards = paths.checked(self.to_gd(), "hazards", "a NodePath");
    }

    #[func]
    fn get_moving_platforms(&self) -> List<NodePath> {
        self.moving_platforms.clone()
    }

    #[func]
    fn set_moving_platforms(&mut self, paths: List<NodePath>) {
        self.moving_platforms = paths.checked(self.to_gd(), "moving_platforms", "a NodePath");
    }

    #[func]
    fn get_profiles(&self) -> List<Option<Gd<MovementProfile>>> {
        self.profiles.clone()
    }

    #[func]
    fn set_profiles(&mut self, profiles: List<Option<Gd<MovementProfile>>>) {
        self.profiles = profiles.checked(self.to_gd(), "profiles", "a MovementProfile");
    }

    #[func]
    fn get_agent_scenes(&self) -> List<Option<Gd<PackedScene>>> {
        self.agent_scenes.clone()
    }

    #[func]
    fn set_agent_scenes(&mut self, scenes: List<Option<Gd<PackedScene>>>) {
        self.agent_scenes = scenes.checked(self.to_gd(), "agent_scenes", "a PackedScene");
    }

    #[func]
    fn set_bake_mode(&mut self, mode: i32) {
        if (Self::BAKE_ON_READY..=Self::BAKE_MANUAL).contains(&mode) {
            self.bake_mode = mode;
        } else {
            let message = format!("bake_mode cannot be {mode}. Set it to a BAKE_ constant");
            self.warnings.once(&self.node(), "bake_mode", message);
        }
    }

    #[func]
    fn set_baked_data(&mut self, data: Option<Gd<NavGraphData>>) {
        if !self.check_thread("set_baked_data") {
            return;
        }
        self.is_data_pending = data.is_some();
        self.baked_data = data;
        if self.is_data_pending
            && self.base().is_inside_tree()
            && !Engine::singleton().is_editor_hint()
        {
            self.bake_at_end_of_frame();
        }
    }

    #[func]
    fn is_auto_find_ladders_enabled(&self) -> bool {
        self.auto_find_ladders
    }

    #[func]
    fn is_auto_find_moving_platforms_enabled(&self) -> bool {
        self.auto_find_moving_platforms
    }

    #[func]
    fn is_auto_rebake_enabled(&self) -> bool {
        self.auto_rebake
    }

    #[func]
    fn is_debug_draw_enabled(&self) -> bool {
        self.debug_draw
    }

    #[func]
    fn set_debug_draw(&mut self, on: bool) {
        if self.check_thread("set_debug_draw") {
            self.debug_draw = on;
            self.redraw();
        }
    }
}

impl NavGraph2D {
    fn node(&self) -> Gd<Node> {
        self.to_gd().upcast()
    }

    fn choose_platform(&mut self, node: Option<Gd<Node>>, role: Role) {
        if node.is_some_and(|node| {
            self.platform_choices.insert(node.instance_id(), role) != Some(role)
        }) {
            self.take_in_change();
        }
    }

    fn redraw(&mut self) {
        let graph = self
            .listed
            .iter()
            .chain(self.library.slots())
            .find_map(|slot| slot.graph());
        let is_shown = self.debug_draw && self.base().is_inside_tree();
        self.overlay = graph.filter(|_| is_shown).map(|graph| {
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
            self.warnings.once(&self.node(), "tree", message);
        }
        is_inside && self.check_thread(method)
    }

    fn check_thread(&mut self, method: &str) -> bool {
        threads::check(&self.node(), method, &mut self.warnings)
    }

    fn are_finite(&mut self, method: &str, points: &[Vector2]) -> bool {
        let bad = points.iter().find(|point| !point.is_finite());
        if let Some(point) = bad {
            self.warnings.once(
                &self.node(),
                method,
                format!("{method} was given {point}. Pass finite positions"),
            );
        }
        bad.is_none()
    }
}
