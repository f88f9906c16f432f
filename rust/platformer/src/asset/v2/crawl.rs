//! What is stored for a crawler.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::asset::v1::{Aabb, Point, SurfaceRef, convert};
use crate::graph;
use crate::traversal::crawl;

/// The stored layout of the live type. It stops compiling when that gains a field.
#[derive(Serialize, Deserialize)]
#[serde(remote = "crate::Crawl")]
pub struct Settings {
    can_crawl_walls: bool,
    can_crawl_ceilings: bool,
    crawl_speed: f64,
}

/// A chunk's faces and their links.
#[derive(Serialize, Deserialize)]
pub struct Crawlways {
    fingerprint: u64,
    faces: Vec<Vec<Point>>,
    links: Vec<Link>,
    depends_on: Aabb,
}

#[derive(Serialize, Deserialize)]
struct Link {
    from: Site,
    to: Site,
    ends: [Point; 2],
    cost: f64,
    way: Way,
}

#[derive(Serialize, Deserialize)]
enum Site {
    Floor(SurfaceRef),
    Face(SurfaceRef),
}

#[derive(Serialize, Deserialize)]
enum Way {
    Seam,
    Mount { corner: Point },
    Pounce { launch_speed: f64, ticks: u16 },
}

impl Crawlways {
    pub fn store(live: &graph::Crawlways) -> Self {
        let points = |face: &crawl::Face| convert(face.points().iter().copied());
        Self {
            fingerprint: live.fingerprint,
            faces: live.faces.iter().map(points).collect(),
            links: live.links.links.iter().map(Link::store).collect(),
            depends_on: live.links.depends_on.into(),
        }
    }

    pub fn load(self) -> graph::Crawlways {
        let face = |points: Vec<Point>| crawl::Face::new(&convert(points));
        graph::Crawlways {
            fingerprint: self.fingerprint,
            faces: self.faces.into_iter().map(face).collect(),
            links: Arc::new(graph::CrawlLinks {
                links: self.links.into_iter().map(Link::load).collect(),
                depends_on: self.depends_on.into(),
            }),
        }
    }
}

impl Link {
    fn store(link: &graph::CrawlLink) -> Self {
        let site = |site: graph::Site| match site {
            graph::Site::Floor(it) => Site::Floor(SurfaceRef(it.chunk.into(), it.index)),
            graph::Site::Face(it) => Site::Face(SurfaceRef(it.chunk.into(), it.index)),
        };
        Self {
            from: site(link.from),
            to: site(link.to),
            ends: link.ends.map(Into::into),
            cost: link.cost,
            way: match link.way {
                crawl::Way::Seam => Way::Seam,
                crawl::Way::Mount { corner } => Way::Mount {
                    corner: corner.into(),
                },
                crawl::Way::Pounce {
                    launch_speed,
                    ticks,
                } => Way::Pounce {
                    launch_speed,
                    ticks,
                },
            },
        }
    }

    fn load(self) -> graph::CrawlLink {
        let site = |site: Site| match site {
            Site::Floor(it) => graph::Site::Floor(it.into()),
            Site::Face(it) => graph::Site::Face(it.into()),
        };
        graph::CrawlLink {
            from: site(self.from),
            to: site(self.to),
            ends: self.ends.map(Into::into),
            cost: self.cost,
            way: match self.way {
                Way::Seam => crawl::Way::Seam,
                Way::Mount { corner } => crawl::Way::Mount {
                    corner: corner.into(),
                },
                Way::Pounce {
                    launch_speed,
                    ticks,
                } => crawl::Way::Pounce {
                    launch_speed,
                    ticks,
                },
            },
        }
    }
}
