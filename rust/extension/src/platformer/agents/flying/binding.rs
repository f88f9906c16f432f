//! Keeps `FlyingAgent2D` in the airspace that suits its body, profile and level as they change.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use godot::prelude::godot_dyn;
use surefoot_platformer::agent::TargetState;
use surefoot_platformer::flight::{AirSpec, Airspace, FlightProfile, Tick};
use surefoot_platformer::geometry::{Aabb, Convex, Span, Vec2};
use surefoot_platformer::terrain::{NavigationLayers, RulesVersion, Terrain};

use surefoot_platformer::{CustomLink, WalkerError};

use super::{FlyingAgent2D, FlyingProfile};
use crate::platformer::agents::node::{AgentNode, shape_of};
use crate::platformer::agents::setup::{NO_BODY, NO_GRAPH, NO_SHAPE};
use crate::platformer::graph::{AirUser, Flyer, LinkTracker, NavGraph2D};
use crate::platformer::scene::DEFAULT_CELL_SIZE;
use crate::support::node_ref::NodeRef;
use crate::support::reentry::Reentrant;
use crate::support::sanitized::Sanitized;

/// Those in use, so that flyers of one kind share what their searches have found.
static AIRSPACES: Mutex<Vec<Weak<Airspace>>> = Mutex::new(Vec::new());

/// The graph and the airspace that a flyer uses now.
#[derive(Default)]
pub struct GraphBinding {
    air: Option<Arc<Airspace>>,
    graph: NodeRef<NavGraph2D>,
    tracker: Arc<LinkTracker>,
    /// Those that are open to it.
    links: Option<Arc<[CustomLink]>>,
    is_baking: bool,
    profile: FlightProfile,
    /// What the airspace's closed zones were last checked for.
    rules: (RulesVersion, NavigationLayers),
}

impl GraphBinding {
    pub fn tick(&self, dt: f64, speed_multiplier: f64, target: Option<TargetState>) -> Tick<'_> {
        Tick {
            dt,
            air: self.air.as_ref(),
            links: self.links.as_ref(),
            is_baking: self.is_baking,
            cell: self
                .air
                .as_ref()
                .map_or(DEFAULT_CELL_SIZE, |air| air.terrain().cell_size()),
            profile: self.profile,
            speed_multiplier,
            target,
        }
    }

    pub fn has_air(&self) -> bool {
        self.air.is_some()
    }

    /// Whether other zones are closed to a flyer with `layers` than in its airspace.
    fn have_zones_changed(&mut self, layers: NavigationLayers) -> bool {
        let (version, old_layers) = &mut self.rules;
        let may_have =
            version.catch_up().is_some() | (std::mem::replace(old_layers, layers) != layers);
        may_have
            && (self.air.as_ref())
                .is_some_and(|air| air.terrain().closed_zones(layers) != air.closed_zones())
    }

    fn is_stale(&self) -> bool {
        let graph = self.graph.get();
        match &self.air {
            Some(air) => graph.is_none_or(|graph| !graph.bind().has_terrain(air.terrain())),
            None => self.is_baking && graph.is_some_and(|graph| graph.bind().terrain().is_some()),
        }
    }
}

impl FlyingAgent2D {
    pub fn air(&self) -> Option<Arc<Airspace>> {
        self.binding.air.clone()
    }

    /// The airspace to answer a question with, even if the level has yet to be read.
    pub(super) fn air_now(&mut self) -> Option<Arc<Airspace>> {
        self.rebind(true);
        self.read_links();
        self.air()
    }

    pub(super) fn rebind_if_due(&mut self, delta: f64) {
        self.shared.rebind_in -= delta;
        let profile = FlyingProfile::sanitized(self.profile.as_ref(), &self.node());
        if self
            .binding
            .have_zones_changed(self.shared.core.navigation_layers())
            || self.shared.rebind_in <= 0.0
            || profile != self.binding.profile
            || self.binding.is_stale()
        {
            self.rebind(false);
        }
        self.read_links();
    }

    fn read_links(&mut self) {
        self.binding.links = (self.binding.tracker).open_to(self.shared.core.navigation_layers());
    }

