//! Lettering, and text built without `core::fmt`.

use crate::alphabet::{self, LEAN, START, glyph};
use crate::math::{Rng, Vec2, max, vec2};
use crate::{Color, Kit, Material};

/// A capital's height on the alphabet's grid.
const GRID_HEIGHT: f32 = 6.0;
/// Letters are a little narrower than their grid.
const NARROWING: f32 = 0.88;
pub(crate) const LABEL_SIZE: f32 = 7.0;
const TEXT_CAPACITY: usize = 95;
/// From one line to the next, in capitals.
const LINE_PITCH: f32 = 1.7;

/// Which part of a text lies at the point given for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// Its left end.
    Left,
    /// Its middle.
    Center,
    /// Its right end.
    Right,
}

/// The room between letters, on the grid.
const GAP: f32 = 1.7;

/// How far a character moves the pen, on the grid.
fn advance(character: u8) -> f32 {
    glyph(character).fold(if character == b' ' { 1.5 } else { 0.0 }, |width, node| max(width, node.x())) + GAP
}

/// How wide [`Kit::text`] draws a text whose capitals are `size` tall.
pub fn text_width(text: &str, size: f32) -> f32 {
    max(text.bytes().map(advance).sum::<f32>() - GAP, 0.0) * size * (NARROWING / GRID_HEIGHT)
}

/// A text that the alphabet can draw in full, with any line breaks.
///
/// ```
/// const HINT: &str = stickfight_kit::letters!("Ready?\nGo!");
/// ```
///
/// One that would have a gap does not compile:
///
/// ```compile_fail,E0080
/// let price = stickfight_kit::letters!("$5");
/// ```
#[macro_export]
macro_rules! letters {
    ($text:expr) => {{
        const CHECKED_LETTERS: &str = $crate::internal::known_letters($text);
        CHECKED_LETTERS
    }};
}

/// What [`letters!`](crate::letters) calls.
pub const fn known_letters(text: &str) -> &str {
    let mut rest = text.as_bytes();
    while let [character, after @ ..] = rest {
        assert!(
            *character == b'\n' || alphabet::has(*character),
            "the alphabet has only A to Z, the digits and ! \" # % & ' ( ) * + , - . / : ; < = > ?"
        );
        rest = after;
    }
    text
}

impl Kit {
    /// Letters a [`text`](Self::text) that has line breaks: its first line at `at`, and each other 1.7 `size` lower.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn lines(&mut self, text: &str, mut at: Vec2, size: f32, color: Color, align: Align) {
        // `str::lines` would link a searcher and a panic.
        let mut start = 0;
        for (end, byte) in text.bytes().chain(*b"\n").enumerate() {
            if byte == b'\n' {
                self.text(text.get(start..end).unwrap_or_default(), at, size, color, align);
                (start, at.y) = (end + 1, at.y + size * LINE_PITCH);
            }
        }
    }

    /// A few words in ink on a strip of paper, which read over any picture. They are 7 tall, and centred on `at`.
    pub fn label(&mut self, text: &str, at: Vec2) {
        let half = text_width(text, LABEL_SIZE) * 0.5 - 2.0;
        let material = self.material();
        let strip = self.capsule(vec2(at.x - half, at.y), vec2(at.x + half, at.y), 9.0, 0);
        match material {
            Material::Felt => strip.solid(Color::PAPER),
            Material::Pen => {
                strip.wash(Color::PAPER);
                self.stroke_outline(1.0, Color::INK, 100.0);
            }
        }
        self.text(text, at, LABEL_SIZE, Color::INK, Align::Center);
    }

    /// Letters one line in ballpoint or thread, in capitals `size` tall whose middle is at the height of `at`.
    ///
    /// The alphabet has A to Z, the digits and `! " # % & ' ( ) * + , - . / : ; < = > ?`. Small letters are drawn as
    /// capitals, and anything else as a gap, which a debug build reports and [`letters!`](crate::letters) prevents.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn text(&mut self, text: &str, at: Vec2, size: f32, color: Color, align: Align) {
        #[cfg(debug_assertions)]
        match text.chars().find(|&character| !u8::try_from(character).is_ok_and(alphabet::has)) {
            Some('\n') => crate::debug::mistake(format_args!("`text` draws one line: use `lines` for a line break")),
            Some(missing) => {
                crate::debug::mistake(format_args!("the alphabet has no {missing:?}, so it is drawn as a gap"))
            }
            None => {}
        }
        #[cfg(not(target_arch = "wasm32"))]
        self.host.lettering.push(text.into());
        let unit = size / GRID_HEIGHT;
        let mut left = at.x - text_width(text, size) * 0.5 * f32::from(align as u8);
        self.outline.clear(text.len() as u32);
        for (place, character) in (0..).zip(text.bytes()) {
            // No two letters lean alike or sit quite on the line.
            let mut rng = Rng::new(place << 8 | u32::from(character));
            let (slant, sag, tall) = (rng.range(0.03, 0.15), rng.range(-0.2, 0.2), rng.range(0.94, 1.06));
            let (tilt, mut leaning) = (rng.range(-0.12, 0.02), None);
            for node in glyph(character) {
                let y = (node.y() - GRID_HEIGHT / 2.0) * tall + sag + (node.x() - 2.0) * tilt;
                let point = self.to_view(vec2(left, at.y) + vec2(node.x() * NARROWING - y * slant, y) * unit);
                let leans = node.kind() == LEAN;
                match leaning {
                    Some(control) => self.outline.bend(control, if leans { point.lerp(control, 0.5) } else { point }),
                    // The nudge makes a dot of a line that ends where it starts.
                    None if !leans => {
                        self.outline.push(point + vec2(0.0, node.kind() as f32 / -256.0), node.kind() != START)
                    }
                    None => {}
                }
                leaning = leans.then_some(point);
            }
            left += advance(character) * NARROWING * unit;
        }
        #[cfg(not(target_arch = "wasm32"))]
        self.host.lettering_boxes.push(crate::math::Rect { top_left: self.outline.low, size: self.outline.size() });
        let height = size * self.zoom();
        self.stroke_outline(
            0.6 + height * if self.material() == Material::Felt { 0.11 } else { 0.085 },
            color,
            height * 0.9,
        );
    }
}

