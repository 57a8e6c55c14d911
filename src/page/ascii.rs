//! Makes a page ASCII, so that no server's charset can damage it.

use std::fmt::Write;

use html5gum::{DefaultEmitter, Token, Tokenizer};

/// Escapes every other character in the way that its place calls for. This must follow minifying, which decodes entities.
pub fn escape(html: &str) -> String {
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);

    let mut escaped = String::with_capacity(html.len());
    let mut done = 0;
    let mut language = Language::Markup;
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        let (end, next) = match token {
            Token::StartTag(tag) if *tag.name == b"script" => (tag.span.end, Language::Script),
            Token::StartTag(tag) if *tag.name == b"style" => (tag.span.end, Language::Style),
            Token::EndTag(tag) => (tag.span.end, Language::Markup),
            _ => continue,
        };
        language.write(&html[done..end], &mut escaped);
        (done, language) = (end, next);
    }
    language.write(&html[done..], &mut escaped);
    escaped
}

#[derive(Clone, Copy)]
enum Language {
    Markup,
    Script,
    Style,
}

impl Language {
    fn write(self, text: &str, out: &mut String) {
        for character in text.chars() {
            let _ = match self {
                _ if character.is_ascii() => out.write_char(character),
                Self::Markup => write!(out, "&#{};", u32::from(character)),
                Self::Style => write!(out, "\\{:x} ", u32::from(character)),
                Self::Script => {
                    character.encode_utf16(&mut [0; 2]).iter().try_for_each(|unit| write!(out, "\\u{unit:04x}"))
                }
            };
        }
    }
}
