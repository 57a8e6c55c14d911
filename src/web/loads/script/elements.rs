//! What a script sets on elements: the same attributes, styles and markup that a page can hold.

use oxc_ast::ast::{Argument, Expression};
use oxc_span::GetSpan;

use super::sinks::SinkSearch;
use super::sources::{Step, argument, method_of};
use super::values::BrowserValue;
use crate::web::address::{HOLE, is_file};
use crate::web::loads::attributes::{Meaning, link_use, meaning};
use crate::web::loads::{Load, Read, Use, Via};

impl<'a> SinkSearch<'_, '_, 'a> {
    /// Empty for an element of an unknown kind.
    fn tag(&self, element: &'a Expression<'a>) -> Option<String> {
        let BrowserValue::Element { tag, .. } = self.values.value_of(element)? else { return None };
        Some(tag.strip_prefix('#').map_or(Some(&tag), |id| self.reader.realm.tags.get(id)).cloned().unwrap_or_default())
    }

    /// `object.method(arguments)`.
    pub(super) fn element_call(
        &mut self,
        object: &'a Expression<'a>,
        method: &str,
        arguments: &'a [Argument<'a>],
    ) -> Read {
        // Other ways say so for themselves.
        self.reader.via = Via::Style;
        match (method, argument(arguments, 0), argument(arguments, 1)) {
            ("setAttribute", Some(name), Some(value)) => self.set_attribute(object, name, value),
            ("setAttributeNS", _, Some(name)) => {
                argument(arguments, 2).iter().try_for_each(|value| self.set_attribute(object, name, value))
            }
            ("insertAdjacentHTML", _, Some(markup))
            | ("createContextualFragment" | "setHTMLUnsafe", Some(markup), _) => self.markup(method, markup),
            ("setProperty", _, Some(css)) | ("insertRule" | "replaceSync", Some(css), _) => {
                self.value(method, css, Meaning::Css)
            }
            ("set", _, Some(css)) if method_of(object).is_some_and(|(_, name)| name == "attributeStyleMap") => {
                self.by("attributeStyleMap");
                self.value(method, css, Meaning::Css)
            }
            // Keyframes are an object of values, an object of lists, or a list of objects.
            ("animate", Some(frames), _) => {
                let values = [&[Step::Item][..], &[Step::Item, Step::Item]].map(|at| self.values.texts_at(frames, at));
                let at = frames.span().start as usize;
                self.by("animate");
                values.iter().flatten().try_for_each(|css| self.reader.attribute(at, method, css, Meaning::Css))
            }
            ("append" | "appendChild" | "prepend" | "replaceChildren" | "insertAdjacentText" | "replace", ..) => {
                let meaning = match self.tag(object).as_deref() {
                    Some("style") => Meaning::Css,
                    Some("script") => Meaning::Handler,
                    _ => return Ok(()),
                };
                arguments
                    .iter()
                    .filter_map(Argument::as_expression)
                    .try_for_each(|text| self.value(method, text, meaning))
            }
            _ => Ok(()),
        }
    }

    /// `object.name = value`.
    pub(super) fn set(&mut self, object: &'a Expression<'a>, name: &str, value: &'a Expression<'a>) -> Read {
        let what = format!("setting .{name}");
        let owner = self.values.sources.origin(object).as_member_expression();
        let owner_name = owner.and_then(|owner| owner.static_property_name());
        let is_style = owner_name == Some("style") || name == "style" || self.tag(object).as_deref() == Some("style");
        self.reader.via = if is_style { Via::Style } else { Via::Property };
        match (name, self.tag(object).as_deref()) {
            _ if self.values.value_of(object) == Some(BrowserValue::OfTheScript) => Ok(()),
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

    fn set_attribute(
        &mut self,
        element: &'a Expression<'a>,
        name: &'a Expression<'a>,
        value: &'a Expression<'a>,
    ) -> Read {
        self.reader.via = Via::Attribute;
        let (names, first) = (self.values.texts(name), self.reader.loads.len());
        for name in &names {
            self.reflect(&format!("setting the {name} attribute"), element, &name.to_ascii_lowercase(), value, true)?;
        }
        // A function that sets any attribute is given values for each, and which goes with which is not known.
        if names.len() > 1 {
            let is_likely =
                |load: &Load| load.target.address().is_none_or(|text| is_file(text) && !text.contains([' ', ',']));
            let fresh = self.reader.loads.split_off(first);
            self.reader.loads.extend(fresh.into_iter().filter(is_likely));
        }
        Ok(())
    }

    /// As in `document.forms[0]`.
    fn is_a_documents_form(&self, object: &'a Expression<'a>) -> bool {
        let list = self.values.sources.origin(object).as_member_expression().map(|member| member.object());
        list.and_then(|list| self.values.value_of(list)) == Some(BrowserValue::Global("document.forms".to_owned()))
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
        is_attribute: bool,
    ) -> Read {
        let tag = self.tag(object).or(is_attribute.then(String::new));
        let is_any = |test: fn(&str) -> bool| self.values.texts(value).iter().any(|text| test(text));
        let meaning_on = |tags: &[&str]| tags.iter().find_map(|tag| meaning(tag, name));
        let meaning = match (tag.as_deref(), name) {
            // A library's one function for setting any attribute is given every kind of word.
            (Some(""), _) if is_attribute && self.is_one_of_many_words(value) => None,
            (Some("") | None, "href") if is_any(is_style_sheet) => Some(Meaning::Url(Use::Style)),
            (Some("a" | ""), "href") => {
                if let Some(BrowserValue::Element { site, .. }) = self.values.value_of(object) {
                    self.links.insert(site, value);
                }
                Some(Meaning::Link)
            }
            // These are everyday words, which scripts also hang on elements for their own ends.
            (Some(""), "action" | "poster" | "data" | "background") => {
                meaning_on(&["form", "video", "object", "body"]).filter(|_| is_any(is_file))
            }
            (Some(""), _) => meaning_on(&["img", "iframe", "use"]),
            (Some(tag), _) => meaning(tag, name),
            (None, "src" | "srcset" | "poster") if is_any(is_file) => meaning_on(&["img", "video"]),
            (None, "action") if self.is_a_documents_form(object) => meaning("form", name),
            (None, "srcdoc" | "style") => meaning("iframe", name),
            (None, _) => None,
        };
        let first = self.reader.loads.len();
        meaning.map_or(Ok(()), |meaning| self.value(what, value, meaning))?;
        // A link's `rel` may be set before its address or after it.
        if let (Some("link"), Some(BrowserValue::Element { site, .. })) = (tag.as_deref(), self.values.value_of(object))
        {
            let only_describes = |rel: &String| !rel.contains(HOLE) && link_use(rel).is_none();
            match name {
                "rel" if self.values.texts(value).iter().all(only_describes) => {
                    self.describing_links.insert(site);
                }
                "href" => self.link_loads.push((site, first..self.reader.loads.len())),
                _ => {}
            }
        }
        Ok(())
    }
}

fn is_style_sheet(address: &str) -> bool {
    address.split(['?', '#']).next().is_some_and(|path| path.ends_with(".css"))
}
