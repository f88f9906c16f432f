//! `MoveGroup`: one order for many units.

use godot::builtin::AnyArray;
use godot::meta::GodotImmutable;
use godot::meta::conv::ByValue;
use godot::meta::error::ConvertError;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use surefoot_topdown::formation::{Formation, GroupMove};
use surefoot_topdown::mover::Goal;
use surefoot_topdown::order::{Finish, Order};
use surefoot_topdown::space::{Vec2, Vec3, flat, is_in_world};

use super::convert::Dimension;
use super::mover::AnyMover;
use super::unit;

const FORMATIONS: [Formation; 4] = [
    Formation::Cluster,
    Formation::Line,
    Formation::Grid,
    Formation::Keep,
];
/// Finding places takes time by the square of the number of units.
const MAX_UNITS: usize = 4096;

/// Sends a group of units to one destination, each to a place of its own.
///
/// The places are on the navmesh, can be walked to from the destination, and are dealt out so that
/// paths cross little. Each unit then follows an order of its own, and emits its own signals.
#[derive(GodotClass)]
#[class(no_init, tool, base = RefCounted)]
pub struct MoveGroup;

#[godot_api]
impl MoveGroup {
    /// A round pack.
    #[constant]
    const FORMATION_CLUSTER: i32 = Formation::Cluster as i32;
    /// One rank, across the way that it faces.
    #[constant]
    const FORMATION_LINE: i32 = Formation::Line as i32;
    /// Ranks and files, in about a square.
    #[constant]
    const FORMATION_GRID: i32 = Formation::Grid as i32;
    /// As the units stand now.
    #[constant]
    const FORMATION_KEEP: i32 = Formation::Keep as i32;

    /// Replaces the order of each of `movers`: up to 4096 [ClickToMove] nodes, or [ClickToMove2D] nodes,
    /// or their bodies. Freed ones are skipped. `destination` is a [Vector3] or a [Vector2] to match, and
    /// is the middle of the `formation`. Places that walls cut off are made up for nearby. If the
    /// destination cannot be reached, the group forms up as near to it as it can get.
    ///
    /// `facing` is the direction that the formation and its units end up facing. Zero is the way that
    /// they have come. Returns the place of each entry of `movers`, or null for one that was skipped.
    #[func(rename = move)]
    fn move_group(
        movers: AnyArray,
        destination: Variant,
        #[opt(default = 0)] formation: i32,
        #[opt(default = AnyVector::zero())] facing: AnyVector,
    ) -> VarArray {
        order("move", &movers, &destination, formation, &facing.0)
            .unwrap_or_else(|it| refuse("move", it))
    }

    /// Like [method move], but each unit goes there after the moves that it has, as with
    /// [method ClickToMove.queue_move].
    #[func]
    fn queue_move(
        movers: AnyArray,
        destination: Variant,
        #[opt(default = 0)] formation: i32,
        #[opt(default = AnyVector::zero())] facing: AnyVector,
    ) -> VarArray {
        order("queue_move", &movers, &destination, formation, &facing.0)
            .unwrap_or_else(|it| refuse("queue_move", it))
    }
}

fn refuse(method: &str, message: String) -> VarArray {
    godot::global::push_warning(vslice![format!(
        "MoveGroup.{method} moves nobody: {message}."
    )]);
    VarArray::new()
}

