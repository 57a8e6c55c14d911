//! Files that are stored, and unpacked, together.

use serde::{Deserialize, Serialize};

use super::restore::Restorer;

/// What a page must do to a file's stored bytes. The numbers are those of the catalogue and of `decoder.rs`.
pub mod form {
    pub const AS_IT_IS: u8 = 0;
    pub const PICTURE: u8 = 1;
    pub const SOUND: u8 = 2;
    pub const DIFFERENCES: u8 = 3;
}

/// A block's length; its length once unpacked, or 0 if it is not packed by LZMA; and what it then holds, in order.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Block(pub usize, pub usize, pub Vec<Entry>);

/// A form, its length, the length of the file that it gives, and that file's names.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry(pub u8, pub usize, pub usize, pub Vec<String>);

/// No block unpacks to more, and no file is restored to more.
pub const MOST_UNPACKED: usize = 80_000_000;

pub fn restorer() -> Box<Restorer> {
    // SAFETY: a restorer is made of numbers, and begins as all zeros. It is too large to be built on the stack.
    unsafe { Box::<Restorer>::new_zeroed().assume_init() }
}

impl Block {
    /// Passes on each entry, with its form and with how much of `bytes` leads up to its end.
    pub fn open(&self, bytes: &[u8], mut each: impl FnMut(&Entry, &[u8], usize) -> Option<()>) -> Option<()> {
        let Self(_, unpacked_length, entries) = self;
        let (mut restorer, mut end) = (restorer(), 0_usize);
        let mut unpacked = vec![0; Some(*unpacked_length).filter(|length| *length <= MOST_UNPACKED)?];
        for (number, entry) in entries.iter().enumerate() {
            let start = end;
            end = end.checked_add(entry.1)?;
            if unpacked.is_empty() {
                each(entry, bytes.get(start..end)?, end)?;
            } else {
                restorer.unpack(bytes, &mut unpacked, number == 0, end)?;
                each(entry, unpacked.get(start..end)?, restorer.lzma.read.min(bytes.len()))?;
            }
        }
        Some(())
    }
}

impl Entry {
    pub fn restore<'a>(&self, stored: &'a [u8]) -> Option<std::borrow::Cow<'a, [u8]>> {
        let restore = match self.0 {
            form::AS_IT_IS => return Some(stored.into()),
            form::PICTURE => Restorer::picture,
            form::SOUND => Restorer::sound,
            form::DIFFERENCES => Restorer::sums,
            _ => return None,
        };
        let mut file = vec![0; Some(self.2).filter(|length| *length <= MOST_UNPACKED)?];
        restore(&mut restorer(), stored, &mut file).map(|()| file.into())
    }
}
