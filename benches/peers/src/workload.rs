//! The work that the engines are given. `docs/performance.md` describes it.

use crate::layout::{GRAVITY, Laws};

pub const DEAD: Laws = Laws { gravity: GRAVITY, restitution: 0.0, friction: 0.6 };

/// How the bodies of a workload behave.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Gas,
    Swirl,
    Crowd,
    Rough,
    Heap,
    Boxes,
    /// A layout of Carom's `stacks` scene, and any other setting. It should be at rest from this tick on, if ever.
    Stacks {
        layout: &'static str,
        rests_from: Option<u32>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Peer {
    Box2d,
    Rapier,
    Love,
}

#[derive(Clone, Copy)]
pub struct Workload {
    /// As `carom bench` knows it.
    pub name: &'static str,
    pub kind: Kind,
    /// Of bodies; or for the `stacks` scene, of those in the longest row.
    pub count: usize,
    pub ticks: u32,
    pub peers: &'static [Peer],
}

const fn gas(name: &'static str, count: usize, peers: &'static [Peer]) -> Workload {
    Workload { name, kind: Kind::Gas, count, ticks: 600, peers }
}

const fn stacks(
    name: &'static str,
    layout: &'static str,
    size: usize,
    rests_from: Option<u32>,
) -> Workload {
    Workload { kind: Kind::Stacks { layout, rests_from }, ..gas(name, size, &[Peer::Box2d]) }
}

pub const ALL: [Workload; 27] = [
    gas("gas-1k", 1_000, &[Peer::Rapier, Peer::Love]),
    gas("gas-10k", 10_000, &[Peer::Box2d, Peer::Rapier, Peer::Love]),
    gas("gas-100k", 100_000, &[Peer::Rapier]),
    Workload { kind: Kind::Swirl, ..gas("swirl-10k", 10_000, &[Peer::Love]) },
    Workload { kind: Kind::Swirl, ..gas("plain-swirl", 10_000, &[Peer::Love]) },
    Workload { kind: Kind::Crowd, ..gas("crowd", 10_000, &[Peer::Love]) },
    Workload { kind: Kind::Rough, ..gas("rough", 10_000, &[Peer::Love]) },
    Workload { kind: Kind::Heap, ticks: 3_600, ..gas("heap", 2_000, &[Peer::Rapier]) },
    Workload { kind: Kind::Boxes, ..gas("boxes", 2_000, &[Peer::Rapier]) },
    stacks("pyramid", "pyramid", 40, Some(0)),
    stacks("bin", "bin", 40, Some(480)),
    stacks("mixer", "mixer", 40, None),
    stacks("net", "net", 50, None),
    stacks("pyramid-8k", "pyramid", 128, Some(0)),
    stacks("bin-10k", "bin", 400, Some(480)),
    stacks("mixer-10k", "mixer", 400, None),
    stacks("bridge", "bridge", 160, None),
    stacks("stiff-bridge", "bridge --set stacks.friction=200", 160, None),
    stacks("long-bridge", "span", 300, None),
    stacks("crossing", "crossing", 40, None),
    stacks("ragdolls", "ragdolls", 30, None),
    stacks("convoy", "convoy", 20, None),
    stacks("tumbler", "tumbler", 45, None),
    stacks("joint_grid", "joint_grid", 50, None),
    stacks("many_pyramids", "many_pyramids", 10, Some(0)),
    stacks("smash", "smash", 60, None),
    stacks("spinner", "spinner", 33, None),
];

impl Workload {
    /// As the scene's responses and fields have them.
    pub fn laws(&self) -> Laws {
        match self.kind {
            Kind::Stacks { layout: "mixer", .. } => {
                Laws { restitution: 0.2, friction: 0.3, ..DEAD }
            }
            Kind::Stacks { layout: "spinner", .. } => {
                Laws { restitution: 0.1, friction: 0.1, ..DEAD }
            }
            Kind::Stacks { layout: "smash", .. } => Laws { gravity: 0.0, ..DEAD },
            Kind::Stacks { .. } => DEAD,
            _ => Laws { gravity: 0.0, restitution: 1.0, friction: 0.0 },
        }
    }

    /// The arguments of `carom run` that build the same.
    pub fn scene(&self) -> String {
        match self.kind {
            Kind::Stacks { layout, .. } => {
                format!("stacks --set stacks.layout={layout} --set stacks.size={}", self.count)
            }
            _ => format!("gas --set gas.count={}", self.count),
        }
    }
}

pub fn find(name: &str) -> Result<Workload, String> {
    ALL.into_iter().find(|workload| workload.name == name).ok_or_else(|| {
        let known = ALL.map(|known| known.name).join(", ");
        format!("no workload '{name}'; the choices are {known}, and joints")
    })
}