/// A short text put together from words and numbers. What does not fit in 95 bytes is left out.
///
/// ```
/// use stickfight_kit::Text;
/// let mut heading = Text::new("PAGE ");
/// heading.number(3).push(" OF ").number(10);
/// assert_eq!(&*heading, "PAGE 3 OF 10");
/// ```
#[derive(Clone, Copy)]
pub struct Text {
    length: u8,
    bytes: [u8; TEXT_CAPACITY],
}

impl Text {
    /// Starts a text.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn new(start: &str) -> Self {
        let mut text = Self { length: 0, bytes: [0; TEXT_CAPACITY] };
        text.push(start);
        text
    }

    /// Adds words. Only ASCII is kept.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn push(&mut self, words: &str) -> &mut Self {
        #[cfg(debug_assertions)]
        if let Some(lost) = words.chars().find(|character| !character.is_ascii()) {
            crate::debug::mistake(format_args!("a `Text` keeps only ASCII, so {lost:?} is left out"));
        }
        words.bytes().for_each(|byte| self.push_byte(byte));
        self
    }

    /// Adds a number in decimal.
    pub fn number(&mut self, number: i32) -> &mut Self {
        if number < 0 {
            self.push_byte(b'-');
        }
        self.push_digits(number.unsigned_abs());
        self
    }

    /// Adds a number with zeros before it, to make at least `digits` digits: `007`, or the `05` of `1:05`.
    pub fn padded(&mut self, number: i32, digits: u8) -> &mut Self {
        if number < 0 {
            self.push_byte(b'-');
        }
        let mut rest = number.unsigned_abs();
        for _ in 1..digits {
            rest /= 10;
            if rest == 0 {
                self.push_byte(b'0');
            }
        }
        self.push_digits(number.unsigned_abs());
        self
    }

    fn push_digits(&mut self, number: u32) {
        if number > 9 {
            self.push_digits(number / 10);
        }
        self.push_byte(b'0' + (number % 10) as u8);
    }

    pub(crate) fn push_byte(&mut self, byte: u8) {
        if let Some(slot) = self.bytes.get_mut(usize::from(self.length))
            && byte.is_ascii()
        {
            *slot = byte;
            self.length += 1;
        }
    }
}

impl core::ops::Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        let bytes = self.bytes.get(..usize::from(self.length)).unwrap_or_default();
        // SAFETY: `push_byte` lets in nothing but ASCII. Checking again would link a UTF-8 validator.
        unsafe { core::str::from_utf8_unchecked(bytes) }
    }
}
