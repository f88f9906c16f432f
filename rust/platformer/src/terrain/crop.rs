//! Limits a level to a room. What lies outside is dropped, and a frame of hazards keeps paths inside.

use std::sync::Arc;

use crate::geometry::{Aabb, Convex, Span, Vec2};
use crate::limits;

use super::{Level, MAX_MARGIN, Piece, Terrain, TerrainError, TileLayer, checked_grid};

impl Level {
    /// The part within `room`, with its frame.
    pub(super) fn cropped(&self, room: Aabb) -> Result<Self, TerrainError> {
        let grid = checked_grid(self.cell_size)?;
        // A body may touch the room's edge, so the frame is further off than anything keeps from hazards.
        let inner = room.grown(Vec2::splat(MAX_MARGIN));
        let [kept, outer] =
            [1.0, 2.0].map(|cells| inner.grown(Vec2::splat(cells * self.cell_size)));
        let reach = outer.min.abs().max(outer.max.abs()).max_element();
        if !(reach <= limits::MAX_COORDINATE
            && room.size().max_element() <= limits::MAX_ROOM_SIZE * self.cell_size)
        {
            return Err(TerrainError::HugeRoom);
        }
        let mut level = Self {
            room: None,
            boundaries: Vec::new(),
            ..self.clone()
        };
        let boundaries = self.boundaries.iter().filter_map(|it| it.near(kept, grid));
        level.pieces.extend(boundaries);
        for layer in &mut level.tile_layers {
            keep_whole_tiles(layer, kept, &mut level.pieces);
        }
        level.pieces.retain_mut(|piece| {
            kept.encloses(piece.shape.bounds())
                || piece
                    .shape
                    .cropped(kept)
                    .map(|it| piece.shape = it)
                    .is_some()
        });
        level.pieces.extend(
            frame(inner, outer)
                .map(Convex::rectangle)
                .map(Piece::hazard),
        );
        level.ladders = (self.ladders.iter())
            .filter_map(|it| it.intersection(kept))
            .collect();
        (level.platforms).retain(|it| it.tracks().any(|track| track.bounds().overlaps(kept)));
        level.movers.retain(|it| it.sweep.overlaps(kept));
        level.zones.retain(|zone| zone.bounds().overlaps(kept));
        Ok(level)
    }
}

impl Terrain {
    /// The rectangle that it was limited to, if it was.
    pub fn room(&self) -> Option<Aabb> {
        self.room
    }

    /// Whether any of `area` is in its room. Of what lies outside, nothing is known.
    pub fn knows_of(&self, area: Aabb) -> bool {
        self.room.is_none_or(|room| room.overlaps(area))
    }
}

/// Drops the cells that are not all within `area`, and adds to `loose` the pieces of those that are partly.
fn keep_whole_tiles(layer: &mut Arc<TileLayer>, area: Aabb, loose: &mut Vec<Piece>) {
    let TileLayer { tiles, cells } = Arc::make_mut(layer);
    let extent =
        |tile: &Vec<Piece>| (tile.iter()).fold(Aabb::EMPTY, |all, it| all.union(it.shape.bounds()));
    let extents: Vec<Aabb> = tiles.iter().map(extent).collect();
    cells.retain(|(center, tile)| {
        let Some(extent) = extents
            .get(*tile as usize)
            .map(|it| it.plus(Aabb::at(*center)))
        else {
            return false;
        };
        if area.overlaps(extent) && !area.encloses(extent) {
            loose.extend(tiles[*tile as usize].iter().map(|piece| Piece {
                shape: piece.shape.translated(*center),
                ..*piece
            }));
        }
        area.encloses(extent)
    });
}

fn frame(inner: Aabb, outer: Aabb) -> [Aabb; 4] {
    [
        Aabb::new(outer.x(), Span::new(outer.min.y, inner.min.y)),
        Aabb::new(outer.x(), Span::new(inner.max.y, outer.max.y)),
        Aabb::new(Span::new(outer.min.x, inner.min.x), outer.y()),
        Aabb::new(Span::new(inner.max.x, outer.max.x), outer.y()),
    ]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::geometry::{Aabb, Vec2};
    use crate::terrain::Level;
    use crate::testing;

    proptest! {
        #![proptest_config(testing::seeded(12))]

        #[test]
        fn a_room_has_the_floors_of_the_whole_level_that_fit_in_it_and_no_link_leaves_it(
            level in testing::any_level(),
            spec in testing::any_walker(),
            corner in testing::any_point(),
            size in [100.0..500.0, 100.0..300.0],
        ) {
            let room = Aabb::at(corner).grown(Vec2::from_array(size) / 2.0);
            let whole = testing::bake(&level, spec.clone());
            let part = testing::bake(&Level { room: Some(room), ..level }, spec);
            let body = |feet: Vec2| part.walker().outline.bounds().plus(Aabb::at(feet));
            for surface in part.surfaces() {
                let tracks = part.exits(surface).flat_map(|link| part.link_track(link));
                for feet in tracks.chain(part.line(surface).iter().copied()) {
                    prop_assert!(room.grown(Vec2::splat(2.0)).encloses(body(feet)), "{feet}");
                }
            }
            let corners = whole.surfaces().flat_map(|it| whole.line(it));
            for feet in corners.filter(|it| room.encloses(body(**it))) {
                prop_assert!(part.location_under(*feet).is_some(), "{feet}");
            }
        }
    }
}
