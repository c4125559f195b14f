//! The C functions behind Luau's `^` and `math`.
//!
//! Luau calls them from its compiler, its interpreter and its native code, and the C library's last
//! bit depends on the platform and the processor. `luau/c_math.h` gives all three the `libm` crate's,
//! which are the same everywhere.

macro_rules! replace {
    ($($name:ident($($arg:ident),+)),+) => {$(
        // SAFETY: the name is Carom's own, and the header declares it with this signature.
        #[unsafe(export_name = concat!("carom_", stringify!($name)))]
        extern "C" fn $name($($arg: f64),+) -> f64 {
            libm::$name($($arg),+)
        }
    )+};
}

replace!(sin(x), cos(x), tan(x), asin(x), acos(x), atan2(y, x), sinh(x), cosh(x), tanh(x));
replace!(exp(x), log(x), log2(x), log10(x), pow(base, exponent));
