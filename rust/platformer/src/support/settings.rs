//! Turns numbers as the user wrote them into ones that make sense.

use std::ops::RangeInclusive;

/// Cells or seconds. Anything larger is as good as endless, and is taken as this.
pub const ENDLESS: f64 = 1e6;
pub const ZERO_OR_MORE: RangeInclusive<f64> = 0.0..=f64::INFINITY;
pub const ABOVE_ZERO: RangeInclusive<f64> = 0.01..=f64::INFINITY;

/// A group of settings, in cells and seconds. The addon's resources document each field.
pub trait Settings: Copy + Default {
    fn sanitize(&mut self, sanitizer: &mut Sanitizer);

    /// Settings that are safe to use, and the first thing that had to be put right.
    fn sanitized(mut self) -> (Self, Option<Fault>) {
        let mut sanitizer = Sanitizer::default();
        self.sanitize(&mut sanitizer);
        (self, sanitizer.first)
    }
}

/// What was wrong with a setting.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("{setting} is {value}, so {used} is used. Set it {}", advice(.range))]
    Range {
        setting: &'static str,
        value: f64,
        used: f64,
        range: RangeInclusive<f64>,
    },
    #[error("{0} is above {1}, so the two are swapped. Set {0} to {1} or less")]
    Order(&'static str, &'static str),
}

/// Corrects settings one by one, and keeps the first fault.
#[derive(Default)]
pub struct Sanitizer {
    first: Option<Fault>,
}

impl Fault {
    pub fn setting(&self) -> &'static str {
        match self {
            Self::Range { setting, .. } | Self::Order(setting, _) => setting,
        }
    }
}

impl Sanitizer {
    pub fn number(
        &mut self,
        setting: &'static str,
        value: &mut f64,
        default: f64,
        range: RangeInclusive<f64>,
    ) {
        if !range.contains(value) {
            self.report(Fault::Range {
                setting,
                value: *value,
                used: default,
                range,
            });
            *value = default;
        }
        *value = value.min(ENDLESS);
    }

    /// For a choice between 0, the default, and 1.
    pub fn choice(&mut self, setting: &'static str, value: &mut i32) {
        let mut number = f64::from(*value);
        self.number(setting, &mut number, 0.0, 0.0..=1.0);
        *value = number as i32;
    }

    pub fn report(&mut self, fault: Fault) {
        self.first.get_or_insert(fault);
    }
}

/// Has `$mender` hold each field of `$settings` to its range.
macro_rules! check_ranges {
    ($sanitizer:ident, $settings:ident, $($field:ident: $range:expr),+ $(,)?) => {
        $($sanitizer.number(stringify!($field), &mut $settings.$field, Self::default().$field, $range);)+
    };
}

pub(crate) use check_ranges;

fn advice(range: &RangeInclusive<f64>) -> String {
    if range.end().is_finite() {
        format!("between {} and {}", range.start(), range.end())
    } else {
        format!("to {} or more", range.start())
    }
}
