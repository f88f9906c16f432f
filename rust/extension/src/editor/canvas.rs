//! The 2D view: drawing over it at one size whatever the zoom, and the mouse in it.

use godot::classes::{
    Control, EditorInterface, Font, InputEvent, InputEventKey, InputEventMouse,
    InputEventMouseButton,
};
use godot::global::{Key, MouseButton};
use godot::prelude::*;
use surefoot_platformer::geometry::Vec2;

use crate::support::convert::{to_core, to_engine};

pub const GOOD: Color = Color::from_rgb(0.45, 0.95, 0.55);
pub const BAD: Color = Color::from_rgb(1.0, 0.47, 0.42);
const INK: Color = Color::from_rgb(0.08, 0.09, 0.12);

/// Pixels of the screen, before the editor's scale.
const HANDLE_RADIUS: f32 = 9.0;
const GRAB_RADIUS: f32 = 12.0;
const FONT_SIZE: f32 = 13.0;
const NOTE_WIDTH: f32 = 440.0;

/// Draws over the 2D view. It takes positions in the scene, and sizes in screen pixels.
pub struct Canvas {
    control: Gd<Control>,
    view: Transform2D,
    scale: f32,
}

/// A mouse event in the 2D view.
pub struct Pointer {
    pub gesture: Gesture,
    /// In the scene, as is `reach`.
    pub position: Vec2,
    /// How far off a handle can be grabbed.
    pub reach: f64,
    pub is_shift_down: bool,
    pub is_control_down: bool,
}

/// The stage of a drag that a mouse event is.
#[derive(Clone, Copy, PartialEq)]
pub enum Gesture {
    Press,
    Move,
    Release,
    Cancel,
}

/// From the scene to the screen.
fn view() -> Transform2D {
    let viewport = EditorInterface::singleton().get_editor_viewport_2d();
    viewport.map_or(Transform2D::IDENTITY, |it| it.get_global_canvas_transform())
}

/// The point of the scene that is in the middle of the view.
pub fn center() -> Vec2 {
    let viewport = EditorInterface::singleton().get_editor_viewport_2d();
    let size = viewport.map_or(Vector2::ZERO, |it| it.get_size().to_vector2());
    to_core(view().affine_inverse() * (size / 2.0))
}

impl Canvas {
    pub fn new(control: Gd<Control>) -> Self {
        Self {
            control,
            view: view(),
            scale: EditorInterface::singleton().get_editor_scale(),
        }
    }

    pub fn line(&mut self, points: &[Vec2], color: Color) {
        let points: PackedVector2Array = points.iter().map(|it| self.on_screen(*it)).collect();
        if points.len() > 1 {
            for (color, width) in [(INK.with_alpha(0.6), 4.0), (color, 2.0)] {
                let line = self.control.draw_polyline_ex(&points, color);
                line.width(width * self.scale).antialiased(true).done();
            }
        }
    }

    pub fn dashes(&mut self, from: Vec2, to: Vec2, color: Color) {
        let (from, to) = (self.on_screen(from), self.on_screen(to));
        // A far stop at a high zoom would be millions of dashes.
        let dash = (6.0 * self.scale).max(from.distance_to(to) / 2000.0);
        let line = self.control.draw_dashed_line_ex(from, to, color);
        line.width(2.0 * self.scale).dash(dash).done();
    }

    /// A disc with a letter or a number on it. One that cannot be dragged is dark.
    pub fn handle(&mut self, at: Vec2, text: &str, color: Color, is_draggable: bool) {
        let (at, radius) = (self.on_screen(at), HANDLE_RADIUS * self.scale);
        let (face, ink) = if is_draggable {
            (color, INK)
        } else {
            (INK, color)
        };
        for (radius, color) in [(radius + self.scale, ink), (radius, face)] {
            self.control
                .draw_circle_ex(at, radius, color)
                .antialiased(true)
                .done();
        }
        self.text(at, text, ink, false);
    }

    /// A caption over the handle at `at`.
    pub fn caption(&mut self, at: Vec2, text: &str, color: Color) {
        let at = self.on_screen(at) + Vector2::UP * (HANDLE_RADIUS + FONT_SIZE) * self.scale;
        self.text(at, text, color, true);
    }

