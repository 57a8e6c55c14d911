//! A colour, in every form that people write one. Where a form has two readings, we ask instead of guessing.

use std::fmt;

use toml::de::{DeInteger, DeValue};

use crate::support::error::nearest;

const FORMS: &str = "write a CSS colour, such as \"#e9dcc3\", \"rgb(233 220 195)\" or \"wheat\", or [233, 220, 195]";

/// Red, green, blue and alpha, in sRGB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color([u8; 4]);

#[derive(Debug)]
pub struct Mistake {
    pub what: String,
    pub fix: String,
}

fn mistake<T>(what: impl Into<String>, fix: impl Into<String>) -> Result<T, Mistake> {
    Err(Mistake { what: what.into(), fix: fix.into() })
}

/// One number of an array, and whether it was written with a point.
#[derive(Clone, Copy)]
struct Channel {
    value: f64,
    has_point: bool,
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = if self.0[3] == u8::MAX { &self.0[..3] } else { &self.0 };
        f.write_str("#")?;
        shown.iter().try_for_each(|channel| write!(f, "{channel:02x}"))
    }
}

impl Color {
    /// WCAG's contrast ratio, from 1 to 21, of this colour laid over an opaque `ground`.
    pub fn contrast_on(self, ground: Self) -> f64 {
        let alpha = f64::from(self.0[3]) / 255.0;
        let seen = [0, 1, 2].map(|at| f64::from(self.0[at]) * alpha + f64::from(ground.0[at]) * (1.0 - alpha));
        let [one, other] = [seen, [0, 1, 2].map(|at| f64::from(ground.0[at]))].map(|rgb| luminance(rgb) + 0.05);
        one.max(other) / one.min(other)
    }

    /// Whether white shows better on it than black.
    pub fn is_dark(self) -> bool {
        Self([255; 4]).contrast_on(self) > Self([0, 0, 0, 255]).contrast_on(self)
    }

    pub fn from_toml(value: &DeValue) -> Result<Self, Mistake> {
        match value {
            DeValue::String(text) => Self::from_text(text),
            DeValue::Integer(integer) => Self::from_integer(integer),
            DeValue::Array(items) => {
                let channels: Option<Vec<_>> = items.iter().map(|item| Channel::from_toml(item.get_ref())).collect();
                channels.map_or_else(|| mistake("expected numbers", FORMS), |channels| Self::from_channels(&channels))
            }
            other => mistake(format!("expected a colour, found this {}", other.type_str()), FORMS),
        }
    }

    pub fn from_text(text: &str) -> Result<Self, Mistake> {
        // A value copied out of a style sheet often brings its semicolon.
        let text = text.trim().trim_end_matches(';').trim_end().to_lowercase();
        if let Some(digits) = text.strip_prefix("0x") {
            return Self::from_hex_number(digits);
        }
        let numbers = text.split([',', ' ']).filter(|number| !number.is_empty()).map(Channel::from_text);
        if let Some(channels) = numbers.collect::<Option<Vec<_>>>().filter(|channels| channels.len() > 1) {
            return Self::from_channels(&channels);
        }
        let as_one_word =
            || csscolorparser::NAMED_COLORS.keys().find(|name| name.as_str() == text.replace([' ', '-', '_'], ""));
        match csscolorparser::parse(as_one_word().map_or(text.as_str(), |name| name.as_str())) {
            Ok(color) if color.to_array().iter().all(|channel| channel.is_finite()) => {
                Ok(Self(color.clamp().to_rgba8()))
            }
            Ok(_) => mistake("a number here is not finite", FORMS),
            Err(_)
                if text.starts_with('#') || (!text.is_empty() && text.bytes().all(|byte| byte.is_ascii_hexdigit())) =>
            {
                mistake(
                    "not a hex colour",
                    "a hex colour has 3, 4, 6 or 8 digits from 0 to 9 and a to f, as in \"#e9dcc3\"",
                )
            }
            Err(_) => match nearest(&text, csscolorparser::NAMED_COLORS.keys().map(|name| name.as_str())) {
                Some(near) => mistake("not a colour's name", format!("did you mean \"{near}\"?")),
                None => mistake("not a CSS colour", FORMS),
            },
        }
    }

