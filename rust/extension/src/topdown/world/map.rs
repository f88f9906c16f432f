//! A copy of a navigation map's polygons, which follows the map's changes and its regions' moves.

use std::collections::{BTreeMap, VecDeque};

use godot::classes::{NavigationServer2D, NavigationServer3D};
use godot::prelude::*;
use surefoot_topdown::navmesh::{Facet, Inset, MeshPoint, NavMesh, Region, Walkable};
use surefoot_topdown::space::{STOREY, Transform, Vec2, Vec3, flat_distance, with_height};

use super::{Registry, Shared, on_server, polygons};
use crate::support::node_ref::NodeRef;
use crate::topdown::convert::{Dimension, Vector, transform_of};

/// The most ticks by which the engine's map is taken to be behind a moving region.
const MAX_LAG: u64 = 240;
/// While a region moves the map changes on every tick, so its regions are listed only this often.
const LIST_EVERY: u64 = 15;
/// More units than this replan over several ticks.
const REPLANS_A_TICK: u32 = 64;

static MAPS: Registry<MapCopy> = Registry::new();

/// The polygons of one navigation map.
pub struct MapCopy {
    dimension: Dimension,
    pub map: Rid,
    frame: Option<u64>,
    /// Changes whenever the engine's map does.
    pub iteration: u32,
    /// Changes whenever this copy does.
    pub revision: u64,
    /// The iteration and the frame at which the regions were listed.
    listed: Option<(u32, u64)>,
    sources: Vec<Source>,
    /// One for each source.
    regions: Vec<Region>,
    /// Some regions could not be copied, so the engine is asked about them.
    has_opaque_regions: bool,
    /// Whether a region has moved in this tick.
    pub has_motion: bool,
    replans: u32,
    /// The iteration at which the map was last seen to hold all of its regions on these layers.
    pub synced: Option<(u32, u32)>,
}

/// A node that has regions on the map.
struct Source {
    node: NodeRef<Node>,
    regions: Vec<Rid>,
    signature: u64,
    /// In the node's own space.
    vertices: Vec<Vec3>,
    transform: Transform,
    /// Where it has been lately, the newest first, each with the frame in which it left.
    history: VecDeque<(u64, Transform)>,
}

/// How far the engine's map is behind a moving node.
#[derive(Clone, Copy)]
pub struct Lag {
    /// Its instance id.
    pub owner: u64,
    /// From where it is to where the map has it.
    pub to_map: Transform,
}

/// What a unit may walk on.
pub struct Ground<'a> {
    copy: &'a MapCopy,
    pub mesh: NavMesh<'a>,
    /// Where to look first.
    pub facet: Option<Facet>,
}

impl MapCopy {
    pub fn of(dimension: Dimension, map: Rid) -> Shared<Self> {
        MAPS.get(map, || Self {
            dimension,
            map,
            frame: None,
            iteration: 0,
            revision: 0,
            listed: None,
            sources: Vec::new(),
            regions: Vec::new(),
            has_opaque_regions: false,
            has_motion: false,
            replans: 0,
            synced: None,
        })
    }

    /// Whether the server has such a map. Any other RID makes it log an error on each call.
    pub fn exists(dimension: Dimension, map: Rid) -> bool {
        on_server!(dimension, server => server.get_maps().contains(map))
    }

    /// Catches up with the engine, once a tick.
    pub fn enter_tick(&mut self, frame: u64) {
        if self.frame.replace(frame) == Some(frame) {
            return;
        }
        (self.has_motion, self.replans) = (false, 0);
        if !Self::exists(self.dimension, self.map) {
            self.revision += 1;
            (
                self.sources,
                self.regions,
                self.has_opaque_regions,
                self.listed,
            ) = Default::default();
            return;
        }
        self.iteration =
            on_server!(self.dimension, server => server.map_get_iteration_id(self.map));
        if godot::init::is_main_thread() {
            self.follow_nodes(frame);
        }
        let is_due = |(iteration, at)| {
            iteration != self.iteration && (!self.has_motion || frame >= at + LIST_EVERY)
        };
        if self.listed.is_none_or(is_due) {
            self.listed = Some((self.iteration, frame));
            self.list_regions();
            self.revision += 1;
        }
        self.revision += u64::from(self.has_motion);
    }

