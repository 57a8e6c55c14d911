//! How a bundle is to be shrunk.

use std::path::Path;

use crate::engines::Linkage;
use crate::settings::{Effort, Method};
use crate::web::js::Names;

#[derive(Clone, Copy)]
pub struct ShrinkOptions<'a> {
    pub linkage: Linkage,
    pub names: Names,
    pub effort: Effort,
    pub wasm_opt: Option<&'a Path>,
    /// The method that the module will be packed by, if one was named, and about how many bytes a module takes then.
    pub method: Option<Method>,
    pub estimate: fn(&[u8], Option<Method>) -> usize,
}
