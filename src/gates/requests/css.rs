//! Requests in CSS: `url()`, and the places where a bare string is a URL.

use cssparser::{ParseError, Parser, ParserInput, Token};

use super::address::Use;
use super::scan::Scan;
use super::{DEEPEST, Refusal, Scanned};

/// What a token means where it stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Context {
    Value,
    /// Just after `@import`.
    Import,
    /// Inside a function that takes its URL as a string.
    UrlFunction,
    /// The head of any other at-rule, where a URL is a name or a test and is not loaded.
    Prelude,
}

impl Scan<'_> {
    /// Reads a style sheet, a list of declarations or one value.
    pub fn css(&mut self, text: &str) -> Scanned {
        self.css_block(&mut Parser::new(&mut ParserInput::new(text)), Context::Value, 0)
    }

    fn css_block(&mut self, parser: &mut Parser, outer: Context, depth: usize) -> Scanned {
        let mut context = outer;
        loop {
            parser.skip_whitespace();
            let at = parser.position().byte_index();
            let Ok(token) = parser.next().cloned() else { return Ok(()) };
            let inner = match (&token, context) {
                (Token::AtKeyword(name), _) => {
                    context = if name.eq_ignore_ascii_case("import") { Context::Import } else { Context::Prelude };
                    continue;
                }
                (Token::Semicolon, _) => {
                    context = outer;
                    continue;
                }
                (Token::UnquotedUrl(url) | Token::QuotedString(url), Context::Import) => {
                    self.address(at, "CSS @import", url, Use::Style)?;
                    context = Context::Prelude;
                    continue;
                }
                (Token::UnquotedUrl(url), Context::Value | Context::UrlFunction)
                | (Token::QuotedString(url), Context::UrlFunction) => {
                    self.address(at, "CSS url()", url, Use::Reference)?;
                    continue;
                }
                (Token::CurlyBracketBlock, _) => {
                    context = outer;
                    Context::Value
                }
                (Token::Function(_), Context::Import) => std::mem::replace(&mut context, Context::Prelude),
                (Token::Function(_) | Token::ParenthesisBlock | Token::SquareBracketBlock, Context::Prelude) => context,
                (Token::Function(name), _) => match name.to_ascii_lowercase().as_str() {
                    "url" | "src" | "image" | "image-set" | "-webkit-image-set" => Context::UrlFunction,
                    // Their fallbacks stand where they do.
                    "var" | "env" | "if" => context,
                    _ => Context::Value,
                },
                (Token::ParenthesisBlock | Token::SquareBracketBlock, _) => Context::Value,
                _ => continue,
            };
            if depth == DEEPEST {
                return Err(Refusal::too_deep(at, "CSS blocks", DEEPEST));
            }
            let mut scanned = Ok(());
            let _ = parser.parse_nested_block(|block| {
                scanned = self.css_block(block, inner, depth + 1);
                Ok::<_, ParseError<()>>(())
            });
            scanned?;
        }
    }
}
