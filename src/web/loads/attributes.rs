//! Which attributes of which elements the browser loads.

use super::Use;
use crate::web::html::Element;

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

pub fn meaning_on(element: &Element, attribute: &str) -> Option<Meaning> {
    match (element.name.as_str(), attribute) {
        ("link", "href") if element.is_style_link() => Some(Meaning::Url(Use::Style)),
        ("link", "href") => link_use(element.get("rel")?).map(Meaning::Url),
        ("input", "src") => element.has_word("type", "image").then_some(Meaning::Url(Use::Media)),
        ("form", "action") if element.has_word("method", "dialog") => None,
        ("script", "src" | "href") if element.script_kind().is_none() => None,
        (name, _) => meaning(name, attribute),
    }
}

/// `None` for the relations that only describe the page, such as `canonical` and `license`.
pub fn link_use(relations: &str) -> Option<Use> {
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
