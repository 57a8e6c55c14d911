//! Reads markup as a stream of elements, with their places.
//!
//! html5gum makes the tokens, since it knows their offsets. html5ever's tree builder is fed them only to say what a
//! browser would do next: where raw text and foreign content begin, and how deep the tree is.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::rc::Rc;

use html5ever::interface::{ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::tendril::StrTendril;
use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{Tag, TagKind, Token, TokenSink, TokenSinkResult};
use html5ever::tree_builder::TreeBuilder;
use html5ever::{ExpandedName, QualName};
use html5gum::emitters::callback::{Callback, CallbackEmitter, CallbackEvent};
use html5gum::{Emitter, ForwardingEmitter, Span, State, Tokenizer};

use super::{DEEPEST, Refusal, Scanned};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Html,
    /// An SVG or XHTML document of its own: no raw text, and prefixes on names.
    Xml,
}

/// A start tag. `text` is kept for `<script>`, `<style>` and `<noscript>` alone.
#[derive(Default)]
pub struct Element {
    pub name: String,
    pub at: usize,
    pub attributes: Vec<Attribute>,
    pub text: String,
    pub text_at: usize,
    pub in_head: bool,
    /// Inside SVG or MathML, or in an XML document.
    pub foreign: bool,
}

#[derive(Default)]
pub struct Attribute {
    pub name: String,
    pub at: usize,
    pub value: String,
    pub value_at: usize,
}

impl Element {
    pub fn value(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|attribute| attribute.name == name).map(|attribute| attribute.value.as_str())
    }

    pub fn is(&self, name: &str, keyword: &str) -> bool {
        self.value(name).is_some_and(|value| value.trim().eq_ignore_ascii_case(keyword))
    }
}

pub fn parse(text: &str, syntax: Syntax, visit: &mut dyn FnMut(Element) -> Scanned) -> Scanned {
    let builder = TreeBuilder::new(Outline::default(), Default::default());
    let reader = Reader { builder, syntax, tag: None, holder: None, next_state: None };
    let rest = RefCell::new(None);
    for element in Tokenizer::new_with_emitter(text, Steered { emitter: CallbackEmitter::new(reader), rest: &rest }) {
        let Ok(element) = element;
        visit(element?)?;
    }
    rest.take().map_or(Ok(()), visit)
}

struct Reader {
    builder: TreeBuilder<Rc<Node>, Outline>,
    syntax: Syntax,
    /// The start tag being read.
    tag: Option<Element>,
    /// The element whose text is being gathered.
    holder: Option<Element>,
    next_state: Option<State>,
}

impl Callback<Result<Element, Refusal>, usize> for Reader {
    fn handle_event(&mut self, event: CallbackEvent<'_>, span: Span<usize>) -> Option<Result<Element, Refusal>> {
        let string = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        match event {
            CallbackEvent::OpenStartTag { name } => {
                self.tag = Some(Element { name: self.local(name), at: span.start, ..Element::default() });
            }
            CallbackEvent::AttributeName { name } => {
                let attribute = Attribute { name: string(name), at: span.start, ..Attribute::default() };
                self.tag.as_mut()?.attributes.push(attribute);
            }
            CallbackEvent::AttributeValue { value } => {
                let attribute = self.tag.as_mut()?.attributes.last_mut()?;
                (attribute.value, attribute.value_at) = (string(value), span.start);
            }
            CallbackEvent::CloseStartTag { self_closing } => return self.start(self_closing, span.end).transpose(),
            CallbackEvent::EndTag { name } => {
                let name = self.local(name);
                self.feed(TagKind::EndTag, &name, false, Vec::new());
                return self.holder.take_if(|holder| holder.name == name || name == "svg").map(Ok);
            }
            CallbackEvent::String { value } => match &mut self.holder {
                Some(holder) => holder.text += &String::from_utf8_lossy(value),
                // The tree's shape depends only on whether there is text.
                None if self.syntax == Syntax::Html && !value.trim_ascii().is_empty() => {
                    let _ = self.builder.process_token(Token::CharacterTokens("x".into()), 1);
                }
                None => {}
            },
            CallbackEvent::Comment { value } if self.syntax == Syntax::Xml => {
                return stylesheet_link(value.strip_prefix(b"?xml-stylesheet")?, span.start).map(Ok);
            }
            CallbackEvent::ProcessingInstruction { target: b"xml-stylesheet", data } if self.syntax == Syntax::Xml => {
                return stylesheet_link(data, span.start).map(Ok);
            }
            _ => {}
        }
        None
    }
}

impl Reader {
    fn local(&self, name: &[u8]) -> String {
        let name = String::from_utf8_lossy(name);
        match name.split_once(':') {
            Some((_, local)) if self.syntax == Syntax::Xml => local.to_owned(),
            _ => name.into_owned(),
        }
    }

