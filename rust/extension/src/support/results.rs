//! The `RESULT_` constants, which are the same for every node that takes orders.

/// Adds the `RESULT_` constants to a class that has a primary `#[godot_api]` block. `$outcome` is the
/// core's enum. The causes of the last three differ between classes, so each brings their help.
macro_rules! result_constants {
    (
        $class:ident($outcome:ident);
        $(#[doc = $unreachable:tt])+ RESULT_UNREACHABLE;
        $(#[doc = $stuck:tt])+ RESULT_STUCK;
        $(#[doc = $cancelled:tt])+ RESULT_CANCELLED;
    ) => {
        #[godot_api(secondary)]
        impl $class {
            /// At the goal, and at rest.
            #[constant]
            const RESULT_ARRIVED: i32 = $outcome::Arrived as i32;
            /// `accept_partial` was set, and it is as near to the goal as it can get.
            #[constant]
            const RESULT_PARTIAL: i32 = $outcome::Partial as i32;
            $(#[doc = $unreachable])+
            #[constant]
            const RESULT_UNREACHABLE: i32 = $outcome::Unreachable as i32;
            $(#[doc = $stuck])+
            #[constant]
            const RESULT_STUCK: i32 = $outcome::Stuck as i32;
            $(#[doc = $cancelled])+
            #[constant]
            const RESULT_CANCELLED: i32 = $outcome::Cancelled as i32;
        }
    };
}

pub(crate) use result_constants;
