//! Loads in HTML and SVG.

use serde_json::Value;

use super::attributes::{Meaning, meaning, meaning_on};
use super::{Holder, Read, Reader, Snippet, Target, Use};
use crate::web::address;
use crate::web::html::{Document, Element, Syntax};
use crate::web::js::Goal;

impl Reader {
    /// Reads `document`, which was parsed from `text`. The scripts of `more` share its globals.
    pub fn document(&mut self, text: &str, document: &Document, more: Vec<Snippet>) -> Read {
        // Code is read last, when all the names and elements that it may refer to are known.
        let (mut code, mut links) = (more, Vec::new());
        for (index, element) in document.elements.iter().enumerate() {
            self.element(text, index, element)?;
            if let Some(kind) = element.script_kind().filter(|_| element.script_address().is_none()) {
                code.push(Snippet::inline(element.content.start, &element.text, kind.into()));
            }
            for attribute in &element.attributes {
                match meaning(&element.name, &attribute.name) {
                    Some(Meaning::Handler) => {
                        let goal = if is_event(&attribute.name) { Goal::Handler } else { Goal::Guess };
                        let mut handler = Snippet::inline(attribute.value_at, &attribute.value, goal);
                        handler.event = Some(attribute.name["on".len()..].to_owned());
                        code.push(handler);
                    }
                    Some(Meaning::Link) if attribute.value.contains(':') => links.push(attribute),
                    _ => {}
                }
            }
        }
        self.scripts(text, &code)?;
        let first = self.loads.len();
        links.iter().try_for_each(|link| self.javascript_url(link.at, &link.value))?;
        self.loads[first..].iter_mut().for_each(|load| load.follows_gesture = true);
        Ok(())
    }

    pub(super) fn markup(&mut self, text: &str, syntax: Syntax) -> Read {
        self.document(text, &Document::parse(text, syntax)?, Vec::new())
    }

    /// Reads an attribute's value, from markup or from a script.
    pub(super) fn attribute(&mut self, at: usize, what: &str, value: &str, meaning: Meaning) -> Read {
        match meaning {
            Meaning::Url(usage) => self.slotted(0..value.len(), false, |reader| reader.address(at, what, value, usage)),
            Meaning::Urls => {
                value.split_ascii_whitespace().try_for_each(|url| self.address(at, what, url, Use::Notice))
            }
            Meaning::SrcSet => address::source_set(value).try_for_each(|(start, url)| {
                self.slotted(start..start + url.len(), false, |reader| reader.address(at, what, url, Use::Media))
            }),
            Meaning::Link => self.javascript_url(at, value),
            Meaning::Css => self.decoded(at, what, value, |reader| reader.css(value)),
            Meaning::Handler => self.decoded(at, what, value, |reader| reader.script(value, Goal::Guess)),
            Meaning::Document => {
                self.decoded(at, what, value, |reader| reader.inner_realm(|reader| reader.markup(value, Syntax::Html)))
            }
        }
    }

    fn element(&mut self, text: &str, index: usize, element: &Element) -> Read {
        for (number, attribute) in element.attributes.iter().enumerate() {
            let (value, holder) = (attribute.value.as_str(), Holder::Attribute { element: index, attribute: number });
            match meaning_on(element, &attribute.name) {
                None => self.possible_module(attribute.at, value),
                Some(Meaning::Handler | Meaning::Link) => {}
                Some(Meaning::Css) => self.held_by(holder, |reader| {
                    reader.part(text, attribute.value_at, value, |reader| reader.css(value))
                })?,
                Some(meaning) => {
                    let what = format!("<{} {}>", element.name, attribute.name);
                    self.held_by(holder, |reader| reader.attribute(attribute.at, &what, value, meaning))?;
                }
            }
        }
        // A custom element may load anything, and a link only by its relation.
        let is_plain = !element.name.contains('-') && (element.name != "link" || meaning_on(element, "href").is_some());
        if let Some(id) = element.get("id").filter(|_| is_plain) {
            self.realm.tags.entry(id.to_owned()).or_insert_with(|| element.name.clone());
        }
        match (element.name.as_str(), element.get("href")) {
            ("script", _) => self.script_element(element)?,
            ("style", _) if element.is_style() => self.held_by(Holder::Text { element: index }, |reader| {
                reader.part(text, element.content.start, &element.text, |reader| reader.css(&element.text))
            })?,
            ("meta", _) => self.meta(element)?,
            ("set" | "animate", _) => self.animation(element)?,
            ("base", Some(href)) if self.realm.base.is_none() && !element.is_inert() => {
                self.realm.base = Some(address::absolute(href, None));
            }
            ("link", Some(href)) if element.in_head && !href.trim().is_empty() => {
                self.realm.facts.has_icon |= element.has_word("rel", "icon");
            }
            _ => {}
        }
        Ok(())
    }

