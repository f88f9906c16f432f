//! Areas that cost more, or that some agents may not enter. Their shapes are baked. Their rules are
//! not: each search reads them as they are then.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::{Deserialize, Serialize};
use tiny_sort::stable::sort_by;

use crate::geometry::{Aabb, Convex, Span, Vec2};
use crate::limits;

use super::{Bucket, Piece, Terrain, TerrainError, checked_bounds};

/// Counts the changes to all zones' rules, so that an agent can tell at a glance that there are none.
static CLOCK: AtomicU64 = AtomicU64::new(0);

/// Bits that say which zones and links an agent may use: those that share one with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NavigationLayers(pub u32);

/// An area with rules. Two are equal if they are the same zone in the same place.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Zone {
    pub id: u64,
    pub shapes: Vec<Convex>,
    pub rules: SharedRules,
}

/// Who may enter a zone, and at what price.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ZoneRules {
    /// Multiplies the time spent inside. It is within [`limits::COST_SCALE`].
    pub cost_scale: f32,
    /// The layers that may enter, which are none if it is blocked.
    pub layers: u32,
}

/// A zone's rules, which its node sets and every graph with that zone reads.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "ZoneRules", into = "ZoneRules")]
pub struct SharedRules(Arc<RulesCell>);

#[derive(Debug)]
struct RulesCell {
    bits: AtomicU64,
    changed_at: AtomicU64,
    /// The last change that let someone in, or lowered the cost.
    eased_at: AtomicU64,
}

/// A moment in the history of all zones' rules.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RulesVersion(u64);

/// Where the feet of one body are while it touches a zone.
#[derive(Debug)]
pub(crate) struct GrownZone {
    pub bounds: Aabb,
    shapes: Vec<Convex>,
}

impl Default for NavigationLayers {
    fn default() -> Self {
        Self(1)
    }
}

impl PartialEq for Zone {
    fn eq(&self, other: &Self) -> bool {
        (self.id, &self.shapes) == (other.id, &other.shapes)
    }
}

impl Zone {
    pub fn bounds(&self) -> Aabb {
        (self.shapes.iter().map(Convex::bounds)).fold(Aabb::EMPTY, Aabb::union)
    }

    /// For a body with this outline, which counts as touching within `margin` pixels.
    pub(crate) fn grown(&self, outline: &Convex, margin: f64) -> GrownZone {
        let padding = Convex::rectangle(Aabb::at(Vec2::ZERO).grown(Vec2::splat(margin)));
        let growth = outline.reflected().plus(&padding);
        GrownZone {
            bounds: self.bounds().plus(growth.bounds()),
            shapes: self.shapes.iter().map(|it| it.plus(&growth)).collect(),
        }
    }
}

impl Terrain {
    pub fn zones(&self) -> &[Zone] {
        &self.zones
    }

    /// The indices of the zones that an agent with `layers` may not enter now, in order.
    pub fn closed_zones(&self, layers: NavigationLayers) -> Vec<u32> {
        let is_closed = |zone: &Zone| zone.rules.get().scale_for(layers).is_none();
        let zones = self.zones.iter().zip(0..);
        zones
            .filter(|(zone, _)| is_closed(zone))
            .map(|it| it.1)
            .collect()
    }

    /// With these in place of the zones that it has.
    pub(crate) fn with_zones(self, mut zones: Vec<Zone>) -> Result<Self, TerrainError> {
        zones.retain(|zone| !zone.shapes.is_empty());
        if zones.len() > limits::MAX_ZONES {
            return Err(TerrainError::TooManyZones(zones.len()));
        }
        for shape in zones.iter().flat_map(|zone| &zone.shapes) {
            checked_bounds(shape)?;
        }
        sort_by(&mut zones, |a, b| {
            a.shapes[0].compare(&b.shapes[0]).then(a.id.cmp(&b.id))
        });
        Ok(Self { zones, ..self })
    }

    /// With no zones, and hazards in place of those whose index `is_wanted`.
    pub(crate) fn with_hazards_for(&self, is_wanted: impl Fn(usize) -> bool) -> Self {
        let wanted = self
            .zones
            .iter()
            .enumerate()
            .filter(|(index, _)| is_wanted(*index));
        Self {
            zones: Vec::new(),
            ..self.with_hazards(wanted.flat_map(|(_, zone)| zone.shapes.iter().cloned()))
        }
    }