    fn from_integer(integer: &DeInteger) -> Result<Self, Mistake> {
        let digits = integer.as_str();
        if integer.radix() == 16 {
            return Self::from_hex_number(digits);
        }
        match u32::from_str_radix(digits, integer.radix()) {
            Ok(number) if integer.radix() == 10 && [3, 6].contains(&digits.len()) => mistake(
                "this could be hex or decimal",
                format!("write \"#{digits}\" for hex, or 0x{number:06x} for this number"),
            ),
            Ok(number @ ..=0xff_ffff) => Ok(Self((number << 8 | 0xff).to_be_bytes())),
            _ => mistake("out of range", "a colour as a number runs from 0x000000 to 0xffffff"),
        }
    }

    /// `0xRRGGBB`, with or without its leading zeros, or `0xRRGGBBAA`.
    fn from_hex_number(digits: &str) -> Result<Self, Mistake> {
        match (u32::from_str_radix(digits, 16), digits.len()) {
            (Ok(number), 3) if number > 0 => {
                mistake("this could be CSS shorthand or a number", format!("write \"#{digits}\", or 0x{number:06x}"))
            }
            (Ok(number), ..=6) => Ok(Self((number << 8 | 0xff).to_be_bytes())),
            (Ok(number), 8) => Ok(Self(number.to_be_bytes())),
            _ => mistake("not a hex colour", "write six hex digits, or eight with the alpha last: 0xe9dcc3"),
        }
    }

    /// Three or four numbers: 0 to 255, or 0.0 to 1.0.
    fn from_channels(channels: &[Channel]) -> Result<Self, Mistake> {
        let (3 | 4) = channels.len() else {
            return mistake("expected 3 or 4 numbers", "write red, green, blue and perhaps alpha: [233, 220, 195]");
        };
        if !channels.iter().all(|channel| (0.0..=255.0).contains(&channel.value)) {
            return mistake("a number is out of range", "each runs from 0 to 255, or from 0.0 to 1.0");
        }
        let (rgb, alpha) = channels.split_at(3);
        let within_one = rgb.iter().all(|channel| channel.value <= 1.0);
        let fractions = within_one && channels.iter().any(|channel| channel.has_point);
        if within_one && !fractions && rgb.iter().any(|channel| channel.value == 1.0) {
            return mistake("1 could be full or almost nothing", "write 1.0 or 255 for full, or use hex: \"#010101\"");
        }
        let alpha = match alpha.first() {
            None => 255.0,
            Some(alpha) if alpha.value <= 1.0 && (alpha.has_point || fractions) => alpha.value * 255.0,
            Some(alpha) if alpha.value == 1.0 => {
                return mistake("an alpha of 1 could be opaque or almost clear", "write 1.0 or 255 for opaque");
            }
            Some(alpha) => alpha.value,
        };
        let scale = if fractions { 255.0 } else { 1.0 };
        Ok(Self(
            [rgb[0].value * scale, rgb[1].value * scale, rgb[2].value * scale, alpha].map(|value| value.round() as u8),
        ))
    }
}

fn luminance(rgb: [f64; 3]) -> f64 {
    let linear = |value: f64| if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) };
    let [red, green, blue] = rgb.map(|channel| linear(channel / 255.0));
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

impl Channel {
    fn from_toml(value: &DeValue) -> Option<Self> {
        match value {
            DeValue::Integer(integer) => {
                let value = i64::from_str_radix(integer.as_str(), integer.radix()).ok()? as f64;
                Some(Self { value, has_point: false })
            }
            DeValue::Float(float) => Some(Self { value: float.as_str().parse().ok()?, has_point: true }),
            _ => None,
        }
    }

    fn from_text(text: &str) -> Option<Self> {
        Some(Self { value: text.parse().ok()?, has_point: text.contains('.') })
    }
}
