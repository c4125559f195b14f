//! How scripts hold things that the host owns.

use crate::physics::{BodyId, JointId, PadId, WallId};
use mlua::{IntoLua, LightUserData, Lua, Value};
use std::ffi::c_void;
use std::fmt;

/// The low bits of the "address" say what sort of thing it is.
const KIND_BITS: u32 = 3;

/// In Lua, a light userdata whose "address" is the id. So a handle takes no memory, cannot be
/// written to, equals every other handle to the same thing, and hashes alike in every run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handle {
    Body(BodyId),
    Pad(PadId),
    Timer(u32),
    Wall(WallId),
    Joint(JointId),
    /// The hit that an `impulse` is being asked about.
    Hit,
}

impl Handle {
    /// A number that sorts bodies by id, then pads, timers, walls and joints.
    pub fn rank(self) -> u64 {
        match self {
            Self::Hit => 0,
            Self::Body(BodyId(id)) => u64::from(id),
            Self::Pad(PadId(id)) => 1 << u32::BITS | u64::from(id),
            Self::Timer(id) => 2 << u32::BITS | u64::from(id),
            Self::Wall(WallId(id)) => 3 << u32::BITS | u64::from(id),
            Self::Joint(JointId(id)) => 4 << u32::BITS | u64::from(id),
        }
    }

    /// A handle of the same kind with id 0, which refers to nothing: ids start from 1.
    pub fn ended(self) -> Self {
        let kind = self.pointer().map_addr(|address| address & ((1 << KIND_BITS) - 1));
        Self::from_pointer(kind).unwrap_or(self)
    }

    #[inline]
    pub(super) fn pointer(self) -> *mut c_void {
        std::ptr::without_provenance_mut(match self {
            Self::Hit => 1,
            Self::Body(BodyId(id)) => (id as usize) << KIND_BITS | 2,
            Self::Pad(PadId(id)) => (id as usize) << KIND_BITS | 3,
            Self::Timer(id) => (id as usize) << KIND_BITS | 4,
            Self::Wall(WallId(id)) => (id as usize) << KIND_BITS | 5,
            Self::Joint(JointId(id)) => (id as usize) << KIND_BITS | 6,
        })
    }

    #[inline]
    pub(super) fn from_pointer(pointer: *mut c_void) -> Option<Self> {
        let id = (pointer.addr() >> KIND_BITS) as u32;
        match pointer.addr() & ((1 << KIND_BITS) - 1) {
            1 => Some(Self::Hit),
            2 => Some(Self::Body(BodyId(id))),
            3 => Some(Self::Pad(PadId(id))),
            4 => Some(Self::Timer(id)),
            5 => Some(Self::Wall(WallId(id))),
            6 => Some(Self::Joint(JointId(id))),
            _ => None,
        }
    }

    pub fn of(value: &Value) -> Option<Self> {
        match value {
            Value::LightUserData(data) => Self::from_pointer(data.0),
            _ => None,
        }
    }

    pub fn value(self) -> Value {
        Value::LightUserData(LightUserData(self.pointer()))
    }
}

impl IntoLua for Handle {
    fn into_lua(self, _: &Lua) -> mlua::Result<Value> {
        Ok(self.value())
    }
}

impl fmt::Display for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Body(BodyId(id)) => write!(f, "body {id}"),
            Self::Pad(PadId(id)) => write!(f, "pad {id}"),
            Self::Timer(id) => write!(f, "timer {id}"),
            Self::Wall(WallId(id)) => write!(f, "wall {id}"),
            Self::Joint(JointId(id)) => write!(f, "joint {id}"),
            Self::Hit => f.write_str("hit"),
        }
    }
}
