//! A path drawn over everything. It is no node, so it is never saved, duplicated or found among a
//! user's children.

use std::f64::consts::TAU;

use godot::classes::base_material_3d::{CullMode, Flags, ShadingMode, Transparency};
use godot::classes::mesh::PrimitiveType;
use godot::classes::rendering_server::ShadowCastingSetting;
use godot::classes::{ImmediateMesh, RenderingServer, StandardMaterial3D};
use godot::prelude::*;
use surefoot_topdown::crowd::Avoidance;
use surefoot_topdown::space::{Vec2, Vec3, flat, with_height};

use super::Driver;
use crate::support::overlay::{Lines, Overlay};
use crate::topdown::body::Body;
use crate::topdown::convert::{PIXELS_PER_METRE, to_engine};

const HALF_WIDTH: f64 = 0.04;
const PATH: Color = Color::from_rgb(1.0, 0.85, 0.2);
const QUEUE: Color = Color::from_rgba(1.0, 0.85, 0.2, 0.4);
const RADIUS: Color = Color::from_rgba(0.4, 0.9, 1.0, 0.6);

/// Lines on the ground.
pub enum PathOverlay {
    Two(Overlay),
    Three(Ribbons),
}

/// Flat strips in a 3D world.
pub struct Ribbons {
    instance: Rid,
    mesh: Gd<ImmediateMesh>,
    material: Gd<StandardMaterial3D>,
}

impl Driver<'_> {
    pub(super) fn redraw(&mut self) {
        let properties = self.properties();
        let state = &mut **self;
        let Some(parts) = state.parts.as_ref().filter(|_| properties.debug_draw) else {
            state.overlay = None;
            return;
        };
        let (unit, feet) = (
            &state.unit,
            parts.position - Vec3::Y * parts.habitat.origin_height,
        );
        let path = [&[feet], unit.mover.points_ahead()].concat();
        let queue = unit
            .destination()
            .into_iter()
            .chain(unit.queued())
            .collect();
        let on_circle = |it: u8| {
            feet + with_height(
                Vec2::from_angle(TAU * f64::from(it) / 16.0) * parts.habitat.radius,
                0.0,
            )
        };
        let circle = (0..=16)
            .filter(|_| properties.avoidance != Avoidance::None)
            .map(on_circle)
            .collect();
        if state.overlay.is_none() {
            state.overlay = PathOverlay::new(&parts.body);
        }
        if let Some(overlay) = &mut state.overlay {
            overlay.draw(&[(path, PATH), (queue, QUEUE), (circle, RADIUS)]);
        }
    }
}

impl PathOverlay {
    fn new(body: &Body) -> Option<Self> {
        match body.clone().without_physics() {
            Body::Bare3D(it) => Some(Self::Three(Ribbons::new(it.get_world_3d()?.get_scenario()))),
            Body::Bare2D(it) => Some(Self::Two(Overlay::new(it.get_canvas()))),
            _ => None,
        }
    }

    fn draw(&mut self, lines: &[(Vec<Vec3>, Color)]) {
        match self {
            Self::Three(ribbons) => ribbons.draw(lines),
            Self::Two(overlay) => {
                let mut all = Lines::default();
                for (line, color) in lines {
                    all.add(
                        &line
                            .iter()
                            .map(|&it| flat(it) * PIXELS_PER_METRE)
                            .collect::<Vec<_>>(),
                        *color,
                    );
                }
                overlay.clear();
                overlay.draw(&all, 1.0);
            }
        }
    }
}

impl Ribbons {
    fn new(scenario: Rid) -> Self {
        let mut material = StandardMaterial3D::new_gd();
        material.set_shading_mode(ShadingMode::UNSHADED);
        material.set_transparency(Transparency::ALPHA);
        material.set_cull_mode(CullMode::DISABLED);
        material.set_flag(Flags::DISABLE_DEPTH_TEST, true);
        material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
        material.set_flag(Flags::SRGB_VERTEX_COLOR, true);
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

    fn draw(&mut self, lines: &[(Vec<Vec3>, Color)]) {
        self.mesh.clear_surfaces();
        if lines.iter().all(|it| it.0.len() < 2) {
            return;
        }
        self.mesh
            .surface_begin_ex(PrimitiveType::TRIANGLES)
            .material(&self.material)
            .done();
        for (line, color) in lines {
            self.mesh.surface_set_color(*color);
            for &[from, to] in line.array_windows() {
                let side =
                    with_height(flat(to - from).normalize_or_zero().perp() * HALF_WIDTH, 0.0);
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
            }
        }
        self.mesh.surface_end();
    }
}

impl Drop for Ribbons {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.instance);
    }
}
