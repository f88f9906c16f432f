//! A level's terrain and walkers as RON text, from which the bake can be repeated without Godot.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::bake::{self, BakeError};
use crate::geometry::Aabb;
use crate::graph::Graph;
use crate::limits;
use crate::support::workers::Workers;
use crate::terrain::{Belt, Piece, Platform, PlatformError, Terrain, TerrainError, Zone};
use crate::walker::{Walker, WalkerError, WalkerSpec};
use crate::{CustomLink, NavigationLayers};

/// Raise it for any change that an older reader would misread, and keep reading the older ones.
const VERSION: u32 = 2;

/// All that a bake starts from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Snapshot {
    version: u32,
    cell_size: f64,
    walkers: Vec<WalkerSpec>,
    pieces: Vec<Piece>,
    ladders: Vec<Aabb>,
    platforms: Vec<Platform>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    zones: Vec<Zone>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    belts: Vec<Belt>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    links: Vec<CustomLink>,
}

/// Why a snapshot cannot be read or baked.
#[derive(Debug, thiserror::Error)]
pub enum SnapshotError {
    #[error("the snapshot is over {} MB. Export a smaller part of the level", limits::MAX_SNAPSHOT_SIZE >> 20)]
    TooLarge,
    #[error("the snapshot is damaged at {0}. Export it again")]
    Syntax(#[from] ron::error::SpannedError),
    #[error(
        "the snapshot has format version {0}, and this Surefoot reads up to {VERSION}. Update Surefoot"
    )]
    Version(u32),
    #[error(transparent)]
    Terrain(#[from] TerrainError),
    #[error("a platform in the snapshot is wrong: {0}")]
    Platform(#[from] PlatformError),
    #[error(transparent)]
    Walker(#[from] WalkerError),
    #[error(transparent)]
    Bake(#[from] BakeError),
}

impl Snapshot {
    pub fn new(terrain: &Terrain, walkers: impl IntoIterator<Item = WalkerSpec>) -> Self {
        Self {
            version: VERSION,
            cell_size: terrain.cell_size(),
            walkers: walkers.into_iter().collect(),
            pieces: terrain.pieces().cloned().collect(),
            ladders: terrain.ladders().to_vec(),
            platforms: terrain.platforms().to_vec(),
            zones: terrain.zones().to_vec(),
            belts: terrain.belts().to_vec(),
            links: Vec::new(),
        }
    }

    pub fn with_links(self, links: &[CustomLink]) -> Self {
        Self {
            links: links.to_vec(),
            ..self
        }
    }

    pub fn parse(text: &str) -> Result<Self, SnapshotError> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }
        if text.len() > limits::MAX_SNAPSHOT_SIZE {
            return Err(SnapshotError::TooLarge);
        }
        let text = text.trim_start_matches('\u{feff}');
        let parsed = ron::from_str::<Self>(text);
        // A newer file may not parse as this version, and should not be called damaged for it.
        let version = match &parsed {
            Ok(snapshot) => snapshot.version,
            Err(_) => ron::from_str::<Header>(text).map_or(VERSION, |header| header.version),
        };
        if version > VERSION {
            return Err(SnapshotError::Version(version));
        }
        Ok(parsed?)
    }

    /// One piece to a line, so that two snapshots can be compared.
    // Inlined, all of its code is built with the caller's, which is for size.
    #[inline]
    pub fn to_ron(&self) -> Result<String, ron::Error> {
        let style = ron::ser::PrettyConfig::new().depth_limit(2).new_line("\n");
        ron::ser::to_string_pretty(self, style).map(|text| text + "\n")
    }

    /// One graph for each walker, with the links that are open to the default navigation layers.
    pub fn bake(&self, workers: &Workers) -> Result<Vec<Graph>, SnapshotError> {
        let platforms = self.platforms.iter().cloned().map(Platform::checked);
        let terrain = Terrain::from_pieces(self.cell_size, self.pieces.iter().cloned())?;
        let terrain = terrain.with_ladders(&self.ladders)?;
        let terrain = terrain
            .with_zones(self.zones.clone())?
            .with_belts(&self.belts);
        let terrain = Arc::new(terrain.with_platforms(platforms.collect::<Result<_, _>>()?));
        let mut links = self.links.clone();
        links.retain(|link| link.is_open_to(NavigationLayers::default()));
        let bake = |spec: &WalkerSpec| {
            let walker = Walker::new(spec.clone(), self.cell_size)?;
            Ok(bake::bake(terrain.clone(), walker, None, workers)?.with_links(&links))
        };
        self.walkers.iter().map(bake).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::geometry::Vec2;
    use crate::{LinkKind, Route, testing};

    const VERSION_1: &str = include_str!("../../fixtures/snapshot_v1.ron");

    fn refusal(text: &str) -> String {
        Snapshot::parse(text)
            .and_then(|it| it.bake(&Workers::default()))
            .unwrap_err()
            .to_string()
    }

    #[test]
    fn version_1_opens_whole_with_any_line_ends_and_a_bom() {
        for text in [
            VERSION_1.to_owned(),
            format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n")),
        ] {
            let snapshot = Snapshot::parse(&text).unwrap();
            let graph = Arc::new(snapshot.bake(&Workers::default()).unwrap().remove(0));
            let from = graph.locate(Vec2::new(8.0, 96.0)).unwrap();
            let path = Route::toward(&graph, from, Vec2::new(300.0, 16.0)).path(from, false);
            assert!(
                path.is_complete
                    && [LinkKind::Climb, LinkKind::Ride]
                        .iter()
                        .all(|kind| path.kinds.contains(kind))
            );
            assert_eq!(snapshot.to_ron().unwrap(), VERSION_1);
        }
    }

    #[test]
    fn a_bad_snapshot_is_refused_with_the_reason() {
        assert!(
            refusal(&VERSION_1.replace("version: 1,", "version: 3, more: 0,"))
                .contains("format version 3")
        );
        assert!(
            refusal(&VERSION_1.replace("cell_size: 16.0", "cell_size: NaN"))
                .contains("cell size is NaN")
        );
        assert!(
            refusal(&VERSION_1.replace("move_speed: 5.0", "move_speed: -1.0"))
                .contains("move_speed")
        );
        assert!(refusal(&VERSION_1[..VERSION_1.len() / 2]).contains("damaged"));
        assert!(refusal(&" ".repeat(limits::MAX_SNAPSHOT_SIZE + 1)).contains("smaller part"));
    }

    proptest! {
        #![proptest_config(testing::seeded(8))]

        #[test]
        fn a_snapshot_repeats_the_bake(mut level in testing::any_furnished_level(), spec in testing::any_walker()) {
            level.platforms[0].id = 0;
            let graph = testing::bake(&level, spec.clone());
            let text = Snapshot::new(graph.terrain(), [spec]).to_ron().unwrap();
            prop_assert!(Snapshot::parse(&text).unwrap().bake(&Workers::default()).unwrap()[0] == *graph);
        }
    }
}
