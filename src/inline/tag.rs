//! A page as a list of its start tags, each with its place in the text.

use std::collections::BTreeMap;
use std::ops::Range;

use html5gum::{DefaultEmitter, Token, Tokenizer};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tag {
    pub name: String,
    pub attributes: BTreeMap<String, String>,
    pub is_self_closing: bool,
    pub range: Range<usize>,
    /// The text of a `<script>`, a `<style>` or a `<title>`; empty for other elements.
    pub content: Range<usize>,
    /// Where such an element ends; for another, where its start tag does.
    pub end: usize,
    /// Inside a `<template>`, where nothing runs until a script puts it on the page.
    pub is_inert: bool,
}

#[derive(Default)]
pub struct Outline {
    pub tags: Vec<Tag>,
    pub comments: Vec<Range<usize>>,
    /// The first place inside the head.
    pub head_start: usize,
    /// The last place inside the body.
    pub body_end: usize,
}

impl Outline {
    pub fn read(html: &str) -> Self {
        let mut emitter = DefaultEmitter::<usize>::new_with_span();
        emitter.naively_switch_states(true);
        let mut outline = Self::default();
        let (mut is_preamble, mut templates, mut closing) = (true, 0_usize, None);
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
            match token {
                Token::Doctype(doctype) if is_preamble => outline.head_start = doctype.span.end,
                Token::Comment(comment) => outline.comments.push(comment.span.start..comment.span.end),
                Token::String(string) if !string.trim_ascii().is_empty() => (is_preamble, closing) = (false, None),
                Token::StartTag(tag) => {
                    let (name, range) = (text(&tag.name), tag.span.start..tag.span.end);
                    is_preamble &= name == "html" || name == "head";
                    if is_preamble {
                        outline.head_start = range.end;
                    }
                    closing = None;
                    templates += usize::from(name == "template");
                    // Until its end tag comes, such an element runs to the end of the page.
                    let end = if holds_text(&name) { html.len() } else { range.end };
                    outline.tags.push(Tag {
                        attributes: tag.attributes.iter().map(|(name, value)| (text(name), text(value))).collect(),
                        is_self_closing: tag.self_closing,
                        content: range.end..end,
                        is_inert: templates > 0,
                        name,
                        range,
                        end,
                    });
                }
                Token::EndTag(tag) => match (text(&tag.name).as_str(), outline.tags.last_mut()) {
                    ("body" | "html", _) => closing = closing.or(Some(tag.span.start)),
                    ("template", _) => templates = templates.saturating_sub(1),
                    (name, Some(open)) if holds_text(name) && open.name == name && open.content.end == html.len() => {
                        (open.content.end, open.end) = (tag.span.start, tag.span.end);
                    }
                    _ => {}
                },
                _ => {}
            }
        }
        outline.body_end = closing.unwrap_or(html.len());
        outline
    }
}

fn holds_text(name: &str) -> bool {
    matches!(name, "script" | "style" | "title")
}

impl Tag {
    pub fn get(&self, attribute: &str) -> Option<&str> {
        self.attributes.get(attribute).map(String::as_str)
    }

    /// Whether the attribute holds `word`, in any letter case.
    pub fn has_word(&self, attribute: &str, word: &str) -> bool {
        self.get(attribute).is_some_and(|words| words.split_whitespace().any(|own| own.eq_ignore_ascii_case(word)))
    }

    pub fn whole(&self) -> Range<usize> {
        self.range.start..self.end
    }

    /// The start tag, as markup.
    pub fn markup(&self) -> String {
        let attributes = self.attributes.iter().map(|(name, value)| format!(" {name}=\"{}\"", escape(value)));
        format!("<{}{}{}>", self.name, attributes.collect::<String>(), if self.is_self_closing { "/" } else { "" })
    }
}

/// Makes text safe between tags and inside double quotes.
pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}
