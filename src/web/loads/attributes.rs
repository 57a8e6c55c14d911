//! Which attributes of which elements the browser loads. The build, the request check and the page's layer all go by this
//! one table.

use std::collections::HashMap;
use std::sync::LazyLock;

use memchr::memmem;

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

/// Stands for every element.
const ANY: &str = "*";

/// Elements, their attributes, and what those mean. [`meaning_on`] knows where that depends on another attribute.
const TABLE: &[(&str, &str, Meaning)] = &[
    ("img image audio video source track input", "src", Meaning::Url(Use::Media)),
    ("video", "poster", Meaning::Url(Use::Media)),
    ("image", "href", Meaning::Url(Use::Media)),
    ("body table thead tbody tfoot tr td th col colgroup", "background", Meaning::Url(Use::Media)),
    ("img image source", "srcset", Meaning::SrcSet),
    ("link", "imagesrcset", Meaning::SrcSet),
    ("link", "href", Meaning::Url(Use::Style)),
    ("script", "src href", Meaning::Url(Use::Script)),
    ("iframe frame embed fencedframe", "src", Meaning::Url(Use::Frame)),
    ("object", "data", Meaning::Url(Use::Frame)),
    ("iframe", "srcdoc", Meaning::Document),
    ("a area", "href", Meaning::Link),
    ("a area", "ping", Meaning::Urls),
    ("a area img script", "attributionsrc", Meaning::Urls),
    ("form", "action", Meaning::Url(Use::Notice)),
    ("button input", "formaction", Meaning::Url(Use::Notice)),
    (
        "use feimage pattern lineargradient radialgradient filter textpath mpath tref cursor font-face-uri",
        "href",
        Meaning::Url(Use::Reference),
    ),
    (ANY, "style fill stroke filter mask clip-path cursor marker-start marker-mid marker-end", Meaning::Css),
];

impl Meaning {
    /// Whether it is the address of a file that the element shows or plays, or a list of such.
    pub fn is_content(self) -> bool {
        matches!(self, Self::Url(Use::Media | Use::Reference | Use::Style | Use::Frame) | Self::SrcSet)
    }
}

/// The rows of the table that load a file, for `templates/layer/`: elements, attributes, and the form of their value.
pub fn loading_attributes() -> Vec<[&'static str; 3]> {
    let row = |&(elements, names, meaning): &(&'static str, &'static str, Meaning)| {
        let form = match meaning {
            Meaning::SrcSet => "srcset",
            Meaning::Css => "css",
            Meaning::Url(Use::Script) => "script",
            _ => meaning.is_content().then_some("url")?,
        };
        Some([elements, names, form])
    };
    TABLE.iter().filter_map(row).collect()
}

/// The attributes that hold the address of an element's content, some more than once.
pub fn content_attributes() -> impl Iterator<Item = &'static str> {
    TABLE.iter().filter(|(.., meaning)| meaning.is_content()).flat_map(|(_, names, _)| names.split(' '))
}

/// Whether `text` may hold a selector that tests the value of such an attribute. One of a plain link does not count.
pub fn has_address_selector(text: &[u8]) -> bool {
    memmem::find_iter(text, "[").any(|at| {
        let (before, rest) = (&text[..at], text[at + 1..].trim_ascii_start());
        let is_of_link = matches!(before, [b'a'] | [.., b'\0'..=b',' | b'>' | b'{' | b'}', b'a']);
        let is_test = |name: &str| {
            let operator = rest.strip_prefix(name.as_bytes()).map(<[u8]>::trim_ascii_start);
            matches!(operator, Some([b'=', ..] | [b'~' | b'|' | b'^' | b'$' | b'*', b'=', ..]))
        };
        !is_of_link && rest.first().is_some_and(u8::is_ascii_lowercase) && content_attributes().any(is_test)
    })
}

/// What an attribute means on an element whose other attributes are not known.
pub fn meaning(element: &str, attribute: &str) -> Option<Meaning> {
    static BY_ATTRIBUTE: LazyLock<HashMap<&str, Vec<(&str, Meaning)>>> = LazyLock::new(|| {
        let mut all: HashMap<_, Vec<_>> = HashMap::new();
        for &(elements, names, meaning) in TABLE {
            names
                .split(' ')
                .for_each(|name| all.entry(name).or_default().extend(elements.split(' ').map(|own| (own, meaning))));
        }
        all
    });
    let attribute = if attribute.ends_with(":href") { "href" } else { attribute };
    match BY_ATTRIBUTE.get(attribute) {
        Some(rows) => rows.iter().find(|(own, _)| [element, ANY].contains(own)).map(|(_, meaning)| *meaning),
        None => attribute.starts_with("on").then_some(Meaning::Handler),
    }
}

pub fn meaning_on(element: &Element, attribute: &str) -> Option<Meaning> {
    match (element.name.as_str(), attribute) {
        ("link", "href") if element.is_style_link() => Some(Meaning::Url(Use::Style)),
        ("link", "href") => link_use(element.get("rel")?).map(Meaning::Url),
        ("input", "src") if !element.has_word("type", "image") => None,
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
