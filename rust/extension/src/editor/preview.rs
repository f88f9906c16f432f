//! Which graph is previewed and for whom, and the two probes on it.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use surefoot_platformer::geometry::Vec2;

use super::canvas::{self, BAD, Canvas, GOOD, Gesture, Pointer};
use super::edited_scene::{self, count};
use super::explainer::Explainer;
use super::preview_graph::PreviewGraph;
use crate::platformer::graph::NavGraph2D;

/// While only these are selected the preview stays, since editing them is what changes it.
const RELATED: [&str; 9] = [
    "FlyingAgent2D",
    "TileMapLayer",
    "TileMap",
    "CollisionObject2D",
    "CollisionShape2D",
    "CollisionPolygon2D",
    "NavAgent2D",
    "NavLink2D",
    "NavSpring2D",
];
/// Cells between a probe and the floor when it is first put down.
const PROBE_HEIGHT: f64 = 0.75;

/// The preview of the selected graph, with the two probes that the user drags about.
#[derive(Default)]
pub struct Preview {
    shown: Option<PreviewGraph>,
    /// By graph, for as long as the editor is open.
    choices: FxHashMap<InstanceId, Choices>,
    /// The probe that is being dragged, and where it was.
    drag: Option<(usize, Vec2)>,
}

#[derive(Default)]
struct Choices {
    walker: String,
    probes: Option<[Vec2; 2]>,
}

impl Preview {
    /// Follows the selection and the level, and says whether there is anything new to draw.
    pub fn advance(&mut self) -> bool {
        let current = self.shown.as_ref().and_then(|it| it.node.get());
        let Some(node) = graph_to_show(current) else {
            return self.shown.take().is_some();
        };
        let index = self.walker_of(&node).unwrap_or(usize::MAX);
        let (terrain, spec, flyer) = {
            let graph = node.bind();
            let review = graph.last_review();
            let flyer = index
                .checked_sub(review.walkers.len())
                .and_then(|it| review.flyers.get(it));
            (
                review.terrain.clone(),
                review.walkers.get(index).map(|it| it.1.clone()),
                flyer.map(|it| it.1.clone()),
            )
        };
        let is_new = self.shown.take_if(|it| !it.node.is(&node)).is_some();
        let shown = self.shown.get_or_insert_with(|| PreviewGraph::new(&node));
        let is_baked = shown.keep_flight(terrain.clone().zip(flyer))
            | shown.keep_baked(terrain.zip(spec))
            | shown.notice_links();
        if is_baked {
            let probes = &mut self.choices.entry(node.instance_id()).or_default().probes;
            *probes = probes.or_else(|| first_probes(shown));
            shown.probe(*probes);
        }
        // It would be begun again at each move of a drag.
        let explainer = shown.explainer.as_mut().filter(|_| self.drag.is_none());
        explainer.is_some_and(Explainer::advance) || is_new || is_baked
    }

    /// The index of the walker or flyer that is shown, among the names of the graph's review.
    pub fn walker_of(&self, node: &Gd<NavGraph2D>) -> Option<usize> {
        let chosen = self.choices.get(&node.instance_id()).map(|it| &it.walker);
        let graph = node.bind();
        let mut names = graph.last_review().names();
        let index = names.clone().position(|it| Some(it) == chosen);
        index.or(names.next().map(|_| 0))
    }

    pub fn choose_walker(&mut self, node: &Gd<NavGraph2D>, name: String) {
        self.choices.entry(node.instance_id()).or_default().walker = name;
    }

    /// Puts the probes down again, in view.
    pub fn reset_probes(&mut self) {
        if let Some(probes) = self.shown.as_ref().and_then(first_probes) {
            self.set_probes(Some(probes));
        }
    }

    pub fn summary(&self) -> String {
        let Some(shown) = &self.shown else {
            return String::new();
        };
        if shown.flight.is_some() {
            return format!("A flyer needs no bake.\nA to B: {}", shown.verdict());
        }
        let Some(graph) = &shown.graph else {
            return match &shown.error {
                _ if shown.is_baking() => "Baking…".into(),
                Some(error) => format!("Nothing to show: {error}."),
                None => "Nothing to show. See the node's warning.".into(),
            };
        };
        let traps = (shown.traps > 0)
            .then(|| format!("\nWith no way back: {}", count(shown.traps, "surface")));
        let reason = shown.explainer.as_ref().map(|it| match &it.answer {
            Some(answer) => format!("\n{answer}"),
            None => "\nLooking for the reason…".into(),
        });
        format!(
            "{}, {}\nReachable from A: {}{}\nA to B: {}{}",
            count(graph.surfaces().len(), "surface"),
            count(graph.link_count(), "link"),
            count(shown.reachable.unwrap_or(0), "surface"),
            traps.unwrap_or_default(),
            shown.verdict(),
            reason.unwrap_or_default()
        )
    }

