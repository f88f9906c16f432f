//! `NavLink2D`, and the list of those that are in a tree.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::classes::INode2D;
use godot::classes::notify::CanvasItemNotification;
use godot::prelude::*;
use surefoot_platformer::settings::Settings;
use surefoot_platformer::{CustomLink, LinkSettings, Transport};

use crate::support::convert::to_core;
use crate::support::editor_warnings;
use crate::support::lenient::Layers;
use crate::support::reentry::Reentrant;
use crate::support::warnings::{self, WarnOnce};

const TRANSPORTS: [Transport; 3] = [Transport::Teleport, Transport::Glide, Transport::Script];

/// By id. Graphs read links here, and so never have to call a node.
static LINKS: Mutex<BTreeMap<u64, CustomLink>> = Mutex::new(BTreeMap::new());
static REVISION: AtomicU64 = AtomicU64::new(0);

/// A way that the bake cannot see: a teleporter, a door that opens, a rope.
///
/// It starts at the node and ends at [member end]. A walker gets on and off at the floor below each
/// end, and a flyer at the end itself. A [NavGraph2D] finds the links under its source root. Any
/// change applies on the next tick, with no bake.
#[derive(GodotClass)]
#[class(init, tool, base = Node2D)]
pub struct NavLink2D {
    /// Off, no path takes it. An agent that is on it goes on to its end.
    #[export]
    #[var(get = is_enabled, set)]
    enabled: PhantomVar<bool>,
    /// Where it leads, relative to the node.
    #[export]
    #[var(set)]
    #[init(val = Vector2::new(64.0, 0.0))]
    end: Vector2,
    /// How a body gets through, as a `KIND_` constant.
    #[export(enum = (Teleport = 0, Glide = 1, Script = 2))]
    #[var(get, set)]
    kind: PhantomVar<i32>,
    /// Whether it also leads from [member end] to the node.
    #[export]
    #[var(get = is_bidirectional, set)]
    bidirectional: PhantomVar<bool>,
    /// What a path is charged for taking it, besides the time of a glide. For [constant KIND_SCRIPT],
    /// set it to the time that your script takes.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
    #[var(get, set)]
    cost: PhantomVar<f64>,
    /// Only agents that share one of these layers take it.
    #[export(flags_2d_navigation)]
    #[var(get, set)]
    navigation_layers: PhantomVar<Layers>,
    /// The speed of [constant KIND_GLIDE].
    #[export(range = (1.0, 1000.0, 0.1, or_greater, or_less, suffix = "px/s"))]
    #[var(get, set)]
    speed: PhantomVar<f64>,
    /// With [constant KIND_SCRIPT], the agent takes its body back if the game has not called
    /// [method NavAgent2D.finish_link] after this long.
    #[export(range = (0.1, 60.0, 0.1, or_greater, suffix = "s"))]
    #[var(get, set)]
    timeout: PhantomVar<f64>,

    settings: LinkSettings,
    warnings: WarnOnce,
    base: Base<Node2D>,
}

