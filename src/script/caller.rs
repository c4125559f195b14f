//! Who is running, and what they may do.

use super::api::refuse;
use super::vm::Handle;
use crate::physics::Hit;
use std::cell::Cell;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rights {
    /// The top level of a file. It cannot see the world, so it gives the same result at any time.
    #[default]
    Load,
    /// Fields, controllers and `init` read the world, and write their own `self`.
    Read,
    /// `impulse` writes nothing.
    Law,
    /// An `impulse` that is being tried as a [formula](super::formula) cannot call the host at all.
    Formula,
    /// `draw` writes nothing but the picture.
    Draw,
    /// Scenes, rules, pads and `react` may change the world.
    Write,
}

impl Rights {
    /// Whether the script's own `self` is locked too.
    pub fn write_nothing(self) -> bool {
        matches!(self, Self::Law | Self::Formula | Self::Draw)
    }

    /// The rule, for a script that has broken it.
    pub fn rule(self) -> &'static str {
        match self {
            Self::Load => "the world is not there while a file loads; use it inside a function",
            Self::Read => "fields, controllers and init may write only their own self",
            Self::Law | Self::Formula => "impulse may write nothing; consequences belong in react",
            Self::Draw => "draw may write nothing; change things in tick",
            Self::Write => "a script's table, its globals and what require returns are frozen",
        }
    }
}

/// The script that is running.
#[derive(Default)]
pub struct Caller {
    pub rights: Cell<Rights>,
    pub owner: Cell<Option<Handle>>,
    /// The state of its random stream.
    pub random: Cell<u64>,
    /// The hit that its `impulse` is being asked about.
    pub hit: Cell<Option<Hit>>,
    /// Whether a formula has called the host. It may have caught the error.
    pub overreached: Cell<bool>,
}

/// Puts the previous caller back when dropped.
pub struct Visit<'a> {
    caller: &'a Caller,
    before: (Rights, Option<Handle>, u64),
}

impl Caller {
    /// Begins a call that has `rights`, no owner, and a random stream from zero.
    #[inline]
    pub fn visit(&self, rights: Rights) -> Visit<'_> {
        let before = (self.rights.replace(rights), self.owner.take(), self.random.take());
        Visit { caller: self, before }
    }

    /// Fails if the caller is a formula.
    #[inline]
    pub fn may_call_host(&self) -> mlua::Result<()> {
        if self.rights.get() != Rights::Formula {
            return Ok(());
        }
        self.overreached.set(true);
        refuse("this law is no formula")
    }

    /// Fails unless the caller may see the world; `what` is the thing that it tried.
    pub fn must_read(&self, what: &str) -> mlua::Result<()> {
        self.must(self.rights.get() != Rights::Load, what)
    }

    /// Fails unless the caller may change the world.
    pub fn must_write(&self, what: &str) -> mlua::Result<()> {
        self.must(self.rights.get() == Rights::Write, what)
    }

    fn must(&self, allowed: bool, what: &str) -> mlua::Result<()> {
        if allowed {
            return Ok(());
        }
        refuse(format!("{what} is not allowed here: {}", self.rights.get().rule()))
    }
}

impl Drop for Visit<'_> {
    #[inline]
    fn drop(&mut self) {
        let (rights, owner, random) = self.before;
        self.caller.rights.set(rights);
        self.caller.owner.set(owner);
        self.caller.random.set(random);
    }
}
