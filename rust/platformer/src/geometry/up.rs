//! The four ways up, and the frames that they give.

use serde::{Deserialize, Serialize};

use super::{Aabb, Convex, Transform, Vec2};

/// The sine by which a direction may be off an axis, as one that a script has rotated is.
const OFF_AXIS: f64 = 1e-3;

/// Which way on the screen is up for a body. Its frame is the world turned so that this way is -y.
/// Quarter turns lose no precision.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Up {
    #[default]
    Up,
    Right,
    Down,
    Left,
}

impl Up {
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    /// `None` unless `direction` lies along an axis.
    pub fn along(direction: Vec2) -> Option<Self> {
        Self::ALL.into_iter().find(|up| {
            let turned = up.to_frame(direction);
            turned.x.abs() < -turned.y * OFF_AXIS
        })
    }

    /// Whether its frame is the world's.
    pub fn is_upright(&self) -> bool {
        *self == Self::Up
    }

    /// In the world.
    pub fn direction(self) -> Vec2 {
        self.to_world(Vec2::NEG_Y)
    }

    /// A point or a vector of the world, in its frame.
    #[inline]
    pub fn to_frame(self, point: Vec2) -> Vec2 {
        // Subtracting from zero never gives -0, which hashes differently.
        let Vec2 { x, y } = point;
        match self {
            Self::Up => point,
            Self::Right => Vec2::new(y, 0.0 - x),
            Self::Down => Vec2::new(0.0 - x, 0.0 - y),
            Self::Left => Vec2::new(0.0 - y, x),
        }
    }

    /// The reverse of [`Self::to_frame`].
    #[inline]
    pub fn to_world(self, point: Vec2) -> Vec2 {
        self.inverse().to_frame(point)
    }

    /// The one whose [`Self::to_frame`] is this one's [`Self::to_world`].
    #[inline]
    pub fn inverse(self) -> Self {
        match self {
            Self::Right => Self::Left,
            Self::Left => Self::Right,
            Self::Up | Self::Down => self,
        }
    }

    /// The one whose [`Self::to_frame`] leads from the frame of `other` into this one's.
    pub fn after(self, other: Self) -> Self {
        Self::ALL[(self as usize + 4 - other as usize) % 4]
    }

    pub fn area_to_frame(self, area: Aabb) -> Aabb {
        if area.is_empty() {
            return area;
        }
        Aabb::around([area.min, area.max].map(|it| self.to_frame(it)))
    }

    pub fn shape_to_frame(self, shape: &Convex) -> Convex {
        shape.turned(|point| self.to_frame(point))
    }

    /// What `transform` does to the world, as it is seen in its frame.
    pub fn transform_to_frame(self, transform: Transform) -> Transform {
        let axis = |axis: Vec2| self.to_frame(transform.transform_vector2(self.to_world(axis)));
        Transform::from_cols(
            axis(Vec2::X),
            axis(Vec2::Y),
            self.to_frame(transform.translation),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_frame_has_its_way_up_as_up_and_leads_into_the_others() {
        let directions = [Vec2::NEG_Y, Vec2::X, Vec2::Y, Vec2::NEG_X];
        let point = Vec2::new(3.0, 7.0);
        for (up, direction) in Up::ALL.into_iter().zip(directions) {
            assert_eq!(up.to_frame(direction), Vec2::NEG_Y);
            assert_eq!(Up::along(direction * 2.0 + 1e-7), Some(up));
            assert_eq!(up.to_world(up.to_frame(point)), point);
            for other in Up::ALL {
                let led = up.after(other).to_frame(other.to_frame(point));
                assert_eq!(led, up.to_frame(point));
            }
        }
        for direction in [Vec2::ZERO, Vec2::ONE, Vec2::NAN, Vec2::new(0.1, -1.0)] {
            assert_eq!(Up::along(direction), None);
        }
    }
}
