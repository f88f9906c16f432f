//! The macro that declares a settings resource.

/// Declares a resource whose properties are the fields of one of the core's plain structs, which
/// also holds the defaults. Each needs the same setter, because Godot does not emit `changed` by itself.
///
/// `name in part` is a field of that struct's field `part`. The class gets `values`, a `revision` that counts edits, and `warnings`.
macro_rules! settings_resource {
    (
        $(#[doc = $class_doc:tt])*
        class $class:ident($values:ident);
        $(
            $(group $group:tt)?
            $(#[doc = $doc:tt])+
            $name:ident $(in $part:ident)?: $type:ident, $getter:ident, $setter:ident, [$($hint:tt)*];
        )*
        impl { $($methods:tt)* }
    ) => {
        $(#[doc = $class_doc])*
        #[derive(GodotClass)]
        #[class(init, tool, base = Resource)]
        pub struct $class {
            $(
                $(#[export_group(name = $group)])?
                $(#[doc = $doc])*
                #[export($($hint)*)]
                #[var(get = $getter, set = $setter)]
                $name: PhantomVar<$type>,
            )*
            values: $values,
            revision: u64,
            warnings: $crate::support::warnings::WarnOnce,
            base: Base<Resource>,
        }

        #[godot_api]
        impl $class {
            $($methods)*

            $(
                #[func]
                fn $getter(&self) -> $type {
                    self.values$(.$part)?.$name
                }

                #[func]
                fn $setter(&mut self, value: $type) {
                    if std::mem::replace(&mut self.values$(.$part)?.$name, value) != value {
                        self.revision += 1;
                        self.base_mut().emit_changed();
                    }
                }
            )*
        }
    };
}

pub(crate) use settings_resource;
