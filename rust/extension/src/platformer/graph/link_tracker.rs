//! A level's links as they are now, and its graphs with those laid over them.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use godot::prelude::*;
use surefoot_platformer::{CustomLink, Graph, NavigationLayers};

use crate::platformer::scene::link;
use crate::support::node_ref::NodeRef;

/// Sets of navigation layers whose links and graphs are kept.
const MAX_VIEWS: usize = 64;

/// The links of one graph's level, shared by its agents. It reads them again when asked after a change.
#[derive(Default)]
pub struct LinkTracker(Mutex<Links>);

#[derive(Default)]
struct Links {
    root: NodeRef<Node>,
    /// The one that `all` was read at.
    revision: u64,
    all: Arc<[CustomLink]>,
    views: Vec<View>,
}

/// The links that are open to some layers. It is kept for as long as those stay the same, so that a
/// change to others makes no agent plan again.
struct View {
    layers: NavigationLayers,
    open: Arc<[CustomLink]>,
    /// Each after the baked graph that it was made from.
    graphs: Vec<(Weak<Graph>, Arc<Graph>)>,
}

impl LinkTracker {
    pub fn set_root(&self, root: Option<&Gd<Node>>) {
        let mut links = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !root.is_some_and(|root| links.root.is(root)) {
            *links = Links {
                root: NodeRef::new(root),
                ..Links::default()
            };
        }
    }

    /// Disabled ones too. It is the same list until one of them changes.
    pub fn all(&self) -> Option<Arc<[CustomLink]>> {
        Some(self.current()?.all.clone())
    }

    /// `None` if there are none.
    pub fn open_to(&self, layers: NavigationLayers) -> Option<Arc<[CustomLink]>> {
        Some(self.current()?.view(layers).open.clone()).filter(|it| !it.is_empty())
    }

    /// `baked`, with the links that are open to `layers`.
    pub fn lay_over(&self, baked: Arc<Graph>, layers: NavigationLayers) -> Arc<Graph> {
        let Some(mut links) = self.current() else {
            return baked;
        };
        let view = links.view(layers);
        if view.open.is_empty() {
            return baked;
        }
        if let Some((_, graph)) = view
            .graphs
            .iter()
            .find(|it| it.0.as_ptr() == Arc::as_ptr(&baked))
        {
            return graph.clone();
        }
        let graph = Arc::new(baked.with_links(&view.open));
        view.graphs.retain(|it| it.0.strong_count() > 0);
        view.graphs.push((Arc::downgrade(&baked), graph.clone()));
        graph
    }

    /// `None` if the level has no links.
    fn current(&self) -> Option<MutexGuard<'_, Links>> {
        let revision = Some(link::revision()).filter(|it| *it > 0)?;
        let mut links = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // Another thread cannot look at the tree, and makes do with the last reading.
        if links.revision != revision && godot::init::is_main_thread() {
            links.read(revision);
        }
        (!links.all.is_empty()).then_some(links)
    }
}

impl Links {
    fn read(&mut self, revision: u64) {
        self.revision = revision;
        let all = self
            .root
            .get()
            .map(|root| link::under(&root))
            .unwrap_or_default();
        if *self.all != *all {
            (self.views).retain(|view| {
                view.open
                    .iter()
                    .eq(all.iter().filter(|it| it.is_open_to(view.layers)))
            });
            self.all = all.into();
        }
    }

    fn view(&mut self, layers: NavigationLayers) -> &mut View {
        let known = self.views.iter().position(|view| view.layers == layers);
        let index = known.unwrap_or_else(|| {
            if self.views.len() == MAX_VIEWS {
                self.views.remove(0);
            }
            let open = self.all.iter().filter(|it| it.is_open_to(layers));
            self.views.push(View {
                layers,
                open: open.copied().collect(),
                graphs: Vec::new(),
            });
            self.views.len() - 1
        });
        &mut self.views[index]
    }
}