    /// Says whether the event was for a probe.
    pub fn handle(&mut self, pointer: &Pointer) -> bool {
        let Some(mut probes) = self.probes() else {
            self.drag = None;
            return false;
        };
        if pointer.gesture == Gesture::Press {
            let grabbed = pointer.grab(&probes).filter(|_| self.is_selected());
            self.drag = grabbed.map(|index| (index, probes[index]));
        }
        let Some((index, before)) = self.drag else {
            return false;
        };
        match pointer.gesture {
            Gesture::Press => {}
            Gesture::Move => probes[index] = pointer.position,
            Gesture::Release => self.drag = None,
            Gesture::Cancel => (probes[index], self.drag) = (before, None),
        }
        self.set_probes(Some(probes));
        true
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let Some((shown, [from, to])) = self.shown.as_ref().zip(self.probes()) else {
            return;
        };
        let color = if shown.path.is_complete { GOOD } else { BAD };
        let points = &shown.path.points;
        canvas.line(points, Color::WHITE);
        if let Some((first, last)) = points.first().zip(points.last()) {
            canvas.dashes(from, *first, Color::WHITE);
            canvas.dashes(*last, to, color);
        }
        if let Some(flight) = &shown.flight {
            flight.draw_body(from, canvas);
            flight.draw_body(to, canvas);
        }
        if let Some(explanation) = shown.explanation() {
            canvas.handle(explanation.place, "!", BAD, false);
            canvas.note(
                explanation.place,
                &explanation.lines.join("\n"),
                Color::WHITE,
            );
        }
        canvas.handle(from, "A", Color::WHITE, self.is_selected());
        canvas.handle(to, "B", color, self.is_selected());
        canvas.caption(to, &shown.verdict(), color);
    }

    fn is_selected(&self) -> bool {
        edited_scene::selected::<NavGraph2D>().is_some()
    }

    fn probes(&self) -> Option<[Vec2; 2]> {
        let shown = self
            .shown
            .as_ref()
            .filter(|it| it.graph.is_some() || it.flight.is_some())?;
        self.choices.get(&shown.node.get()?.instance_id())?.probes
    }

    fn set_probes(&mut self, probes: Option<[Vec2; 2]>) {
        if let Some(shown) = &mut self.shown
            && let Some(node) = shown.node.get()
        {
            self.choices.entry(node.instance_id()).or_default().probes = probes;
            shown.probe(probes);
        }
    }
}

fn graph_to_show(current: Option<Gd<NavGraph2D>>) -> Option<Gd<NavGraph2D>> {
    let is_related = |node: &Gd<Node>| RELATED.iter().any(|class| node.is_class(*class));
    let selection = edited_scene::selection();
    let stays = !selection.is_empty() && selection.iter().all(is_related);
    let is_pinned = |graph: &Gd<NavGraph2D>| graph.get("debug_draw").booleanize();
    edited_scene::selected()
        .or(current.filter(|it| stays || is_pinned(it)))
        .filter(|graph| graph.is_inside_tree())
        .or_else(|| edited_scene::graphs().into_iter().find(is_pinned))
}

/// A on the floor nearest the middle of the view, and B a few links on.
fn first_probes(shown: &PreviewGraph) -> Option<[Vec2; 2]> {
    const SURFACES_ON: usize = 8;
    if let Some(flight) = &shown.flight {
        return Some(flight.first_probes());
    }
    let graph = shown.graph.as_ref()?;
    let from = graph.closest_location(graph.walker().up().to_frame(canvas::center()))?;
    let floors = graph
        .reachable(from.surface)
        .filter(|it| graph.is_floor(*it));
    let line = graph.line(floors.take(SURFACES_ON).last().unwrap_or(from.surface));
    let (cell, start) = (graph.terrain().cell_size(), graph.position(from));
    let ends = [*line.first()?, *line.last()?];
    let far = ends
        .into_iter()
        .max_by(|a, b| a.distance(start).total_cmp(&b.distance(start)))?;
    let goal = far.lerp((ends[0] + ends[1]) / 2.0, 0.5);
    Some([start, goal].map(|it| {
        graph
            .walker()
            .up()
            .to_world(it - Vec2::Y * PROBE_HEIGHT * cell)
    }))
}
