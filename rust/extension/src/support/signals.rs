//! Connects closures to signals, for code that runs in the editor too.
//!
//! There, godot-rust notes each connection of its own making, and warns about hot reloading when
//! the editor quits. This library is not reloadable, so these go through the engine's method.

use godot::classes::object::ConnectFlags;
use godot::prelude::*;

pub fn connect<T: Inherits<Object>>(object: &Gd<T>, signal: &str, listener: &Callable) {
    let mut object = object.clone().upcast::<Object>();
    object.call("connect", vslice![signal, *listener]);
}

pub fn connect_once<T: Inherits<Object>>(object: &Gd<T>, signal: &str, listener: &Callable) {
    let mut object = object.clone().upcast::<Object>();
    object.call(
        "connect",
        vslice![signal, *listener, ConnectFlags::ONE_SHOT],
    );
}

/// Connects `listener` for as long as `object` lives.
pub fn on<T: Inherits<Object>>(
    object: &Gd<T>,
    signal: &'static str,
    listener: impl FnMut(&[&Variant]) + 'static,
) {
    connect(object, signal, &Callable::from_fn(signal, listener));
}
