//! The library's entry point, which deals with the engines that godot-rust would panic in.
//!
//! godot-rust looks up every method of every class as it loads, and gives up at the first that is
//! missing. An export template that is built with `disable_3d`, or without some module, lacks
//! thousands. Here each of those becomes a method that does nothing.

use std::ffi::{CStr, c_char};
use std::mem::transmute;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use godot::classes::Engine;
use godot::prelude::*;
use godot::sys::{self, GodotFfi};

type Function = unsafe extern "C" fn();
type GetFunction = unsafe extern "C" fn(*const c_char) -> Option<Function>;
type Name = sys::GDExtensionConstStringNamePtr;
type Unregister = unsafe extern "C" fn(sys::GDExtensionClassLibraryPtr, Name);
type GetMethod = unsafe extern "C" fn(Name, Name, i64) -> sys::GDExtensionMethodBindPtr;

const UNREGISTER: &CStr = c"classdb_unregister_extension_class";
const GET_METHOD: &CStr = c"classdb_get_method_bind";
/// The hash of any method that takes nothing and returns nothing.
const PLAIN_HASH: i64 = 3218959716;
const DOUBLE_PRECISION: &CStr = c"Surefoot does not run in a double-precision build of Godot. Use a standard build, or remove the addon.";

static ENGINE: OnceLock<(GetFunction, GetMethod)> = OnceLock::new();
/// Whether godot-rust can call `Engine` yet.
static HAS_CORE: AtomicBool = AtomicBool::new(false);

static IS_MUTED: AtomicBool = AtomicBool::new(false);

#[unsafe(no_mangle)]
unsafe extern "C" fn surefoot_init(
    get_function: GetFunction,
    library: sys::GDExtensionClassLibraryPtr,
    init: *mut sys::GDExtensionInitialization,
) -> sys::GDExtensionBool {
    // SAFETY: the engine gives valid pointers, and each function has the type in its header.
    unsafe {
        if is_double_precision(get_function) == Some(true) {
            if let Some(print) = get_function(c"print_error".as_ptr())
                .map(|it| transmute::<Function, sys::GDExtensionInterfacePrintError>(it))
            {
                print(
                    DOUBLE_PRECISION.as_ptr(),
                    c"surefoot_init".as_ptr(),
                    c"".as_ptr(),
                    0,
                    1,
                );
            }
            return 0;
        }
        let Some(get_method) = get_function(GET_METHOD.as_ptr()) else {
            return 0;
        };
        ENGINE.get_or_init(|| (get_function, transmute::<Function, GetMethod>(get_method)));
        crate::surefoot_load(Some(find_function), library, init)
    }
}

/// Called once a stage's methods have been looked up, and its classes registered.
pub fn end_stage() {
    HAS_CORE.store(true, Relaxed);
    if IS_MUTED.swap(false, Relaxed) {
        Engine::singleton().set_print_error_messages(true);
    }
}

/// The engine prints an error for each missing method, and for each member of a class whose base is missing.
fn mute() {
    if HAS_CORE.load(Relaxed) && Engine::singleton().is_printing_error_messages() {
        IS_MUTED.store(true, Relaxed);
        Engine::singleton().set_print_error_messages(false);
    }
}

/// Has the engine make a `Vector2`, and sees how many bytes that takes.
unsafe fn is_double_precision(get_function: GetFunction) -> Option<bool> {
    let mut room = [u64::MAX; 2];
    // SAFETY: as in `surefoot_init`. The room is enough for either size.
    unsafe {
        let function = get_function(c"variant_get_ptr_constructor".as_ptr())?;
        let get =
            transmute::<Function, sys::GDExtensionInterfaceVariantGetPtrConstructor>(function);
        get(sys::GDEXTENSION_VARIANT_TYPE_VECTOR2, 0)?(room.as_mut_ptr().cast(), std::ptr::null());
    }
    Some(room[1] != u64::MAX)
}

unsafe extern "C" fn find_function(name: *const c_char) -> Option<Function> {
    // SAFETY: godot-rust passes a C string, and casts the result back to its type.
    unsafe {
        if CStr::from_ptr(name) == GET_METHOD {
            Some(transmute::<GetMethod, Function>(find_method))
        } else if CStr::from_ptr(name) == UNREGISTER {
            Some(transmute::<Unregister, Function>(unregister))
        } else {
            ENGINE.get()?.0(name)
        }
    }
}

/// Passes over a class that could not be registered, because the engine lacks its base.
unsafe extern "C" fn unregister(library: sys::GDExtensionClassLibraryPtr, class: Name) {
    // SAFETY: as in `find_method`.
    unsafe {
        let function = ENGINE.get().and_then(|it| it.0(UNREGISTER.as_ptr()));
        if let Some(function) = function.filter(|_| has_class(class)) {
            transmute::<Function, Unregister>(function)(library, class);
        }
    }
}

unsafe fn has_class(class: Name) -> bool {
    // SAFETY: as in `find_method`.
    unsafe { !sys::interface_fn!(classdb_get_class_tag)(class).is_null() }
}

unsafe extern "C" fn find_method(
    class: Name,
    method: Name,
    hash: i64,
) -> sys::GDExtensionMethodBindPtr {
    let Some((_, get_method)) = ENGINE.get() else {
        return std::ptr::null();
    };
    // SAFETY: godot-rust passes valid names, and has its interface before it asks for any method.
    unsafe {
        let found = has_class(class).then(|| get_method(class, method, hash));
        found.filter(|it| !it.is_null()).unwrap_or_else(|| {
            mute();
            let [class, method] = ["Object", "notify_property_list_changed"].map(StringName::from);
            get_method(class.sys().cast(), method.sys().cast(), PLAIN_HASH)
        })
    }
}
