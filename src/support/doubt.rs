//! What a stage has seen that may keep a game from starting, and that only starting it can settle.

#[derive(Clone, Debug)]
pub struct Doubt {
    /// To follow "since".
    pub cause: String,
    pub sign: Sign,
}

/// How a doubt is borne out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sign {
    /// The game asks for a file, and does not get it. The remedy depends on the file.
    MissingFile,
    /// The game stops.
    Stop { remedy: &'static str },
    /// The game stops, or does nothing at all to the page.
    Idleness { remedy: &'static str },
}

impl Doubt {
    pub fn remedy(&self) -> Option<&'static str> {
        match self.sign {
            Sign::MissingFile => None,
            Sign::Stop { remedy } | Sign::Idleness { remedy } => Some(remedy),
        }
    }
}
