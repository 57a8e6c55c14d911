//! A parsed page, and its elements.

use std::ops::Range;

use encoding_rs::Encoding;

use crate::web::js::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Html,
    /// An SVG or XHTML document of its own: no raw text, and prefixes on names.
    Xml,
}

#[derive(Clone, Debug, Default)]
pub struct Document {
    /// In the order of the text.
    pub elements: Vec<Element>,
    pub comments: Vec<Range<usize>>,
    /// The first place inside the head.
    pub head_start: usize,
    /// The last place inside the body.
    pub body_end: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Element {
    /// In lower case, as are the names of its attributes.
    pub name: String,
    pub attributes: Vec<Attribute>,
    pub is_self_closing: bool,
    /// Where its start tag stands.
    pub tag: Range<usize>,
    /// The text of an element that holds no markup, such as a `<script>` or a `<title>`; empty for others.
    pub text: String,
    /// Where that text stands, perhaps with escapes.
    pub content: Range<usize>,
    /// Where such an element ends; for another, where its start tag does.
    pub end: usize,
    pub in_head: bool,
    /// Inside a `<template>`, where nothing loads or runs until a script takes it out.
    pub in_template: bool,
    /// Inside a `<noscript>`, which is only text where scripts run.
    pub in_noscript: bool,
    /// Of SVG or MathML, or in an XML document.
    pub is_foreign: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Attribute {
    pub name: String,
    pub at: usize,
    pub value: String,
    pub value_at: usize,
}

impl Document {
    /// The elements that are part of the page as it loads.
    pub fn live(&self) -> impl Iterator<Item = &Element> {
        self.elements.iter().filter(|element| !element.is_inert())
    }

    pub fn by_id(&self, id: &str) -> Option<&Element> {
        self.live().find(|element| element.get("id") == Some(id))
    }
}

impl Element {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|attribute| attribute.name == name).map(|attribute| attribute.value.as_str())
    }

    /// Whether the attribute holds `word` among others, in any letter case.
    pub fn has_word(&self, name: &str, word: &str) -> bool {
        self.get(name).is_some_and(|words| words.split_ascii_whitespace().any(|own| own.eq_ignore_ascii_case(word)))
    }

    pub fn set(&mut self, name: &str, value: impl Into<String>) {
        match self.attributes.iter_mut().find(|attribute| attribute.name == name) {
            Some(attribute) => attribute.value = value.into(),
            None => {
                self.attributes.push(Attribute { name: name.to_owned(), value: value.into(), ..Attribute::default() })
            }
        }
    }

    pub fn remove(&mut self, name: &str) -> Option<String> {
        let index = self.attributes.iter().position(|attribute| attribute.name == name)?;
        Some(self.attributes.remove(index).value)
    }

    pub fn is_inert(&self) -> bool {
        self.in_template || self.in_noscript
    }

    /// Its `type`, in lower case.
    pub fn media_type(&self) -> String {
        self.get("type").unwrap_or_default().trim().to_ascii_lowercase()
    }

    /// How a `<script>` runs. `None` for a block of data, which the browser neither loads nor runs.
    pub fn script_kind(&self) -> Option<Kind> {
        let language = self.get("language").filter(|language| !language.is_empty() && self.get("type").is_none());
        let kind = language.map_or_else(|| self.media_type(), |name| format!("text/{}", name.to_ascii_lowercase()));
        let is_classic = match kind.split_once('/') {
            Some(("text" | "application", "javascript" | "ecmascript" | "x-javascript" | "x-ecmascript")) => true,
            Some(("text", "jscript" | "livescript")) => true,
            Some(("text", name)) => matches!(name.strip_prefix("javascript1.").map(str::as_bytes), Some([b'0'..=b'5'])),
            _ => kind.is_empty(),
        };
        let kind = is_classic.then_some(Kind::Classic).or((kind == "module").then_some(Kind::Module));
        kind.filter(|_| self.name == "script")
    }

    /// The address of a `<script>` that is not inline.
    pub fn script_address(&self) -> Option<&str> {
        if self.is_foreign { self.get("href").or(self.get("xlink:href")) } else { self.get("src") }
    }

    /// Whether it is a `<style>` whose text the browser reads as CSS.
    pub fn is_style(&self) -> bool {
        self.name == "style" && matches!(self.media_type().as_str(), "" | "text/css")
    }

    /// Whether it is a `<link>` to a style sheet, or one that is loaded as a hint and then made into that.
    pub fn is_style_link(&self) -> bool {
        let becomes_one =
            self.has_word("as", "style") && self.get("onload").is_some_and(|code| code.contains("stylesheet"));
        self.name == "link" && (self.has_word("rel", "stylesheet") || becomes_one)
    }

    pub fn whole(&self) -> Range<usize> {
        self.tag.start..self.end
    }

    /// The start tag, as markup.
    pub fn start_tag(&self) -> String {
        let attributes =
            self.attributes.iter().map(|Attribute { name, value, .. }| format!(" {name}=\"{}\"", escape(value)));
        format!("<{}{}{}>", self.name, attributes.collect::<String>(), if self.is_self_closing { "/" } else { "" })
    }

    /// The encoding that a `<meta>` names.
    pub fn charset(&self) -> Option<&'static Encoding> {
        if self.name != "meta" {
            return None;
        }
        if let Some(label) = self.get("charset") {
            return Encoding::for_label(label.as_bytes());
        }
        let content = self.get("content").filter(|_| self.has_word("http-equiv", "content-type"))?.to_ascii_lowercase();
        let label =
            content.split_once("charset")?.1.trim_start().strip_prefix('=')?.trim_start_matches([' ', '"', '\'']);
        Encoding::for_label(label.split([' ', '"', '\'', ';']).next()?.as_bytes())
    }
}

/// Makes text safe between tags and inside double quotes.
pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}