    pub fn ground(&self, layers: u32) -> Ground<'_> {
        Ground {
            copy: self,
            facet: None,
            mesh: NavMesh {
                regions: &self.regions,
                layers,
            },
        }
    }

    /// Whether one more unit may plan again in this tick.
    pub fn take_replan(&mut self) -> bool {
        self.replans += 1;
        self.replans <= REPLANS_A_TICK
    }

    /// Whether the map may have this node's regions somewhere else than they are.
    pub fn is_moving(&self, owner: u64) -> bool {
        self.moving_source(owner).is_some()
    }

    /// Whether the mesh at `point` is that of tiles, which no bake has kept off the walls.
    pub fn is_tile(&self, point: Vec3, layers: u32) -> bool {
        let mut all = self.sources.iter().zip(&self.regions);
        all.any(|(source, region)| {
            source.regions.len() > 1
                && region.layers & layers != 0
                && region.nearest(point, 0.01).is_some()
        })
    }

    /// For the region under `point`, if that has moved lately. The engine builds its map on threads,
    /// and does not say which moment that shows. So `snap` probes the map for the outermost corners of
    /// the given regions, and those are matched with where the node has been.
    pub fn lag_at(
        &self,
        point: Vec3,
        layers: u32,
        mut snap: impl FnMut(&[Rid], Vec3) -> Option<Vec3>,
    ) -> Option<Lag> {
        const FAR: f64 = 300.0;
        if self.sources.iter().all(|it| it.history.is_empty()) {
            return None;
        }
        let owner = self.ground(layers).mesh.nearest(point, STOREY)?.region;
        let source = self.moving_source(owner)?;
        let probes = [0.7, 2.0, 3.5, 5.4]
            .map(|angle| point + with_height(Vec2::from_angle(angle) * FAR, 0.0));
        let corners: Vec<_> = probes
            .into_iter()
            .filter_map(|it| snap(&source.regions, it))
            .collect();
        let mut best = (f64::INFINITY, source.transform);
        for then in [source.transform]
            .into_iter()
            .chain(source.history.iter().map(|it| it.1))
        {
            let back = then.inverse();
            let distance = |corner: Vec3| {
                source
                    .vertices
                    .iter()
                    .map(|it| it.distance_squared(corner))
                    .fold(f64::INFINITY, f64::min)
            };
            let misfits = corners
                .iter()
                .map(|&it| distance(back.transform_point3(it)));
            // A probe that is square to an edge finds no corner, so the worst one does not count.
            let (sum, worst) =
                misfits.fold((0.0, 0.0), |(sum, worst), it| (sum + it, it.max(worst)));
            let misfit = sum - worst;
            if misfit < best.0 {
                best = (misfit, then);
            }
            if misfit < 1e-6 {
                break;
            }
        }
        Some(Lag {
            owner,
            to_map: best.1 * source.transform.inverse(),
        })
    }

    fn moving_source(&self, owner: u64) -> Option<&Source> {
        let index = self.regions.iter().position(|it| it.id == owner)?;
        Some(&self.sources[index]).filter(|it| !it.history.is_empty())
    }

    fn follow_nodes(&mut self, frame: u64) {
        for (source, region) in self.sources.iter_mut().zip(&mut self.regions) {
            let now = source
                .node
                .get()
                .filter(|it| it.is_inside_tree())
                .and_then(|it| transform_of(&it));
            let motion = now
                .filter(|it| *it != source.transform && is_usable(it))
                .map(|now| {
                    let before = std::mem::replace(&mut source.transform, now);
                    source.history.push_front((frame, before));
                    now * before.inverse()
                });
            while source
                .history
                .pop_back_if(|it| it.0 + MAX_LAG < frame)
                .is_some()
            {}
            region.set_motion(motion);
            self.has_motion |= motion.is_some();
        }
    }

    fn list_regions(&mut self) {
        let mut by_owner: BTreeMap<(u64, u32), Vec<Rid>> = BTreeMap::new();
        on_server!(self.dimension, server => {
            for region in server.map_get_regions(self.map).iter_shared().filter(|&it| server.region_get_enabled(it)) {
                let key = (server.region_get_owner_id(region), server.region_get_navigation_layers(region));
                by_owner.entry(key).or_default().push(region);
            }
        });
        let before = self.sources.drain(..).zip(self.regions.drain(..));
        let mut before: BTreeMap<_, _> = before.map(|it| ((it.1.id, it.1.layers), it)).collect();
        let count = by_owner.len();
        let copies = by_owner
            .into_iter()
            .filter_map(|(key, regions)| copy(key, regions, before.remove(&key)));
        (self.sources, self.regions) = copies.unzip();
        self.has_opaque_regions = self.sources.len() < count && self.iteration > 0;
    }

    fn ask_engine(&self, point: Vec3) -> Vec3 {
        match self.dimension {
            Dimension::Two => NavigationServer2D::singleton()
                .map_get_closest_point(self.map, Vector2::from_core(point))
                .to_core(),
            Dimension::Three => NavigationServer3D::singleton()
                .map_get_closest_point(self.map, Vector3::from_core(point))
                .to_core(),
        }
    }
}

