//! `NavMeshPathProvider` and `NavMeshPathProvider2D`, as scripts and the inspector see them.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use godot::classes::INode;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::finder::{Finder, FinderState, Properties};
use super::stitcher::MAX_QUERIES;
use crate::support::lenient::Layers;
use crate::support::reentry::Reentrant;
use crate::support::warnings::WarnOnce;
use crate::topdown::checks::Checks;
use crate::topdown::component::{Component, impl_host};
use crate::topdown::convert::Vector;
use crate::topdown::unit;

static REVISION: AtomicU64 = AtomicU64::new(0);

/// Changes whenever a provider that is in use gets another map, or other layers.
pub fn revision() -> u64 {
    REVISION.load(Relaxed)
}

macro_rules! provider_class {
    ($(#[doc = $doc:tt])* $class:ident, $vector:ident, $layers:ident, $suffix:tt, radius $radius:tt up to $most:tt) => {
        $(#[doc = $doc])*
        #[derive(GodotClass)]
        #[class(init, tool, base = Node)]
        pub struct $class {
            /// How far each end of a request may be from the navmesh. A goal within it counts as reached at
            /// the nearest point of the mesh; one further out gets a partial path.
            #[export(range = (0.01, $most, 0.01, or_greater, suffix = $suffix))]
            #[var(set)]
            #[init(val = $radius)]
            sample_radius: f64,
            /// Only regions and links on these layers are used.
            #[export($layers)]
            #[var(set)]
            #[init(val = Layers::ALL)]
            navigation_layers: Layers,
            /// A unit that is on no navmesh walks in a straight line, with one warning. Off gives it no path.
            #[export]
            #[var(get = is_fallback_to_straight_line_enabled)]
            #[init(val = true)]
            fallback_to_straight_line: bool,
            /// The most searches for one request. A search that has looked at 4096 polygons stops, and is
            /// resumed from its end. With 2 or more, the last runs from the start with no such budget, so a
            /// goal that can be reached always is. With 1, a far goal may get a partial path.
            #[export(range = (1.0, 16.0, 1.0, or_greater))]
            #[var(set)]
            #[init(val = 4)]
            max_path_queries: i64,
            /// The navigation map to search, such as one that is baked for larger bodies. Empty is the
            /// world's. A unit that is on its way plans again when this changes.
            #[var(set)]
            #[init(val = Rid::Invalid)]
            navigation_map: Rid,

            state: FinderState,
            warnings: WarnOnce,
            base: Base<Node>,
        }

        impl_host!($class, FinderState, $vector);

        #[godot_api]
        impl INode for $class {
            fn on_notification(&mut self, what: NodeNotification) {
                let _alive = self.begin_notification(what);
                match what {
                    NodeNotification::ENTER_TREE => self.state.enter_tree(),
                    NodeNotification::EXIT_TREE => self.state.exit_tree(),
                    NodeNotification::INTERNAL_PHYSICS_PROCESS => Component(self).serve_held(),
                    _ => {}
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                let mut warnings = PackedStringArray::new();
                if self.navigation_layers.0 == 0 {
                    warnings.push("No navmesh can be used. Turn on at least one of the Navigation Layers.");
                }
                warnings.extend(crate::topdown::level_checks::navmesh(&self.to_gd().upcast()).map(GString::from));
                warnings
            }
        }

        #[godot_api]
        impl $class {
            /// Calls `on_complete(points, reaches_goal)` once. `points` is a packed array of positions,
            /// which is empty if there is no path, and `reaches_goal` is false for a partial path.
            #[func]
            fn request_path(&mut self, from: $vector, to: $vector, on_complete: Callable) {
                let ends = self.point("request_path", from).zip(self.point("request_path", to));
                let ends = ends.filter(|_| self.may_call("request_path"));
                Component(self).serve(ends, on_complete);
            }

            #[func]
            fn set_sample_radius(&mut self, radius: f64) {
                self.sample_radius = self.at_least("sample_radius", radius, 0.01).unwrap_or(self.sample_radius);
            }

            #[func]
            fn set_navigation_layers(&mut self, layers: Layers) {
                self.navigation_layers = layers;
                self.note_change();
            }

            #[func]
            fn set_navigation_map(&mut self, navigation_map: Rid) {
                self.navigation_map = navigation_map;
                self.note_change();
            }

            #[func]
            fn is_fallback_to_straight_line_enabled(&self) -> bool {
                self.fallback_to_straight_line
            }

            #[func]
            fn set_max_path_queries(&mut self, count: i64) {
                self.max_path_queries = count.clamp(1, MAX_QUERIES);
            }
        }

        impl $class {
            fn note_change(&mut self) {
                if !unit::is_game() {
                    self.base_mut().update_configuration_warnings();
                } else if self.state.has_searched() {
                    REVISION.fetch_add(1, Relaxed);
                }
            }

            fn read_properties(&self) -> Properties {
                Properties {
                    sample_radius: self.sample_radius / $vector::DIMENSION.scale(),
                    layers: self.navigation_layers.0,
                    falls_back: self.fallback_to_straight_line,
                    max_queries: self.max_path_queries as usize,
                    map: self.navigation_map,
                }
            }
        }
    };
}

provider_class! {
    /// Finds paths on Godot's navigation map, as baked by a [NavigationRegion3D].
    ///
    /// Put it beside a [ClickToMove], which finds it. It answers at once, except that it holds a
    /// request while the map is still syncing or baking at start-up. The unit crosses each
    /// [NavigationLink3D] on its path, and plans again whenever the map changes.
    NavMeshPathProvider, Vector3, flags_3d_navigation, "m", radius 1.5 up to 10.0
}

provider_class! {
    /// Finds paths on Godot's 2D navigation map: each [NavigationRegion2D], and the navigation of tiles.
    ///
    /// Put it beside a [ClickToMove2D], which finds it. It answers at once, except that it holds a
    /// request while the map is still syncing or baking at start-up. The unit crosses each
    /// [NavigationLink2D] on its path, and plans again whenever the map changes.
    NavMeshPathProvider2D, Vector2, flags_2d_navigation, "px", radius 48.0 up to 320.0
}

/// A provider of ours, which the mover asks directly, since its answers hold more than points.
#[derive(Clone)]
pub enum OwnProvider {
    Two(Gd<NavMeshPathProvider2D>),
    Three(Gd<NavMeshPathProvider>),
}

impl OwnProvider {
    /// None for one whose script has a `request_path` of its own.
    pub fn of(provider: Gd<Object>) -> Option<Self> {
        let overrides = provider.get_script().is_some_and(|script| {
            let methods = script.get_script_method_list();
            methods
                .iter_shared()
                .any(|it| it.at("name").to_string() == "request_path")
        });
        match_class! { provider,
            it @ NavMeshPathProvider => Some(Self::Three(it)),
            it @ NavMeshPathProvider2D => Some(Self::Two(it)),
            _ => None,
        }
        .filter(|_| !overrides)
    }

    /// None once it is freed.
    pub fn with<R>(&mut self, work: impl FnOnce(&mut Finder) -> R) -> Option<R> {
        match self {
            Self::Two(it) => it
                .is_instance_valid()
                .then(|| work(&mut Component(&mut *it.bind_mut()))),
            Self::Three(it) => it
                .is_instance_valid()
                .then(|| work(&mut Component(&mut *it.bind_mut()))),
        }
    }
}
