//! Chooses the glue, the JS that hosts a module, and checks that it supplies all that the module imports.

mod interface;
mod kit;

use crate::bundle::{Bundle, Glue};
use crate::compile::Compiled;
use crate::error::Result;
use crate::plan::Plan;

use interface::Interface;
pub use kit::KitGame;

/// A module with its glue. The script is not minified yet, and the module still has its names.
pub struct Bound {
    pub glue: Glue,
    pub bundle: Bundle,
    /// What a kit game declares about itself.
    pub game: Option<KitGame>,
}

pub fn bind(compiled: Compiled, _plan: &Plan) -> Result<Bound> {
    let interface = Interface::read(&compiled.module)?;
    let (script, game) = kit::bind(&interface)?;
    let bundle = Bundle { script, module: compiled.module, files: Vec::new() };
    Ok(Bound { glue: Glue::Kit, bundle, game: Some(game) })
}
