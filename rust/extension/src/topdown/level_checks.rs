//! The editor's warnings of what a 3D unit needs from the scene that it has been put in.

use godot::classes::character_body_3d::MotionMode;
use godot::classes::class_db::ApiType;
use godot::classes::{CharacterBody3D, ClassDb, NavigationRegion3D};
use godot::prelude::*;

const NO_NAVMESH: &str = "The scene has no baked navmesh. Add a NavigationRegion3D, give it a NavigationMesh, and bake that.";
const NO_FLOOR: &str = "The scene has no floor that the body collides with. Add a StaticBody3D with a shape, on a layer in the body's collision mask.";
const NO_CAMERA: &str = "The scene has no camera to click through. Add a Camera3D.";
const FLOATS: &str = "The body's motion_mode is Floating, so it never finds a floor to land on. Set it to Grounded, or the tuning's gravity to 0.";

pub fn navmesh(provider: &Gd<Node>) -> Option<&'static str> {
    let has_navmesh = |node: &Gd<Node>| match node.clone().try_cast::<NavigationRegion3D>() {
        Ok(region) => {
            let mesh = region.get_navigation_mesh();
            region.get_script().is_some() || mesh.is_some_and(|it| it.get_polygon_count() > 0)
        }
        Err(node) => node.is_class("GridMap") && node.get("bake_navigation").booleanize(),
    };
    lacks(provider, has_navmesh).then_some(NO_NAVMESH)
}

pub fn camera(input: &Gd<Node>) -> Option<&'static str> {
    lacks(input, |it| it.is_class("Camera3D")).then_some(NO_CAMERA)
}

/// For a mover whose body is moved by physics.
pub fn footing(mover: &Gd<Node>, body: &Gd<CharacterBody3D>) -> Option<&'static str> {
    let tuning = mover.get("tuning").try_to::<Gd<Resource>>();
    if tuning.is_ok_and(|it| !it.get("gravity").booleanize()) {
        return None;
    } else if body.get_motion_mode() == MotionMode::FLOATING {
        return Some(FLOATS);
    }
    let is_floor = |node: &Gd<Node>| {
        let layers = node.get("collision_layer").try_to::<u32>().unwrap_or(0);
        let is_solid = node.is_class("StaticBody3D")
            || node.is_class("GridMap")
            || node.get("use_collision").booleanize();
        // A terrain addon's node has colliders that no property tells of.
        let is_foreign = ClassDb::singleton()
            .class_get_api_type(&StringName::from(&node.get_class()))
            == ApiType::EXTENSION
            && node.is_class("Node3D");
        is_foreign || (is_solid && layers & body.get_collision_mask() != 0)
    };
    lacks(mover, is_floor).then_some(NO_FLOOR)
}

/// A unit's own scene is no level, and a script on the root may build anything.
fn lacks(component: &Gd<Node>, is_wanted: impl Fn(&Gd<Node>) -> bool) -> bool {
    let root = component
        .get_tree_or_null()
        .and_then(|it| it.get_edited_scene_root());
    let body = component.get_parent().filter(|it| it.is_class("Node3D"));
    root.zip(body).is_some_and(|(root, body)| {
        let all = root.find_children_ex("*").owned(false).done();
        root != body
            && root.get_script().is_none()
            && !is_wanted(&root)
            && !all.iter_shared().any(|it| is_wanted(&it))
    })
}