    fn start(&mut self, self_closing: bool, end: usize) -> Result<Option<Element>, Refusal> {
        let Some(mut element) = self.tag.take() else { return Ok(None) };
        if element.attributes.len() > 1 {
            let mut seen = HashSet::new();
            element.attributes.retain(|attribute| seen.insert(attribute.name.clone()));
        }
        let steering = ["encoding", "color", "face", "size"].into_iter().filter_map(|name| {
            let value = element.value(name)?.into();
            Some(html5ever::Attribute { name: QualName::new(None, Default::default(), name.into()), value })
        });
        self.feed(TagKind::StartTag, &element.name, self_closing, steering.collect());
        if self.builder.sink.deepest.get() > DEEPEST {
            return Err(Refusal::too_deep(element.at, "elements", DEEPEST));
        }
        element.in_head = self.builder.sink.in_head.take();
        element.foreign = self.next_state.is_none() && self.in_foreign_content();
        element.text_at = end;
        let has_text = self.next_state.is_some() || (element.foreign && !self_closing && element.name != "noscript");
        let holds = has_text && matches!(element.name.as_str(), "script" | "style" | "noscript");
        Ok(if holds { self.holder.replace(element) } else { Some(element) })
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
    let mut link = None;
    let _ = parse(&tag, Syntax::Html, &mut |element| {
        link.get_or_insert(element);
        Ok(())
    });
    let mut link = link?;
    link.attributes.iter_mut().for_each(|attribute| attribute.at = at);
    Some(link)
}

/// Lets the tree builder steer the tokenizer.
struct Steered<'a> {
    emitter: CallbackEmitter<Reader, Result<Element, Refusal>, usize>,
    /// Takes the element that the end of the text left open.
    rest: &'a RefCell<Option<Element>>,
}

impl ForwardingEmitter for Steered<'_> {
    type Token = Result<Element, Refusal>;

    fn inner(&mut self) -> &mut impl Emitter<Token = Self::Token> {
        &mut self.emitter
    }

    fn should_emit_errors(&mut self) -> bool {
        false
    }

    fn emit_eof(&mut self) {
        self.emitter.emit_eof();
        self.rest.replace(self.emitter.callback_mut().holder.take());
    }

    fn emit_current_tag(&mut self) -> Option<State> {
        let _ = self.emitter.emit_current_tag();
        self.emitter.callback_mut().next_state.take()
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&mut self) -> bool {
        // Chrome's preload scanner knows no CDATA in a page, and loads what looks like an element inside it.
        let reader = self.emitter.callback_mut();
        reader.in_foreign_content() && (reader.holder.is_some() || reader.syntax == Syntax::Xml)
    }
}

/// A tree that keeps no links between its nodes, only their depths.
#[derive(Default)]
struct Outline {
    deepest: Cell<usize>,
    /// Whether the last element went into `<head>`.
    in_head: Cell<bool>,
}

struct Node {
    name: QualName,
    depth: Cell<usize>,
    holds_html: bool,
}

impl Node {
    fn unnamed() -> Rc<Self> {
        let name = QualName::new(None, Default::default(), Default::default());
        Rc::new(Self { name, depth: Cell::new(0), holds_html: false })
    }
}

impl TreeSink for Outline {
    type Handle = Rc<Node>;
    type Output = ();
    type ElemName<'a> = ExpandedName<'a>;

    fn append(&self, parent: &Rc<Node>, child: NodeOrText<Rc<Node>>) {
        if let NodeOrText::AppendNode(child) = child {
            child.depth.set(parent.depth.get() + 1);
            self.deepest.set(self.deepest.get().max(child.depth.get()));
            self.in_head.set(&*parent.name.local == "head");
        }
    }

    fn append_based_on_parent_node(&self, table: &Rc<Node>, _: &Rc<Node>, child: NodeOrText<Rc<Node>>) {
        self.append(table, child);
    }

    fn append_before_sibling(&self, sibling: &Rc<Node>, child: NodeOrText<Rc<Node>>) {
        self.append(sibling, child);
    }

    fn create_element(&self, name: QualName, _: Vec<html5ever::Attribute>, flags: ElementFlags) -> Rc<Node> {
        Rc::new(Node { name, depth: Cell::new(0), holds_html: flags.mathml_annotation_xml_integration_point })
    }

    fn elem_name<'a>(&'a self, node: &'a Rc<Node>) -> ExpandedName<'a> {
        node.name.expanded()
    }

    fn is_mathml_annotation_xml_integration_point(&self, node: &Rc<Node>) -> bool {
        node.holds_html
    }

    fn get_template_contents(&self, template: &Rc<Node>) -> Rc<Node> {
        Rc::clone(template)
    }

    fn same_node(&self, a: &Rc<Node>, b: &Rc<Node>) -> bool {
        Rc::ptr_eq(a, b)
    }

    fn get_document(&self) -> Rc<Node> {
        Node::unnamed()
    }

    fn create_comment(&self, _: StrTendril) -> Rc<Node> {
        Node::unnamed()
    }

    fn create_pi(&self, _: StrTendril, _: StrTendril) -> Rc<Node> {
        Node::unnamed()
    }

    fn finish(self) {}
    fn parse_error(&self, _: Cow<'static, str>) {}
    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}
    fn set_quirks_mode(&self, _: QuirksMode) {}
    fn add_attrs_if_missing(&self, _: &Rc<Node>, _: Vec<html5ever::Attribute>) {}
    fn remove_from_parent(&self, _: &Rc<Node>) {}
    fn reparent_children(&self, _: &Rc<Node>, _: &Rc<Node>) {}
}
