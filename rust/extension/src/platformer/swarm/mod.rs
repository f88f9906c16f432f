//! `NavSwarm2D`, as scripts and the inspector see it.

mod instances;
mod tick;

use std::fmt::Display;

use godot::classes::notify::CanvasItemNotification;
use godot::classes::{INode2D, MultiMesh, Texture2D};
use godot::prelude::*;
use surefoot_platformer::motor::State;
use surefoot_platformer::swarm::{Swarm, SwarmSettings};
use surefoot_platformer::{NavigationLayers, limits};

use super::agents::setup;
use super::agents::target::FollowTarget;
use super::graph::{NavGraph2D, registry};
use super::resources::movement_profile::MovementProfile;
use crate::support::convert::{to_core, to_engine};
use crate::support::lenient::Layers;
use crate::support::node_ref::NodeRef;
use crate::support::overlay::Overlay;
use crate::support::reentry::Reentrant;
use crate::support::warnings::{self, WarnOnce};
use instances::Instances;
use tick::GraphBinding;

/// Pixels.
const DEFAULT_REACH: f64 = 16.0;
/// Pixels, and pixels a second.
const MAX_LENGTH: f64 = limits::MAX_COORDINATE;

/// Thousands of walkers in one node, all after one target, for horde games.
///
/// The walkers have no nodes and no bodies, and one search from the target serves them all. They walk,
/// jump, climb and ride as a [NavAgent2D] with the same profile does. Those that have no way to the
/// target go as near to it as they can.
///
/// Positions are global, in pixels, and mean a walker's feet. States are the `STATE_` constants of
/// [NavAgent2D].
#[derive(GodotClass)]
#[class(init, tool, base = Node2D)]
pub struct NavSwarm2D {
    /// The walkers' size, and how they move. Empty uses the defaults.
    #[export]
    profile: Option<Gd<MovementProfile>>,
    /// Empty finds the nearest graph in the same world.
    #[export]
    #[var(get, set)]
    graph: PhantomVar<Option<Gd<NavGraph2D>>>,
    /// What the walkers go after. Setting it ends any [method move_to], so with `null` they stop.
    #[export]
    #[var(get, set)]
    target: PhantomVar<Option<Gd<Node2D>>>,
    /// The walkers enter only the zones, and take only the links, that share one of these layers.
    #[export(flags_2d_navigation)]
    #[var(get, set)]
    navigation_layers: PhantomVar<Layers>,
    /// Walkers keep their feet this far apart along a floor or a ladder. They line up on both sides of the
    /// target, and wait on the floors before it once its own is full. 0 lets them all stand on one spot.
    #[export(range = (0.0, 64.0, 0.1, or_greater, suffix = "px"))]
    #[var(get, set)]
    spacing: PhantomVar<f64>,
    /// How near to the target's feet a walker's must come for [signal walker_reached].
    #[export(range = (0.0, 128.0, 0.1, or_greater, suffix = "px"))]
    #[var(get, set)]
    reach_distance: PhantomVar<f64>,
    /// Drawn for each walker, with its bottom centre at the feet, and flipped while the walker faces left.
    /// A shader in this node's material gets the custom data that [member multimesh] describes.
    #[export]
    #[var(set)]
    texture: Option<Gd<Texture2D>>,
    /// Filled on each tick, for a [MultiMeshInstance2D] that is placed as this node is. An instance's
    /// origin is at the feet, and its x axis points the way that the walker faces. Its custom data is the
    /// state, a number from 0 to 1 that is the walker's own, and the facing as -1 or 1.
    ///
    /// The swarm sets its format and its counts. The visible instances are in the order of
    /// [method get_walker_ids].
    #[export]
    #[var(set)]
    multimesh: Option<Gd<MultiMesh>>,
    /// Draws the links that lead to the target, and the boxes of the first 2,000 walkers.
    #[export]
    #[var(get = is_debug_draw_enabled)]
    debug_draw: bool,

    #[init(val = Swarm::new(SwarmSettings { reach_distance: DEFAULT_REACH, ..Default::default() }))]
    core: Swarm,
    assigned_graph: NodeRef<NavGraph2D>,
    followed: FollowTarget,
    binding: GraphBinding,
    instances: Instances,
    overlay: Option<Overlay>,
    warnings: WarnOnce,
    /// The methods that have been given an unknown id.
    misused: Vec<&'static str>,
    base: Base<Node2D>,
}

#[godot_api]
impl NavSwarm2D {
    /// The most walkers that one swarm may have.
    #[constant]
    const MAX_WALKERS: i32 = limits::MAX_WALKERS as i32;