    /// A paragraph under the handle at `at`, kept within the view if that is.
    pub fn note(&mut self, at: Vec2, text: &str, color: Color) {
        let (at, view) = (self.on_screen(at), self.control.get_size());
        let is_in_view = Rect2::new(Vector2::ZERO, view).contains_point(at);
        let Some(font) = self.font().filter(|_| is_in_view) else {
            return;
        };
        let (font_size, width) = ((FONT_SIZE * self.scale) as i32, NOTE_WIDTH * self.scale);
        let size = font
            .get_multiline_string_size_ex(text)
            .width(width)
            .font_size(font_size)
            .done();
        let margin = 4.0 * self.scale;
        let corner = at + Vector2::new(-size.x / 2.0, 2.0 * HANDLE_RADIUS * self.scale);
        let corner = corner
            .coord_min(view - size - Vector2::splat(margin))
            .coord_max(Vector2::splat(margin))
            .round();
        self.control
            .draw_rect(Rect2::new(corner, size).grow(margin), INK.with_alpha(0.85));
        let baseline = corner + Vector2::DOWN * font.get_ascent_ex().font_size(font_size).done();
        let string = self.control.draw_multiline_string_ex(&font, baseline, text);
        string
            .width(width)
            .font_size(font_size)
            .modulate(color)
            .done();
    }

    fn font(&self) -> Option<Gd<Font>> {
        self.control
            .get_theme_font_ex("bold")
            .theme_type("EditorFonts")
            .done()
    }

    fn text(&mut self, center: Vector2, text: &str, color: Color, has_plate: bool) {
        let Some(font) = self.font() else { return };
        let font_size = (FONT_SIZE * self.scale) as i32;
        let size = font.get_string_size_ex(text).font_size(font_size).done();
        let area = Rect2::new((center - size / 2.0).round(), size);
        if has_plate {
            let margin = 4.0 * self.scale;
            let plate = area.grow_individual(margin, 0.0, margin, 0.0);
            self.control.draw_rect(plate, INK.with_alpha(0.85));
        }
        let baseline =
            area.position + Vector2::DOWN * font.get_ascent_ex().font_size(font_size).done();
        let string = self.control.draw_string_ex(&font, baseline, text);
        string.font_size(font_size).modulate(color).done();
    }

    fn on_screen(&self, point: Vec2) -> Vector2 {
        self.view * to_engine(point)
    }
}

impl Pointer {
    pub fn read(event: Gd<InputEvent>) -> Option<Self> {
        let gesture = match_class! { event.clone(),
            button @ InputEventMouseButton => match button.get_button_index() {
                MouseButton::LEFT if button.is_pressed() => Gesture::Press,
                MouseButton::LEFT => Gesture::Release,
                MouseButton::RIGHT if button.is_pressed() => Gesture::Cancel,
                _ => return None,
            },
            key @ InputEventKey => (key.get_keycode() == Key::ESCAPE).then_some(Gesture::Cancel)?,
            _ @ InputEventMouse => Gesture::Move,
            _ => return None,
        };
        let mouse = event.try_cast::<InputEventMouse>().ok();
        let position = mouse.as_ref().map_or(Vector2::ZERO, |it| it.get_position());
        let radius = GRAB_RADIUS * EditorInterface::singleton().get_editor_scale();
        Some(Self {
            gesture,
            position: to_core(view().affine_inverse() * position),
            reach: (radius / view().scale().x).into(),
            is_shift_down: mouse.as_ref().is_some_and(|it| it.is_shift_pressed()),
            is_control_down: mouse.is_some_and(|it| it.is_command_or_control_pressed()),
        })
    }

    /// The whole pixels by which it has moved from `grip`. With Shift down, that is along one axis.
    pub fn shift_from(&self, grip: Vec2) -> Vec2 {
        let shift = (self.position - grip).round();
        match () {
            () if !self.is_shift_down => shift,
            () if shift.x.abs() > shift.y.abs() => shift.with_y(0.0),
            () => shift.with_x(0.0),
        }
    }

    /// The index of the nearest handle within reach, and of several in one place the last.
    pub fn grab(&self, handles: &[Vec2]) -> Option<usize> {
        let distances = handles.iter().map(|it| it.distance(self.position));
        (distances.enumerate().rev())
            .filter(|(_, distance)| *distance <= self.reach)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(index, _)| index)
    }
}
