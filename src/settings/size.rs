//! Sizes as people write them.

const UNITS: [(&[&str], u128); 7] = [
    (&["", "b", "byte", "bytes"], 1),
    (&["k", "kb"], 1_000),
    (&["m", "mb"], 1_000_000),
    (&["g", "gb"], 1_000_000_000),
    (&["ki", "kib"], 1 << 10),
    (&["mi", "mib"], 1 << 20),
    (&["gi", "gib"], 1 << 30),
];

/// Reads `35000`, `35,000`, `35k`, `13 KiB` or `1.2MB` as bytes, rounding down.
pub fn parse(text: &str) -> Result<u64, String> {
    let text = text.trim();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let not_a_size = || "expected a size, such as 35000, 35KB, 13KiB or 1.2MB".to_owned();
    let scale = UNITS.iter().find(|(names, _)| names.contains(&unit.to_lowercase().as_str())).ok_or_else(not_a_size)?.1;

    let number = number.trim_end();
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let groups: Vec<&str> = whole.split([',', '_', ' ', '\u{a0}', '\u{202f}']).collect();
    let digits = groups.concat() + fraction;
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(not_a_size());
    }
    if let [first, rest @ ..] = groups.as_slice()
        && !rest.is_empty()
        && (first.starts_with('0') || !(1..=3).contains(&first.len()) || rest.iter().any(|group| group.len() != 3))
    {
        return Err("a comma only separates thousands, as in 35,000; write a fraction with a point: 1.5MB".to_owned());
    }
    if scale == 1 && !fraction.is_empty() {
        // Three digits after a point are how some countries write thousands.
        let whole = if fraction.len() == 3 { format!("write {digits}") } else { "leave out the point".to_owned() };
        return Err(format!("bytes come whole: {whole}, or give a unit, as in {number}KB"));
    }
    let scaled = digits.parse::<u128>().ok().and_then(|digits| digits.checked_mul(scale));
    let bytes = scaled.zip(10u128.checked_pow(fraction.len() as u32)).map(|(scaled, divisor)| scaled / divisor);
    bytes.and_then(|bytes| u64::try_from(bytes).ok()).ok_or_else(|| "that size is too large".to_owned())
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn sizes_are_read_as_written() {
        let sizes = [
            ("0", 0),
            ("35000", 35_000),
            ("35,000", 35_000),
            ("35_000 bytes", 35_000),
            ("35k", 35_000),
            (" 35 KB ", 35_000),
            ("13KiB", 13_312),
            ("13 kib", 13_312),
            ("1.2MB", 1_200_000),
            ("1.005mb", 1_005_000),
            (".5MiB", 524_288),
            ("1.1KiB", 1_126),
            ("1,500 KB", 1_500_000),
        ];
        for (text, bytes) in sizes {
            assert_eq!(parse(text), Ok(bytes), "{text}");
        }
    }

    #[test]
    fn a_doubtful_size_gets_a_message() {
        let mistakes = [
            ("1,5MB", "point"),
            ("0,500MB", "point"),
            ("35,00", "thousands"),
            ("35.000", "write 35000"),
            ("35.5", "leave out the point, or give a unit, as in 35.5KB"),
            ("-1", "expected a size"),
            ("", "expected a size"),
            ("KB", "expected a size"),
            ("1.2.3k", "expected a size"),
            ("12 parsecs", "expected a size"),
            ("99999999999999999999 GB", "too large"),
        ];
        for (text, word) in mistakes {
            assert!(parse(text).is_err_and(|message| message.contains(word)), "{text}: {:?}", parse(text));
        }
    }
}
