//! Settings resources whose bad values are put right, with one warning, rather than refused.

use godot::obj::Bounds;
use godot::obj::bounds::DeclUser;
use godot::prelude::*;
use surefoot_platformer::settings::Settings;

use super::warnings::WarnOnce;

/// A settings resource that can give its values with the bad ones corrected.
pub trait Sanitized: GodotClass + Bounds<Declarer = DeclUser> {
    type Values: Settings;

    fn parts(&mut self) -> (Self::Values, &mut WarnOnce);

    /// The values of `resource`, or the defaults without one. A bad one gets a warning in the name of
    /// the first `user` to meet it, however many share the resource.
    fn sanitized(resource: Option<&Gd<Self>>, user: &Gd<Node>) -> Self::Values {
        let Some(mut resource) = resource.cloned() else {
            return Self::Values::default();
        };
        let mut resource = resource.bind_mut();
        let (values, warnings) = resource.parts();
        let (values, fault) = values.sanitized();
        if let Some(fault) = fault {
            warnings.once(user, fault.setting(), &fault);
        }
        values
    }

    /// What is wrong with `resource`, for a configuration warning.
    fn fault(resource: Option<&Gd<Self>>) -> Option<String> {
        let values = resource?.clone().bind_mut().parts().0;
        Some(format!("{}.", values.sanitized().1?))
    }
}

/// Implements [`Sanitized`] for a class from `settings_resource!`.
macro_rules! impl_sanitized {
    ($class:ident($values:ident)) => {
        impl $crate::support::sanitized::Sanitized for $class {
            type Values = $values;

            fn parts(&mut self) -> ($values, &mut $crate::support::warnings::WarnOnce) {
                (self.values, &mut self.warnings)
            }
        }
    };
}

pub(crate) use impl_sanitized;
