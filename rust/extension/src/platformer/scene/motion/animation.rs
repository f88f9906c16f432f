//! The cycle that a looping `AnimationPlayer` gives a node, worked out from its tracks. The player
//! itself is not touched.

use godot::classes::animation::{LoopMode, TrackType};
use godot::classes::animation_mixer::AnimationCallbackModeProcess;
use godot::classes::{
    Animation, AnimationPlayer, CanvasItem, Path2D, PathFollow2D, RemoteTransform2D,
};
use godot::prelude::*;
use surefoot_platformer::geometry::Transform;
use surefoot_platformer::limits;
use surefoot_platformer::mover::{FRAME, Forecast, Pose};

use super::pose::PoseReader;
use crate::platformer::scene::ScanSettings;
use crate::support::convert::transform_to_core;

const MOVES: [&str; 7] = [
    "position",
    "global_position",
    "rotation",
    "rotation_degrees",
    "scale",
    "progress",
    "progress_ratio",
];
const SWITCHES: [&str; 6] = [
    "disabled",
    "monitoring",
    "monitorable",
    "enabled",
    "collision_enabled",
    "collision_layer",
];
/// The most `RemoteTransform2D`s that motion is followed through.
const MAX_REMOTES: usize = 64;

/// What one player is playing, and the colliders that it drives.
pub struct Playback {
    player: InstanceId,
    /// The animation that it loops, and how quickly.
    playing: Option<(Gd<Animation>, f32)>,
    tracks: Vec<Track>,
    /// Each node that a `RemoteTransform2D` places, and that one.
    remotes: Vec<(InstanceId, InstanceId)>,
    driven: Vec<InstanceId>,
}

struct Track {
    index: i32,
    node: InstanceId,
    property: String,
    /// For a track of one coordinate, whether that is y.
    axis: Option<bool>,
}

/// An animation, at each time of one cycle.
struct Sampler<'a> {
    playback: &'a Playback,
    animation: &'a Gd<Animation>,
    times: Vec<f64>,
}

impl Playback {
    pub fn of(player: &Gd<AnimationPlayer>, source: &ScanSettings) -> Self {
        let mut playback = Self {
            player: player.instance_id(),
            playing: playing(player),
            tracks: Vec::new(),
            remotes: Vec::new(),
            driven: Vec::new(),
        };
        let root = player.get_node_or_null(&player.get_root_node());
        if let Some(((animation, _), root)) = playback.playing.clone().zip(root) {
            playback.tracks = (0..animation.get_track_count())
                .filter_map(|it| Track::of(&animation, it, &root))
                .collect();
            playback.find_driven(source);
        }
        playback
    }

    /// Whether `player` still plays what it did.
    pub fn is_of(&self, player: &Gd<AnimationPlayer>) -> bool {
        self.playing == playing(player)
    }

    pub fn drives(&self, node: InstanceId) -> bool {
        self.driven.contains(&node)
    }

    pub fn driven(&self) -> impl Iterator<Item = InstanceId> {
        self.driven.iter().copied()
    }

    /// The cycle from now on. `delta` is the length of a tick.
    pub fn forecast(&self, reader: &PoseReader, delta: f64) -> Option<Forecast> {
        let player = Gd::<AnimationPlayer>::try_from_instance_id(self.player)
            .ok()
            .filter(|it| self.is_of(it))?;
        let (animation, _) = self.playing.as_ref()?;
        let (length, speed) = (
            f64::from(animation.get_length()),
            f64::from(player.get_playing_speed()),
        );
        let legs = if animation.get_loop_mode() == LoopMode::PINGPONG {
            2.0
        } else {
            1.0
        };
        let period = legs * length / speed.abs();
        if !(FRAME..=limits::MAX_LEARN_PERIOD).contains(&period)
            || self
                .tracks
                .iter()
                .any(|it| it.index >= animation.get_track_count())
        {
            return None;
        }

        let (frames, start) = (
            (period / FRAME).round(),
            player.get_current_animation_position(),
        );
        let time = |frame: usize| {
            let time = (start + speed * period * frame as f64 / frames).rem_euclid(legs * length);
            time.min(2.0 * length - time)
        };
        let sampler = Sampler {
            playback: self,
            animation,
            times: (0..frames as usize).map(time).collect(),
        };
        let shapes = reader.shape_nodes();
        let transforms = sampler.globals(&reader.node.clone().upcast(), 0);
        let shape = if let [shape] = &shapes[..] {
            Some(sampler.locals(shape))
        } else {
            None
        };
        let (own, of_shapes) = (
            sampler.switches(&reader.node),
            shapes
                .iter()
                .map(|it| sampler.switches(it))
                .collect::<Vec<_>>(),
        );
        let pose = |frame: usize| Pose {
            transform: reader.with_shape(transforms[frame], shape.as_ref().map(|it| it[frame])),
            is_on: own[frame] && (of_shapes.is_empty() || of_shapes.iter().any(|it| it[frame])),
        };
        // Physics takes up a move from the idle step in the tick after.
        let is_late = reader.carries()
            && player.get_callback_mode_process() == AnimationCallbackModeProcess::IDLE;
        Some(Forecast {
            period,
            elapsed: if is_late { -delta } else { 0.0 },
            poses: (0..frames as usize).map(pose).collect(),
        })
    }

