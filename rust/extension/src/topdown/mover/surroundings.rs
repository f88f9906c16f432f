//! A unit's place in its world: the crowd, the navmesh, and the region that carries it.

use godot::classes::Engine;
use godot::prelude::*;
use surefoot_topdown::crowd::AgentSettings;
use surefoot_topdown::navmesh::{Facet, NEAR_MESH, Walkable};
use surefoot_topdown::space::Vec3;

use super::Driver;
use super::parts::Parts;
use crate::topdown::body::{Body, Filter, Outline};
use crate::topdown::checks::Checks;
use crate::topdown::paths::{self, OwnProvider};
use crate::topdown::world::{Ground, MapCopy, Membership, Shared};

/// Ticks between looks at the body's shapes and layers and at the provider, which signal no change.
const SURVEY_EVERY: u64 = 20;
const BATCH_SURVEY_EVERY: u64 = 240;
/// The radius of a unit that has no shape.
const DEFAULT_RADIUS: f64 = 0.4;
/// Larger units would slow down the search for everyone's neighbours.
const MAX_RADIUS: f64 = 50.0;

/// What a unit has found out about itself and its world.
pub struct Habitat {
    pub membership: Membership,
    pub map: Shared<MapCopy>,
    pub layers: u32,
    pub has_provider: bool,
    pub radius: f64,
    pub mask: u32,
    /// How far its origin is above its feet, or with no physics above the navmesh.
    pub origin_height: f64,
    pub is_height_known: bool,
    pub is_batched: bool,
    /// How far its region has carried it in this tick, which the body has yet to follow.
    pub shift: Vec3,
    /// The frame in which it last caught up.
    frame: Option<u64>,
    next_survey: u64,
    /// That of the providers, at the last survey.
    provider_revision: u64,
    /// What a node with no physics stands on, and the revision of the map that this is from.
    facet: Option<(u64, Facet)>,
}

impl Habitat {
    pub fn new(body: &Body) -> Option<Self> {
        let world = body.world()?;
        Some(Self {
            membership: Membership::new(body.dimension(), world, body.position()),
            map: MapCopy::of(body.dimension(), world.1),
            layers: u32::MAX,
            has_provider: false,
            radius: DEFAULT_RADIUS,
            mask: 0,
            origin_height: 0.0,
            is_height_known: false,
            is_batched: false,
            shift: Vec3::ZERO,
            frame: None,
            next_survey: 0,
            provider_revision: 0,
            facet: None,
        })
    }

    pub fn invalidate(&mut self) {
        self.next_survey = 0;
    }

    /// `map` is its own, locked.
    pub fn ground<'a>(&self, map: &'a MapCopy) -> Ground<'a> {
        let mut ground = map.ground(self.layers);
        ground.facet = self.facet.filter(|it| it.0 == map.revision).map(|it| it.1);
        ground
    }

    /// Makes [`Self::ground`] quick near `feet`.
    pub fn stand_at(&mut self, feet: Vec3) {
        let map = self.map.lock();
        let ground = self.ground(&map);
        if ground.facet.and_then(|it| it.project(feet)).is_none() {
            self.facet = ground.mesh.facet_under(feet).map(|it| (map.revision, it));
        }
    }

    fn needs_survey(&self, frame: u64) -> bool {
        frame >= self.next_survey || self.provider_revision != paths::revision()
    }

    /// Catches up with a tick in which it need not look at anything anew, and says whether this is one.
    pub fn enter_plain_tick(&mut self, frame: u64, delta: f64) -> bool {
        self.membership.world.lock().enter_tick(frame, || delta);
        let mut map = self.map.lock();
        map.enter_tick(frame);
        let is_plain = !self.needs_survey(frame) && !map.has_motion && self.is_height_known;
        if is_plain {
            (self.frame, self.shift) = (Some(frame), Vec3::ZERO);
        }
        is_plain
    }
}

impl Parts {
    /// A node with no physics keeps the height above the navmesh at which the game has put it.
    pub fn measure_height(&mut self, position: Vec3) {
        let found = self
            .habitat
            .map
            .lock()
            .ground(self.habitat.layers)
            .nearest(position, NEAR_MESH);
        self.habitat.is_height_known = found.is_some();
        self.habitat.origin_height = found.map_or(0.0, |it| position.y - it.position.y);
    }

    /// The height at which a node with no physics belongs at `position`. None off the navmesh.
    pub fn height_at(&self, position: Vec3) -> Option<f64> {
        let habitat = &self.habitat;
        let found = habitat
            .ground(&habitat.map.lock())
            .nearest(position - Vec3::Y * habitat.origin_height, NEAR_MESH)?;
        Some(found.position.y + habitat.origin_height)
    }
}

