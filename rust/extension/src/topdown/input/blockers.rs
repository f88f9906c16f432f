use godot::prelude::*;

use crate::topdown::unit;

const METHOD: &str = "blocks_pointer_this_frame";

/// Lets the components of a unit share the mouse.
///
/// A pointer blocker is any node with a method `blocks_pointer_this_frame()`. It returns true for as
/// long as it needs the mouse, to aim an ability for example, including the frame of release.
/// A [ClickInput] or a [ClickInput2D] beside it ignores the pointer then.
#[derive(GodotClass)]
#[class(no_init, tool, base = RefCounted)]
pub struct PointerBlockers;

#[godot_api]
impl PointerBlockers {
    /// Whether a sibling of `asker`, other than `asker` itself, blocks the pointer.
    #[func]
    pub fn is_blocked(asker: Option<Gd<Node>>) -> bool {
        if asker
            .as_ref()
            .is_some_and(|it| !crate::support::threads::can_access(it))
        {
            godot::global::push_warning(vslice![
                "PointerBlockers.is_blocked needs the scene tree. Call it on the main thread."
            ]);
            return false;
        }
        asker.is_some_and(|asker| {
            unit::siblings(&asker).into_iter().any(|mut it| {
                it.is_instance_valid()
                    && it != asker
                    && it.has_method(METHOD)
                    && it.try_call(METHOD, &[]).is_ok_and(|it| it.booleanize())
            })
        })
    }
}
