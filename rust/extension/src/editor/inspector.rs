//! The panel at the top of a graph's inspector.

use std::cell::Cell;
use std::rc::Rc;

use godot::classes::control::SizeFlags;
use godot::classes::text_server::AutowrapMode;
use godot::classes::{
    Button, EditorInspectorPlugin, EditorInterface, HBoxContainer, HSeparator,
    IEditorInspectorPlugin, Label, OptionButton, VBoxContainer,
};
use godot::prelude::*;

use super::baking;
use super::preview::Preview;
use crate::platformer::graph::NavGraph2D;
use crate::support::node_ref::NodeRef;
use crate::support::signals;

type Action = fn(&mut Gd<NavGraph2D>);

const BUTTONS: [(&str, &str, Action); 3] = [
    (
        "Bake",
        "Bake all that the game would, and time it. Nothing is saved.",
        baking::bake,
    ),
    (
        "Bake To Asset",
        "Save the graphs beside the scene, and assign them to baked_data.\nThe game then loads them instead of baking.",
        baking::bake_to_asset,
    ),
    (
        "Clear",
        "Empty baked_data, so that the game bakes. The file is kept.",
        baking::clear,
    ),
];

/// Adds the bake buttons and the preview's controls to a graph's inspector.
#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorInspectorPlugin)]
pub struct SurefootInspector {
    panel: Option<Panel>,
    base: Base<EditorInspectorPlugin>,
}

/// The inspector owns the controls, and frees them all together.
struct Panel {
    graph: NodeRef<NavGraph2D>,
    root: Gd<VBoxContainer>,
    walkers: Gd<OptionButton>,
    preview: Gd<Label>,
    bake: Gd<Label>,
    request: Rc<Cell<Option<Request>>>,
}

enum Request {
    Walker(i32),
    ResetProbes,
}

#[godot_api]
impl IEditorInspectorPlugin for SurefootInspector {
    fn can_handle(&self, object: Option<Gd<Object>>) -> bool {
        object.is_some_and(|it| it.try_cast::<NavGraph2D>().is_ok())
    }

    fn parse_category(&mut self, object: Option<Gd<Object>>, category: GString) {
        if let Some(graph) = object
            .and_then(|it| it.try_cast().ok())
            .filter(|_| category == "NavGraph2D")
        {
            let panel = Panel::new(&graph);
            self.base_mut().add_custom_control(&panel.root);
            self.panel = Some(panel);
        }
    }
}

impl SurefootInspector {
    /// Passes the user's choices on to the preview, and shows its state and the graph's. Says
    /// whether there was a choice.
    pub fn keep_in_step(&mut self, preview: &mut Preview) -> bool {
        self.panel.take_if(|it| !it.root.is_instance_valid());
        let Some((panel, graph)) =
            (self.panel.as_mut()).and_then(|it| it.graph.get().map(|graph| (it, graph)))
        else {
            return false;
        };
        let request = panel.request.take();
        match request {
            Some(Request::Walker(index)) => {
                preview.choose_walker(&graph, panel.walkers.get_item_text(index).to_string());
            }
            Some(Request::ResetProbes) => preview.reset_probes(),
            None => {}
        }
        panel.list_walkers(&graph, preview.walker_of(&graph));
        panel.preview.set_text(&preview.summary());
        panel.bake.set_text(&baking::summary(&graph));
        request.is_some()
    }
}

impl Panel {
    fn new(graph: &Gd<NavGraph2D>) -> Self {
        let mut panel = Self {
            graph: NodeRef::new(Some(graph)),
            root: VBoxContainer::new_alloc(),
            walkers: OptionButton::new_alloc(),
            preview: status("PreviewStatus"),
            bake: status("BakeStatus"),
            request: Rc::default(),
        };
        let rows: [Gd<Node>; 6] = [
            panel.preview_row().upcast(),
            panel.preview.clone().upcast(),
            HSeparator::new_alloc().upcast(),
            panel.bake_row().upcast(),
            panel.bake.clone().upcast(),
            HSeparator::new_alloc().upcast(),
        ];
        panel.root.set_name("SurefootPanel");
        rows.iter().for_each(|row| panel.root.add_child(row));
        panel
    }

    fn preview_row(&mut self) -> Gd<HBoxContainer> {
        let mut title = Label::new_alloc();
        title.set_text("Preview");

        let request = self.request.clone();
        self.walkers.set_name("Walkers");
        self.walkers.set_tooltip_text("Whose graph to draw: the graph's profiles, the agents in the scene, and its agent scenes.");
        self.walkers.set_h_size_flags(SizeFlags::EXPAND_FILL);
        self.walkers.set_fit_to_longest_item(false);
        self.walkers.set_clip_text(true);
        signals::on(&self.walkers, "item_selected", move |index| {
            request.set(Some(Request::Walker(index[0].to())))
        });

        let request = self.request.clone();
        let mut reset = button(
            "Reset Probes",
            "Bring the probes A and B into view. Drag them to try a path.",
        );
        let theme = EditorInterface::singleton().get_editor_theme();
        reset.set_button_icon(
            theme
                .and_then(|it| it.get_icon("CenterView", "EditorIcons"))
                .as_ref(),
        );
        signals::on(&reset, "pressed", move |_| {
            request.set(Some(Request::ResetProbes))
        });

        let mut row = HBoxContainer::new_alloc();
        row.add_child(&title);
        row.add_child(&self.walkers);
        row.add_child(&reset);
        row
    }

    fn bake_row(&self) -> Gd<HBoxContainer> {
        let mut row = HBoxContainer::new_alloc();
        for (name, tooltip, action) in BUTTONS {
            let (mut button, graph) = (button(name, tooltip), self.graph.clone());
            button.set_text(name);
            button.set_h_size_flags(SizeFlags::EXPAND_FILL);
            signals::on(&button, "pressed", move |_| {
                if let Some(mut graph) = graph.get().filter(|it| it.is_inside_tree()) {
                    action(&mut graph);
                }
            });
            row.add_child(&button);
        }
        row
    }

    fn list_walkers(&mut self, graph: &Gd<NavGraph2D>, chosen: Option<usize>) {
        let graph = graph.bind();
        let names = graph.last_review().names();
        let listed =
            (0..self.walkers.get_item_count()).map(|it| self.walkers.get_item_text(it).to_string());
        if !listed.eq(names.clone().cloned()) {
            self.walkers.clear();
            names.for_each(|name| self.walkers.add_item(name));
        }
        let chosen = chosen.map_or(-1, |it| it as i32);
        if self.walkers.get_selected() != chosen {
            self.walkers.select(chosen);
        }
    }
}

fn status(name: &str) -> Gd<Label> {
    let mut label = Label::new_alloc();
    label.set_name(name);
    label.set_autowrap_mode(AutowrapMode::WORD_SMART);
    label
}

fn button(name: &str, tooltip: &str) -> Gd<Button> {
    let mut button = Button::new_alloc();
    button.set_name(name);
    button.set_tooltip_text(tooltip);
    button
}
