//! The text in a module's data. Rust's strings have no terminators and lie end to end, so a string is known only by where
//! it begins: at an address that the code or the data holds.

use std::collections::BTreeSet;

use wasmparser::{DataKind, Operator, Parser, Payload};

use crate::web::address::HOLE;

/// No path is longer.
const LONGEST: usize = 200;
/// A module's tables spell text this short by chance, such as `db/`. It is a string only if something points at it.
const LONGEST_BY_CHANCE: usize = 4;

pub struct ModuleStrings {
    /// The data segments, laid out as in memory from the first one's address.
    pub data: Vec<u8>,
    /// For each byte, whether something points at it.
    is_pointed_at: Vec<bool>,
}

impl ModuleStrings {
    pub fn read(module: &[u8]) -> Self {
        let (mut segments, mut constants) = (Vec::new(), Vec::new());
        for payload in Parser::new(0).parse_all(module).map_while(Result::ok) {
            match payload {
                Payload::DataSection(section) => segments.extend(section.into_iter().flatten().map(|segment| {
                    let offset = match segment.kind {
                        DataKind::Active { offset_expr, .. } => offset_expr.get_operators_reader().read().ok(),
                        DataKind::Passive => None,
                    };
                    (offset.as_ref().and_then(constant), segment.data)
                })),
                Payload::CodeSectionEntry(body) => {
                    let operators = body.get_operators_reader().into_iter().flatten().map_while(Result::ok);
                    constants.extend(operators.filter_map(|operator| constant(&operator)));
                }
                _ => {}
            }
        }

        // Segments are laid end to end, with a zero between them, and `places` maps their addresses to that.
        let (mut data, mut places) = (Vec::new(), Vec::new());
        for (address, bytes) in segments {
            if let Some(address) = address {
                places.push((address, data.len(), bytes.len()));
                let words = bytes.get(address.wrapping_neg() % 4..).unwrap_or_default().as_chunks().0;
                constants.extend(words.iter().map(|word| u32::from_le_bytes(*word) as usize));
            }
            data.extend_from_slice(bytes);
            data.push(0);
        }
        places.sort_unstable();
        let mut is_pointed_at = vec![false; data.len()];
        for constant in constants {
            let before = &places[..places.partition_point(|(address, ..)| *address <= constant)];
            if let Some((address, start, _)) = before.last().filter(|(address, _, length)| constant - address < *length)
            {
                is_pointed_at[start + constant - address] = true;
            }
        }
        Self { data, is_pointed_at }
    }

    /// Whether a string may begin here.
    pub fn begins_at(&self, at: usize) -> bool {
        self.is_pointed_at[at] || at == 0 || matches!(self.data[at - 1], ..b' ' | b'"' | b'\'')
    }

    /// The absolute addresses among the strings.
    pub fn addresses(&self) -> BTreeSet<String> {
        let address = |at: usize| {
            let is_inside = |(index, byte): &(usize, &u8)| {
                byte.is_ascii_graphic()
                    && !b"\"'<>()`".contains(byte)
                    && (*index == 0 || !self.is_pointed_at[at + index])
            };
            self.data[at..].iter().enumerate().take_while(is_inside).map(|(_, byte)| char::from(*byte)).collect()
        };
        ["http://", "https://"]
            .iter()
            .flat_map(|scheme| memchr::memmem::find_iter(&self.data, scheme))
            .map(address)
            .collect()
    }

    /// The strings that could be a path or a part of one. Those of `format!` have a hole for each argument.
    pub fn paths(&self) -> BTreeSet<String> {
        let mut paths = BTreeSet::new();
        for at in (0..self.data.len()).filter(|at| self.begins_at(*at)) {
            let rest = &self.data[at..self.data.len().min(at + LONGEST)];
            if self.is_pointed_at[at] {
                paths.extend(format_template(rest));
            }
            let is_inside =
                |(index, byte): &(usize, &u8)| is_of_a_path(**byte) && (*index == 0 || !self.is_pointed_at[at + index]);
            let length = rest.iter().enumerate().take_while(is_inside).count();
            // A piece of a template is read with the rest of it.
            let is_piece = at > 0
                && usize::from(self.data[at - 1]) == length
                && rest.get(length).is_some_and(|next| *next >= 0xc0);
            // In a large module, one letter and a slash are found even there.
            let is_chance =
                matches!(rest[..length], [_, b'/' | b'\\']) || (length <= LONGEST_BY_CHANCE && !self.is_pointed_at[at]);
            if length > 1 && !is_piece && !is_chance {
                paths.insert(String::from_utf8_lossy(&rest[..length]).into_owned());
            }
        }
        paths
    }
}

/// The address that an instruction may hold.
fn constant(operator: &Operator) -> Option<usize> {
    match operator {
        Operator::I32Const { value } => Some(*value as u32 as usize),
        _ => None,
    }
}

fn is_of_a_path(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"/\\._-+@~".contains(&byte)
}

/// Since Rust 1.93, `format!` keeps its text as pieces that each follow their length, and as placeholders whose first
/// byte has its top two bits set and says which options follow. A zero ends it.
fn format_template(mut bytes: &[u8]) -> Option<String> {
    let mut text = String::new();
    loop {
        match *bytes.split_off_first()? {
            0 => return Some(text).filter(|text| text.contains(HOLE)),
            length @ ..0x80 => text += str::from_utf8(bytes.split_off(..usize::from(length))?).ok()?,
            options @ 0xc0.. => {
                let sizes = [4, 2, 2, 2].into_iter().enumerate().filter(|(bit, _)| options >> bit & 1 == 1);
                bytes.split_off(..sizes.map(|(_, size)| size).sum::<usize>())?;
                text.push(HOLE);
            }
            _ => return None,
        }
    }
}