    fn rebind(&mut self, is_urgent: bool) {
        self.postpone_rebind();
        self.binding.profile = FlyingProfile::sanitized(self.profile.as_ref(), &self.node());
        self.binding.is_baking = false;
        self.binding.air = self.find_air(is_urgent).unwrap_or_else(|message| {
            self.warn_once(&message, &message);
            None
        });
    }

    /// An error is a message for the user.
    fn find_air(&mut self, is_urgent: bool) -> Result<Option<Arc<Airspace>>, String> {
        let host = self.host().ok_or(NO_BODY)?;
        let body = host.clone().into_body();
        let mask = body.as_ref().map(|it| it.get_collision_mask());
        self.shared.measure(&host);
        self.shared
            .target
            .measure(mask.unwrap_or(0), Default::default());
        let outline = self.shared.body_shape.as_ref().map(|it| it.outline.clone());
        if body.is_some() && outline.is_none() {
            return Err(NO_SHAPE.into());
        }
        let graph = self.shared.find_graph(&host);
        self.binding.graph = NodeRef::new(graph.as_ref());
        let Some(mut graph) = graph else {
            // An agent may well be there before its level is, or outlive it, if it has nothing to do.
            let has_need =
                is_urgent || (self.shared.core.has_order() && !self.shared.core.is_dashing());
            return if has_need && host.node().is_inside_tree() {
                Err(NO_GRAPH.into())
            } else {
                Ok(None)
            };
        };
        self.binding.tracker = graph.bind().links().clone();
        let Some(terrain) =
            self.call_out(|| graph.bind_mut().terrain_for(body.as_ref(), is_urgent))
        else {
            self.binding.is_baking = !graph.bind().is_baked();
            return Ok(None);
        };
        let mask = mask.unwrap_or_else(|| graph.bind().box_mask());
        let spec = self.air_spec(self.binding.profile, outline, terrain.cell_size(), mask);
        let closed = terrain.closed_zones(self.shared.core.navigation_layers());
        match shared_airspace(terrain, spec, closed) {
            Ok(air) => Ok(Some(air)),
            Err(error) => Err(error.to_string()),
        }
    }

    fn air_spec(
        &self,
        profile: FlightProfile,
        outline: Option<Convex>,
        cell: f64,
        mask: u32,
    ) -> AirSpec {
        let size = Vec2::new(profile.width, profile.height) * cell;
        let area = Aabb::new(Span::at(0.0).grown(size.x / 2.0), Span::new(-size.y, 0.0));
        AirSpec {
            outline: (outline.filter(|_| self.shared.fit_to_body))
                .unwrap_or_else(|| Convex::rectangle(area)),
            mask,
            passes_one_way: profile.pass_through_one_way,
        }
    }
}

#[godot_dyn]
impl AirUser for FlyingAgent2D {
    fn flyer(&self, cell: f64, box_mask: u32) -> Option<Flyer> {
        let host = self.host()?;
        let outline = shape_of(&host).map(|it| it.outline);
        let mask = host
            .into_body()
            .map_or(box_mask, |it| it.get_collision_mask());
        let profile = FlyingProfile::sanitized(self.profile.as_ref(), &self.node());
        Some(Flyer {
            spec: self.air_spec(profile, outline, cell, mask),
            profile,
            layers: self.shared.core.navigation_layers(),
        })
    }
}

fn shared_airspace(
    terrain: Arc<Terrain>,
    spec: AirSpec,
    closed: Vec<u32>,
) -> Result<Arc<Airspace>, WalkerError> {
    let mut all = AIRSPACES.lock().unwrap_or_else(PoisonError::into_inner);
    let suits = |air: &Arc<Airspace>| {
        Arc::ptr_eq(air.terrain(), &terrain) && *air.spec() == spec && air.closed_zones() == closed
    };
    if let Some(air) = all.iter().filter_map(Weak::upgrade).find(suits) {
        return Ok(air);
    }
    let air = Arc::new(Airspace::with_closed_zones(terrain, spec, closed)?);
    all.retain(|air| air.strong_count() > 0);
    all.push(Arc::downgrade(&air));
    Ok(air)
}
