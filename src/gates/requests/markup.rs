//! Requests in HTML and SVG: which attributes of which elements the browser loads.

use serde_json::Value;
use url::Url;

use super::address::Use;
use super::html::{self, Element, Syntax};
use super::scan::{Excuse, Scan};
use super::script::{Goal, Piece};
use super::{Scanned, policy};
use crate::pack::PAYLOAD_ID;

/// What an attribute's value is to the browser.
#[derive(Clone, Copy)]
pub enum Meaning {
    Url(Use),
    /// URLs with spaces between them.
    Urls,
    SrcSet,
    /// A link that the player may follow. Only a `javascript:` URL in it matters.
    Link,
    Css,
    Handler,
    Document,
}

/// The attributes whose meaning does not depend on the element's other attributes.
pub fn meaning(element: &str, attribute: &str) -> Option<Meaning> {
    let attribute = if attribute.ends_with(":href") { "href" } else { attribute };
    Some(match (element, attribute) {
        ("img" | "image" | "audio" | "video" | "source" | "track", "src")
        | ("video", "poster")
        | ("image", "href")
        | ("body" | "table" | "thead" | "tbody" | "tfoot" | "tr" | "td" | "th" | "col" | "colgroup", "background") => {
            Meaning::Url(Use::Media)
        }
        ("img" | "image" | "source", "srcset") | ("link", "imagesrcset") => Meaning::SrcSet,
        ("script", "src" | "href") => Meaning::Url(Use::Script),
        ("iframe" | "frame" | "embed" | "fencedframe", "src") | ("object", "data") => Meaning::Url(Use::Frame),
        ("iframe", "srcdoc") => Meaning::Document,
        ("a" | "area", "href") => Meaning::Link,
        ("a" | "area", "ping") | ("a" | "area" | "img" | "script", "attributionsrc") => Meaning::Urls,
        ("form", "action") | ("button" | "input", "formaction") => Meaning::Url(Use::Notice),
        (
            "use" | "feimage" | "pattern" | "lineargradient" | "radialgradient" | "filter" | "textpath" | "mpath"
            | "tref" | "cursor" | "font-face-uri",
            "href",
        ) => Meaning::Url(Use::Reference),
        (_, "style" | "fill" | "stroke" | "filter" | "mask" | "clip-path" | "cursor")
        | (_, "marker-start" | "marker-mid" | "marker-end") => Meaning::Css,
        _ if attribute.starts_with("on") => Meaning::Handler,
        _ => return None,
    })
}

fn meaning_on(element: &Element, attribute: &str) -> Option<Meaning> {
    match (element.name.as_str(), attribute) {
        ("link", "href") => link_use(element.value("rel")?).map(Meaning::Url),
        ("input", "src") => element.is("type", "image").then_some(Meaning::Url(Use::Media)),
        ("form", "action") if element.is("method", "dialog") => None,
        ("script", "src" | "href") if script_goal(element).is_none() => None,
        (name, _) => meaning(name, attribute),
    }
}

/// `None` for the relations that only describe the page, such as `canonical` and `license`.
fn link_use(relations: &str) -> Option<Use> {
    relations.to_ascii_lowercase().split_ascii_whitespace().find_map(|relation| match relation {
        "stylesheet" => Some(Use::Style),
        "icon" | "mask-icon" | "manifest" => Some(Use::Media),
        _ if relation.starts_with("apple-touch-") => Some(Use::Media),
        "modulepreload" => Some(Use::Script),
        "preload" | "prefetch" | "prerender" | "preconnect" | "dns-prefetch" | "next" | "compression-dictionary" => {
            Some(Use::Notice)
        }
        _ => None,
    })
}

/// `None` for a block of data, which the browser neither loads nor runs.
fn script_goal(script: &Element) -> Option<Goal> {
    let kind = script.value("type").unwrap_or_default().trim().to_ascii_lowercase();
    let language = kind.strip_prefix("text/").or(kind.strip_prefix("application/")).unwrap_or_default();
    let language = language.trim_start_matches("x-");
    let is_classic = kind.is_empty()
        || matches!(language, "javascript" | "ecmascript" | "jscript" | "livescript")
        || language.starts_with("javascript1.");
    is_classic.then_some(Goal::Classic).or((kind == "module").then_some(Goal::Module))
}