#[godot_api]
impl INode2D for NavLink2D {
    // Notifications rather than virtual methods, which an attached script would replace.
    fn on_notification(&mut self, what: CanvasItemNotification) {
        let _alive = self.begin_notification(what);
        match what {
            CanvasItemNotification::ENTER_TREE => {
                self.base_mut().set_notify_transform(true);
                self.base_mut().set_notify_local_transform(true);
                self.publish();
            }
            CanvasItemNotification::TRANSFORM_CHANGED
            | CanvasItemNotification::LOCAL_TRANSFORM_CHANGED => self.publish(),
            CanvasItemNotification::EXIT_TREE => {
                links().remove(&self.id());
                REVISION.fetch_add(1, Ordering::Release);
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let fault = self.settings.sanitized().1.map(|it| it.to_string());
        warnings::as_warnings(
            fault
                .into_iter()
                .chain(editor_warnings::about(self.base().instance_id())),
        )
    }
}

#[godot_api]
impl NavLink2D {
    /// The body is put at the other end.
    #[constant]
    const KIND_TELEPORT: i32 = Transport::Teleport as i32;
    /// The body goes in a straight line at [member speed], through anything.
    #[constant]
    const KIND_GLIDE: i32 = Transport::Glide as i32;
    /// The agent lets go of the body and emits [signal NavAgent2D.link_reached]. The game moves the body,
    /// and calls [method NavAgent2D.finish_link].
    #[constant]
    const KIND_SCRIPT: i32 = Transport::Script as i32;

    /// This [NavAgent2D] or [FlyingAgent2D] is at one end, and about to go through.
    #[signal]
    fn entered(agent: Gd<Node>);
    /// The agent has its body back, at the other end or wherever the link was cut short.
    #[signal]
    fn exited(agent: Gd<Node>);

    #[func]
    fn set_end(&mut self, end: Vector2) {
        self.end = end;
        self.publish();
    }

    #[func]
    fn get_kind(&self) -> i32 {
        self.settings.transport as i32
    }

    #[func]
    fn set_kind(&mut self, kind: i32) {
        if let Some(transport) = TRANSPORTS.into_iter().find(|it| *it as i32 == kind) {
            self.edit(|it| it.transport = transport);
        } else {
            let message = format!("kind cannot be {kind}. Set it to one of the KIND_ constants");
            self.warnings.once(&self.to_gd().upcast(), "kind", message);
        }
    }

    #[func]
    fn is_enabled(&self) -> bool {
        self.settings.enabled
    }

    #[func]
    fn set_enabled(&mut self, enabled: bool) {
        self.edit(|it| it.enabled = enabled);
    }

    #[func]
    fn is_bidirectional(&self) -> bool {
        self.settings.bidirectional
    }

    #[func]
    fn set_bidirectional(&mut self, bidirectional: bool) {
        self.edit(|it| it.bidirectional = bidirectional);
    }

    #[func]
    fn get_cost(&self) -> f64 {
        self.settings.cost
    }

    #[func]
    fn set_cost(&mut self, cost: f64) {
        self.edit(|it| it.cost = cost);
    }

    #[func]
    fn get_navigation_layers(&self) -> Layers {
        Layers(self.settings.layers)
    }

    #[func]
    fn set_navigation_layers(&mut self, layers: Layers) {
        self.edit(|it| it.layers = layers.0);
    }

    #[func]
    fn get_speed(&self) -> f64 {
        self.settings.speed
    }

    #[func]
    fn set_speed(&mut self, speed: f64) {
        self.edit(|it| it.speed = speed);
    }

    #[func]
    fn get_timeout(&self) -> f64 {
        self.settings.timeout
    }

    #[func]
    fn set_timeout(&mut self, timeout: f64) {
        self.edit(|it| it.timeout = timeout);
    }
}

impl NavLink2D {
    /// The node of the link with this id, unless it has been freed.
    pub fn of(id: u64) -> Option<Gd<Self>> {
        Gd::try_from_instance_id(InstanceId::try_from_i64(id as i64)?).ok()
    }

    fn id(&self) -> u64 {
        self.base().instance_id_unchecked().to_i64() as u64
    }

    fn edit(&mut self, change: impl FnOnce(&mut LinkSettings)) {
        change(&mut self.settings);
        self.publish();
    }

    fn publish(&mut self) {
        if !self.base().is_inside_tree() {
            return;
        }
        let (settings, fault) = self.settings.sanitized();
        if let Some(fault) = fault.filter(|_| !self.base().is_part_of_edited_scene()) {
            self.warnings
                .once(&self.to_gd().upcast(), fault.setting(), &fault);
        }
        let transform = self.base().get_global_transform();
        let link = CustomLink {
            id: self.id(),
            start: to_core(transform.origin),
            end: to_core(transform * self.end),
            settings,
        };
        if links().insert(link.id, link) != Some(link) {
            REVISION.fetch_add(1, Ordering::Release);
        }
    }
}

/// Counts the changes to all links. It is zero until there has been a link.
pub fn revision() -> u64 {
    REVISION.load(Ordering::Acquire)
}

/// The links whose nodes are under `root`.
pub fn under(root: &Gd<Node>) -> Vec<CustomLink> {
    let is_under =
        |link: &&CustomLink| NavLink2D::of(link.id).is_some_and(|it| root.is_ancestor_of(&it));
    links().values().filter(is_under).copied().collect()
}

fn links() -> MutexGuard<'static, BTreeMap<u64, CustomLink>> {
    LINKS.lock().unwrap_or_else(PoisonError::into_inner)
}
