//! Settings resources whose bad values are put right, with one warning, rather than refused.

use godot::obj::Bounds;
use godot::obj::bounds::DeclUser;
use godot::prelude::*;
use surefoot_platformer::settings::Settings;

use super::complaints::Complaints;

pub trait Mended: GodotClass + Bounds<Declarer = DeclUser> {
    type Values: Settings;

    fn parts(&mut self) -> (Self::Values, &mut Complaints);

    /// The values of `resource`, or the defaults without one. A bad one gets a warning in the name of
    /// the first `user` to meet it, however many share the resource.
    fn mended(resource: Option<&Gd<Self>>, user: &Gd<Node>) -> Self::Values {
        let Some(mut resource) = resource.cloned() else {
            return Self::Values::default();
        };
        let mut resource = resource.bind_mut();
        let (values, complaints) = resource.parts();
        let (values, fault) = values.mended();
        if let Some(fault) = fault {
            complaints.once(user, fault.setting(), &fault);
        }
        values
    }

    /// For a configuration warning.
    fn fault(resource: Option<&Gd<Self>>) -> Option<String> {
        let values = resource?.clone().bind_mut().parts().0;
        Some(format!("{}.", values.mended().1?))
    }
}

/// For a class from `settings_resource!`.
macro_rules! impl_mended {
    ($class:ident($values:ident)) => {
        impl $crate::support::mended::Mended for $class {
            type Values = $values;

            fn parts(&mut self) -> ($values, &mut $crate::support::complaints::Complaints) {
                (self.values, &mut self.complaints)
            }
        }
    };
}

pub(crate) use impl_mended;