impl Scan<'_> {
    pub fn page(&mut self, text: &str) -> Scanned {
        self.markup(text, Syntax::Html)?;
        if !self.document.has_icon {
            let remedy = r#"add <link rel="icon" href="data:,"> to the head"#;
            self.report(0, "a page that declares no icon", Some("/favicon.ico"), remedy, Excuse::None);
        }
        Ok(())
    }

    pub fn markup(&mut self, text: &str, syntax: Syntax) -> Scanned {
        // Code is read last, when all the names and elements that it may refer to are known.
        let (mut code, mut links) = (Vec::new(), Vec::new());
        html::parse(text, syntax, &mut |element| {
            self.element(text, &element)?;
            let goal = (element.name == "script").then(|| script_goal(&element)).flatten();
            if let Some(goal) = goal.filter(|_| element.foreign || element.value("src").is_none()) {
                code.push(Piece { at: element.text_at, code: element.text, goal });
            }
            for attribute in element.attributes {
                match meaning(&element.name, &attribute.name) {
                    Some(Meaning::Handler) => {
                        let goal = if is_event(&attribute.name) { Goal::Handler } else { Goal::Guess };
                        code.push(Piece { at: attribute.value_at, code: attribute.value, goal });
                    }
                    Some(Meaning::Link) if attribute.value.contains(':') => links.push(attribute),
                    _ => {}
                }
            }
            Ok(())
        })?;
        self.scripts(text, &code)?;
        links.iter().try_for_each(|link| self.javascript_url(link.at, &link.value))
    }

    /// Judges an attribute's value, from markup or from a script.
    pub fn attribute(&mut self, at: usize, what: &str, value: &str, meaning: Meaning) -> Scanned {
        match meaning {
            Meaning::Url(usage) => self.address(at, what, value, usage),
            Meaning::Urls => {
                value.split_ascii_whitespace().try_for_each(|url| self.address(at, what, url, Use::Notice))
            }
            Meaning::SrcSet => source_set(value).try_for_each(|url| self.address(at, what, url, Use::Media)),
            Meaning::Link => self.javascript_url(at, value),
            Meaning::Css => self.decoded(at, what, value, |scan| scan.css(value)),
            Meaning::Handler => self.decoded(at, what, value, |scan| scan.script(value, Goal::Guess)),
            Meaning::Document => {
                self.decoded(at, what, value, |scan| scan.inner_document(|scan| scan.markup(value, Syntax::Html)))
            }
        }
    }

    fn element(&mut self, text: &str, element: &Element) -> Scanned {
        for attribute in &element.attributes {
            let value = attribute.value.as_str();
            match meaning_on(element, &attribute.name) {
                None => self.possible_module(attribute.at, value),
                Some(Meaning::Handler | Meaning::Link) => {}
                Some(Meaning::Css) => self.part(text, attribute.value_at, value, |scan| scan.css(value))?,
                Some(meaning) => {
                    self.attribute(attribute.at, &format!("<{} {}>", element.name, attribute.name), value, meaning)?;
                }
            }
        }
        // A custom element may load anything, and a link only by its relation.
        let is_plain = !element.name.contains('-') && (element.name != "link" || meaning_on(element, "href").is_some());
        if let Some(id) = element.value("id").filter(|_| is_plain) {
            self.document.tags.entry(id.to_owned()).or_insert_with(|| element.name.clone());
        }
        let (at, inner) = (element.text_at, element.text.as_str());
        match element.name.as_str() {
            "script" => self.script_element(element)?,
            "style" => self.part(text, at, inner, |scan| scan.css(inner))?,
            // What a player with scripts turned off would get.
            "noscript" => {
                self.part(text, at, inner, |scan| scan.inner_document(|scan| scan.markup(inner, Syntax::Html)))?
            }
            "meta" => self.meta(element)?,
            "set" | "animate" => self.animation(element)?,
            "base" if self.document.base.is_none() => {
                self.document.base = element.value("href").and_then(|href| Url::parse(href).ok());
            }
            "link" if element.in_head && element.value("href").is_some_and(|href| !href.trim().is_empty()) => {
                let mut relations = element.value("rel").unwrap_or_default().split_ascii_whitespace();
                self.document.has_icon |= relations.any(|relation| relation.eq_ignore_ascii_case("icon"));
            }
            _ => {}
        }
        Ok(())
    }

    fn script_element(&mut self, script: &Element) -> Scanned {
        let json = || serde_json::from_str::<Value>(&script.text).unwrap_or_default();
        if script_goal(script).is_some() {
            self.document.has_run_script = true;
        } else if script.value("id") == Some(PAYLOAD_ID) {
            self.payload(script)?;
        } else if script.is("type", "importmap") {
            for (name, url) in json()["imports"].as_object().into_iter().flatten() {
                self.document.import_map.entry(name.clone()).or_insert(url.as_str().unwrap_or(name).to_owned());
            }
        } else if script.is("type", "speculationrules") {
            let rules = json();
            let rules = rules.as_object().into_iter().flatten().filter_map(|(_, rules)| rules.as_array()).flatten();
            for rule in rules {
                let Some(urls) = rule["urls"].as_array() else {
                    self.unknown_address(script.at, "a speculation rule that loads the page's links", Use::Notice);
                    continue;
                };
                for url in urls.iter().filter_map(Value::as_str) {
                    self.address(script.at, "a speculation rule", url, Use::Notice)?;
                }
            }
        } else {
            self.possible_module(script.at, &script.text);
        }
        Ok(())
    }

    fn meta(&mut self, meta: &Element) -> Scanned {
        let content = meta.value("content").unwrap_or_default();
        if meta.is("http-equiv", "refresh") {
            self.address(meta.at, "<meta http-equiv=refresh>", refresh_target(content), Use::Navigation)?;
        }
        // A policy counts only in the head, and only for what comes after it.
        if meta.is("http-equiv", "content-security-policy") && meta.in_head && !self.document.has_run_script {
            self.document.is_confined |= policy::confines(content, self.allowed);
        }
        Ok(())
    }

    /// SVG animation can give an element a URL that its markup does not show.
    fn animation(&mut self, element: &Element) -> Scanned {
        let Some(meaning) = element.value("attributename").and_then(|name| meaning("use", name)) else { return Ok(()) };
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

/// The URLs of a `srcset`. A comma may be part of one, as in every `data:` URL.
fn source_set(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|character: char| character.is_ascii_whitespace() || character == ',');
        let (url, after) = rest.split_at(rest.find(|c: char| c.is_ascii_whitespace()).unwrap_or(rest.len()));
        rest = if url.ends_with(',') { after } else { after.split_once(',').map_or("", |(_, next)| next) };
        Some(url.trim_end_matches(',')).filter(|url| !url.is_empty())
    })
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