    /// A walker has come within [member reach_distance] of the target. It is emitted again only after that
    /// walker has been further away.
    #[signal]
    fn walker_reached(id: i64);
    /// A walker has been thrown into a hazard, or has fallen out of the level. It is removed once the
    /// handlers have run.
    #[signal]
    fn walker_fell(id: i64);

    /// Sends all the walkers to `position`, and empties [member target]. A point in the air means the floor
    /// below it.
    #[func]
    pub fn move_to(&mut self, position: Vector2) {
        if self.check_position("move_to", position) {
            self.set_target(None);
            self.core.settings.point = Some(to_core(position));
        }
    }

    /// Adds a walker, and returns its id, which is never used again. One in the air falls, and one inside
    /// the terrain is put on the nearest floor. Past [constant MAX_WALKERS] it adds none, and returns -1.
    #[func]
    pub fn add_walker(&mut self, position: Vector2) -> i64 {
        if !self.check_position("add_walker", position) {
            return -1;
        }
        let Some(id) = self.core.add(to_core(position)) else {
            let message = format_args!(
                "it has {} walkers, which is the limit. Remove some before adding more",
                limits::MAX_WALKERS
            );
            self.warn_once("limit", message);
            return -1;
        };
        id as i64
    }

    /// Removes a walker. Here and in the other methods, an unknown id does nothing but log one error.
    #[func]
    pub fn remove_walker(&mut self, id: i64) {
        if !self.core.remove(id as u64) {
            self.refuse_id("remove_walker", id);
        }
    }

    /// Removes all the walkers.
    #[func]
    pub fn clear(&mut self) {
        self.core.clear();
    }

    /// Whether `id` is that of a walker that has not been removed.
    #[func]
    pub fn has_walker(&self, id: i64) -> bool {
        self.core.get(id as u64).is_some()
    }

    /// How many walkers there are.
    #[func]
    pub fn get_walker_count(&self) -> i64 {
        self.core.len() as i64
    }

    /// A walker's feet.
    #[func]
    pub fn get_walker_position(&mut self, id: i64) -> Vector2 {
        let feet = self.core.get(id as u64).map(|it| to_engine(it.feet()));
        feet.unwrap_or_else(|| {
            self.refuse_id("get_walker_position", id);
            Vector2::ZERO
        })
    }

    /// What a walker is doing, as a `STATE_` constant of [NavAgent2D]. One that others keep from going on to
    /// the next floor is in [constant NavAgent2D.STATE_WAITING].
    #[func]
    pub fn get_walker_state(&mut self, id: i64) -> i32 {
        let state = self.core.get(id as u64).map(|it| it.state());
        state.unwrap_or_else(|| {
            self.refuse_id("get_walker_state", id);
            State::Idle
        }) as i32
    }

    /// The ids of all the walkers, from the oldest to the newest.
    #[func]
    pub fn get_walker_ids(&self) -> PackedInt64Array {
        let ids: Vec<i64> = self.core.members().map(|it| it.id() as i64).collect();
        ids.into()
    }

    /// The feet of all the walkers, in the order of [method get_walker_ids].
    #[func]
    pub fn get_walker_positions(&self) -> PackedVector2Array {
        let feet: Vec<Vector2> = self.core.members().map(|it| to_engine(it.feet())).collect();
        feet.into()
    }

    /// The ids of the walkers whose feet are within `radius` of `center`, from the oldest to the newest.
    #[func]
    pub fn get_walkers_in_circle(&mut self, center: Vector2, radius: f64) -> PackedInt64Array {
        if radius.is_nan() || radius < 0.0 {
            let message = format_args!(
                "get_walkers_in_circle was given a radius of {radius}. Pass 0 or more"
            );
            self.warn_once("radius", message);
        } else if self.check_position("get_walkers_in_circle", center) {
            let ids = self.core.within(to_core(center), radius);
            return ids.into_iter().map(|id| id as i64).collect();
        }
        PackedInt64Array::new()
    }

    /// Throws a walker at `velocity`. It does not steer for `seconds`, or before it has landed. Walls stop
    /// it, and ledges do not. One that is on a [NavLink2D] takes no notice.
    #[func]
    pub fn apply_knockback(&mut self, id: i64, velocity: Vector2, seconds: f64) {
        let push = to_core(velocity);
        if !push.is_finite() || !seconds.is_finite() || push.length() > MAX_LENGTH {
            let message = format_args!(
                "apply_knockback was given {velocity} and {seconds}. Pass finite numbers, and a speed under {MAX_LENGTH}"
            );
            self.warn_once("apply_knockback", message);
        } else if !self.core.knock_back(id as u64, push, seconds.max(0.0)) {
            self.refuse_id("apply_knockback", id);
        }
    }

