//! `NavGraphData`, the resource that holds a baked asset.

use godot::prelude::*;
use surefoot_platformer::{Asset, AssetError};

use crate::support::workers;

/// A level's baked graphs, so that a [NavGraph2D] can load them instead of baking.
///
/// Make one with Bake To Asset in the graph's inspector, or with [method NavGraph2D.bake_to_data].
/// If it no longer matches the level, the graph warns and bakes as if there were none.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct NavGraphData {
    /// The version of the format that [member data] is in.
    #[export(storage)]
    format_version: i64,
    /// The graphs, with a checksum and a fingerprint of what they were baked from.
    #[export(storage)]
    data: PackedByteArray,
}

impl NavGraphData {
    pub fn wrap(asset: &Asset) -> Gd<Self> {
        Gd::from_object(Self {
            format_version: Asset::VERSION.into(),
            data: asset.encode().into(),
        })
    }

    pub fn decode(&self) -> Result<Asset, AssetError> {
        let version = self.format_version.clamp(0, u32::MAX.into());
        Asset::decode(version as u32, self.data.as_slice(), &workers::get())
    }
}
