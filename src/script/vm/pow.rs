//! The `pow` behind Luau's `^`.
//!
//! Luau calls the C function of that name from its compiler, its interpreter and its native code,
//! and the C library's last bit depends on the platform and the processor. Luau is linked into this
//! program, so defining the symbol here gives all three the same function as `math.pow`.

// SAFETY: this has the signature and the meaning of the C function that it replaces.
#[unsafe(no_mangle)]
extern "C" fn pow(base: f64, exponent: f64) -> f64 {
    libm::pow(base, exponent)
}