    #[func]
    pub fn get_graph(&self) -> Option<Gd<NavGraph2D>> {
        self.assigned_graph.get()
    }

    #[func]
    pub fn set_graph(&mut self, graph: Option<Gd<NavGraph2D>>) {
        self.assigned_graph = NodeRef::new(graph.as_ref());
        self.binding.check_soon();
    }

    #[func]
    pub fn get_target(&self) -> Option<Gd<Node2D>> {
        self.followed.node.get()
    }

    #[func]
    pub fn set_target(&mut self, target: Option<Gd<Node2D>>) {
        self.core.settings.point = None;
        if target.as_ref().map(Gd::instance_id) != self.followed.node.id() {
            self.followed.node = NodeRef::new(target.as_ref());
            self.binding.check_soon();
        }
    }

    #[func]
    pub fn get_navigation_layers(&self) -> Layers {
        Layers(self.core.settings.layers.0)
    }

    #[func]
    pub fn set_navigation_layers(&mut self, layers: Layers) {
        self.core.settings.layers = NavigationLayers(layers.0);
    }

    #[func]
    pub fn get_spacing(&self) -> f64 {
        self.core.settings.spacing
    }

    #[func]
    pub fn set_spacing(&mut self, spacing: f64) {
        if self.check_length("spacing", spacing) {
            self.core.settings.spacing = spacing;
        }
    }

    #[func]
    pub fn get_reach_distance(&self) -> f64 {
        self.core.settings.reach_distance
    }

    #[func]
    pub fn set_reach_distance(&mut self, distance: f64) {
        if self.check_length("reach_distance", distance) {
            self.core.settings.reach_distance = distance;
        }
    }

    #[func]
    pub fn is_debug_draw_enabled(&self) -> bool {
        self.debug_draw
    }

    #[func]
    pub fn set_texture(&mut self, texture: Option<Gd<Texture2D>>) {
        self.texture = texture;
        self.base_mut().queue_redraw();
    }

    #[func]
    pub fn set_multimesh(&mut self, multimesh: Option<Gd<MultiMesh>>) {
        self.multimesh = multimesh;
        self.prepare_multimesh();
    }
}

#[godot_api]
impl INode2D for NavSwarm2D {
    fn on_notification(&mut self, what: CanvasItemNotification) {
        let _alive = self.begin_notification(what);
        self.notice(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let node = self.node();
        let (_, of_profile) =
            warnings::collect(|| MovementProfile::checked(self.profile.as_ref(), &node));
        let has_no_graph = registry::all().is_empty() && setup::is_in_a_level(&node);
        let has_no_mesh = (self.multimesh.as_ref()).is_some_and(|it| it.get_mesh().is_none());
        let own = [
            has_no_graph.then_some(setup::NO_GRAPH),
            has_no_mesh.then_some("its multimesh has no mesh. Give it one, such as a QuadMesh"),
        ];
        let own = own.into_iter().flatten().map(String::from);
        warnings::as_warnings(own.chain(of_profile.into_iter().map(|it| it.message)))
    }
}

impl NavSwarm2D {
    fn node(&self) -> Gd<Node> {
        self.to_gd().upcast()
    }

    fn warn_once(&mut self, topic: &str, message: impl Display) {
        let node = self.node();
        self.warnings.once(&node, topic, message);
    }

    fn check_position(&mut self, method: &str, position: Vector2) -> bool {
        let is_usable = position.is_finite() && to_core(position).abs().max_element() <= MAX_LENGTH;
        if !is_usable {
            let message = format_args!(
                "{method} was given {position}. Pass a position within {MAX_LENGTH} pixels of the origin"
            );
            self.warn_once(method, message);
        }
        is_usable
    }

    fn check_length(&mut self, property: &str, length: f64) -> bool {
        let is_usable = (0.0..=MAX_LENGTH).contains(&length);
        if !is_usable {
            let message =
                format_args!("{property} cannot be {length}. Set it to 0 to {MAX_LENGTH} pixels");
            self.warn_once(property, message);
        }
        is_usable
    }

    /// Logs an error, the first time for each `method`.
    fn refuse_id(&mut self, method: &'static str, id: i64) {
        if !self.misused.contains(&method) {
            self.misused.push(method);
            let label = warnings::label(&self.node());
            godot::global::push_error(vslice![format!(
                "NavSwarm2D \"{label}\": {method} was given {id}, which is no walker's id. Check it with has_walker first."
            )]);
        }
    }
}
