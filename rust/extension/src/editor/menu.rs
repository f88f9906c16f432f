//! The Surefoot menu in the 2D and 3D toolbars.

use godot::classes::{EditorInterface, MenuButton, PopupMenu};
use godot::prelude::*;

use super::edited_scene;
use super::setups::{SETUPS, Setup};
use crate::support::signals;

pub fn new(is_3d: bool) -> Gd<MenuButton> {
    let setups: Vec<&Setup> = SETUPS.iter().filter(|it| it.is_3d() == is_3d).collect();
    let mut menu = MenuButton::new_alloc();
    menu.set_name("SurefootMenu");
    menu.set_text("Surefoot");
    menu.set_tooltip_text("Add a ready set-up to the scene.");
    menu.set_flat(false);
    menu.set_theme_type_variation("FlatMenuButton");
    menu.set_switch_on_hover(true);
    if let Some(mut popup) = menu.get_popup() {
        for setup in &setups {
            popup.add_item(setup.name);
            popup.set_item_tooltip(-1, setup.about);
        }
        let choices = setups.clone();
        signals::on(&popup, "index_pressed", move |index| {
            add(choices[index[0].to::<u32>() as usize])
        });
        // On the first run, the icons have not been imported yet when the menu is made.
        signals::on(&menu, "about_to_popup", move |_| {
            show_icons(&mut popup, &setups)
        });
    }
    menu
}

fn show_icons(popup: &mut PopupMenu, setups: &[&Setup]) {
    let size = popup
        .get_theme_constant_ex("class_icon_size")
        .theme_type("Editor")
        .done();
    for (setup, index) in setups.iter().zip(0..) {
        popup.set_item_icon(index, setup.icon().as_ref());
        popup.set_item_icon_max_width(index, size);
    }
}

fn add(setup: &Setup) {
    let Some(root) = edited_scene::root() else {
        return edited_scene::refuse(&format!(
            "open or create a scene, and then add the {}",
            setup.name
        ));
    };
    let (parent, node) = setup.build(&root);
    edited_scene::record(&format!("Add {}", setup.name), &root, |history| {
        history.add_do_method(&parent, "add_child", vslice![node, true]);
        for owned in node.get_children().iter_shared().chain([node.clone()]) {
            history.add_do_method(&owned, "set_owner", vslice![root]);
        }
        history.add_do_reference(&node);
        history.add_undo_method(&parent, "remove_child", vslice![node]);
    });
    if let Some(mut selection) = EditorInterface::singleton().get_selection() {
        selection.clear();
        selection.add_node(&node);
    }
}
