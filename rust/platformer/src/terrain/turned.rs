//! The terrain in the frame of a body whose up is another. Nothing that is baked on it can tell.

use std::sync::Arc;

use crate::geometry::{Aabb, ChunkGrid, Convex, Up, Vec2};

use super::{Belt, Kind, Piece, Platform, PlatformState, Terrain, Zone, fits_in, ladders};

impl Terrain {
    /// The way up whose frame it is in.
    pub fn up(&self) -> Up {
        self.up
    }

    /// The same terrain in the frame of `up`. All who ask share it.
    pub fn facing(self: &Arc<Self>, up: Up) -> Arc<Self> {
        if up == self.up {
            return self.clone();
        }
        self.turned.get(up, || self.turned_to(up))
    }

    /// Its platforms as they are in the world, which is how they are asked for their state.
    pub fn world_platforms(&self) -> &[Platform] {
        self.world_platforms.as_deref().unwrap_or(&self.platforms)
    }

    /// The states of [`Self::world_platforms`], in its frame.
    pub fn platform_states(&self, in_world: Arc<[PlatformState]>) -> Arc<[PlatformState]> {
        let (Some(platforms), up) = (&self.world_platforms, self.up) else {
            return in_world;
        };
        let turned = |state: &PlatformState| {
            let platform = platforms.iter().find(|it| it.id == state.id)?;
            let deck = up.area_to_frame(platform.outline.bounds());
            Some(PlatformState {
                top_center: up.to_frame(state.top_center) + top_center(deck),
                width: deck_width(platform, up),
                velocity: up.to_frame(state.velocity),
                ..*state
            })
        };
        in_world.iter().filter_map(turned).collect()
    }

    fn turned_to(&self, up: Up) -> Self {
        let (turn, grid) = (up.after(self.up), self.grid());
        let small = self.buckets.values().flat_map(|it| &it.pieces);
        let pieces = (small.flat_map(|(_, piece)| cut_to_fit(piece.turned(turn), grid)))
            .chain(self.large.pieces.iter().map(|(_, it)| it.turned(turn)));
        let pieces = pieces.map(|piece| (piece.shape.bounds(), piece));
        let ladders: Vec<Aabb> = (self.ladders.iter().map(|it| turn.area_to_frame(*it))).collect();
        let zone = |zone: &Zone| Zone {
            shapes: zone
                .shapes
                .iter()
                .map(|it| turn.shape_to_frame(it))
                .collect(),
            ..zone.clone()
        };
        // A belt that runs up or down a wall carries nobody.
        let belts = self.belts.iter().map(|belt| Belt {
            area: turn.area_to_frame(belt.area),
            speed: turn.to_frame(Vec2::X * belt.speed).x,
            ..*belt
        });
        let terrain = Self {
            up,
            room: self.room.map(|it| turn.area_to_frame(it)),
            ladders: ladders::merged(&ladders, self.cell_size),
            zones: self.zones.iter().map(zone).collect(),
            movers: self.movers.iter().map(|it| it.turned(turn)).collect(),
            clock: self.clock.clone(),
            world_platforms: Some(self.world_platforms().to_vec()),
            ..Self::sorted(grid, self.cell_size, pieces)
        };
        (terrain.with_belts(&belts.collect::<Vec<_>>()))
            .with_platforms(self.platforms.iter().map(|it| it.turned(turn)).collect())
    }
}

impl Piece {
    pub(crate) fn turned(&self, turn: Up) -> Self {
        let turned = |[x, y]: [f32; 2]| turn.to_frame(Vec2::new(x.into(), y.into())).as_vec2();
        let kind = match self.kind {
            Kind::OneWay { up, margin } => Kind::OneWay {
                up: turned(up).to_array(),
                margin,
            },
            Kind::Spring { velocity } => Kind::Spring {
                velocity: turned(velocity).to_array(),
            },
            kind @ (Kind::Solid | Kind::Blocker | Kind::Hazard) => kind,
        };
        Self {
            shape: turn.shape_to_frame(&self.shape),
            kind,
            layers: self.layers,
        }
    }
}

impl Platform {
    /// Its deck is whichever of its sides is then on top.
    fn turned(&self, turn: Up) -> Self {
        let outline = turn.shape_to_frame(&self.outline);
        let shift = top_center(outline.bounds());
        Self {
            width: deck_width(self, turn),
            outline: outline.translated(-shift),
            stops: self
                .stops
                .iter()
                .map(|it| turn.to_frame(*it) + shift)
                .collect(),
            ..self.clone()
        }
    }
}

fn deck_width(platform: &Platform, turn: Up) -> f64 {
    match turn {
        Up::Up | Up::Down => platform.width,
        Up::Right | Up::Left => platform.outline.bounds().size().y,
    }
}

fn top_center(area: Aabb) -> Vec2 {
    area.center().with_y(area.min.y)
}

/// Chunks are wide, so a run of tiles that fitted in one may be too tall for it once it is turned.
fn cut_to_fit(piece: Piece, grid: ChunkGrid) -> Vec<Piece> {
    let bounds = piece.shape.bounds();
    if !piece.shape.is_rectangle() || fits_in(grid, grid.key_at(bounds.center()), bounds) {
        return vec![piece];
    }
    let parts = (grid.keys_in(bounds)).filter_map(|key| bounds.intersection(grid.area(key)));
    let part = |area: Aabb| {
        Some(Piece {
            shape: Convex::hull(area.corners())?,
            ..piece
        })
    };
    parts.filter_map(part).collect()
}
