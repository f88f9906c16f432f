//! A path drawn over everything. It is no node, so it is never saved, duplicated or found among a
//! user's children.

use godot::classes::base_material_3d::{CullMode, Flags, ShadingMode, Transparency};
use godot::classes::mesh::PrimitiveType;
use godot::classes::rendering_server::ShadowCastingSetting;
use godot::classes::{ImmediateMesh, RenderingServer, StandardMaterial3D};
use godot::prelude::*;
use surefoot_topdown::space::{Vec3, flat, with_height};

use crate::topdown::convert::to_engine;

const HALF_WIDTH: f64 = 0.04;

pub struct PathOverlay {
    instance: Rid,
    mesh: Gd<ImmediateMesh>,
    material: Gd<StandardMaterial3D>,
}

impl PathOverlay {
    pub fn new(scenario: Rid) -> Self {
        let mut material = StandardMaterial3D::new_gd();
        material.set_shading_mode(ShadingMode::UNSHADED);
        material.set_transparency(Transparency::ALPHA);
        material.set_cull_mode(CullMode::DISABLED);
        material.set_flag(Flags::DISABLE_DEPTH_TEST, true);
        material.set_albedo(Color::from_rgb(1.0, 0.85, 0.2));
        let mesh = ImmediateMesh::new_gd();
        let mut server = RenderingServer::singleton();
        let instance = server.instance_create2(mesh.get_rid(), scenario);
        server.instance_geometry_set_cast_shadows_setting(instance, ShadowCastingSetting::OFF);
        Self {
            instance,
            mesh,
            material,
        }
    }

    pub fn draw(&mut self, mut from: Vec3, points: &[Vec3]) {
        self.mesh.clear_surfaces();
        if points.is_empty() {
            return;
        }
        self.mesh
            .surface_begin_ex(PrimitiveType::TRIANGLES)
            .material(&self.material)
            .done();
        for &to in points {
            let side = with_height(flat(to - from).normalize_or_zero().perp() * HALF_WIDTH, 0.0);
            for corner in [
                from - side,
                from + side,
                to + side,
                from - side,
                to + side,
                to - side,
            ] {
                self.mesh.surface_add_vertex(to_engine(corner));
            }
            from = to;
        }
        self.mesh.surface_end();
    }
}

impl Drop for PathOverlay {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.instance);
    }
}