    fn script_element(&mut self, script: &Element) -> Read {
        let json = || serde_json::from_str::<Value>(&script.text).unwrap_or_default();
        if script.script_kind().is_some() {
            self.realm.has_run_script = true;
        } else if script.has_word("type", "importmap") {
            for (name, url) in json()["imports"].as_object().into_iter().flatten() {
                self.realm.import_map.entry(name.clone()).or_insert(url.as_str().unwrap_or(name).to_owned());
            }
        } else if script.has_word("type", "speculationrules") {
            let rules = json();
            let rules = rules.as_object().into_iter().flatten().filter_map(|(_, rules)| rules.as_array()).flatten();
            for rule in rules {
                let Some(urls) = rule["urls"].as_array() else {
                    self.note(
                        script.tag.start,
                        "a speculation rule that loads the page's links",
                        Use::Notice,
                        Target::Computed,
                    );
                    continue;
                };
                for url in urls.iter().filter_map(Value::as_str) {
                    self.address(script.tag.start, "a speculation rule", url, Use::Notice)?;
                }
            }
        } else {
            self.possible_module(script.tag.start, &script.text);
        }
        Ok(())
    }

    fn meta(&mut self, meta: &Element) -> Read {
        let content = meta.get("content").unwrap_or_default();
        if meta.has_word("http-equiv", "refresh") {
            self.address(meta.tag.start, "<meta http-equiv=refresh>", refresh_target(content), Use::Navigation)?;
        }
        // A policy counts only in the head, and only for what comes after it.
        if meta.has_word("http-equiv", "content-security-policy") && meta.in_head && !self.realm.has_run_script {
            self.realm.facts.policies.push(content.to_owned());
        }
        Ok(())
    }

    /// SVG animation can give an element a URL that its markup does not show.
    fn animation(&mut self, element: &Element) -> Read {
        let Some(meaning) = element.get("attributename").and_then(|name| meaning("use", name)) else { return Ok(()) };
        for attribute in &element.attributes {
            let what = format!("<{} {}>", element.name, attribute.name);
            let values = match attribute.name.as_str() {
                "values" if !attribute.value.contains("data:") => attribute.value.split(';').collect(),
                "values" | "from" | "to" => vec![attribute.value.as_str()],
                _ => continue,
            };
            values.into_iter().try_for_each(|value| self.attribute(attribute.at, &what, value, meaning))?;
        }
        Ok(())
    }
}

/// Whether an attribute that begins with "on" is surely a handler, unlike `once` or `online`.
fn is_event(attribute: &str) -> bool {
    const FAMILIES: &str = "click dblclick load error key mouse pointer touch wheel focus blur input change submit \
                            resize scroll contextmenu drag drop toggle animation transition message";
    FAMILIES.split(' ').any(|family| attribute[2..].starts_with(family))
}

/// The URL in `5; url='next.html'`; empty where the page only reloads itself.
fn refresh_target(content: &str) -> &str {
    let content = content.trim_start();
    let rest = content.trim_start_matches(|character: char| character.is_ascii_digit() || character == '.');
    if rest.len() == content.len() {
        return "";
    }
    let rest = rest.trim_start().trim_start_matches([';', ',']).trim_start();
    let named = rest.split_once('=').filter(|(name, _)| name.trim_end().eq_ignore_ascii_case("url"));
    let target = named.map_or(rest, |(_, target)| target.trim_start());
    match target.chars().next() {
        Some(quote @ ('"' | '\'')) => target[1..].split(quote).next().unwrap_or_default(),
        _ => target,
    }
}
