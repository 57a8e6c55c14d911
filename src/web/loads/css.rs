//! Loads in CSS: `url()`, and the places where a bare string is a URL.

use cssparser::{Parser, ParserInput, Token};

use super::reader::Held;
use super::{Holder, Read, Reader, Use};
use crate::web::css::inside;
use crate::web::text::{DEEPEST, TooDeep};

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

impl Reader {
    /// Reads a style sheet that is a file of its own.
    pub fn sheet(&mut self, text: &str) -> Read {
        self.held_by(Holder::Sheet, |reader| reader.css(text))
    }

    /// Reads a style sheet, a list of declarations or one value.
    pub(super) fn css(&mut self, text: &str) -> Read {
        self.css_block(&mut Parser::new(&mut ParserInput::new(text)), Context::Value, 0)
    }

    fn css_block(&mut self, parser: &mut Parser, outer: Context, depth: usize) -> Read {
        let mut context = outer;
        let mut property = None;
        loop {
            parser.skip_whitespace();
            let at = parser.position().byte_index();
            let Ok(token) = parser.next().cloned() else { return Ok(()) };
            // `url("a")` is a function around a string, where `url(a)` is one token.
            let quoted = matches!(&token, Token::Function(name) if name.eq_ignore_ascii_case("url"));
            let url = quoted.then(|| string_inside(parser)).flatten();
            let (token, range) =
                (url.map_or(token, |url| Token::UnquotedUrl(url.into())), at..parser.position().byte_index());
            let inner = match (&token, context) {
                (Token::AtKeyword(name), _) => {
                    context = if name.eq_ignore_ascii_case("import") { Context::Import } else { Context::Prelude };
                    continue;
                }
                (Token::Semicolon, _) => {
                    (context, property) = (outer, None);
                    continue;
                }
                (Token::Ident(name), Context::UrlFunction) if name.starts_with("--") => {
                    self.css_variable_url(at, Held::Variable(name.to_string()))?;
                    continue;
                }
                (Token::Ident(name), Context::Value) if name.starts_with("--") => {
                    if parser.try_parse(Parser::expect_colon).is_ok() {
                        property = Some(name.clone());
                    }
                    continue;
                }
                (Token::QuotedString(text), Context::Value) if let Some(property) = &property => {
                    self.css_variable(at, property, Held::Text(text.to_string()))?;
                    continue;
                }
                (Token::Function(name), Context::Value)
                    if let Some(property) = property.as_ref().filter(|_| name.eq_ignore_ascii_case("var")) =>
                {
                    if let Some(name) = variable_name(parser) {
                        self.css_variable(at, property, Held::Variable(name))?;
                    }
                    context
                }
                (Token::UnquotedUrl(url) | Token::QuotedString(url), Context::Import) => {
                    self.slotted(range, true, |reader| reader.address(at, "CSS @import", url, Use::Style))?;
                    context = Context::Prelude;
                    continue;
                }
                (Token::UnquotedUrl(url), Context::Value | Context::UrlFunction)
                | (Token::QuotedString(url), Context::UrlFunction) => {
                    self.slotted(range, true, |reader| reader.address(at, "CSS url()", url, Use::Reference))?;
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
                return Err(TooDeep { at, what: "CSS blocks", limit: DEEPEST });
            }
            inside(parser, |block| self.css_block(block, inner, depth + 1))?;
        }
    }

    fn css_variable(&mut self, at: usize, property: &str, value: Held) -> Read {
        let variables = &mut self.realm.css_variables;
        if variables.urls.contains(property) {
            return self.css_variable_url(at, value);
        }
        variables.held.entry(property.to_owned()).or_default().push(value);
        Ok(())
    }

    fn css_variable_url(&mut self, at: usize, value: Held) -> Read {
        let mut values = vec![value];
        while let Some(value) = values.pop() {
            match value {
                Held::Text(url) => self.address(at, "CSS image-set() with var()", &url, Use::Reference)?,
                Held::Variable(name) => {
                    values.extend(self.realm.css_variables.held.remove(&name).unwrap_or_default());
                    self.realm.css_variables.urls.insert(name);
                }
            }
        }
        Ok(())
    }
}

/// The name in the `var(` that the parser has just passed.
fn variable_name(parser: &mut Parser) -> Option<String> {
    let start = parser.state();
    let name = inside(parser, |block| block.expect_ident().ok().map(ToString::to_string));
    parser.reset(&start);
    name
}

/// Moves past the function that the parser is in, if that begins with a string.
fn string_inside(parser: &mut Parser) -> Option<String> {
    let start = parser.state();
    let string = inside(parser, |block| block.expect_string().ok().map(ToString::to_string));
    string.or_else(|| {
        parser.reset(&start);
        None
    })
}
