//! What the thread that measures pages is told.

pub enum Event {
    /// A save has begun another build.
    Changed,
    /// A page is being served, whose true size is still to be found. If it `waits`, that is only done when someone asks.
    Built { page_id: String, waits: bool },
    /// Someone has asked for the size.
    Asked,
}