    fn find_driven(&mut self, source: &ScanSettings) {
        let mut pending: Vec<(Gd<Node>, bool)> = (self.tracks.iter())
            .filter_map(|track| {
                Some((
                    Gd::try_from_instance_id(track.node).ok()?,
                    MOVES.contains(&&*track.property),
                ))
            })
            .collect();
        while let Some((node, moves)) = pending.pop() {
            let is_shape = node.is_class("CollisionShape2D") || node.is_class("CollisionPolygon2D");
            let collider = if is_shape {
                node.get_parent()
            } else {
                Some(node.clone())
            };
            let collider = collider.filter(|it| source.is_candidate(it) && it.is_class("Node2D"));
            self.driven.extend(collider.map(|it| it.instance_id()));
            if !moves {
                continue;
            }
            pending.extend(node.get_children().iter_shared().map(|it| (it, true)));
            if let Ok(remote) = node.try_cast::<RemoteTransform2D>()
                && let Some(target) = remote.get_node_or_null(&remote.get_remote_node())
                && self.remotes.len() < MAX_REMOTES
                && self.remotes.iter().all(|it| it.0 != target.instance_id())
            {
                self.remotes
                    .push((target.instance_id(), remote.instance_id()));
                pending.push((target, true));
            }
        }
        self.driven.sort_unstable();
        self.driven.dedup();
    }
}

impl Track {
    /// `None` unless it moves or switches a node.
    fn of(animation: &Gd<Animation>, index: i32, root: &Gd<Node>) -> Option<Self> {
        let is_of_values =
            [TrackType::VALUE, TrackType::BEZIER].contains(&animation.track_get_type(index));
        let is_live = is_of_values
            && animation.track_is_enabled(index)
            && animation.track_get_key_count(index) > 0;
        let path = is_live.then(|| animation.track_get_path(index))?;
        let subnames = path.get_concatenated_subnames().to_string();
        let (property, axis) = subnames
            .split_once(':')
            .map_or((&*subnames, None), |(name, axis)| (name, Some(axis == "y")));
        let node = (MOVES.contains(&property) || SWITCHES.contains(&property))
            .then(|| root.get_node_or_null(&path))??;
        Some(Self {
            index,
            node: node.instance_id(),
            property: property.into(),
            axis,
        })
    }
}

