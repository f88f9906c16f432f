//! `NavGraph2D`: its state and its properties. Each other file adds the methods of one job.

mod bake_warnings;
mod baking;
mod cache;
mod checks;
pub mod drawing;
mod events;
mod exceptions;
mod gravity_areas;
mod input;
mod lifecycle;
mod link_tracker;
mod links;
mod movers;
mod platform_tracker;
mod platforms;
mod properties;
mod queries;
pub mod registry;
mod review;
mod sharing;
mod snapshot;
mod stored;

pub use cache::{GraphHandle, GraphStatus};
pub use input::{AirUser, Flyer, GraphUser};
pub use link_tracker::LinkTracker;

use std::sync::Arc;

use godot::classes::INode2D;
use godot::classes::notify::CanvasItemNotification;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use surefoot_platformer::WalkerSpec;

use crate::platformer::resources::graph_data::NavGraphData;
use crate::platformer::resources::movement_profile::MovementProfile;
use crate::platformer::resources::tile_types::NavTileTypes;
use crate::platformer::scene::{ChangeWatcher, MotionTracker, Role};
use crate::support::lenient::{Layers, List};
use crate::support::node_ref::NodeRef;
use crate::support::overlay::Overlay;
use crate::support::reentry::Reentrant;
use crate::support::threads;
use crate::support::warnings::{self, WarnOnce};
use cache::GraphCache;
use events::BakeEvents;
use exceptions::ReducedLevel;
use links::LinkCheck;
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
    /// Limits the bake to a room, in this node's own coordinates. Paths keep the whole body inside it,
    /// and nothing outside it matters. Empty is the whole level.
    #[export]
    #[var(set)]
    bounds: Rect2,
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

    /// Learns every body, tile layer and hazard that moves, or switches on and off, in a repeating
    /// cycle. Agents then ride it, jump on and off it, and time their way past it.
    ///
    /// A looping [AnimationPlayer] and a [MovingPlatform2D] are known at once, and anything else after two
    /// cycles. It takes [member auto_rebake]. With this off, what moves is only kept clear of.
    #[export]
    #[var(get = is_auto_learn_motion_enabled)]
    #[init(val = true)]
    auto_learn_motion: bool,
    /// The longest cycle that is learned, up to 300 s. An order may wait for twice as long for
    /// something that is being learned.
    #[export(range = (1.0, 300.0, 0.1, suffix = "s"))]
    #[var(set)]
    #[init(val = 30.0)]
    max_learn_period: f64,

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
    /// their real arcs, ladders in orange, rides in violet, tunnels in brown, springs in lime, flights
    /// with moves in white, links in peach, zones in cyan and hazards in red. It shows the first of
    /// [member profiles], or else the first agent's graph.
    #[export]
    #[var(get = is_debug_draw_enabled, set)]
    debug_draw: bool,

    root: NodeRef<Node>,
    cache: GraphCache,
    classes: sharing::Classes,
    reduced: Vec<ReducedLevel>,
    links: Arc<LinkTracker>,
    link_check: LinkCheck,
    /// Keeps the graphs that were asked for ahead from being dropped as unused.
    listed: Vec<Arc<GraphHandle>>,
    stored: Vec<Arc<GraphHandle>>,
    queried: Option<Arc<GraphHandle>>,
    /// The walkers in `agent_scenes`, after the scenes and the tick rate that they are of.
    measured_scenes: ((Vec<Gd<PackedScene>>, u32), Vec<WalkerSpec>),
    /// What scripts have added and removed.
    platform_choices: FxHashMap<InstanceId, Role>,
    /// See [`super::scene::LevelScan::ladder_layers`].
    ladder_layers: u32,
    /// `None` until the level has been read.
    watcher: Option<ChangeWatcher>,
    motion: MotionTracker,
    /// It is to look at what moves when the next tick begins.
    awaits_tick: bool,
    is_baked: bool,
    /// A script has asked for a bake, so even a manual graph bakes when it is put back in the tree.
    was_asked: bool,
    is_data_pending: bool,
    awaits_end_of_frame: bool,
    events: BakeEvents,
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

impl NavGraph2D {
    fn node(&self) -> Gd<Node> {
        self.to_gd().upcast()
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
}