    /// With `shapes` as hazards too.
    pub(crate) fn with_hazards(&self, shapes: impl Iterator<Item = Convex>) -> Self {
        let mut terrain = self.clone();
        let mut large = self.large.pieces.clone();
        for shape in shapes {
            terrain.bounds = terrain.bounds.union(shape.bounds());
            large.push((shape.bounds(), Piece::hazard(shape)));
        }
        terrain.large = Bucket::new(large);
        terrain
    }
}

impl ZoneRules {
    /// What time inside is multiplied by for an agent with `layers`, or `None` if it may not enter.
    pub fn scale_for(self, layers: NavigationLayers) -> Option<f64> {
        (self.layers & layers.0 != 0).then_some(self.cost_scale.into())
    }

    fn to_bits(self) -> u64 {
        u64::from(self.cost_scale.to_bits()) << 32 | u64::from(self.layers)
    }
}

impl Default for ZoneRules {
    fn default() -> Self {
        Self {
            cost_scale: 1.0,
            layers: NavigationLayers::default().0,
        }
    }
}

impl SharedRules {
    pub fn new(rules: ZoneRules) -> Self {
        Self(Arc::new(RulesCell {
            bits: rules.to_bits().into(),
            changed_at: 0.into(),
            eased_at: 0.into(),
        }))
    }

    pub fn get(&self) -> ZoneRules {
        let bits = self.0.bits.load(Ordering::Relaxed);
        ZoneRules {
            cost_scale: f32::from_bits((bits >> 32) as u32),
            layers: bits as u32,
        }
    }

    pub fn set(&self, rules: ZoneRules) {
        let old = self.get();
        if old == rules {
            return;
        }
        self.0.bits.store(rules.to_bits(), Ordering::SeqCst);
        // A reader on another thread that comes between these steps must not miss the change.
        let stamp = |time: u64| {
            self.0.changed_at.store(time, Ordering::SeqCst);
            if rules.cost_scale < old.cost_scale || rules.layers & !old.layers != 0 {
                self.0.eased_at.store(time, Ordering::SeqCst);
            }
        };
        stamp(u64::MAX);
        stamp(CLOCK.fetch_add(1, Ordering::SeqCst) + 1);
    }

    pub(crate) fn has_changed_since(&self, version: RulesVersion) -> bool {
        self.0.changed_at.load(Ordering::SeqCst) > version.0
    }

    pub(crate) fn has_eased_since(&self, version: RulesVersion) -> bool {
        self.0.eased_at.load(Ordering::SeqCst) > version.0
    }
}

impl Default for SharedRules {
    fn default() -> Self {
        Self::new(ZoneRules::default())
    }
}

impl From<SharedRules> for ZoneRules {
    fn from(rules: SharedRules) -> Self {
        rules.get()
    }
}

impl TryFrom<ZoneRules> for SharedRules {
    type Error = String;

    fn try_from(rules: ZoneRules) -> Result<Self, String> {
        let (scale, range) = (rules.cost_scale, limits::COST_SCALE);
        if range.contains(&scale.into()) {
            return Ok(Self::new(rules));
        }
        let (least, most) = range.into_inner();
        Err(format!("cost_scale is {scale}, not {least} to {most}"))
    }
}

impl RulesVersion {
    /// Moves on to the present, and returns what it was if any zone's rules have changed since.
    pub fn catch_up(&mut self) -> Option<Self> {
        let now = Self(CLOCK.load(Ordering::SeqCst));
        Some(std::mem::replace(self, now)).filter(|before| *before != now)
    }
}

impl GrownZone {
    pub fn contains(&self, feet: Vec2) -> bool {
        self.bounds.overlaps(Aabb::at(feet)) && self.shapes.iter().any(|it| it.contains(feet, 0.0))
    }

    pub fn touches(&self, area: Aabb) -> bool {
        let touches = |shape: &Convex| {
            shape
                .x_extent(area.y())
                .is_some_and(|x| x.overlaps(area.x()))
        };
        self.bounds.overlaps(area) && self.shapes.iter().any(touches)
    }

    /// The shares of the line from `from` to `to` that lie in it, in order.
    pub fn clip(&self, from: Vec2, to: Vec2) -> Vec<Span> {
        if !self.bounds.overlaps(Aabb::around([from, to])) {
            return Vec::new();
        }
        let shares = self
            .shapes
            .iter()
            .filter_map(|it| it.clip(from, to, |_| 0.0));
        Span::merged(shares.collect())
    }

    pub fn share_inside(&self, from: Vec2, to: Vec2) -> f64 {
        self.clip(from, to).into_iter().map(Span::length).sum()
    }
}
