//! The stroke alphabet: capitals, digits and punctuation, packed at compile time into a byte for each point.

/// The glyphs from space to `Z`, on a grid with capitals from y = 0 to y = 6.
///
/// Two digits are a point's x and y. A comma lifts the pen, and `~` makes the next point one that the line only leans
/// towards.
const GLYPHS: [&str; 59] = [
    "",                                      // space
    "00 04, 06 06",                          // !
    "00 02, 20 22",                          // "
    "10 16, 30 36, 02 42, 04 44",            // #
    "",                                      // $
    "40 06, 00 01, 45 46",                   // %
    "46 ~02 ~10 ~30 ~32 ~03 ~06 ~36 43",     // &
    "00 02",                                 // '
    "20 ~03 26",                             // (
    "00 ~23 06",                             // )
    "21 25, 02 44, 42 04",                   // *
    "21 25, 03 43",                          // +
    "15 07",                                 // ,
    "03 33",                                 // -
    "06 06",                                 // .
    "30 06",                                 // /
    "20 ~00 ~06 ~46 ~40 20, 31 15",          // 0
    "01 10 16",                              // 1
    "01 ~10 ~40 ~43 06 46",                  // 2
    "00 ~40 ~42 13 ~43 ~46 06",              // 3
    "20 04 44, 32 36",                       // 4
    "40 10 03 ~42 ~46 06",                   // 5
    "30 ~01 ~06 ~46 ~42 04",                 // 6
    "00 40 16",                              // 7
    "20 ~00 ~02 ~44 ~46 ~06 ~04 ~42 ~40 20", // 8
    "41 ~30 ~00 ~04 41 36",                  // 9
    "02 02, 05 05",                          // :
    "12 12, 15 07",                          // ;
    "31 03 35",                              // <
    "02 32, 04 34",                          // =
    "01 33 05",                              // >
    "01 ~10 ~40 ~42 ~23 24, 26 26",          // ?
    "",                                      // @
    "06 20 46, 04 44",                       // A
    "00 06, 00 ~40 ~42 13 ~43 ~46 06",       // B
    "41 ~30 ~00 ~06 ~36 45",                 // C
    "00 06, 00 ~40 ~46 06",                  // D
    "30 00 06 36, 03 33",                    // E
    "30 00 06, 03 33",                       // F
    "41 ~30 ~00 ~06 ~46 43 23",              // G
    "00 06, 40 46, 03 43",                   // H
    "10 16, 00 20, 06 26",                   // I
    "30 ~36 ~06 04",                         // J
    "00 06, 40 03 46",                       // K
    "00 06 36",                              // L
    "06 10 34 50 66",                        // M
    "06 00 46 40",                           // N
    "30 ~00 ~06 ~56 ~50 20",                 // O
    "00 06, 00 ~40 ~43 04",                  // P
    "30 ~00 ~06 ~56 ~50 20, 34 57",          // Q
    "00 06, 00 ~40 ~43 03 46",               // R
    "41 ~30 ~00 ~03 ~43 ~46 ~16 05",         // S
    "00 40, 20 26",                          // T
    "00 ~06 ~46 40",                         // U
    "00 26 40",                              // V
    "00 16 32 56 60",                        // W
    "00 46, 40 06",                          // X
    "00 23, 40 23 26",                       // Y
    "00 40 06 46",                           // Z
];

/// A point's byte holds x in its lowest three bits, then y, then one of these.
const KIND: u8 = 0b1100_0000;
pub(crate) const LINE: u8 = 0;
pub(crate) const LEAN: u8 = 0b0100_0000;
pub(crate) const START: u8 = 0b1000_0000;
/// No point: the byte that ends a glyph.
const END: u8 = KIND;

/// Room for the points of the longest glyph.
const MOST_POINTS: usize = 10;

/// The glyphs, each filled out with [`END`]. Rows of one length need no index, and the filling packs to almost nothing.
static PACKED: [[u8; MOST_POINTS]; GLYPHS.len()] = {
    let (mut packed, mut glyph) = ([[END; MOST_POINTS]; GLYPHS.len()], 0);
    while glyph < GLYPHS.len() {
        let (text, mut index, mut length, mut kind) = (GLYPHS[glyph].as_bytes(), 0, 0, START);
        while index < text.len() {
            match text[index] {
                b',' => kind = START,
                b'~' => kind = LEAN,
                b' ' => {}
                x => {
                    index += 1;
                    packed[glyph][length] = kind | (text[index] - b'0') << 3 | (x - b'0');
                    length += 1;
                    kind = LINE;
                }
            }
            index += 1;
        }
        glyph += 1;
    }
    packed
};

/// A point of a glyph.
#[derive(Clone, Copy)]
pub(crate) struct Node(u8);

impl Node {
    pub fn x(self) -> f32 {
        f32::from(self.0 & 7)
    }

    pub fn y(self) -> f32 {
        f32::from(self.0 >> 3 & 7)
    }

    pub fn kind(self) -> u8 {
        self.0 & KIND
    }
}

/// The points of a character. Small letters get their capitals, and anything unknown is a space.
#[inline(always)]
pub(crate) fn glyph(character: u8) -> impl Iterator<Item = Node> {
    packed(character).iter().take_while(|&&byte| byte != END).map(|&byte| Node(byte))
}

#[inline(never)]
fn packed(character: u8) -> &'static [u8; MOST_POINTS] {
    PACKED.get(usize::from(character.to_ascii_uppercase().wrapping_sub(b' '))).unwrap_or(&PACKED[0])
}

/// Whether a character is drawn, or is a space.
pub(crate) const fn has(character: u8) -> bool {
    let index = character.to_ascii_uppercase().wrapping_sub(b' ') as usize;
    index == 0 || (index < GLYPHS.len() && !GLYPHS[index].is_empty())
}
