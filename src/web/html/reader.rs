//! Reads markup. html5gum makes the tokens, since it knows their offsets. html5ever's tree builder is fed them only to
//! say what a browser would do next: where raw text and foreign content begin, and how deep the tree is.

use std::collections::HashSet;
use std::ops::Range;
use std::rc::Rc;

use html5ever::QualName;
use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{Tag, TagKind, Token, TokenSink, TokenSinkResult};
use html5ever::tree_builder::TreeBuilder;
use html5gum::emitters::callback::{Callback, CallbackEmitter, CallbackEvent};
use html5gum::{Emitter, ForwardingEmitter, Span, State, Tokenizer};

use super::document::{Attribute, Document, Element, Syntax};
use super::tree::{Node, Tree};
use crate::web::text::{DEEPEST, DEEPEST_TEXT, TooDeep};

impl Document {
    /// `html` must come from [`super::decode`], or else hold no carriage return.
    pub fn parse(html: &str, syntax: Syntax) -> Result<Self, TooDeep> {
        read(html, syntax, 0)
    }
}

/// `depth` counts the `<noscript>`s around `html`.
fn read(html: &str, syntax: Syntax, depth: usize) -> Result<Document, TooDeep> {
    let mut reader = TreeReader {
        builder: TreeBuilder::new(Tree::default(), Default::default()),
        syntax,
        document: Document::default(),
        tag: None,
        holder: None,
        next_state: None,
        is_past_preamble: false,
        closing: None,
    };
    if let Some(Ok(refusal)) = Tokenizer::new_with_emitter(html, Steered(CallbackEmitter::new(&mut reader))).next() {
        return Err(refusal);
    }
    reader.close_holder(html.len()..html.len());

    let mut document = Document { body_end: reader.closing.unwrap_or(html.len()), ..reader.document };
    for element in std::mem::take(&mut document.elements) {
        let fallback = element.name == "noscript" && !element.text.is_empty();
        let inner = if fallback { read_noscript(&element, depth)? } else { Vec::new() };
        document.elements.push(element);
        document.elements.extend(inner);
    }
    Ok(document)
}

/// What a player with scripts turned off would get.
fn read_noscript(noscript: &Element, depth: usize) -> Result<Vec<Element>, TooDeep> {
    let start = noscript.content.start;
    if depth == DEEPEST_TEXT {
        return Err(TooDeep { at: start, what: "documents", limit: DEEPEST_TEXT });
    }
    let inner = read(&noscript.text, Syntax::Html, depth + 1).map_err(|refusal| refusal.moved(|at| start + at))?;
    let shift = |range: &Range<usize>| start + range.start..start + range.end;
    let elements = inner.elements.into_iter().map(|mut element| {
        for attribute in &mut element.attributes {
            (attribute.at, attribute.value_at) = (start + attribute.at, start + attribute.value_at);
        }
        let (tag, content, end) = (shift(&element.tag), shift(&element.content), start + element.end);
        Element { tag, content, end, in_head: false, in_noscript: true, ..element }
    });
    Ok(elements.collect())
}

struct TreeReader {
    builder: TreeBuilder<Rc<Node>, Tree>,
    syntax: Syntax,
    document: Document,
    /// The start tag being read.
    tag: Option<Element>,
    /// The index of the element whose text is being gathered.
    holder: Option<usize>,
    next_state: Option<State>,
    /// Whether anything but the doctype, `<html>` and `<head>` has come.
    is_past_preamble: bool,
    /// The `</body>` or `</html>` that nothing has followed yet.
    closing: Option<usize>,
}

impl Callback<TooDeep, usize> for &mut TreeReader {
    fn handle_event(&mut self, event: CallbackEvent<'_>, span: Span<usize>) -> Option<TooDeep> {
        let string = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        match event {
            CallbackEvent::OpenStartTag { name } => {
                self.tag = Some(Element { name: self.local(name), tag: span.start..span.end, ..Element::default() });
            }
            CallbackEvent::AttributeName { name } => {
                let attribute = Attribute { name: string(name), at: span.start, ..Attribute::default() };
                self.tag.as_mut()?.attributes.push(attribute);
            }
            CallbackEvent::AttributeValue { value } => {
                let attribute = self.tag.as_mut()?.attributes.last_mut()?;
                (attribute.value, attribute.value_at) = (string(value), span.start);
            }
            CallbackEvent::CloseStartTag { self_closing } => return self.start(self_closing, span.end),
            CallbackEvent::EndTag { name } => self.end(&self.local(name), span.start..span.end),
            CallbackEvent::String { value } => match self.holder {
                Some(holder) => self.document.elements[holder].text += &String::from_utf8_lossy(value),
                // The tree's shape depends only on whether there is text.
                None if self.syntax == Syntax::Html && !value.trim_ascii().is_empty() => {
                    (self.is_past_preamble, self.closing) = (true, None);
                    let _ = self.builder.process_token(Token::CharacterTokens("x".into()), 1);
                }
                None => {}
            },
            CallbackEvent::Doctype { .. } if !self.is_past_preamble => self.document.head_start = span.end,
            CallbackEvent::Comment { value } if self.syntax == Syntax::Xml => {
                self.document.elements.extend(stylesheet_link(value.strip_prefix(b"?xml-stylesheet")?, span.start));
            }
            CallbackEvent::Comment { .. } if self.holder.is_none() => self.document.comments.push(span.start..span.end),
            CallbackEvent::ProcessingInstruction { target: b"xml-stylesheet", data } if self.syntax == Syntax::Xml => {
                self.document.elements.extend(stylesheet_link(data, span.start));
            }
            _ => {}
        }
        None
    }
}

