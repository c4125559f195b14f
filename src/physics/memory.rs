//! What a step remembers for the next, besides the bodies themselves.

use glam::DVec2;
use serde::Serialize;

use super::axis::MOST_AXES;
use super::tolerances::{CONTACT_TICKS, MAX_COEFFICIENT, MAX_FORCE, REST_SPEED};
use super::{BodyId, JointId, PadId};

/// No list's order depends on the order in which bodies were created.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Memory {
    pub contacts: Vec<Contact>,
    /// In the order that joints are solved. Those that are missing join it at the next step.
    pub joint_loads: Vec<JointLoad>,
    pub visits: Vec<Visit>,
    /// The bodies that may lie deep in others: those newly placed, and those still parting.
    pub suspects: Vec<BodyId>,
    pub pushes: Vec<Push>,
}

/// A force and a torque that a script has asked of the next step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Push {
    pub body: BodyId,
    pub force: DVec2,
    pub torque: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Partner {
    Body(BodyId),
    /// By its index.
    Wall(u32),
}

/// A face of a contact's body, or of its partner, by its index in that one's outline.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ContactFace {
    pub of_partner: bool,
    pub index: u8,
}

/// A pair that has met and not yet parted: it is resting, or passing through.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Contact {
    pub body: BodyId,
    pub partner: Partner,
    /// The part of the hull of each.
    pub parts: [u16; 2],
    pub passing: bool,
    /// Whether its law gives enough rebound to pass a shock on.
    pub bouncy: bool,
    /// How many more ticks it lasts without a load.
    pub ticks_left: u8,
    /// For how many ticks it has lain still in an overlap that parting has not ended.
    pub stuck_ticks: u8,
    /// In a pile, the face that it lay on in the last tick.
    pub face: Option<ContactFace>,
    pub friction: f64,
    /// Closing faster than this is a hit. Infinite in a pile.
    pub hit_speed: f64,
    /// The last tick's forces, from which the next solution starts: along the normal at each of two
    /// points, and then friction along the surface and across it.
    pub forces: [f64; 4],
}

impl Contact {
    /// A pair that has just come to rest.
    pub fn new(body: BodyId, partner: Partner, parts: [u16; 2]) -> Self {
        Contact {
            body,
            partner,
            passing: false,
            bouncy: true,
            ticks_left: CONTACT_TICKS,
            stuck_ticks: 0,
            face: None,
            friction: 0.0,
            parts,
            hit_speed: REST_SPEED,
            forces: [0.0; 4],
        }
    }

    #[inline]
    pub fn in_pile(&self) -> bool {
        self.hit_speed == f64::INFINITY
    }
}

/// The last tick's force along each axis of a joint, from which the next solution starts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct JointLoad {
    pub joint: JointId,
    pub forces: [f64; MOST_AXES],
}

/// A body on a pad, or in the air since it took off from one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Visit {
    pub pad: PadId,
    pub body: BodyId,
    pub aloft: bool,
    /// The pad was told that the body entered, and so must be told when it leaves.
    pub entered: bool,
}

impl Memory {
    pub fn suspect(&mut self, body: BodyId) {
        if self.suspects.last() != Some(&body) {
            self.suspects.push(body);
        }
    }

    /// Ids that name nothing do no harm, and are dropped by the next step.
    pub fn is_sound(&self, walls: usize) -> bool {
        let in_range = |forces: &[f64]| forces.iter().all(|force| force.abs() <= MAX_FORCE);
        let sound_contact = |contact: &Contact| {
            let partner = match contact.partner {
                Partner::Body(other) => other != contact.body,
                Partner::Wall(wall) => (wall as usize) < walls,
            };
            partner
                && (0.0..=MAX_COEFFICIENT).contains(&contact.friction)
                && contact.hit_speed >= 0.0
                && in_range(&contact.forces)
        };
        self.contacts.iter().all(sound_contact)
            && self.pushes.iter().all(|push| in_range(&[push.force.x, push.force.y, push.torque]))
            && self.joint_loads.iter().all(|load| in_range(&load.forces))
    }
}
