//! CSS as text: its encoding, its addresses, and what can be left out of it.

use cssparser::{ParseError, Parser, ParserInput, Token};
use encoding_rs::Encoding;

use super::licence::is_licence;
use super::text::DEEPEST;
use crate::support::edits::Edits;

/// The encoding that a sheet's `@charset` declares.
pub fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let label = bytes.strip_prefix(b"@charset \"")?.split(|byte| *byte == b'"').next()?;
    Encoding::for_label(label).map(Encoding::output_encoding)
}

/// An address as a value.
pub fn url(address: &str) -> String {
    let mut quoted = String::new();
    let _ = cssparser::serialize_string(address, &mut quoted);
    format!("url({quoted})")
}

/// Drops indentation and all comments but licences, and rewrites no value: a script may read one back.
pub fn compact(css: &str) -> String {
    let mut gaps = Vec::new();
    find_gaps(&mut Parser::new(&mut ParserInput::new(css)), 0, &mut gaps);
    let mut edits = Edits::default();
    for Gap { range, filler } in gaps {
        let is_needless = range.start == 0 || range.end == css.len();
        edits.replace(range, if is_needless { "" } else { filler });
    }
    edits.apply(css)
}

/// A run of white space and comments, and the least that keeps its neighbours apart in the same way.
struct Gap {
    range: std::ops::Range<usize>,
    filler: &'static str,
}

fn find_gaps(parser: &mut Parser, depth: usize, gaps: &mut Vec<Gap>) {
    let mut follows_semicolon = false;
    loop {
        let start = parser.position().byte_index();
        let Ok(token) = parser.next_including_whitespace_and_comments().cloned() else { return };
        let filler = match token {
            Token::Comment(text) if is_licence(&format!("/*{text}")) => continue,
            Token::WhiteSpace(_) | Token::Comment(_) if follows_semicolon => "",
            // A line break also ends a string that lacks its quote.
            Token::WhiteSpace(space) if space.contains('\n') => "\n",
            Token::WhiteSpace(_) => " ",
            Token::Comment(_) => "/**/",
            Token::CurlyBracketBlock | Token::Function(_) | Token::ParenthesisBlock | Token::SquareBracketBlock => {
                inside(parser, |inner| (depth < DEEPEST).then(|| find_gaps(inner, depth + 1, gaps)));
                follows_semicolon = false;
                continue;
            }
            other => {
                follows_semicolon = other == Token::Semicolon;
                continue;
            }
        };
        let end = parser.position().byte_index();
        match gaps.last_mut().filter(|gap| gap.range.end == start) {
            Some(gap) if gap.filler == "/**/" => (gap.range.end, gap.filler) = (end, filler),
            Some(gap) => gap.range.end = end,
            None => gaps.push(Gap { range: start..end, filler }),
        }
    }
}

/// Reads the block that the parser has just opened, and moves past its end.
pub fn inside<T>(parser: &mut Parser, read: impl FnOnce(&mut Parser) -> T) -> T {
    let mut result = None;
    // The block's own result is an error wherever `read` leaves some of it unread.
    let _ = parser.parse_nested_block(|block| {
        result = Some(read(block));
        Ok::<_, ParseError<()>>(())
    });
    result.expect("the parser always enters the block")
}

#[cfg(test)]
mod tests {
    #[test]
    fn compacting_drops_only_what_means_nothing() {
        let css = "/* top */\n a  /* b */ :hover {\n    --t: 500ms;\n    content: '  /* é */';  top: 1/* */px }  ";
        assert_eq!(super::compact(css), "a :hover {\n--t: 500ms;content: '  /* é */';top: 1/**/px }");
        assert_eq!(super::compact("/*! Reset, MIT */ /* note */ a{}"), "/*! Reset, MIT */ a{}");
    }
}