impl Driver<'_> {
    /// Once a tick: follows the map, and the regions that move what the unit is heading for.
    pub(super) fn catch_up(&mut self, frame: u64) {
        if self
            .parts()
            .is_some_and(|it| it.habitat.needs_survey(frame))
        {
            self.survey(frame);
        }
        let state = &mut **self;
        let Some(parts) = state
            .parts
            .as_mut()
            .filter(|it| it.habitat.frame != Some(frame))
        else {
            return;
        };
        let habitat = &mut parts.habitat;
        (habitat.frame, habitat.shift) = (Some(frame), Vec3::ZERO);
        habitat
            .membership
            .world
            .lock()
            .enter_tick(frame, || parts.body.node().get_physics_process_delta_time());
        let mut map = habitat.map.lock();
        map.enter_tick(frame);
        if !map.has_motion {
            return;
        }
        let (mesh, feet) = (
            map.ground(habitat.layers).mesh,
            parts.position - Vec3::Y * habitat.origin_height,
        );
        // A bridge that is taken away does not take a route that merely crosses it along.
        let anchors = [feet]
            .into_iter()
            .chain(state.unit.destination().filter(|_| state.unit.has_order()))
            .chain(state.unit.queued());
        let carriers: Vec<_> = anchors
            .filter_map(|it| Some(mesh.carrier_of(it)?.id))
            .collect();
        if !carriers.is_empty() {
            let moved = |point| {
                mesh.carrier_of(point)
                    .filter(|it| carriers.contains(&it.id))
                    .map_or(point, |it| it.carry(point))
            };
            state.unit.carry(feet, moved);
            habitat.shift = moved(feet) - feet;
        }
    }

    /// So that a new order sees the body and the world as they are now.
    pub(super) fn prepare_for_order(&mut self) {
        if let Some(parts) = self.parts_mut() {
            parts.habitat.invalidate();
            self.catch_up(Engine::singleton().get_physics_frames());
        }
    }

    /// The body's feet and radius, and the navmesh and the layers that it walks on.
    pub fn footing(&mut self) -> Option<(Vec3, f64, Shared<MapCopy>, u32)> {
        self.find_parts();
        self.prepare_for_order();
        let parts = self.parts()?;
        let habitat = &parts.habitat;
        Some((
            parts.body.position() - Vec3::Y * habitat.origin_height,
            habitat.radius,
            habitat.map.clone(),
            habitat.layers,
        ))
    }

    fn survey(&mut self, frame: u64) {
        let (properties, provider) = (self.properties(), self.provider(&self.node()));
        let has_provider = provider.is_some();
        let chosen = provider
            .and_then(OwnProvider::of)
            .and_then(|mut it| it.with(|it| Some((it.map()?, it.properties().layers)))?);
        let Some(parts) = self.parts_mut() else {
            return;
        };
        let (body, habitat) = (parts.body.node(), &mut parts.habitat);
        // Units that are made together look on different ticks.
        let interval = if habitat.is_batched {
            BATCH_SURVEY_EVERY
        } else {
            SURVEY_EVERY
        };
        let phase = habitat.membership.agent.index() as u64;
        habitat.next_survey = frame + interval - (frame + phase) % interval;
        let (outline, filter) = (Outline::of(&body), Filter::of(&body));
        let radius = [properties.avoidance_radius, outline.radius]
            .into_iter()
            .find(|&it| it > 0.0);
        (habitat.radius, habitat.mask) = (
            radius.unwrap_or(DEFAULT_RADIUS).min(MAX_RADIUS),
            filter.mask,
        );
        habitat.has_provider = has_provider;
        (habitat.provider_revision, habitat.facet) = (paths::revision(), None);
        if parts.body.has_physics() {
            habitat.origin_height = outline.origin_height;
        }
        let is_solid = outline.radius > 0.0 || properties.avoidance_radius > 0.0;
        let settings = AgentSettings {
            radius: habitat.radius,
            avoidance: properties.avoidance,
            priority: properties.avoidance_priority,
            layer: if is_solid { filter.layer } else { 0 },
            mask: if is_solid { filter.mask } else { 0 },
            id: body.instance_id().to_i64() as u64,
            exceptions: [filter.exceptions, outline.obstacles].concat(),
        };
        habitat
            .membership
            .world
            .lock()
            .crowd
            .configure(habitat.membership.agent, settings);
        let Some((map, layers)) = chosen.or_else(|| Some((parts.body.world()?.1, u32::MAX))) else {
            return;
        };
        if (map, layers) != (habitat.map.lock().map, habitat.layers) {
            (habitat.map, habitat.layers, habitat.frame) =
                (MapCopy::of(parts.body.dimension(), map), layers, None);
            if chosen.is_some() {
                self.replan_on_mesh();
            }
        }
    }
}