impl TreeReader {
    fn local(&self, name: &[u8]) -> String {
        let name = String::from_utf8_lossy(name);
        match name.split_once(':') {
            Some((_, local)) if self.syntax == Syntax::Xml => local.to_owned(),
            _ => name.into_owned(),
        }
    }

    fn start(&mut self, is_self_closing: bool, end: usize) -> Option<TooDeep> {
        let mut element = self.tag.take()?;
        if element.attributes.len() > 1 {
            let mut seen = HashSet::new();
            element.attributes.retain(|attribute| seen.insert(attribute.name.clone()));
        }
        let steering = ["encoding", "color", "face", "size"].into_iter().filter_map(|name| {
            let value = element.get(name)?.into();
            Some(html5ever::Attribute { name: QualName::new(None, Default::default(), name.into()), value })
        });
        self.feed(TagKind::StartTag, &element.name, is_self_closing, steering.collect());
        let tree = &self.builder.sink;
        if tree.deepest.get() > DEEPEST {
            return Some(TooDeep { at: element.tag.start, what: "elements", limit: DEEPEST });
        }
        (element.in_head, element.in_template) = (tree.in_head.take(), tree.in_template.take());
        element.is_foreign = self.next_state.is_none() && self.in_foreign_content();
        (element.is_self_closing, element.tag.end, element.content, element.end) =
            (is_self_closing, end, end..end, end);

        self.is_past_preamble |= !matches!(element.name.as_str(), "html" | "head");
        self.closing = None;
        if !self.is_past_preamble {
            self.document.head_start = end;
        }
        let is_foreign_code = element.is_foreign && matches!(element.name.as_str(), "script" | "style");
        if self.next_state.is_some() || (is_foreign_code && !is_self_closing) {
            self.close_holder(element.tag.start..element.tag.start);
            self.holder = Some(self.document.elements.len());
        }
        self.document.elements.push(element);
        None
    }

    fn end(&mut self, name: &str, tag: Range<usize>) {
        self.feed(TagKind::EndTag, name, false, Vec::new());
        self.closing = matches!(name, "body" | "html").then(|| self.closing.unwrap_or(tag.start));
        if self.holder.is_some_and(|holder| self.document.elements[holder].name == name) {
            self.close_holder(tag);
        } else if name == "svg" {
            self.close_holder(tag.start..tag.start);
        }
    }

    fn close_holder(&mut self, end_tag: Range<usize>) {
        if let Some(holder) = self.holder.take() {
            let element = &mut self.document.elements[holder];
            (element.content.end, element.end) = (end_tag.start, end_tag.end);
        }
    }

    fn feed(&mut self, kind: TagKind, name: &str, self_closing: bool, attrs: Vec<html5ever::Attribute>) {
        if self.syntax == Syntax::Xml {
            return;
        }
        // This tree builder drops most tags inside a <select>, as browsers did until 2025.
        let name = if name == "select" { "div" } else { name }.into();
        self.next_state = match self.builder.process_token(Token::TagToken(Tag { kind, name, self_closing, attrs }), 1)
        {
            TokenSinkResult::Continue | TokenSinkResult::Script(_) => None,
            TokenSinkResult::Plaintext => Some(State::PlainText),
            TokenSinkResult::RawData(RawKind::Rcdata) => Some(State::RcData),
            TokenSinkResult::RawData(RawKind::Rawtext) => Some(State::RawText),
            TokenSinkResult::RawData(_) => Some(State::ScriptData),
        };
    }

    fn in_foreign_content(&self) -> bool {
        self.syntax == Syntax::Xml || self.builder.adjusted_current_node_present_but_not_in_html_namespace()
    }
}

/// `<?xml-stylesheet href="…"?>` as the `<link>` that does the same.
fn stylesheet_link(attributes: &[u8], at: usize) -> Option<Element> {
    let tag = format!("<link rel=stylesheet {}>", String::from_utf8_lossy(attributes));
    let mut link = read(&tag, Syntax::Html, 0).ok()?.elements.into_iter().next()?;
    link.attributes.iter_mut().for_each(|attribute| attribute.at = at);
    Some(link)
}

/// Lets the tree builder steer the tokenizer. Its only token is a refusal.
struct Steered<'a>(CallbackEmitter<&'a mut TreeReader, TooDeep, usize>);

impl ForwardingEmitter for Steered<'_> {
    type Token = TooDeep;

    fn inner(&mut self) -> &mut impl Emitter<Token = Self::Token> {
        &mut self.0
    }

    fn should_emit_errors(&mut self) -> bool {
        false
    }

    fn emit_current_tag(&mut self) -> Option<State> {
        let _ = self.0.emit_current_tag();
        self.0.callback_mut().next_state.take()
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&mut self) -> bool {
        // Chrome's preload scanner knows no CDATA in a page, and loads what looks like an element inside it.
        let reader = self.0.callback_mut();
        reader.in_foreign_content() && (reader.holder.is_some() || reader.syntax == Syntax::Xml)
    }
}
