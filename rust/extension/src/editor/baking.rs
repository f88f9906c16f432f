//! What the inspector's Bake, Bake To Asset and Clear do.

use godot::classes::{EditorInterface, FileAccess, ResourceSaver};
use godot::global::Error;
use godot::prelude::*;

use super::edited_scene::{self, count};
use crate::platformer::graph::NavGraph2D;
use crate::platformer::resources::graph_data::NavGraphData;

const PROPERTY: &str = "baked_data";

pub fn bake(graph: &mut Gd<NavGraph2D>) {
    graph.bind_mut().bake_for_review();
}

pub fn bake_to_asset(graph: &mut Gd<NavGraph2D>) {
    match save(graph) {
        Ok(data) => assign(graph, "Bake To Asset", data.to_variant()),
        Err(message) => edited_scene::refuse(&message),
    }
}

pub fn clear(graph: &mut Gd<NavGraph2D>) {
    graph.bind_mut().forget_last_bake();
    assign(graph, "Clear Baked Data", Variant::nil());
}

pub fn summary(node: &Gd<NavGraph2D>) -> String {
    let data = node.get(PROPERTY).try_to::<Gd<NavGraphData>>().ok();
    let graph = node.bind();
    let review = graph.last_review();
    let asset = match data {
        None => "No asset: the game bakes the level.",
        Some(_) if review.is_data_stale => "The asset is stale.",
        Some(_) => "The asset is up to date.",
    };
    let Some(baked) = &review.last_bake else {
        return asset.into();
    };
    format!(
        "Baked {} in {:.1} ms\n{}, {}\n{asset}",
        count(baked.graphs, "graph"),
        baked.time.as_secs_f64() * 1000.0,
        count(baked.surfaces, "surface"),
        count(baked.links, "link"),
    )
}

fn save(graph: &mut Gd<NavGraph2D>) -> Result<Gd<NavGraphData>, String> {
    let path =
        asset_path(graph).ok_or("save the scene first, so that the asset can go beside it")?;
    // The resource that the editor already has for the file is the one that scenes refer to.
    let old = FileAccess::file_exists(&path).then(|| try_load::<Resource>(&path).ok());
    let mut data = match old.flatten().map(Gd::try_cast::<NavGraphData>) {
        Some(Ok(data)) => data,
        Some(Err(_)) => {
            return Err(format!(
                "\"{path}\" is in the way. Move it, or rename the graph"
            ));
        }
        None => NavGraphData::new_gd(),
    };
    let baked = graph.bind_mut().bake_data_for_review();
    let baked =
        baked.ok_or("the level cannot be baked. See the graph's warning in the Scene dock")?;

    std::mem::swap(&mut *data.bind_mut(), &mut *baked.clone().bind_mut());
    let mut saver = ResourceSaver::singleton();
    let error = saver.save_ex(&data).path(&path).done();
    if error != Error::OK {
        std::mem::swap(&mut *data.bind_mut(), &mut *baked.clone().bind_mut());
        return Err(format!(
            "cannot write \"{path}\". Make the file and its folder writable"
        ));
    }
    data.take_over_path(&path);
    if let Some(mut files) = EditorInterface::singleton().get_resource_filesystem() {
        files.update_file(&path);
    }
    Ok(data)
}

/// The asset is named after the scene and the graph's place in it, so that no two graphs share one.
fn asset_path(graph: &Gd<NavGraph2D>) -> Option<GString> {
    let root = edited_scene::root()?;
    let scene = Some(root.get_scene_file_path()).filter(|it| !it.is_empty())?;
    let place = if root == graph.clone().upcast() {
        root.get_name().to_string()
    } else {
        root.get_path_to(graph).to_string().replace('/', ".")
    };
    let place = GString::from(&place).validate_filename();
    Some(GString::from(&format!(
        "{}.{place}.res",
        scene.get_basename()
    )))
}

fn assign(graph: &mut Gd<NavGraph2D>, action: &str, data: Variant) {
    let old = graph.get(PROPERTY);
    if old.object_id() != data.object_id() {
        edited_scene::record_property(action, &graph.clone().upcast(), PROPERTY, [old, data]);
    }
    graph.bind_mut().review_level();
    graph.update_configuration_warnings();
}
