//! Presses Input Map actions for an agent, so that a player's script needs no change.

use godot::builtin::AnyDictionary;
use godot::classes::{Input, InputEventAction, InputMap};
use godot::prelude::*;
use surefoot_platformer::Profile;
use surefoot_platformer::input::Buttons;

const KEYS: [&str; 6] = ["left", "right", "up", "down", "jump", "dash"];

/// A callback in which a script may read an action, and whether a node has it turned on.
type Handler = (&'static str, fn(&Node) -> bool);

const HANDLERS: [Handler; 2] = [
    ("_input", Node::is_processing_input),
    ("_unhandled_input", Node::is_processing_unhandled_input),
];

/// The action for each of [`KEYS`].
#[derive(Default)]
pub struct Actions([Option<StringName>; 6]);

/// The actions that an agent holds down, and how hard. It releases no others: a person may hold those.
#[derive(Default)]
pub struct Held(Vec<(StringName, f32)>);

impl Actions {
    /// The usable entries of `input_actions`, and what is wrong with the others. `exists` says
    /// whether the Input Map has an action.
    pub fn read(
        entries: &AnyDictionary,
        exists: impl Fn(&StringName) -> bool,
    ) -> (Self, Vec<String>) {
        let (mut actions, mut faults) = (Self::default(), Vec::new());
        for (key, value) in entries.iter_shared() {
            let name = value.try_to_relaxed::<StringName>().ok();
            match KEYS.iter().position(|it| *it == key.to_string()) {
                None => faults.push(format!(
                    "input_actions has the key \"{key}\". Use left, right, up, down, jump and dash"
                )),
                Some(_) if value.is_nil() || name.as_ref().is_some_and(|it| it.is_empty()) => {}
                Some(index) if name.as_ref().is_some_and(&exists) => actions.0[index] = name,
                Some(_) => faults.push(format!(
                    "input_actions gives \"{value}\" for {key}, and the Input Map has no such action. Add it there, or correct the name"
                )),
            }
        }
        (actions, faults)
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Option::is_none)
    }

    /// `profile` without what it takes a missing action to do.
    pub fn limit(&self, mut profile: Profile) -> Profile {
        let [_, _, up, down, _, dash] = self.0.each_ref().map(Option::is_some);
        if !self.is_empty() {
            profile.can_drop_through &= down;
            profile.can_climb_ladders &= up;
            profile.moves.crouch_height *= f64::from(down);
            profile.moves.dash_distance *= f64::from(dash);
        }
        profile
    }

    /// Each action that `buttons` press, and how hard.
    pub fn pressed_by(&self, buttons: Buttons) -> Vec<(StringName, f32)> {
        let [x, y] = buttons.direction.to_array();
        let strengths = [-x, x, -y, y, buttons.jump.into(), buttons.dash.into()];
        let mut pressed = Vec::<(StringName, f32)>::new();
        // Many games have one action for both up and jump.
        for (action, strength) in self.0.iter().zip(strengths) {
            if let Some(action) = action.as_ref().filter(|_| strength > 0.0)
                && pressed.iter().all(|it| it.0 != *action)
            {
                pressed.push((action.clone(), strength as f32));
            }
        }
        pressed
    }
}

impl Held {
    /// Holds `wanted` and nothing else, and gives an event for each press and release.
    pub fn change_to(&mut self, mut wanted: Vec<(StringName, f32)>) -> Vec<Gd<InputEventAction>> {
        if self.0.is_empty() && wanted.is_empty() {
            return Vec::new();
        }
        let (mut input, mut events) = (Input::singleton(), Vec::new());
        // The game may have taken an action out of the map since.
        self.0.retain(|it| is_mapped(&it.0));
        wanted.retain(|it| is_mapped(&it.0));
        for (action, _) in &self.0 {
            if wanted.iter().all(|it| it.0 != *action) {
                input.action_release(action);
                events.push(event(action, 0.0));
            }
        }
        for (action, strength) in &wanted {
            input.action_press_ex(action).strength(*strength).done();
            if self.0.iter().all(|it| it.0 != *action) {
                events.push(event(action, *strength));
            }
        }
        self.0 = wanted;
        events
    }
}

pub fn is_mapped(action: &StringName) -> bool {
    InputMap::singleton().has_action(action)
}

/// Gives `events` to the scripts of `body` and of the nodes under it. Through the viewport they would
/// also work the menu in front of an attract mode. The scripts may free any node.
pub fn deliver(events: &[Gd<InputEventAction>], body: &Gd<Node>) {
    let mut nodes = vec![body.clone()];
    nodes.extend(body.find_children_ex("*").owned(false).done().iter_shared());
    for event in events {
        for (handler, is_on) in HANDLERS {
            for node in nodes.iter_mut().rev() {
                if node.is_instance_valid()
                    && node.is_inside_tree()
                    && is_on(node)
                    && node.can_process()
                    && node.has_method(handler)
                {
                    node.call(handler, vslice![*event]);
                }
            }
        }
    }
}

fn event(action: &StringName, strength: f32) -> Gd<InputEventAction> {
    let mut event = InputEventAction::new_gd();
    event.set_action(action);
    event.set_pressed(strength > 0.0);
    event.set_strength(strength);
    event
}
