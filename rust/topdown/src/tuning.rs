/// How a unit handles. The mover takes only values that [`Tuning::repaired`] returns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tuning {
    /// In m/s². 0 is instant.
    pub acceleration: f64,
    /// In degrees a second. 0 never turns.
    pub rotation_speed: f64,
    pub gravity: f64,
    pub stuck_time: f64,
    pub max_stuck_recoveries: i64,
}

impl Tuning {
    pub const DEFAULT: Self = Self {
        acceleration: 30.0,
        rotation_speed: 720.0,
        gravity: 20.0,
        stuck_time: 0.5,
        max_stuck_recoveries: 3,
    };

    /// Puts the default in place of each value that is negative or not finite, and reports its name.
    pub fn repaired(mut self, mut report: impl FnMut(&'static str)) -> Self {
        let mut check = |name, value: &mut f64, default| {
            if !is_amount(*value) {
                *value = default;
                report(name);
            }
        };
        let good = Self::DEFAULT;
        check("acceleration", &mut self.acceleration, good.acceleration);
        check(
            "rotation_speed",
            &mut self.rotation_speed,
            good.rotation_speed,
        );
        check("gravity", &mut self.gravity, good.gravity);
        check("stuck_time", &mut self.stuck_time, good.stuck_time);
        if self.max_stuck_recoveries < 0 {
            self.max_stuck_recoveries = good.max_stuck_recoveries;
            report("max_stuck_recoveries");
        }
        self
    }
}

impl Default for Tuning {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// Whether it is 0 or more, and finite in the engine's single precision.
pub fn is_amount(value: f64) -> bool {
    (0.0..=f64::from(f32::MAX)).contains(&value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_bad_values_are_replaced_and_named() {
        let given = Tuning {
            acceleration: f64::NAN,
            gravity: 3.0,
            max_stuck_recoveries: -1,
            ..Tuning::DEFAULT
        };
        let mut names = Vec::new();
        let repaired = given.repaired(|name| names.push(name));
        assert_eq!(names, ["acceleration", "max_stuck_recoveries"]);
        assert_eq!(
            repaired,
            Tuning {
                gravity: 3.0,
                ..Tuning::DEFAULT
            }
        );
    }
}
