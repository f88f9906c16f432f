//! Repeats the bake of a snapshot from `NavGraph2D.export_snapshot`, and finds a path in each graph.

use std::error::Error;
use std::fs::File;
use std::io::Read;
use std::process::ExitCode;
use std::sync::Arc;

use surefoot_platformer::geometry::Vec2;
use surefoot_platformer::{Route, Snapshot, Workers, limits};

const USAGE: &str = "Usage: cargo run --example snapshot FILE [FROM_X FROM_Y TO_X TO_Y]";

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let file = arguments.next().ok_or(USAGE)?;
    let numbers = arguments
        .map(|it| it.parse().or(Err(USAGE)))
        .collect::<Result<Vec<f64>, _>>()?;
    let mut text = String::new();
    File::open(&file)
        .and_then(|it| {
            it.take(limits::MAX_SNAPSHOT_SIZE as u64 + 1)
                .read_to_string(&mut text)
        })
        .map_err(|error| format!("cannot read {file}: {error}"))?;
    for graph in Snapshot::parse(&text)?
        .bake(&Workers::default())?
        .into_iter()
        .map(Arc::new)
    {
        println!(
            "{} surfaces, {} links",
            graph.surfaces().len(),
            graph.link_count()
        );
        if let [from_x, from_y, to_x, to_y] = numbers[..] {
            let from = graph.locate(Vec2::new(from_x, from_y));
            let path = from
                .map(|from| Route::toward(&graph, from, Vec2::new(to_x, to_y)).path(from, false));
            println!("{:.2?}", path.unwrap_or_default());
        }
    }
    Ok(())
}
