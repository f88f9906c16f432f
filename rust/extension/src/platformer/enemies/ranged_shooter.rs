//! `RangedShooter`.

use godot::classes::ResourceLoader;
use surefoot_platformer::ballistics::Shot;
use surefoot_platformer::enemy::{Actor, Ranged};
use surefoot_platformer::geometry::Up;

use super::behaviour_class::prelude::*;
use super::projectile::EnemyProjectile2D;
use super::settings::ShooterSettings;
use crate::support::convert::{to_core, to_engine};
use crate::support::sanitized::Sanitized;
use crate::support::{addon, tick_rate};

const DEFAULT_SCENE: &str = "presets/enemy_projectile.tscn";
const WRONG_ROOT: &str = "projectile_scene does not have an EnemyProjectile2D as its root, so the default is fired. Change the type of the scene's root";
const NO_DEFAULT: &str = "the addon's presets/enemy_projectile.tscn is missing, so its shots are invisible. Set projectile_scene";

behaviour_class! {
    /// An enemy that keeps its distance and shoots, straight or in arcs.
    ///
    /// Put it beside an agent, under the same [CharacterBody2D]. It goes to a place in range from which
    /// a shot connects, and aims, fires and cools down there. It holds fire when terrain or an ally is
    /// in the way, and backs off when it is crowded.
    /// [signal attack_hit] comes when a projectile reaches the target.
    class RangedShooter(Ranged);

    struct {
        /// How it attacks. Empty uses the defaults. It can be swapped or edited at any time.
        #[export]
        settings: Option<Gd<ShooterSettings>>,
        /// What it fires: a scene whose root is an [EnemyProjectile2D]. Empty uses the addon's default.
        #[export]
        #[var(set)]
        projectile_scene: Option<Gd<PackedScene>>,
        /// Where shots start, in place of [member ShooterSettings.muzzle_height]. If it is to one side,
        /// mirror it when the agent's facing changes.
        #[export]
        #[var(get, set)]
        muzzle: PhantomVar<Option<Gd<Node2D>>>,

        muzzle_node: NodeRef<Node2D>,
        /// The scene that it fires, once that has been looked into.
        loaded: Option<Option<Gd<PackedScene>>>,
    }

    impl {
        /// It has launched `projectile`, which is now a sibling of the body.
        #[signal]
        fn fired(projectile: Gd<EnemyProjectile2D>);

        #[func]
        fn set_projectile_scene(&mut self, scene: Option<Gd<PackedScene>>) {
            (self.projectile_scene, self.loaded) = (scene, None);
        }

        #[func]
        fn get_muzzle(&self) -> Option<Gd<Node2D>> {
            self.muzzle_node.get()
        }

        #[func]
        fn set_muzzle(&mut self, muzzle: Option<Gd<Node2D>>) {
            self.muzzle_node = NodeRef::new(muzzle.as_ref());
        }
    }
}

impl Behaviour for RangedShooter {
    fn prepare(&mut self, me: &Actor, up: Up) {
        if self.loaded.is_none() {
            self.load();
        }
        let settings = ShooterSettings::sanitized(self.settings.as_ref(), &self.node());
        let muzzle = self.muzzle_node.get().filter(|node| node.is_inside_tree());
        let tactic = &mut self.shared.brain.tactic;
        tactic.settings = settings;
        tactic.muzzle = muzzle
            .map(|node| up.to_frame(to_core(node.get_global_position())) - me.feet)
            .filter(|it| it.is_finite());
        tactic.tick = 1.0 / f64::from(tick_rate::get());
    }

    fn fire(&mut self, target: Gd<Node2D>, shot: Shot) {
        let body = self
            .base()
            .get_parent()
            .and_then(|body| body.try_cast::<Node2D>().ok());
        let Some(mut level) = body.as_ref().and_then(|body| body.get_parent()) else {
            return;
        };
        let scene = self.loaded.clone().flatten();
        let mut projectile = self
            .instantiate(scene)
            .unwrap_or_else(EnemyProjectile2D::new_alloc);
        if !self.base().is_inside_tree() || !target.is_instance_valid() {
            return projectile.free();
        }
        let up = self.shared.brain.up();
        let (node, from) = (self.node(), to_engine(up.to_world(shot.from)));
        projectile.bind_mut().up = up;
        self.call_out(|| {
            // Before it enters the tree, so that its script finds it in place and on its way.
            let parent = level.clone().try_cast::<Node2D>();
            projectile.set_position(parent.map_or(from, |level| level.to_local(from)));
            projectile.bind_mut().set_shooter(body);
            projectile.bind_mut().report_hit(&target, &node);
            projectile.bind_mut().launch(
                to_engine(up.to_world(shot.velocity)),
                shot.gravity,
                shot.lifetime,
            );
            level.add_child(&projectile);
        });
        if projectile.is_instance_valid() {
            self.call_out(|| projectile.set_global_position(from));
            let _alive = self.keep_alive();
            self.signals().fired().emit(&projectile);
        }
    }

    fn fault(&self) -> Option<String> {
        let state = self
            .projectile_scene
            .as_ref()
            .and_then(|scene| scene.get_state());
        // The root of an inherited scene has no type of its own.
        let root = state
            .filter(|state| state.get_node_count() > 0)
            .map(|state| state.get_node_type(0));
        let is_wrong = root.is_some_and(|class| !class.is_empty() && class != "EnemyProjectile2D");
        is_wrong
            .then(|| format!("{WRONG_ROOT}."))
            .or_else(|| ShooterSettings::fault(self.settings.as_ref()))
    }
}

impl RangedShooter {
    /// It aims by the projectile's radius and layers, which only an instance can tell.
    fn load(&mut self) {
        let mut scene = self.projectile_scene.clone();
        let mut sample = self.instantiate(scene.clone());
        if sample.is_none() {
            if scene.is_some() {
                self.warn_once("projectile_scene", WRONG_ROOT);
            }
            scene = addon::file(DEFAULT_SCENE)
                .filter(|it| ResourceLoader::singleton().exists(it))
                .and_then(|it| try_load(&it).ok());
            sample = self.instantiate(scene.clone());
        }
        if sample.is_none() {
            self.warn_once("default scene", NO_DEFAULT);
        }
        self.loaded = Some(scene.filter(|_| sample.is_some()));
        let sample = sample.unwrap_or_else(EnemyProjectile2D::new_alloc);
        self.shared.brain.tactic.ammunition = sample.bind().ammunition();
        self.call_out(|| sample.free());
    }

    fn instantiate(&mut self, scene: Option<Gd<PackedScene>>) -> Option<Gd<EnemyProjectile2D>> {
        // The scene's scripts run their `_init`.
        let scene = scene.filter(|scene| scene.can_instantiate())?;
        self.call_out(|| scene.instantiate()?.try_cast().map_err(Gd::free).ok())
    }
}
