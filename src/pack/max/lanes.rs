//! The mixer's arithmetic on eight numbers at once. In wasm it is SIMD instructions; elsewhere it is spelled out as
//! the WebAssembly specification defines them.

pub type Lanes = [i16; 8];

#[cfg(not(target_feature = "simd128"))]
pub use portable::*;
#[cfg(target_feature = "simd128")]
pub use simd::*;

#[cfg(not(target_feature = "simd128"))]
mod portable {
    use super::Lanes;

    /// Written out because the dev profile unrolls no loops.
    macro_rules! each {
        (|$lane:ident| $value:expr) => {
            each!($lane, $value, 0 1 2 3 4 5 6 7)
        };
        ($lane:ident, $value:expr, $($index:literal)*) => {
            [$({ let $lane = $index; $value }),*]
        };
    }

    #[inline(always)]
    pub fn add(a: Lanes, b: Lanes) -> Lanes {
        each!(|lane| a[lane].saturating_add(b[lane]))
    }

    /// Times `factor` 32,768ths, rounded.
    #[inline(always)]
    pub fn scale(a: Lanes, factor: i16) -> Lanes {
        each!(|lane| ((i32::from(a[lane]) * i32::from(factor) + 0x4000) >> 15).min(i16::MAX.into()) as i16)
    }

    /// The sum of the products, wrapping.
    #[inline(always)]
    pub fn dot(a: [Lanes; 2], b: [Lanes; 2]) -> i32 {
        let product = |half: usize, lane: usize| i32::from(a[half][lane]) * i32::from(b[half][lane]);
        each!(|lane| product(0, lane).wrapping_add(product(1, lane)))
            .iter()
            .fold(0, |sum, pair| sum.wrapping_add(*pair))
    }
}

#[cfg(target_feature = "simd128")]
mod simd {
    use core::arch::wasm32::{i16x8_add_sat, i16x8_q15mulr_sat, i16x8_splat, i32x4_add, i32x4_dot_i16x8, v128};
    use core::mem::transmute;

    use super::Lanes;

    // SAFETY, throughout: a `v128` and an array of its size have the same bytes, and any bytes are valid for both.
    fn vector(lanes: Lanes) -> v128 {
        unsafe { transmute(lanes) }
    }

    pub fn add(a: Lanes, b: Lanes) -> Lanes {
        unsafe { transmute(i16x8_add_sat(vector(a), vector(b))) }
    }

    pub fn scale(a: Lanes, factor: i16) -> Lanes {
        unsafe { transmute(i16x8_q15mulr_sat(vector(a), i16x8_splat(factor))) }
    }

    pub fn dot(a: [Lanes; 2], b: [Lanes; 2]) -> i32 {
        let half = |half: usize| i32x4_dot_i16x8(vector(a[half]), vector(b[half]));
        let [a, b, c, d]: [i32; 4] = unsafe { transmute(i32x4_add(half(0), half(1))) };
        a.wrapping_add(b).wrapping_add(c).wrapping_add(d)
    }
}
