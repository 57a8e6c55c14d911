//! What the play gate is asked to hold a page to.

use crate::settings::Exceptions;
use crate::site::Site;

#[derive(Default)]
pub struct PlayOptions<'a> {
    pub exceptions: Exceptions,
    /// A rate that was asked for holds even under software WebGL, as the default does not.
    pub min_fps: Option<f64>,
    pub allow_blank: bool,
    /// The project's files, where the page was built just now.
    pub site: Option<&'a Site>,
}
