//! Who is running, and what they may do.

use crate::physics::Hit;
use crate::script::values::refuse;
use crate::script::vm::{Handle, Scalar, meter};
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua};
use std::cell::Cell;
use std::rc::Rc;

/// What a call into the host costs, in steps: it takes about as long as this many.
pub const CALL_COST: usize = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rights {
    /// The top level of a file. It cannot see the world, so it gives the same result at any time.
    #[default]
    Load,
    /// Fields, controllers, vehicles and `init` read the world, and write their own `self`.
    Read,
    /// `impulse` writes nothing.
    Law,
    /// A law or a field that is being tried as a formula cannot call the host at all.
    Formula,
    /// `draw` writes nothing but the picture.
    Draw,
    /// Scenes, rules, pads and `react` may change the world.
    Write,
}

impl Rights {
    /// Whether the script may not change even its own `self`.
    pub fn write_nothing(self) -> bool {
        matches!(self, Self::Law | Self::Formula | Self::Draw)
    }

    /// The rule that these rights impose, worded for an error message.
    pub fn rule(self) -> &'static str {
        match self {
            Self::Load => "the world is not there while a file loads; use it inside a function",
            Self::Read => "fields, controllers, vehicles and init may write only their own self",
            Self::Law | Self::Formula => "impulse may write nothing; consequences belong in react",
            Self::Draw => "draw may write nothing; change things in tick",
            Self::Write => {
                "data files, a reference's tables and what table.freeze has been given are frozen; \
                 change a table.clone"
            }
        }
    }
}

/// The script that is running.
#[derive(Default)]
pub struct Caller {
    pub rights: Cell<Rights>,
    pub owner: Cell<Option<Handle>>,
    /// The address of its attachment, if it is one.
    pub attachment: Cell<Option<usize>>,
    /// The `self` that the last hook was called with.
    pub own_table: Cell<Scalar>,
    /// The state of its random stream.
    pub random: Cell<u64>,
    /// The hit that its `impulse` is being asked about.
    pub hit: Cell<Option<Hit>>,
    /// Whether a formula has called the host. It may have caught the error.
    pub called_host: Cell<bool>,
}

/// Puts the previous caller back when dropped.
pub struct CallScope<'a> {
    caller: &'a Caller,
    before: (Rights, Option<Handle>, Option<usize>, u64),
}

impl Caller {
    #[inline]
    pub(super) fn enter(&self, rights: Rights) -> CallScope<'_> {
        let before = (
            self.rights.replace(rights),
            self.owner.take(),
            self.attachment.take(),
            self.random.take(),
        );
        CallScope { caller: self, before }
    }

    /// `body` as a Lua function. Calling it costs steps, and is not for formulas.
    pub fn function<A: FromLuaMulti, R: IntoLuaMulti>(
        self: &Rc<Self>,
        lua: &Lua,
        body: impl Fn(&Self, A) -> mlua::Result<R> + 'static,
    ) -> mlua::Result<Function> {
        let caller = self.clone();
        lua.create_function(move |_, args| {
            meter::spend(CALL_COST);
            caller.may_call_host()?;
            body(&caller, args)
        })
    }

    /// Fails if the caller is a formula.
    #[inline]
    fn may_call_host(&self) -> mlua::Result<()> {
        if self.rights.get() != Rights::Formula {
            return Ok(());
        }
        self.called_host.set(true);
        refuse("this is no formula")
    }

    /// Fails unless the caller may see the world; `what` is the thing that it tried.
    pub fn must_read(&self, what: &str) -> mlua::Result<()> {
        self.must(self.rights.get() != Rights::Load, what)
    }

    /// Fails unless the caller may change the world.
    pub fn must_write(&self, what: &str) -> mlua::Result<()> {
        self.must(self.rights.get() == Rights::Write, what)
    }

    pub fn must(&self, allowed: bool, what: &str) -> mlua::Result<()> {
        if allowed {
            return Ok(());
        }
        refuse(format!("{what} is not allowed here: {}", self.rights.get().rule()))
    }
}

impl Drop for CallScope<'_> {
    #[inline]
    fn drop(&mut self) {
        let (rights, owner, attachment, random) = self.before;
        self.caller.rights.set(rights);
        self.caller.owner.set(owner);
        self.caller.attachment.set(attachment);
        self.caller.random.set(random);
    }
}
