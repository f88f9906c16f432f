//! The editor's tools. Godot adds an extension's plugin by itself, so there is none to enable.

mod baking;
mod canvas;
mod edited_scene;
mod explainer;
mod handles;
mod inspector;
mod menu;
mod preview;
mod preview_flight;
mod preview_graph;
mod reviews;
mod setups;
mod stops;

use godot::classes::editor_plugin::CustomControlContainer;
use godot::classes::{Control, EditorPlugin, IEditorPlugin, InputEvent, MenuButton};
use godot::prelude::*;

use crate::platformer::graph::NavGraph2D;
use crate::platformer::scene::moving_platform::MovingPlatform2D;
use canvas::{Canvas, Pointer};
use handles::Handles;
use inspector::SurefootInspector;
use preview::Preview;
use reviews::Reviews;
use stops::Stops;

const TOOLBARS: [CustomControlContainer; 2] = [
    CustomControlContainer::CANVAS_EDITOR_MENU,
    CustomControlContainer::SPATIAL_EDITOR_MENU,
];

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorPlugin)]
struct SurefootPlugin {
    reviews: Option<Reviews>,
    preview: Preview,
    stops: Stops,
    handles: Handles,
    inspector: Option<Gd<SurefootInspector>>,
    menus: Vec<Gd<MenuButton>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for SurefootPlugin {
    fn enter_tree(&mut self) {
        self.reviews = Some(Reviews::new(self.base().get_tree()));
        let inspector = SurefootInspector::new_gd();
        self.base_mut().add_inspector_plugin(&inspector);
        self.inspector = Some(inspector);
        for toolbar in TOOLBARS {
            let menu = menu::new(toolbar == CustomControlContainer::SPATIAL_EDITOR_MENU);
            self.base_mut().add_control_to_container(toolbar, &menu);
            self.menus.push(menu);
        }
        self.base_mut().set_force_draw_over_forwarding_enabled();
    }

    fn exit_tree(&mut self) {
        (self.reviews, self.preview, self.stops, self.handles) = Default::default();
        if let Some(inspector) = self.inspector.take() {
            self.base_mut().remove_inspector_plugin(&inspector);
        }
        for (toolbar, menu) in TOOLBARS.into_iter().zip(std::mem::take(&mut self.menus)) {
            self.base_mut()
                .remove_control_from_container(toolbar, &menu);
            menu.free();
        }
    }

    fn process(&mut self, delta: f64) {
        // The user's tool scripts may run in a review, and do anything to the editor.
        let mut reviews = self.reviews.take();
        let is_reviewed = {
            let _reentrant = self.base_mut();
            reviews.as_mut().is_some_and(|it| it.advance(delta))
        };
        self.reviews = reviews;
        if is_reviewed {
            self.stops.find_platforms();
            self.handles.find_nodes();
        }
        let is_previewed = self.preview.advance();
        let inspector = self.inspector.as_mut();
        let is_chosen = inspector.is_some_and(|it| it.bind_mut().keep_in_step(&mut self.preview));
        if is_reviewed || is_previewed || is_chosen {
            self.base().update_overlays();
        }
    }

    fn get_plugin_name(&self) -> GString {
        "Surefoot".into()
    }

    fn handles(&self, object: Gd<Object>) -> bool {
        match_class! { object.clone(),
            _ @ NavGraph2D => true,
            _ @ MovingPlatform2D => true,
            _ => Handles::are_on(&object),
        }
    }

    fn forward_canvas_gui_input(&mut self, event: Option<Gd<InputEvent>>) -> bool {
        let Some(pointer) = event.and_then(Pointer::read) else {
            return false;
        };
        let is_taken = self.preview.handle(&pointer)
            || self.stops.handle(&pointer)
            || self.handles.handle(&pointer);
        if is_taken {
            self.base().update_overlays();
        }
        is_taken
    }

    fn forward_canvas_force_draw_over_viewport(&mut self, control: Option<Gd<Control>>) {
        if let Some(mut canvas) = control.map(Canvas::new) {
            self.preview.draw(&mut canvas);
            self.stops.draw(&mut canvas);
            self.handles.draw(&mut canvas);
        }
    }
}
