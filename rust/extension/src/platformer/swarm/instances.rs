//! A swarm's walkers as the instances of a `MultiMesh`: the game's, or its own for a texture.

use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::{ArrayMesh, AtlasTexture, Engine, MultiMesh, Texture2D};
use godot::obj::IndexEnum;
use godot::prelude::*;
use surefoot_platformer::limits::MAX_COORDINATE;
use surefoot_platformer::swarm::Swarm;

use super::NavSwarm2D;
use crate::support::convert::to_engine;

/// Floats in an instance's transform, and in its colour or its custom data.
const TRANSFORM: usize = 8;
const COLOR: usize = 4;
/// Changing the count makes the engine allocate anew, so there are some instances to spare.
const LEAST_SPARE: usize = 64;
const SPARE_DIVISOR: usize = 16;

/// The swarm's own multimesh, and the floats that were last sent to one.
#[derive(Default)]
pub(super) struct Instances {
    own: Option<Gd<MultiMesh>>,
    buffer: PackedFloat32Array,
}

impl NavSwarm2D {
    /// Before the game's instance is first drawn, since that keeps the bounds that it finds then.
    pub(super) fn prepare_multimesh(&mut self) {
        if let Some(multimesh) = &mut self.multimesh
            && !Engine::singleton().is_editor_hint()
        {
            prepare(multimesh);
        }
    }

    pub(super) fn draw_walkers(&mut self) {
        let Some(texture) = self.texture.clone() else {
            self.instances.own = None;
            return;
        };
        let own = self.instances.own.get_or_insert_with(MultiMesh::new_gd);
        prepare(own);
        own.set_mesh(&quad(&texture));
        let own = own.clone();
        self.fill_multimeshes();
        self.base_mut().draw_multimesh(&own, &texture);
    }

    pub(super) fn fill_multimeshes(&mut self) {
        let placed = self.base().get_global_transform();
        if placed.determinant() == 0.0 {
            return;
        }
        let Instances { own, buffer } = &mut self.instances;
        for multimesh in own.iter_mut().chain(&mut self.multimesh) {
            fill(multimesh, buffer, &self.core, placed.affine_inverse());
        }
    }
}

/// Bounds that take in any level spare the engine a pass over the instances on each tick.
fn prepare(multimesh: &mut Gd<MultiMesh>) {
    if multimesh.get_transform_format() != TransformFormat::TRANSFORM_2D
        || !multimesh.is_using_custom_data()
    {
        multimesh.set_instance_count(0);
        multimesh.set_transform_format(TransformFormat::TRANSFORM_2D);
        multimesh.set_use_custom_data(true);
    }
    if multimesh.get_custom_aabb() == Aabb::default() {
        let corner = Vector3::splat(MAX_COORDINATE as f32);
        multimesh.set_custom_aabb(Aabb::new(-corner, corner * 2.0));
    }
}

fn fill(
    multimesh: &mut Gd<MultiMesh>,
    buffer: &mut PackedFloat32Array,
    swarm: &Swarm,
    to_local: Transform2D,
) {
    prepare(multimesh);
    let (count, mut capacity) = (swarm.len(), multimesh.get_instance_count() as usize);
    let spare = LEAST_SPARE.max(count / SPARE_DIVISOR);
    if !(count..=count + 4 * spare).contains(&capacity) {
        capacity = count + spare;
        multimesh.set_visible_instance_count(0);
        multimesh.set_instance_count(capacity as i32);
    }
    multimesh.set_visible_instance_count(count as i32);
    if count == 0 {
        return;
    }
    let stride = TRANSFORM + COLOR * (1 + usize::from(multimesh.is_using_colors()));
    if buffer.len() != capacity * stride {
        buffer.resize(capacity * stride);
        buffer.fill(0.0);
    }
    for (floats, member) in (buffer.as_mut_slice().chunks_exact_mut(stride)).zip(swarm.members()) {
        let (at, facing) = (
            to_local * to_engine(member.feet()),
            f32::from(member.facing()),
        );
        // The golden ratio spreads neighbouring ids evenly.
        let own = ((member.id() as u32).wrapping_mul(0x9E37_79B9) >> 22) as f32 / 1024.0;
        let state = member.state() as i32 as f32;
        floats[..TRANSFORM + COLOR].copy_from_slice(&[
            facing, 0.0, 0.0, at.x, 0.0, 1.0, 0.0, at.y, 1.0, 1.0, 1.0, 1.0,
        ]);
        floats[stride - COLOR..].copy_from_slice(&[state, own, facing, 0.0]);
    }
    multimesh.set_buffer(&*buffer);
}

/// As large as `texture`, with the origin at its bottom centre.
fn quad(texture: &Gd<Texture2D>) -> Gd<ArrayMesh> {
    let size = texture.get_size();
    let of_atlas = texture
        .clone()
        .try_cast::<AtlasTexture>()
        .ok()
        .and_then(|it| {
            let (whole, region) = (it.get_atlas()?.get_size(), it.get_region());
            (region.has_area()).then(|| Rect2::new(region.position / whole, region.size / whole))
        });
    let region = of_atlas.unwrap_or(Rect2::new(Vector2::ZERO, Vector2::ONE));
    let corners = [
        (0.0, 0.0),
        (1.0, 0.0),
        (1.0, 1.0),
        (0.0, 0.0),
        (1.0, 1.0),
        (0.0, 1.0),
    ]
    .map(|(x, y)| Vector2::new(x, y));
    let points = corners.map(|it| (it - Vector2::new(0.5, 1.0)) * size);
    let uvs = corners.map(|it| region.position + it * region.size);
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::ENUMERATOR_COUNT, &Variant::nil());
    for (kind, values) in [(ArrayType::VERTEX, points), (ArrayType::TEX_UV, uvs)] {
        arrays.set(
            kind.to_index(),
            &PackedVector2Array::from(values).to_variant(),
        );
    }
    let mut mesh = ArrayMesh::new_gd();
    mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
    mesh
}
