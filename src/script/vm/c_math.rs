//! The C functions behind Luau's `^` and `math`.
//!
//! Luau calls them from its compiler, its interpreter and its native code, and the C library's last
//! bit depends on the platform and the processor. Luau is linked into this program, so defining the
//! symbols here gives all three the `libm` crate's, which are the same everywhere.

macro_rules! replace {
    ($($name:ident($($arg:ident),+)),+) => {$(
        // SAFETY: this has the signature and the meaning of the C function that it replaces.
        #[unsafe(no_mangle)]
        extern "C" fn $name($($arg: f64),+) -> f64 {
            libm::$name($($arg),+)
        }
    )+};
}

replace!(sin(x), cos(x), tan(x), asin(x), acos(x), atan2(y, x), sinh(x), cosh(x), tanh(x));
replace!(exp(x), log(x), log2(x), log10(x), pow(base, exponent));
