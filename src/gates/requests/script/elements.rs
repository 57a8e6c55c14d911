//! What a script sets on elements: the same attributes, styles and markup that a page can hold.

use oxc_ast::ast::Expression;

use super::sinks::Search;
use super::values::Thing;
use crate::gates::requests::Scanned;
use crate::gates::requests::address::Use;
use crate::gates::requests::markup::{Meaning, meaning};

impl<'a> Search<'_, '_, '_, 'a> {
    pub(super) fn tag(&self, element: &'a Expression<'a>) -> Option<String> {
        match self.values.thing(element)? {
            Thing::Element { tag, .. } => Some(tag),
            _ => None,
        }
    }

    /// `object.name = value`.
    pub(super) fn set(&mut self, object: &'a Expression<'a>, name: &str, value: &'a Expression<'a>) -> Scanned {
        let what = format!("setting .{name}");
        let owner = self.values.origin(object).as_member_expression();
        let owner_name = owner.and_then(|owner| owner.static_property_name());
        match (name, self.tag(object).as_deref()) {
            _ if self.values.thing(object) == Some(Thing::Own) => Ok(()),
            _ if owner_name == Some("style") => self.value(&what, value, Meaning::Css),
            ("baseVal", _) if owner_name == Some("href") => self.value(&what, value, Meaning::Url(Use::Reference)),
            ("textContent" | "innerText" | "innerHTML", Some("style")) => self.value(&what, value, Meaning::Css),
            ("textContent" | "innerText" | "innerHTML" | "text", Some("script")) => {
                self.value(&what, value, Meaning::Handler)
            }
            ("innerHTML" | "outerHTML", _) => self.markup(&what, value),
            // A string given to `onclick` is not run, and the `fill` of an unknown object is not SVG's.
            _ if name != "style" && matches!(meaning("", name), Some(Meaning::Handler | Meaning::Css)) => Ok(()),
            _ => self.reflect(&what, object, &name.to_ascii_lowercase(), value, false),
        }
    }

    pub(super) fn set_attribute(
        &mut self,
        element: &'a Expression<'a>,
        name: &'a Expression<'a>,
        value: &'a Expression<'a>,
    ) -> Scanned {
        self.values.texts(name).iter().try_for_each(|name| {
            self.reflect(&format!("setting the {name} attribute"), element, &name.to_ascii_lowercase(), value, true)
        })
    }

    fn is_one_of_many_words(&self, value: &'a Expression<'a>) -> bool {
        let texts = self.values.texts(value);
        texts.len() > 1 && !texts.iter().any(|text| is_file(text) || text.contains(['(', '<']))
    }

    /// Judges an attribute that a script sets, on what may or may not be an element.
    fn reflect(
        &mut self,
        what: &str,
        object: &'a Expression<'a>,
        name: &str,
        value: &'a Expression<'a>,
        is_element: bool,
    ) -> Scanned {
        let (tag, site) = match self.values.thing(object) {
            Some(Thing::Element { tag, site }) => (Some(tag), site),
            _ => (is_element.then(String::new), 0),
        };
        let meaning = match (tag.as_deref(), name) {
            // A library's one function for setting any attribute is given every kind of word.
            (Some(""), _) if is_element && self.is_one_of_many_words(value) => None,
            (Some("link"), "href") => Some(Meaning::Url(Use::Style)),
            (Some("input"), "src") => Some(Meaning::Url(Use::Media)),
            (Some("a" | ""), "href") => {
                self.links.insert(site, value);
                Some(Meaning::Link)
            }
            (Some(""), _) => ["img", "video", "iframe", "form", "use"].iter().find_map(|tag| meaning(tag, name)),
            (Some(tag), _) => meaning(tag, name),
            (None, "src" | "srcset" | "poster") if self.values.texts(value).iter().any(|text| is_file(text)) => {
                meaning("img", name).or(meaning("video", name))
            }
            (None, "srcdoc" | "style") => meaning("iframe", name),
            (None, _) => None,
        };
        meaning.map_or(Ok(()), |meaning| self.value(what, value, meaning))
    }
}

/// Whether a string looks like the address of a file. The `src` of an unknown object may as well be a shader.
fn is_file(text: &str) -> bool {
    let first = text.split(' ').next().unwrap_or_default();
    let path = first.split(['?', '#']).next().unwrap_or_default();
    let has_type =
        path.rsplit_once('.').is_some_and(|(_, extension)| mime_guess::from_ext(extension).first_raw().is_some());
    has_type
        || ["http:", "https:", "/", "./", "../"]
            .iter()
            .any(|start| first.starts_with(start) && first.len() > 2 && !first.starts_with("/*"))
}
