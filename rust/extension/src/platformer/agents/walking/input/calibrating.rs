//! `NavAgent2D.calibrate`, from the call to the signal.

use godot::prelude::*;
use surefoot_platformer::Profile;
use surefoot_platformer::input::{Buttons, CalibrationStep};
use surefoot_platformer::motor::Body;

use super::super::NavAgent2D;
use crate::platformer::agents::node::AgentNode;
use crate::platformer::graph::GraphStatus;
use crate::platformer::resources::movement_profile::MovementProfile;
use crate::support::reentry::Reentrant;
use crate::support::warnings;

#[godot_api(secondary)]
impl NavAgent2D {
    /// Runs and jumps for a few seconds, measures the controller, and makes that its [member profile].
    /// It returns [signal calibrated], so it can be awaited. An order waits until then.
    ///
    /// It needs [constant CONTROL_INPUT], a flat floor with room to get up to speed and stop, and
    /// nothing overhead. Moves, ladders and dropping through are not measured: they stay as the old
    /// profile has them. It turns [member digital_input] on for a controller that needs that.
    #[func]
    fn calibrate(&mut self) -> Signal {
        if !self.check_thread("calibrate") {
        } else if self.is_by_input() {
            self.pad.calibration.get_or_insert_default();
            self.shared.core.let_go();
            self.shared.rebind_soon();
        } else {
            let message =
                "calibrate() measures the game's own controller. Set control to CONTROL_INPUT";
            warnings::warn(&self.node(), message);
            self.report_no_profile();
        }
        Signal::from_object_signal(&self.to_gd(), "calibrated")
    }
}

impl NavAgent2D {
    /// One tick of the calibration in progress.
    pub(super) fn take_measurements(
        &mut self,
        body: &Body,
        status: &GraphStatus,
        delta: f64,
    ) -> Buttons {
        self.shared.core.sit_out(delta);
        let base = MovementProfile::checked(self.profile.as_ref(), &self.node());
        let step = match (status, base, &mut self.pad.calibration) {
            (GraphStatus::Baking, ..) => return Buttons::default(),
            (GraphStatus::Ready(graph), Some(base), Some(calibration)) => {
                (calibration.step(body, graph, base, delta)).map_err(|it| it.to_string())
            }
            _ => Err("calibrate() needs a graph, to know the floor and the cell size. Add a NavGraph2D to the level, and mend what it warns of".into()),
        };
        match step {
            Ok(CalibrationStep::Press(buttons)) => return buttons,
            Ok(CalibrationStep::Done(profile, is_digital)) => self.adopt(*profile, is_digital),
            Err(message) => {
                warnings::warn(&self.node(), message);
                self.cancel_calibration();
            }
        }
        Buttons::default()
    }

    /// Ends the calibration in progress, if there is one, with no profile.
    pub(super) fn cancel_calibration(&mut self) {
        if self.pad.calibration.take().is_some() {
            self.report_no_profile();
        }
    }

    /// Emits `calibrated` if this tick has measured a profile.
    pub(super) fn announce_profile(&mut self) {
        if let Some(profile) = self.pad.measured.take() {
            let mut node = self.node();
            self.call_out(|| node.emit_signal("calibrated", vslice![profile]));
        }
    }

    fn adopt(&mut self, profile: Profile, is_digital: bool) {
        let profile = MovementProfile::of(profile);
        self.digital_input |= is_digital;
        self.set_profile(Some(profile.clone()));
        (self.pad.calibration, self.pad.measured) = (None, Some(profile));
        // The old graph would serve until the new one is baked, and it is for other numbers.
        self.binding.handle = None;
    }

    /// Deferred, so that a caller that goes on to await the signal still gets it.
    fn report_no_profile(&mut self) {
        (self.node()).call_deferred("emit_signal", vslice!["calibrated", Variant::nil()]);
    }
}
