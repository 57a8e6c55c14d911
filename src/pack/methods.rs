//! The one list of methods.

use super::codec::Codec;
use super::lzma::Lzma;
use super::max::Strength;
use super::plain::Plain;
use super::zlib;
use crate::settings::Method;

/// `lzma` is likely to be chosen for a module of this size.
const LEAST_FOR_LZMA: usize = 100_000;
/// On more than this, `max` is sure to beat `near-max`.
const MOST_FOR_BOTH_MODELS: usize = 200_000;

pub fn codec(method: Method) -> &'static dyn Codec {
    match method {
        Method::None => &Plain(<[u8]>::len),
        Method::Deflate => &Plain(zlib::estimate),
        Method::Lzma => &Lzma,
        Method::NearMax => &Strength::Light,
        Method::Max => &Strength::Full,
    }
}

/// Those to compare, for an archive of so many bytes. Of two that are as good, the first is taken.
pub fn to_try(asked: Option<Method>, bytes: usize) -> &'static [Method] {
    use Method::{Deflate, Lzma, Max, NearMax};
    match asked {
        None => &[Deflate, Lzma],
        Some(Method::None) => &[Method::None],
        Some(Deflate) => &[Deflate],
        Some(Lzma) => &[Lzma],
        Some(NearMax) => &[Deflate, Lzma, NearMax],
        Some(Max) if bytes > MOST_FOR_BOTH_MODELS => &[Deflate, Lzma, Max],
        Some(Max) => &[Deflate, Lzma, NearMax, Max],
    }
}

/// About how many bytes `module` would take in a payload: good for comparing two forms of one module.
pub fn estimate(module: &[u8], asked: Option<Method>) -> usize {
    let likely = if module.len() < LEAST_FOR_LZMA { Method::Deflate } else { Method::Lzma };
    codec(asked.unwrap_or(likely)).estimate(module)
}
