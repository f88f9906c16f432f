//! Which chunks a level has.

use rustc_hash::FxHashSet;
use tiny_sort::stable::sort;

use crate::geometry::ChunkKey;
use crate::geometry::{Aabb, Span, Vec2};
use crate::limits;
use crate::terrain::Terrain;
use crate::walker::Walker;

use super::BakeError;

/// The chunks that an edge of the grown terrain may pass through, in order. The inside of a huge
/// piece needs none, since nothing gets there.
pub fn chunk_keys(terrain: &Terrain, walker: &Walker) -> Result<Vec<ChunkKey>, BakeError> {
    let grid = terrain.grid();
    let room = walker.room();
    let growth = Aabb::around([-room.min, -room.max]).grown(Vec2::ONE);
    let mut keys = FxHashSet::default();
    // The last chunk that was added, which most pieces are well inside.
    let mut known = Aabb::EMPTY;
    let mut add = |area: Aabb| {
        let area = area.plus(growth);
        if known.min.cmplt(area.min).all() && area.max.cmplt(known.max).all() {
            return Ok(());
        }
        known = grid.area(grid.key_at(area.center()));
        keys.extend(grid.keys_in(area));
        if keys.len() > limits::MAX_CHUNKS {
            Err(BakeError::TooLarge)
        } else {
            Ok(())
        }
    };
    let pieces = terrain
        .pieces()
        .filter(|piece| piece.layers & walker.spec().mask != 0);
    let tracks = terrain.tracks_in(Aabb::new(Span::ALL, Span::ALL));
    for shape in pieces
        .map(|piece| &piece.shape)
        .chain(tracks.map(|(_, track)| track))
    {
        let bounds = shape.bounds();
        if bounds.size().cmple(grid.size).all() {
            add(bounds)?;
            continue;
        }
        for (a, b) in shape.edges() {
            let parts = ((b - a).abs() / grid.size).max_element().ceil();
            for part in 0..parts as usize {
                add(Aabb::around(
                    [0.0, 1.0].map(|end| a.lerp(b, (part as f64 + end) / parts)),
                ))?;
            }
        }
    }
    let mut keys: Vec<ChunkKey> = keys.into_iter().collect();
    sort(&mut keys);
    Ok(keys)
}
