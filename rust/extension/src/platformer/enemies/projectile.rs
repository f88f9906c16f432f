//! `EnemyProjectile2D`.

use godot::classes::notify::CanvasItemNotification;
use godot::classes::{Engine, INode2D};
use godot::prelude::*;
use surefoot_platformer::ballistics::Projectile;
use surefoot_platformer::enemy::Ammunition;
use surefoot_platformer::geometry::Up;
use surefoot_platformer::limits;

use super::membership::SharedSquad;
use super::sweep::{Exempt, Impact, Sweep};
use crate::support::convert::{to_core, to_engine};
use crate::support::lenient::Layers;
use crate::support::node_ref::NodeRef;
use crate::support::reentry::{KeepAlive, Reentrant};
use crate::support::tick_rate;
use crate::support::warnings::WarnOnce;

/// Pixels.
const DEFAULT_RADIUS: f64 = 3.0;
const RADII: std::ops::RangeInclusive<f64> = 0.1..=4096.0;
/// Ticks of its course that one engine tick may fly, which bounds the work at a huge `time_scale`.
const MAX_STEPS: usize = 64;

/// A shot that flies straight or in an arc, and frees itself when it hits something.
///
/// It is no physics body. On each tick it casts a circle along its step, so no speed takes it through
/// a wall. It hits bodies and tiles, and areas only with [member hit_areas]. Give it a sprite as a
/// child, pointing right.
///
/// A [RangedShooter] launches it for you. From a script, add it to the level and call [method launch].
#[derive(GodotClass)]
#[class(init, tool, base = Node2D)]
pub struct EnemyProjectile2D {
    /// Of the circle that it hits with, whatever the node's scale.
    #[export(range = (0.1, 32.0, 0.1, or_greater, suffix = "px"))]
    #[var(set)]
    #[init(val = DEFAULT_RADIUS)]
    radius: f64,
    /// The physics layers that stop it.
    #[export(flags_2d_physics)]
    #[init(val = Layers::ALL)]
    hit_layers: Layers,
    /// Whether an [Area2D] on [member hit_layers] stops it too, as a hurtbox should. One under the target
    /// counts as the target. A [NavZone2D] never stops it, nor does an area in the group `nav_ladder`
    /// or `nav_hazard`.
    #[export]
    #[var(get = is_hit_areas_enabled)]
    hit_areas: bool,
    /// Whether it flies through the allies of its [member shooter]: the bodies whose behaviours have the
    /// same `target_group`. Off, a [RangedShooter] holds fire and moves while an ally is in the way.
    #[export]
    #[var(get = is_pass_through_allies_enabled)]
    pass_through_allies: bool,
    /// Whether it flies through one-way floors. Off, they stop it from every side.
    #[export]
    #[var(get = is_pass_through_one_way_enabled)]
    #[init(val = true)]
    pass_through_one_way: bool,
    /// Turns the node's x axis along its way.
    #[export]
    #[var(get = is_rotate_to_velocity_enabled)]
    #[init(val = true)]
    rotate_to_velocity: bool,
    /// It flies through this node and every body under it. A [RangedShooter] sets it to its own body.
    #[var(get, set)]
    shooter: PhantomVar<Option<Gd<Node2D>>>,

    shooter_node: NodeRef<Node2D>,
    /// The `target_group` of its shooter, which may not outlive it.
    hunted_group: Option<StringName>,
    allies: Option<SharedSquad>,
    target: NodeRef<Node2D>,
    /// The behaviour that emits `attack_hit` for it.
    reporter: NodeRef<Node>,
    /// The shot in flight, and the seconds that it has left.
    flight: Option<(Projectile, f64)>,
    /// Its gravity pulls the other way.
    pub(super) up: Up,
    sweep: Option<Sweep>,
    warnings: WarnOnce,
    base: Base<Node2D>,
}

