//! Bytes as ASCII text that can stand in a `<script>`.
//!
//! The *dense* encoding spends a character on seven bits, low bits first. Three characters cannot be used: a parser
//! replaces NUL and CR, and `<` can end the element. Where the next six bits spell one of those, only the six are
//! written, with the seventh set. That comes to 1.15 characters a byte. Line feeds are safe, since a parser turns
//! whatever git has made of them back.

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD as BASE64;

use super::format::Damage;
use crate::settings::Encoding;

const SEVENTH_BIT: u8 = 0x40;

fn holds_six_bits(character: u8) -> bool {
    matches!(character & !SEVENTH_BIT, b'\0' | b'\r' | b'<')
}

/// Adds `bytes` to `text`.
pub fn encode(encoding: Encoding, bytes: &[u8], text: &mut String) {
    if encoding == Encoding::Base64 {
        return BASE64.encode_string(bytes, text);
    }
    let (mut bits, mut count) = (0_u32, 0_i32);
    let mut bytes = bytes.iter();
    loop {
        if count < 7 {
            match bytes.next() {
                Some(&byte) => (bits, count) = (bits | u32::from(byte) << count, count + 8),
                None if count <= 0 => return,
                None => {}
            }
        }
        let seven = bits as u8 & 0x7f;
        let (character, width) = if holds_six_bits(seven) { (seven | SEVENTH_BIT, 6) } else { (seven, 7) };
        text.push(character.into());
        (bits, count) = (bits >> width, count - width);
    }
}

/// Reads as the loader does.
pub fn decode(encoding: Encoding, text: &str) -> Result<Vec<u8>, Damage> {
    if encoding == Encoding::Base64 {
        // A browser forgives white space and padding, which is slower to read.
        let forgiving = |_| data_url::forgiving_base64::decode_to_vec(text.as_bytes());
        return BASE64.decode(text).or_else(forgiving).map_err(|_| "it is not base64");
    }
    if !text.is_ascii() {
        return Err("it is not ASCII");
    }
    let (mut bits, mut count) = (0_u32, 0);
    let mut bytes = Vec::with_capacity(text.len() / 8 * 7 + 7);
    for character in text.bytes() {
        let width = if holds_six_bits(character) { 6 } else { 7 };
        (bits, count) = (bits | u32::from(character & ((1 << width) - 1)) << count, count + width);
        if count >= 8 {
            bytes.push(bits as u8);
            (bits, count) = (bits >> 8, count - 8);
        }
    }
    Ok(bytes)
}

/// About how many characters `bytes` compressed bytes take.
pub fn length(encoding: Encoding, bytes: usize) -> usize {
    match encoding {
        Encoding::Base64 => bytes * 4 / 3,
        Encoding::Dense => bytes * 23 / 20,
    }
}
