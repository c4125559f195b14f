//! The values that scripts give to `plot`.

use std::collections::BTreeMap;

/// The values plotted in one tick, by plotter and name. They are not part of a game's state.
pub type Signals = BTreeMap<Plotter, BTreeMap<String, f64>>;

/// An attachment that plots.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Plotter {
    pub whose: Whose,
    /// Its script's name, or the one given by `as`.
    pub script: String,
}

/// What a script is attached to. The numbers are ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Whose {
    World,
    Body(u32),
    Pad(u32),
}

/// Whether a signal says that there was a hit, and so is drawn as marks and not as a line.
pub fn is_hit(name: &str) -> bool {
    name == "hit" || name.ends_with("_hit")
}

/// The signals that go with the body `id`: its own, then those of the world and of pads.
///
/// The body's own keep their plain names, unless a name is `taken` or already used: then it is
/// `script.name`. The world's are always `script.name`, and a pad's also have the pad's id.
pub fn signals_for(signals: &Signals, id: u32, taken: impl Fn(&str) -> bool) -> Vec<(String, f64)> {
    let first = |whose| Plotter { whose, script: String::new() };
    let own =
        signals.range(first(Whose::Body(id))..).take_while(|(p, _)| p.whose == Whose::Body(id));
    let others =
        signals.range(..first(Whose::Body(0))).chain(signals.range(first(Whose::Pad(0))..));
    let mut named: Vec<(String, f64)> = Vec::new();
    for (Plotter { whose, script }, values) in own.chain(others) {
        for (name, &value) in values {
            let is_free = || !taken(name) && named.iter().all(|(other, _)| other != name);
            let name = match whose {
                Whose::Body(_) if is_free() => name.clone(),
                Whose::Pad(pad) => format!("{script}{pad}.{name}"),
                _ => format!("{script}.{name}"),
            };
            named.push((name, value));
        }
    }
    named
}
