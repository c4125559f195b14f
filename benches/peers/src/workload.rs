//! The work that all three engines are given. `docs/performance.md` describes it.

/// How the bodies of a workload behave.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Gas,
    Swirl,
    Heap,
    Boxes,
}

#[derive(Clone, Copy)]
pub struct Workload {
    /// As `carom bench` knows it.
    pub name: &'static str,
    pub kind: Kind,
    pub count: usize,
    pub ticks: u32,
    /// Whether each peer takes part. Rapier has no scripts to swirl with.
    pub rapier: bool,
    pub love: bool,
}

const fn gas(name: &'static str, count: usize) -> Workload {
    Workload { name, kind: Kind::Gas, count, ticks: 600, rapier: true, love: true }
}

pub const ALL: [Workload; 6] = [
    gas("gas-1k", 1_000),
    gas("gas-10k", 10_000),
    Workload { love: false, ..gas("gas-100k", 100_000) },
    Workload { kind: Kind::Swirl, rapier: false, ..gas("swirl-10k", 10_000) },
    Workload { kind: Kind::Heap, ticks: 3_600, love: false, ..gas("heap", 2_000) },
    Workload { kind: Kind::Boxes, love: false, ..gas("boxes", 2_000) },
];

pub fn find(name: &str) -> Result<Workload, String> {
    ALL.into_iter().find(|workload| workload.name == name).ok_or_else(|| {
        format!("no workload '{name}'; the choices are {}", ALL.map(|known| known.name).join(", "))
    })
}
