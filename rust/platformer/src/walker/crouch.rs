//! The same walker with its head down.

use crate::geometry::{Aabb, Convex, Span, Vec2};
use crate::terrain::Terrain;

use super::Walker;
use super::moves::Moves;

/// What a walker is while it crouches.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Crouch {
    /// It is slow and low, and can walk, fall and drop, but not jump.
    pub walker: Walker,
    /// The part of the standing outline that is above the crouched one.
    head: Convex,
}

impl Crouch {
    /// `None` if `standing` does not crouch, or would be no lower for it.
    pub(super) fn of(standing: &Walker) -> Option<Self> {
        let moves = standing.spec.profile.moves;
        let band = |heights: Span| standing.outline.cropped(Aabb::new(Span::ALL, heights));
        let below = |height: f64| band(Span::new(-height, f64::INFINITY));
        let outline = match &standing.spec.crouch_outline {
            _ if moves.crouch_height == 0.0 => return None,
            Some(outline) => outline.clone(),
            None => below(moves.crouch_height * standing.cell)?,
        };
        let head = band(Span::new(f64::NEG_INFINITY, outline.bounds().min.y))?;
        if !outline.has_area() || !head.has_area() {
            return None;
        }
        let mut spec = standing.spec.clone();
        spec.outline = Some(outline);
        spec.profile.move_speed = spec.profile.move_speed.min(moves.crouch_speed);
        spec.profile.jump_height = 0.0;
        spec.profile.moves = Moves::NONE;
        Some(Self {
            walker: Walker::unchecked(spec, standing.cell),
            head,
        })
    }

    /// Whether a body at `feet` could stand up without its head being in a wall.
    pub fn has_headroom(&self, terrain: &Terrain, feet: Vec2) -> bool {
        // A round body's outline is a little larger than the body.
        let graze = 0.05 + 0.01 * self.head.bounds().size().x;
        let area = self.head.bounds().plus(Aabb::at(feet));
        !(terrain.pieces_in(area, self.walker.spec.mask)).any(|piece| {
            piece.kind.is_wall()
                && (piece.shape.plus(&self.head.reflected())).contains(feet, -graze)
        })
    }

    /// Whether anything at all is near the head of a body that stands somewhere in `area`.
    pub fn has_anything_overhead(&self, terrain: &Terrain, area: Aabb) -> bool {
        let area = area.plus(self.head.bounds()).grown(Vec2::ONE);
        terrain
            .pieces_in(area, self.walker.spec.mask)
            .next()
            .is_some()
    }
}

impl Walker {
    /// The walker that it is while it crouches, or `None` if it cannot.
    pub fn crouched(&self) -> Option<&Self> {
        self.crouch.as_ref().map(|crouch| &crouch.walker)
    }

    /// About the feet.
    pub fn outline(&self) -> &Convex {
        &self.outline
    }

    /// Itself, or what it is while it crouches.
    pub(crate) fn in_stance(&self, is_crouched: bool) -> &Self {
        self.crouched().filter(|_| is_crouched).unwrap_or(self)
    }

    /// The box about the feet that it is in, standing or crouched.
    pub(crate) fn room(&self) -> Aabb {
        (self.outline.bounds()).union(self.in_stance(true).outline.bounds())
    }
}
