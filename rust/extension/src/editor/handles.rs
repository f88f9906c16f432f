//! Properties that are vectors from their node: always drawn, and dragged when the node is selected.

use godot::prelude::*;
use surefoot_platformer::geometry::Vec2;

use super::canvas::{BAD, Canvas, Gesture, Pointer};
use super::edited_scene;
use crate::support::convert::{to_core, to_engine};
use crate::support::editor_warnings;
use crate::support::node_ref::NodeRef;

const COLOR: Color = Color::from_rgb(0.55, 0.9, 1.0);

/// Seconds. The handle of a velocity is as far off as it goes in this time.
const VELOCITY_TIME: f32 = 0.125;

/// One property that has a handle.
struct Handle {
    class: &'static str,
    property: &'static str,
    /// On the handle.
    letter: &'static str,
    /// Of the step in the history.
    action: &'static str,
    meaning: Meaning,
}

/// What a vector stands for, and so where its handle is.
#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    /// In the node's coordinates.
    Point,
    /// Of a rectangle about the node. The handle is at a corner.
    Size,
    /// In global coordinates, however the node is turned.
    Velocity,
}

static HANDLES: [Handle; 3] = [
    Handle {
        class: "NavLink2D",
        property: "end",
        letter: "E",
        action: "Move Link End",
        meaning: Meaning::Point,
    },
    Handle {
        class: "NavSpring2D",
        property: "size",
        letter: "S",
        action: "Resize Spring",
        meaning: Meaning::Size,
    },
    Handle {
        class: "NavSpring2D",
        property: "launch_velocity",
        letter: "V",
        action: "Aim Spring",
        meaning: Meaning::Velocity,
    },
];

/// The nodes that have handles, and the drag in progress.
#[derive(Default)]
pub struct Handles {
    nodes: Vec<NodeRef<Node2D>>,
    drag: Option<Drag>,
}

struct Drag {
    node: NodeRef<Node2D>,
    handle: &'static Handle,
    before: Vector2,
    /// Where the mouse was at the press.
    grip: Vec2,
}

impl Handles {
    pub fn are_on(object: &Gd<Object>) -> bool {
        HANDLES.iter().any(|it| object.is_class(it.class))
    }

    pub fn find_nodes(&mut self) {
        let nodes = (edited_scene::nodes().into_iter())
            .filter(|it| Self::are_on(&it.clone().upcast()))
            .filter_map(|it| it.try_cast().ok());
        self.nodes = nodes.map(|it| NodeRef::new(Some(&it))).collect();
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let selected = edited_scene::selected::<Node2D>();
        for node in self.nodes.iter().filter_map(NodeRef::get) {
            let is_faulty = !editor_warnings::about(node.instance_id()).is_empty();
            let color = if is_faulty { BAD } else { COLOR };
            for (handle, at) in handles_of(&node) {
                handle.draw_shape(&node, color, canvas);
                let is_selected = selected.as_ref() == Some(&node);
                // A disc would hide a small rectangle.
                if is_selected || handle.meaning != Meaning::Size {
                    canvas.handle(at, handle.letter, color, is_selected);
                }
            }
        }
    }

    /// Says whether the event was for a handle.
    pub fn handle(&mut self, pointer: &Pointer) -> bool {
        if pointer.gesture == Gesture::Press {
            self.drag = Drag::begin(pointer);
        }
        let Some((drag, mut node)) = self.drag.as_ref().and_then(|it| Some((it, it.node.get()?)))
        else {
            return false;
        };
        let Handle {
            property, action, ..
        } = *drag.handle;
        match pointer.gesture {
            Gesture::Press => return true,
            Gesture::Move => {
                let value = drag.value_for(&node, pointer);
                node.set(property, &value.to_variant());
                return true;
            }
            Gesture::Cancel => node.set(property, &drag.before.to_variant()),
            Gesture::Release => {
                let values = [drag.before.to_variant(), node.get(property)];
                if values[0] != values[1] {
                    edited_scene::record_property(action, &node.upcast(), property, values);
                }
            }
        }
        self.drag = None;
        true
    }
}

impl Handle {
    fn value(&self, node: &Gd<Node2D>) -> Vector2 {
        node.get(self.property).try_to().unwrap_or_default()
    }

    /// From the property's value to the handle's place in the scene.
    fn transform(&self, node: &Gd<Node2D>) -> Transform2D {
        let global = node.get_global_transform();
        let (frame, scale) = match self.meaning {
            Meaning::Point => (global, 1.0),
            Meaning::Size => (global, 0.5),
            Meaning::Velocity => (
                Transform2D::IDENTITY.translated(global.origin),
                VELOCITY_TIME,
            ),
        };
        frame.scaled_local(Vector2::splat(scale))
    }

    /// What the property stands for, up to the handle.
    fn draw_shape(&self, node: &Gd<Node2D>, color: Color, canvas: &mut Canvas) {
        let at = |x: f32, y: f32| {
            to_core(self.transform(node) * (self.value(node) * Vector2::new(x, y)))
        };
        match self.meaning {
            Meaning::Point | Meaning::Velocity => canvas.dashes(at(0.0, 0.0), at(1.0, 1.0), color),
            Meaning::Size => canvas.line(
                &[
                    at(1.0, 1.0),
                    at(-1.0, 1.0),
                    at(-1.0, -1.0),
                    at(1.0, -1.0),
                    at(1.0, 1.0),
                ],
                color,
            ),
        }
    }
}

impl Drag {
    fn begin(pointer: &Pointer) -> Option<Self> {
        let node = edited_scene::selected::<Node2D>()?;
        let (handles, places): (Vec<_>, Vec<_>) = handles_of(&node).unzip();
        let handle = handles[pointer.grab(&places)?];
        (handle.transform(&node).determinant() != 0.0).then(|| Self {
            node: NodeRef::new(Some(&node)),
            handle,
            before: handle.value(&node),
            grip: pointer.position,
        })
    }

    fn value_for(&self, node: &Gd<Node2D>, pointer: &Pointer) -> Vector2 {
        let to_value = self.handle.transform(node).affine_inverse();
        let value = self.before + to_value.basis_xform(to_engine(pointer.shift_from(self.grip)));
        if self.handle.meaning == Meaning::Size {
            value.coord_max(Vector2::ONE)
        } else {
            value
        }
    }
}

/// Each with its place in the scene.
fn handles_of(node: &Gd<Node2D>) -> impl Iterator<Item = (&'static Handle, Vec2)> {
    (HANDLES.iter())
        .filter(|it| node.is_class(it.class) && node.is_visible_in_tree())
        .map(|it| (it, to_core(it.transform(node) * it.value(node))))
        .filter(|(_, at)| at.is_finite())
}
