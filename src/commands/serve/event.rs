//! What the thread that measures pages is told.

use crate::commands::assemble::Game;
use crate::commands::plan::Plan;

/// A build whose page is being served, and whose true size is still to be found.
pub struct Unmeasured {
    pub number: u64,
    /// `None` where it must be compiled again, in the profile of a build.
    pub game: Option<Game>,
    /// Whether that takes minutes, and so waits until someone asks.
    pub waits: bool,
    pub plan: Plan,
}

pub enum Event {
    Built(Box<Unmeasured>),
    /// Someone has asked for the size.
    Asked,
}
