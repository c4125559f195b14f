//! The values that go into a call and come out of it without allocating.

use super::Handle;
use super::layout::Raw;
use mlua::{RegistryKey, ffi};
use std::ffi::c_int;

/// A tag that Luau does not use. The content is then a place in the registry.
const STORED: c_int = -2;

/// Nil, a boolean, a number, a handle, or whatever a registry key holds. Of any other result it
/// knows only the type, and is nil if it is passed on.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Scalar(pub(super) Raw);

impl Default for Scalar {
    fn default() -> Self {
        Self::NIL
    }
}

impl Scalar {
    pub const NIL: Self = Self(Raw::NIL);

    #[inline]
    pub fn number(number: f64) -> Self {
        Self(Raw::number(number))
    }

    #[inline]
    pub fn boolean(on: bool) -> Self {
        Self(Raw::new(on.into(), ffi::LUA_TBOOLEAN))
    }

    #[inline]
    pub fn handle(handle: Handle) -> Self {
        Self(Raw::pointing(handle.pointer(), ffi::LUA_TLIGHTUSERDATA))
    }

    /// What `key` holds when this is used.
    #[inline]
    pub fn stored(key: &RegistryKey) -> Self {
        Self(Raw::new(key.id() as u64, STORED))
    }

    /// The value for Luau, given a way to look in its registry.
    #[inline(always)]
    pub(super) fn raw(self, stored: impl FnOnce(c_int) -> Raw) -> Raw {
        match self.0.tag() {
            STORED => stored(self.0.content as c_int),
            ..=ffi::LUA_TNUMBER => self.0,
            _ => Raw::NIL,
        }
    }

    #[inline]
    pub fn is_nil(self) -> bool {
        self.0.is_nil()
    }

    #[inline]
    pub fn as_number(self) -> Option<f64> {
        (self.0.tag() == ffi::LUA_TNUMBER).then_some(f64::from_bits(self.0.content))
    }

    #[inline]
    pub fn as_boolean(self) -> Option<bool> {
        (self.0.tag() == ffi::LUA_TBOOLEAN).then_some(self.0.content as u32 != 0)
    }

    #[inline]
    pub(super) fn as_handle(self) -> Option<Handle> {
        if self.0.tag() == ffi::LUA_TLIGHTUSERDATA {
            Handle::from_pointer(self.0.pointer())
        } else {
            None
        }
    }

    /// What it is, for a message, if it is no number.
    pub fn noun(self) -> &'static str {
        match (self.0.tag(), self.as_boolean()) {
            (_, Some(true)) => "true",
            (_, Some(false)) => "false",
            (ffi::LUA_TNIL, _) => "nil",
            (ffi::LUA_TSTRING, _) => "a string",
            (ffi::LUA_TTABLE, _) => "a table",
            (ffi::LUA_TFUNCTION, _) => "a function",
            (ffi::LUA_TLIGHTUSERDATA, _) => "a handle",
            _ => "something else",
        }
    }
}
