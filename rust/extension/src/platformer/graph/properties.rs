//! The constants and the signal of `NavGraph2D`, and the accessors of its properties, which
//! godot-rust allows only in the primary block. Other methods are in the file of their job.

use godot::classes::Engine;
use godot::prelude::*;

use super::NavGraph2D;
use crate::platformer::resources::graph_data::NavGraphData;
use crate::platformer::resources::movement_profile::MovementProfile;
use crate::support::lenient::List;
use crate::support::node_ref::NodeRef;

#[godot_api(no_typed_signals)]
impl super::NavGraph2D {
    /// Bakes at the end of the frame in which the graph enters the tree, so terrain that scripts build
    /// in `_ready` is included.
    #[constant]
    pub const BAKE_ON_READY: i32 = 0;
    /// Starts then, and does that and every later bake as [method bake_async] does.
    #[constant]
    pub const BAKE_IN_BACKGROUND: i32 = 1;
    /// Waits for [method bake] or [method bake_async].
    #[constant]
    pub const BAKE_MANUAL: i32 = 2;

    /// Emitted after each bake, also one for an agent that has just arrived.
    #[signal]
    fn baked();

    /// Emitted when the cycle of a body, tile layer or hazard has been learned, and agents can use it.
    /// One that leaves its cycle may be learned again. See [member auto_learn_motion].
    #[signal]
    fn motion_learned(node: Gd<Node>);

    #[func]
    pub fn is_auto_learn_motion_enabled(&self) -> bool {
        self.auto_learn_motion
    }

    #[func]
    pub fn set_max_learn_period(&mut self, seconds: f64) {
        let most = surefoot_platformer::limits::MAX_LEARN_PERIOD;
        if seconds > 0.0 && seconds <= most {
            self.max_learn_period = seconds;
        } else {
            let message = format!(
                "max_learn_period cannot be {seconds}. Set it above 0 and up to {most}, or turn auto_learn_motion off"
            );
            self.warnings
                .once(&self.node(), "max_learn_period", message);
        }
    }

    #[func]
    pub fn get_source_root(&self) -> Option<Gd<Node>> {
        self.root.get()
    }

    #[func]
    pub fn set_source_root(&mut self, node: Option<Gd<Node>>) {
        self.root = NodeRef::new(node.as_ref());
    }

    #[func]
    pub fn set_bounds(&mut self, bounds: Rect2) {
        if bounds.is_finite() && bounds.size.x >= 0.0 && bounds.size.y >= 0.0 {
            self.bounds = bounds;
        } else {
            let message = format!(
                "bounds cannot be {bounds}. Give it a finite position, and a size of 0 or more"
            );
            self.warnings.once(&self.node(), "bounds", message);
        }
    }

    #[func]
    pub fn get_ignored(&self) -> List<NodePath> {
        self.ignored.clone()
    }

    #[func]
    pub fn set_ignored(&mut self, paths: List<NodePath>) {
        self.ignored = paths.checked(self.to_gd(), "ignored", "a NodePath");
    }

    #[func]
    pub fn get_ladders(&self) -> List<NodePath> {
        self.ladders.clone()
    }

    #[func]
    pub fn set_ladders(&mut self, paths: List<NodePath>) {
        self.ladders = paths.checked(self.to_gd(), "ladders", "a NodePath");
    }

    #[func]
    pub fn get_hazards(&self) -> List<NodePath> {
        self.hazards.clone()
    }

    #[func]
    pub fn set_hazards(&mut self, paths: List<NodePath>) {
        self.hazards = paths.checked(self.to_gd(), "hazards", "a NodePath");
    }

    #[func]
    pub fn get_moving_platforms(&self) -> List<NodePath> {
        self.moving_platforms.clone()
    }

    #[func]
    pub fn set_moving_platforms(&mut self, paths: List<NodePath>) {
        self.moving_platforms = paths.checked(self.to_gd(), "moving_platforms", "a NodePath");
    }

    #[func]
    pub fn get_profiles(&self) -> List<Option<Gd<MovementProfile>>> {
        self.profiles.clone()
    }

    #[func]
    pub fn set_profiles(&mut self, profiles: List<Option<Gd<MovementProfile>>>) {
        self.profiles = profiles.checked(self.to_gd(), "profiles", "a MovementProfile");
    }

    #[func]
    pub fn get_agent_scenes(&self) -> List<Option<Gd<PackedScene>>> {
        self.agent_scenes.clone()
    }

    #[func]
    pub fn set_agent_scenes(&mut self, scenes: List<Option<Gd<PackedScene>>>) {
        self.agent_scenes = scenes.checked(self.to_gd(), "agent_scenes", "a PackedScene");
    }

    #[func]
    pub fn set_bake_mode(&mut self, mode: i32) {
        if (Self::BAKE_ON_READY..=Self::BAKE_MANUAL).contains(&mode) {
            self.bake_mode = mode;
        } else {
            let message = format!("bake_mode cannot be {mode}. Set it to a BAKE_ constant");
            self.warnings.once(&self.node(), "bake_mode", message);
        }
    }

    #[func]
    pub fn set_baked_data(&mut self, data: Option<Gd<NavGraphData>>) {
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
    pub fn is_auto_find_ladders_enabled(&self) -> bool {
        self.auto_find_ladders
    }

    #[func]
    pub fn is_auto_find_moving_platforms_enabled(&self) -> bool {
        self.auto_find_moving_platforms
    }

    #[func]
    pub fn is_auto_rebake_enabled(&self) -> bool {
        self.auto_rebake
    }

    #[func]
    pub fn is_debug_draw_enabled(&self) -> bool {
        self.debug_draw
    }

    #[func]
    pub fn set_debug_draw(&mut self, on: bool) {
        if self.check_thread("set_debug_draw") {
            self.debug_draw = on;
            self.redraw();
        }
    }
}