fn order(
    method: &str,
    movers: &AnyArray,
    destination: &Variant,
    formation: i32,
    facing: &Variant,
) -> Result<VarArray, String> {
    let is_queued = method == "queue_move";
    let dimension = if destination.try_to_relaxed::<Vector2>().is_ok() {
        Dimension::Two
    } else {
        Dimension::Three
    };
    let destination = dimension
        .read(destination)
        .filter(|&it| is_in_world(it))
        .ok_or_else(|| {
            format!(
                "the destination is {destination}. Pass a finite Vector3, or a Vector2 for 2D units"
            )
        })?;
    let formation = *usize::try_from(formation)
        .ok()
        .and_then(|it| FORMATIONS.get(it))
        .ok_or_else(|| {
            format!("there is no formation {formation}. Pass one of the FORMATION_ constants")
        })?;
    let given = dimension
        .read(facing)
        .or((*facing == Vector3::ZERO.to_variant()).then_some(Vec3::ZERO));
    let given = flat(given.filter(|it| it.is_finite()).ok_or_else(|| {
        format!(
            "facing is {facing}. Pass a finite {}",
            dimension.vector_name()
        )
    })?)
    .try_normalize();
    let members = members(movers, dimension)?;

    let footings: Vec<_> = members
        .iter()
        .filter_map(|(index, mover)| {
            let footing = mover.with(|it| {
                it.footing()
                    .map(|footing| (it.unit.last_stop().filter(|_| is_queued), footing))
            })??;
            Some((*index, mover, footing.0.unwrap_or(footing.1.0), footing.1))
        })
        .collect();
    let mut result = VarArray::new();
    result.resize(movers.len(), &Variant::nil());
    let units: Vec<_> = footings.iter().map(|it| it.2).collect();
    let middle = units.iter().sum::<Vec3>() / units.len() as f64;
    let Some((_, leader, start, (.., map, layers))) = footings
        .iter()
        .min_by(|a, b| a.2.distance(middle).total_cmp(&b.2.distance(middle)))
    else {
        return Ok(result);
    };
    let group = GroupMove {
        formation,
        units: &units,
        radius: footings.iter().map(|it| it.3.1).fold(0.0, f64::max),
        destination: leader
            .with(|it| it.nearest_reachable(*start, destination))
            .flatten()
            .unwrap_or(destination),
        facing: given.unwrap_or(flat(destination - middle).normalize_or(Vec2::NEG_Y)),
    };
    let places = group.places(
        &map.lock()
            .ground(*layers)
            .inset(group.destination, group.radius),
    );
    let is_ranked = matches!(formation, Formation::Line | Formation::Grid);
    let finish = Finish {
        stop_distance: 0.0,
        facing: given.or(is_ranked.then_some(group.facing)),
    };
    for ((index, mover, ..), place) in footings.iter().zip(places) {
        let place = dimension.to_variant(place);
        let goal = Goal {
            destination: dimension.read(&place).unwrap_or(destination),
            accept_partial: true,
        };
        mover.with(|it| {
            it.command(
                if is_queued {
                    Order::Queue(goal, finish)
                } else {
                    Order::moving(goal, finish)
                },
                None,
            )
        });
        result.set(*index, &place);
    }
    Ok(result)
}

/// Each mover once, with its place in the array.
fn members(movers: &AnyArray, dimension: Dimension) -> Result<Vec<(usize, AnyMover)>, String> {
    if !godot::init::is_main_thread() || !unit::is_game() {
        return Err("it needs the running game's scene tree. Call it on the main thread, for example with call_deferred".into());
    }
    if movers.len() > MAX_UNITS {
        return Err(format!(
            "it was given {} units. Pass up to {MAX_UNITS} at a time",
            movers.len()
        ));
    }
    let mut members: Vec<(usize, AnyMover)> = Vec::new();
    let mut seen = rustc_hash::FxHashSet::default();
    for (index, entry) in movers.iter_shared().enumerate() {
        let object = entry.try_to::<Gd<Object>>().ok();
        if object.is_none() && matches!(entry.get_type(), VariantType::NIL | VariantType::OBJECT) {
            continue;
        }
        let node = object.and_then(|it| it.try_cast::<Node>().ok());
        let mover = node.and_then(|it| AnyMover::new(it.clone()).or_else(|| AnyMover::under(&it)));
        let mover = mover.filter(|it| it.dimension() == dimension).ok_or_else(|| {
            format!("entry {index} of movers is {entry}. With a {} destination, pass {} nodes or their bodies", dimension.vector_name(), dimension.pick("ClickToMove2D", "ClickToMove"))
        })?;
        if seen.insert(mover.node().map(|it| it.instance_id())) {
            members.push((index, mover));
        }
    }
    Ok(members)
}

/// A `Vector2` or a `Vector3`, as an argument that can have a default.
#[derive(Clone, Debug)]
struct AnyVector(Variant);

impl AnyVector {
    fn zero() -> Self {
        Self(Vector3::ZERO.to_variant())
    }
}

impl GodotConvert for AnyVector {
    type Via = Variant;

    fn godot_shape() -> GodotShape {
        Self::Via::godot_shape()
    }
}

impl ToGodot for AnyVector {
    type Pass = ByValue;

    fn to_godot(&self) -> Self::Via {
        self.0.clone()
    }
}

impl FromGodot for AnyVector {
    fn try_from_godot(via: Self::Via) -> Result<Self, ConvertError> {
        Ok(Self(via))
    }
}

// SAFETY: the trait keeps calls from sharing a mutable default, and the only default given is a vector.
unsafe impl GodotImmutable for AnyVector {}