impl Sampler<'_> {
    fn globals(&self, node: &Gd<CanvasItem>, depth: usize) -> Vec<Transform> {
        let id = node.instance_id();
        let parent = node
            .get_parent()
            .and_then(|it| it.try_cast::<CanvasItem>().ok());
        let (Some(parent), Ok(own)) = (
            parent.filter(|_| !node.is_set_as_top_level()),
            node.clone().try_cast::<Node2D>(),
        ) else {
            return match node.clone().try_cast::<Node2D>() {
                Ok(own) => self.locals(&own),
                Err(_) => vec![transform_to_core(node.get_global_transform()); self.times.len()],
            };
        };
        let mut globals: Vec<Transform> = (self
            .globals(&parent, depth)
            .into_iter()
            .zip(self.locals(&own)))
        .map(|(above, local)| above * local)
        .collect();
        let places = self.vectors(&own, "global_position", own.get_global_position());
        if self.tracks(id, "global_position").next().is_some() {
            (globals.iter_mut().zip(places))
                .for_each(|(it, place)| it.translation = crate::support::convert::to_core(place));
        }

        let remote = self
            .playback
            .remotes
            .iter()
            .find(|it| it.0 == id && depth < MAX_REMOTES);
        if let Some(remote) =
            remote.and_then(|it| Gd::<RemoteTransform2D>::try_from_instance_id(it.1).ok())
        {
            for (own, given) in globals
                .iter_mut()
                .zip(self.globals(&remote.clone().upcast(), depth + 1))
            {
                own.translation = if remote.get_update_position() {
                    given.translation
                } else {
                    own.translation
                };
                own.matrix2 = if remote.get_update_rotation() {
                    given.matrix2
                } else {
                    own.matrix2
                };
            }
        }
        globals
    }

    fn locals(&self, node: &Gd<Node2D>) -> Vec<Transform> {
        if self
            .playback
            .tracks
            .iter()
            .all(|it| it.node != node.instance_id())
        {
            return vec![transform_to_core(node.get_transform()); self.times.len()];
        }
        let mut positions = self.vectors(node, "position", node.get_position());
        let scales = self.vectors(node, "scale", node.get_scale());
        let degrees = self
            .numbers(node, "rotation_degrees")
            .map(|it| it.into_iter().map(f32::to_radians).collect());
        let mut angles = (self.numbers(node, "rotation").or(degrees))
            .unwrap_or_else(|| vec![node.get_rotation(); self.times.len()]);
        self.follow_path(node, &mut positions, &mut angles);
        let local = |frame: usize| {
            Transform2D::from_angle_scale_skew_origin(
                angles[frame],
                scales[frame],
                node.get_skew(),
                positions[frame],
            )
        };
        (0..self.times.len())
            .map(local)
            .map(transform_to_core)
            .collect()
    }

    /// Places a `PathFollow2D` as its progress says.
    fn follow_path(
        &self,
        node: &Gd<Node2D>,
        positions: &mut [Vector2],
        angles: &mut [f32],
    ) -> Option<()> {
        let follower = node.clone().try_cast::<PathFollow2D>().ok()?;
        let curve = node.get_parent()?.try_cast::<Path2D>().ok()?.get_curve()?;
        let length = Some(curve.get_baked_length()).filter(|it| *it > 0.0)?;
        let ratios = self
            .numbers(node, "progress_ratio")
            .map(|it| it.into_iter().map(|share| share * length).collect());
        let offset = Vector2::new(follower.get_h_offset(), follower.get_v_offset());
        for (frame, progress) in (self.numbers(node, "progress").or(ratios)?)
            .into_iter()
            .enumerate()
        {
            let is_wrapped = follower.has_loop() && !(0.0..=length).contains(&progress);
            let progress = if is_wrapped {
                progress.rem_euclid(length)
            } else {
                progress.clamp(0.0, length)
            };
            let place = curve
                .sample_baked_with_rotation_ex()
                .offset(progress)
                .cubic(follower.get_cubic_interpolation())
                .done();
            (positions[frame], angles[frame]) = match follower.is_rotating() {
                true => (place * offset, place.rotation()),
                false => (place.origin + offset, angles[frame]),
            };
        }
        Some(())
    }

    /// Whether nothing has switched `node` off, at each time.
    fn switches(&self, node: &Gd<Node2D>) -> Vec<bool> {
        let is_ever_off = |track: &&Track| {
            track.node == node.instance_id() && SWITCHES.contains(&&*track.property)
        };
        let tracks: Vec<&Track> = self.playback.tracks.iter().filter(is_ever_off).collect();
        let is_disabled = tracks.is_empty() && node.get("disabled").booleanize();
        let is_on = |time: &f64| {
            tracks
                .iter()
                .all(|it| self.value(it, *time).booleanize() != (it.property == "disabled"))
        };
        self.times
            .iter()
            .map(|time| !is_disabled && is_on(time))
            .collect()
    }

    fn vectors(&self, node: &Gd<Node2D>, property: &str, own: Vector2) -> Vec<Vector2> {
        let mut vectors = vec![own; self.times.len()];
        for track in self.tracks(node.instance_id(), property) {
            for (vector, time) in vectors.iter_mut().zip(&self.times) {
                let value = self.value(track, *time);
                match track.axis {
                    None => *vector = value.try_to_relaxed().unwrap_or(own),
                    Some(false) => vector.x = value.try_to_relaxed().unwrap_or(own.x),
                    Some(true) => vector.y = value.try_to_relaxed().unwrap_or(own.y),
                }
            }
        }
        vectors
    }

    fn numbers(&self, node: &Gd<Node2D>, property: &str) -> Option<Vec<f32>> {
        let track = self.tracks(node.instance_id(), property).next()?;
        self.times
            .iter()
            .map(|time| self.value(track, *time).try_to_relaxed().ok())
            .collect()
    }

    fn tracks(&self, node: InstanceId, property: &str) -> impl Iterator<Item = &Track> {
        (self.playback.tracks.iter()).filter(move |it| it.node == node && it.property == property)
    }

    fn value(&self, track: &Track, time: f64) -> Variant {
        match self.animation.track_get_type(track.index) {
            TrackType::BEZIER => self
                .animation
                .bezier_track_interpolate(track.index, time)
                .to_variant(),
            _ => self.animation.value_track_interpolate(track.index, time),
        }
    }
}

/// The animation that `player` is looping, and how quickly.
fn playing(player: &Gd<AnimationPlayer>) -> Option<(Gd<Animation>, f32)> {
    let is_running = player.is_inside_tree() && player.is_playing() && player.is_active();
    let name = StringName::from(
        &is_running
            .then(|| player.get_current_animation())?
            .to_string(),
    );
    let animation = player
        .has_animation(&name)
        .then(|| player.get_animation(&name))??;
    (animation.get_loop_mode() != LoopMode::NONE)
        .then(|| (animation, player.get_playing_speed().abs()))
}
