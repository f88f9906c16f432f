//! Puts an agent in its world's crowd while it has spacing, or a body that another agent's collides with.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use godot::classes::{PhysicsBody2D, PhysicsServer2D};
use godot::prelude::*;
use surefoot_platformer::avoidance::{Crowd, MemberId, Solidity, Traits};

use super::crowd::Frame;
use super::host::Host;
use super::node::{AgentNode, Shared};
use crate::platformer::scene::exceptions;

/// By the id of their `World2D`.
static WORLDS: Mutex<BTreeMap<i64, Weak<World>>> = Mutex::new(BTreeMap::new());

/// The agents of one `World2D`.
#[derive(Default)]
struct World {
    crowd: Mutex<Crowd>,
    /// How many bodies there are with each layer and mask, and a count of the changes to that.
    bodies: Mutex<Vec<(Solidity, usize)>>,
    revision: AtomicU64,
}

/// An agent's part in its world. It leaves by dropping this.
pub struct Company {
    world: Arc<World>,
    body: InstanceId,
    solidity: Solidity,
    /// Whether another agent's body collides with its own, as of this revision of the world.
    is_solid: (bool, u64),
    member: Option<MemberId>,
}

/// Collision exceptions between an agent's body and those of others, which end when this is dropped.
pub struct Passing {
    own: Rid,
    others: Vec<Rid>,
}

impl Drop for Passing {
    fn drop(&mut self) {
        for other in &self.others {
            PhysicsServer2D::singleton().body_remove_collision_exception(self.own, *other);
        }
    }
}

impl Company {
    fn new(host: &Gd<Node2D>) -> Option<Self> {
        let id = host.get_world_2d()?.instance_id().to_i64();
        let mut worlds = lock(&WORLDS);
        let world = worlds.get(&id).and_then(Weak::upgrade).unwrap_or_else(|| {
            let world = Arc::default();
            worlds.retain(|_, it| it.strong_count() > 0);
            worlds.insert(id, Arc::downgrade(&world));
            world
        });
        Some(Self {
            world,
            body: host.instance_id(),
            solidity: Solidity::default(),
            is_solid: (false, 0),
            member: None,
        })
    }

    fn set_solidity(&mut self, solidity: Solidity) {
        let old = std::mem::replace(&mut self.solidity, solidity);
        if old == solidity {
            return;
        }
        let mut bodies = lock(&self.world.bodies);
        bodies.retain_mut(|(kind, count)| {
            *count -= usize::from(*kind == old);
            *count > 0
        });
        match bodies.iter_mut().find(|it| it.0 == solidity) {
            Some((_, count)) => *count += 1,
            None => bodies.extend((solidity != Solidity::default()).then_some((solidity, 1))),
        }
        self.world.revision.fetch_add(1, Relaxed);
    }

    /// Its body's, if there is another that collides with it.
    fn solidity(&mut self) -> Solidity {
        let revision = self.world.revision.load(Relaxed);
        if self.is_solid.1 != revision {
            let own = self.solidity;
            let is_other = |(kind, count): &(Solidity, usize)| {
                own.collides_with(*kind) && *count > usize::from(*kind == own)
            };
            self.is_solid = (lock(&self.world.bodies).iter().any(is_other), revision);
        }
        if self.is_solid.0 {
            self.solidity
        } else {
            Solidity::default()
        }
    }

    fn leave_crowd(&mut self) {
        if let Some(id) = self.member.take() {
            lock(&self.world.crowd).leave(id);
        }
    }
}

impl Drop for Company {
    fn drop(&mut self) {
        self.leave_crowd();
        self.set_solidity(Solidity::default());
    }
}

impl<A: AgentNode> Shared<A> {
    /// Reads the body's layer and mask, which is too slow to do on every tick.
    pub fn read_solidity(&mut self, host: &Host) {
        let solidity = match host {
            Host::Body(body) if body.get_collision_layer() != 0 => Solidity {
                layer: body.get_collision_layer(),
                mask: body.get_collision_mask(),
            },
            Host::Body(_) | Host::Bodiless(_) => Solidity::default(),
        };
        if self.company.is_none() && solidity != Solidity::default() {
            self.enter_world();
        }
        if let Some(company) = &mut self.company {
            company.set_solidity(solidity);
        }
    }

    /// Hands the core its crowd's advice for this tick, if it is in one.
    /// A body that the game's own controller moves cannot be made to take turns.
    pub fn heed_crowd(&mut self, frame: Frame, is_by_input: bool) {
        let spacing = if self.spacing > 0.0 {
            self.spacing
        } else {
            self.group_spacing
        };
        if self.company.is_none() && spacing > 0.0 {
            self.enter_world();
        }
        let Some(company) = &mut self.company else {
            return;
        };
        let solidity = Some(company.solidity())
            .filter(|_| !is_by_input)
            .unwrap_or_default();
        if spacing <= 0.0 && solidity == Solidity::default() {
            if company.member.is_some() {
                company.leave_crowd();
                self.core.leave_crowd();
            }
            return;
        }
        let traits = Traits {
            spacing: spacing.min(surefoot_platformer::limits::MAX_SPACING),
            solidity,
            holds_place: self.holds_place,
            target: self.target.node.id().map_or(0, |it| it.to_i64() as u64),
            body: company.body.to_i64() as u64,
        };
        let mut crowd = lock(&company.world.crowd);
        crowd.enter_tick(frame.number, frame.delta);
        let id = company.member.get_or_insert_with(|| crowd.join());
        crowd.advise(id, traits, &mut self.core);
    }

    /// Lets its body through those that its crowd has named. The game's own exceptions are left alone.
    pub fn pass_bodies(&self) -> Option<Passing> {
        let company = self.company.as_ref().filter(|it| it.member.is_some())?;
        let ids = Some(self.core.bodies_to_pass()).filter(|it| !it.is_empty())?;
        let body_with = |id| Gd::<PhysicsBody2D>::try_from_instance_id(id).ok();
        let body = body_with(company.body)?;
        let (own, of_game) = (body.get_rid(), exceptions::of(&body));
        let others: Vec<Rid> = (ids.iter().map(|it| InstanceId::from_i64(*it as i64)))
            .filter(|it| !of_game.contains(it))
            .filter_map(|it| Some(body_with(it)?.get_rid()))
            .collect();
        for other in &others {
            PhysicsServer2D::singleton().body_add_collision_exception(own, *other);
        }
        Some(Passing { own, others })
    }

    /// Tells its crowd, if it is in one, how this tick has left it.
    pub fn report_to_crowd(&mut self) {
        if let Some(company) = &self.company
            && let Some(id) = &company.member
        {
            lock(&company.world.crowd).hear(id, &mut self.core);
        }
    }

    pub fn leave_world(&mut self) {
        self.company = None;
        self.core.leave_crowd();
    }

    fn enter_world(&mut self) {
        let host = self.presence.as_ref().and_then(|it| it.host.as_ref());
        self.company = host.and_then(|it| Company::new(&it.clone().into_node()));
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