#[godot_api]
impl INode2D for EnemyProjectile2D {
    // Notifications rather than virtual methods, which an attached script would replace.
    fn on_notification(&mut self, what: CanvasItemNotification) {
        let _alive = self.begin_notification(what);
        match what {
            CanvasItemNotification::INTERNAL_PHYSICS_PROCESS => self.tick(),
            CanvasItemNotification::READY => {
                self.base_mut()
                    .set_physics_process_internal(!Engine::singleton().is_editor_hint());
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let warning =
            "It hits nothing. Add the layers of the terrain and the player to hit_layers.";
        (self.hit_layers.0 == 0)
            .then(|| GString::from(warning))
            .into_iter()
            .collect()
    }
}

#[godot_api]
impl EnemyProjectile2D {
    /// It has touched `collider` at `position`, where the surface faces along `normal`. It is freed
    /// afterwards, unless a handler calls [method launch] again, as for a bounce. `collider` is null
    /// for a body that was made with [PhysicsServer2D] alone.
    #[signal]
    fn impact(collider: Option<Gd<Object>>, position: Vector2, normal: Vector2);

    /// Sends it off from where it is, in pixels and seconds. A `gravity` of 0 flies straight, and
    /// [method NavBallistics.solve_arc] gives the `velocity` for an arc. It is freed after `lifetime`.
    #[func]
    pub fn launch(
        &mut self,
        velocity: Vector2,
        #[opt(default = 0.0)] gravity: f64,
        #[opt(default = 3.0)] lifetime: f64,
    ) {
        let is_first = self.flight.is_none();
        self.flight = Some(
            if velocity.is_finite() && gravity.is_finite() && !lifetime.is_nan() {
                (
                    Projectile::new(self.up.to_frame(to_core(velocity)), gravity),
                    lifetime,
                )
            } else {
                let message = format!(
                    "launch was given {velocity}, {gravity} and {lifetime}. Pass finite numbers"
                );
                self.warnings
                    .once(&self.to_gd().upcast(), "launch", message);
                (Projectile::default(), 0.0)
            },
        );
        let _alive = self.keep_alive();
        self.turn();
        if is_first {
            // Or it would be drawn on its way from where it entered the tree. The second time is
            // for a script that places it after this call.
            self.base_mut().reset_physics_interpolation();
            self.base_mut()
                .call_deferred("reset_physics_interpolation", &[]);
        }
    }

    /// In pixels a second. It is zero before [method launch], and that of the hit during [signal impact].
    #[func]
    fn get_velocity(&self) -> Vector2 {
        self.flight.map_or(Vector2::ZERO, |(flight, _)| {
            to_engine(self.up.to_world(flight.velocity))
        })
    }

    #[func]
    fn set_radius(&mut self, radius: f64) {
        if radius >= 0.0 {
            self.radius = radius.clamp(*RADII.start(), *RADII.end());
        } else {
            let message = format!("radius cannot be {radius}. Set it above 0");
            self.warnings
                .once(&self.to_gd().upcast(), "radius", message);
        }
    }

    #[func]
    fn is_pass_through_one_way_enabled(&self) -> bool {
        self.pass_through_one_way
    }

    #[func]
    fn is_hit_areas_enabled(&self) -> bool {
        self.hit_areas
    }

    #[func]
    fn is_pass_through_allies_enabled(&self) -> bool {
        self.pass_through_allies
    }

    #[func]
    fn is_rotate_to_velocity_enabled(&self) -> bool {
        self.rotate_to_velocity
    }

    #[func]
    fn get_shooter(&self) -> Option<Gd<Node2D>> {
        self.shooter_node.get()
    }

    #[func]
    pub fn set_shooter(&mut self, shooter: Option<Gd<Node2D>>) {
        self.shooter_node = NodeRef::new(shooter.as_ref());
        self.hunted_group = shooter.as_ref().and_then(super::behaviour::group_hunted_by);
        self.allies = None;
    }
}

impl EnemyProjectile2D {
    pub fn ammunition(&self) -> Ammunition {
        Ammunition {
            radius: self.radius,
            mask: self.hit_layers.0,
            passes_one_way: self.pass_through_one_way,
            passes_allies: self.pass_through_allies,
            hits_areas: self.hit_areas,
        }
    }

    /// Has `behaviour` emit `attack_hit` if it hits `target`.
    pub fn report_hit(&mut self, target: &Gd<Node2D>, behaviour: &Gd<Node>) {
        (self.target, self.reporter) = (NodeRef::new(Some(target)), NodeRef::new(Some(behaviour)));
    }

    fn tick(&mut self) {
        let Some((mut flight, lifetime)) = self.flight else {
            return;
        };
        let Some(mut space) = self
            .base()
            .get_world_2d()
            .and_then(|world| world.get_direct_space_state())
        else {
            return;
        };
        let delta = self.base().get_physics_process_delta_time();
        let tick = 1.0 / f64::from(tick_rate::get());
        let mut at = to_core(self.base().get_global_position());
        if let (true, None, Some(group)) =
            (self.pass_through_allies, &self.allies, &self.hunted_group)
        {
            let allies = SharedSquad::of(&self.base(), group);
            self.allies = allies;
        }
        let exempt = Exempt {
            shooter: self.shooter_node.clone(),
            allies: self.allies.clone().filter(|_| self.pass_through_allies),
            target: self.target.clone(),
        };
        let ammunition = self.ammunition();
        let sweep = self.sweep.get_or_insert_default();
        sweep.set_up(ammunition, exempt);
        let (mut seconds, mut impact, mut left) = (delta.min(lifetime), None, lifetime - delta);
        for step in std::iter::from_fn(|| flight.advance(&mut seconds, tick)).take(MAX_STEPS) {
            let step = self.up.to_world(step);
            if !(at + step).is_finite()
                || (at + step).abs().max_element() > 2.0 * limits::MAX_COORDINATE
            {
                left = 0.0;
                break;
            }
            impact = sweep.first_touch(&mut space, to_engine(at), to_engine(step));
            at = impact
                .as_ref()
                .map_or(at + step, |impact| to_core(impact.center));
            if impact.is_some() {
                left = 0.0;
                break;
            }
        }
        self.flight = Some((flight, left));
        self.base_mut().set_global_position(to_engine(at));
        self.turn();
        if let Some(impact) = impact {
            self.strike(impact);
        }
        if self.flight.take_if(|(_, left)| *left <= 1e-6).is_some() {
            self.base_mut().queue_free();
        }
    }

    fn turn(&mut self) {
        let velocity = self.get_velocity();
        if self.rotate_to_velocity && velocity != Vector2::ZERO {
            if self.base().is_inside_tree() {
                self.base_mut().set_global_rotation(velocity.angle());
            } else {
                self.base_mut().set_rotation(velocity.angle());
            }
        }
    }

    fn strike(&mut self, impact: Impact) {
        let struck = impact
            .collider
            .clone()
            .and_then(|it| it.try_cast::<Node>().ok());
        let is_struck = |target: &Gd<Node2D>| {
            struck.as_ref().is_some_and(|it| {
                it.instance_id() == target.instance_id() || target.is_ancestor_of(it)
            })
        };
        let has_hit = self.target.get().is_some_and(|target| is_struck(&target));
        self.signals()
            .impact()
            .emit(impact.collider.as_ref(), impact.point, impact.normal);
        if let (true, Some(mut reporter), Some(target)) =
            (has_hit, self.reporter.get(), self.target.get())
        {
            let _alive = KeepAlive::new(reporter.instance_id());
            self.call_out(|| reporter.emit_signal("attack_hit", &[target.to_variant()]));
        }
    }
}
