//! The project's two A* searches, beside the `pathfinding` crate's on the same graphs and heuristics.
//! Each is kept only while it takes at most half the library's time.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use surefoot_platformer::flight::{AirSpec, Airspace};
use surefoot_platformer::geometry::{Aabb, Convex, Vec2};
use surefoot_platformer::terrain::{Kind, Level, Piece, Terrain};
use surefoot_platformer::{Profile, Walker, WalkerSpec, Workers, bake};
use xxhash_rust::xxh3::xxh3_64;

const CELL: f64 = 16.0;
const PAIRS: usize = 300;

fn main() {
    let mut count = 0u64;
    let mut random = move |below: usize| {
        count += 1;
        xxh3_64(&count.to_le_bytes()) as usize % below
    };

    let mut tower = Vec::new();
    for y in (0..64).step_by(3) {
        let mut x = random(4);
        while x < 256 {
            let end = x + 4 + random(5);
            tower.extend((x..end).map(|x| Vec2::new(x as f64, y.into()) * CELL));
            x = end + 2 + random(3);
        }
    }
    let spec = WalkerSpec {
        profile: Profile::DEFAULT,
        outline: None,
        crouch_outline: None,
        mask: 1,
        tick_rate: 60,
        up: Default::default(),
    };
    let walker = Walker::new(spec, CELL).expect("the default profile is valid");
    let graph =
        bake(terrain(&tower), walker, None, &Workers::default()).expect("the level is small");
    let places: Vec<_> = tower
        .iter()
        .filter_map(|corner| graph.locate(*corner))
        .collect();
    let pairs: Vec<_> = (0..PAIRS)
        .map(|_| [0; 2].map(|_| places[random(places.len())]))
        .collect();
    compare(
        "Ground search, small tower",
        &pairs,
        |[from, to], by_library| graph.bench_search(from, to, by_library).is_some(),
    );

    let cells =
        (0..512 * 512).map(|index| Vec2::new((index % 512).into(), (index / 512).into()) * CELL);
    let (blocked, open): (Vec<Vec2>, Vec<Vec2>) = cells.partition(|_| random(5) == 0);
    let outline = Convex::rectangle(Aabb::around([Vec2::new(-6.0, -12.0), Vec2::new(6.0, 0.0)]));
    let spec = AirSpec {
        outline,
        mask: 1,
        passes_one_way: true,
    };
    let air = Airspace::new(terrain(&blocked), spec).expect("the body is small");
    let mut feet = || open[random(open.len())] + Vec2::new(8.0, 14.0);
    let pairs: Vec<_> = (0..PAIRS).map(|_| [feet(), feet()]).collect();
    compare(
        "Flying search, 512 by 512 cells",
        &pairs,
        |[from, to], by_library| air.bench_search(from, to, by_library),
    );
}

fn terrain(corners: &[Vec2]) -> Arc<Terrain> {
    let block = |corner: &Vec2| Piece {
        shape: Convex::rectangle(Aabb::around([*corner, *corner + CELL])),
        kind: Kind::Solid,
        layers: 1,
    };
    let level = Level {
        cell_size: CELL,
        pieces: corners.iter().map(block).collect(),
        ..Level::default()
    };
    Arc::new(Terrain::new(&level).expect("the level is within the limits"))
}

/// Times the pairs that have a way between them, each after a run that is not timed.
fn compare<Pair: Copy>(title: &str, pairs: &[Pair], search: impl Fn(Pair, bool) -> bool) {
    let joined: Vec<Pair> = pairs
        .iter()
        .copied()
        .filter(|pair| search(*pair, false))
        .collect();
    let [ours, library] = [false, true].map(|by_library| {
        let time = |pair: &Pair| {
            black_box(search(*pair, by_library));
            let start = Instant::now();
            black_box(search(*pair, by_library));
            start.elapsed().as_secs_f64() * 1e6
        };
        let mut times: Vec<f64> = joined.iter().map(time).collect();
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    });
    let ratio = ours / library;
    let verdict = if ratio <= 0.5 { "met" } else { "MISSED" };
    println!(
        "{title:<46} {ours:9.3} us against {library:9.3} us: {ratio:5.2}x, target 0.50x, {verdict}"
    );
}