impl Ground<'_> {
    /// For a body of this radius near `point`. A baked mesh has left room for it already.
    pub fn inset(&self, point: Vec3, radius: f64) -> Inset<'_, Self> {
        let is_tile =
            self.copy.dimension == Dimension::Two && self.copy.is_tile(point, self.mesh.layers);
        Inset {
            ground: self,
            radius: if is_tile { radius } else { 0.0 },
        }
    }
}

impl Walkable for Ground<'_> {
    fn nearest(&self, point: Vec3, reach: f64) -> Option<MeshPoint> {
        const ROUNDING: f64 = 1e-3;
        if let Some(found) = self.facet.and_then(|it| it.project(point)) {
            return Some(found);
        }
        let copied = self.mesh.nearest(point, reach);
        if !self.copy.has_opaque_regions
            || copied.is_some_and(|it| flat_distance(it.position, point) < ROUNDING)
        {
            return copied;
        }
        // From above a slope the nearest point lies to one side, so it asks again from that height.
        let found = (0..3).fold(point, |found, _| {
            self.copy.ask_engine(point.with_y(found.y))
        });
        let distance = flat_distance(found, point);
        let position = if distance < 10.0 * ROUNDING {
            point.with_y(found.y)
        } else {
            found
        };
        let is_near = distance <= reach.max(10.0 * ROUNDING) && (found.y - point.y).abs() < STOREY;
        is_near
            .then_some(MeshPoint {
                position,
                region: 0,
            })
            .or(copied)
    }
}

/// None for regions that have no node, or one of another kind.
fn copy(
    (owner, layers): (u64, u32),
    regions: Vec<Rid>,
    before: Option<(Source, Region)>,
) -> Option<(Source, Region)> {
    let id = InstanceId::try_from_i64(owner as i64).filter(|_| godot::init::is_main_thread())?;
    let node = Gd::<Node>::try_from_instance_id(id)
        .ok()
        .filter(|it| it.is_inside_tree())?;
    let signature = polygons::signature(&node, &regions)?;
    let history = match before {
        // The signature of tiles changes with each move, and the engine has them in their old cells.
        Some(it) if it.0.signature == signature || it.1.has_moved() && it.0.regions.len() > 1 => {
            return Some(it);
        }
        before => before.map(|it| it.0.history).unwrap_or_default(),
    };
    let transform = transform_of(&node).filter(is_usable)?;
    let mut polygons = polygons::read(&node, &regions, layers);
    let vertices = polygons.concat();
    polygons
        .iter_mut()
        .flatten()
        .for_each(|it| *it = transform.transform_point3(*it));
    let region = Region::new(owner, layers, &polygons);
    polygons::part_diagonal_tiles(&node, &regions, &region);
    let source = Source {
        node: NodeRef::new(Some(&node)),
        regions,
        signature,
        vertices,
        transform,
        history,
    };
    Some((source, region))
}

fn is_usable(transform: &Transform) -> bool {
    transform.inverse().is_finite()
}
