//! Makes a page's markup whole: each file that it loads moves into it or waits for the payload, and its scripts give
//! way to placeholders. Whatever lies on another host stays as it is, for the request gate to find.

use std::collections::BTreeMap;

use crate::link::MarkupNeeds;
use crate::settings::Exceptions;
use crate::site::{self, Reference, Site};
use crate::support::edits::Edits;
use crate::web::html::{self, Document, Element};
use crate::web::loads::{Holder, Use};
use crate::web::{address, css};

/// Marks a `<script>` that `templates/replay/run.js` runs, with its number.
pub const PLACEHOLDER: &str = "data-packed";
/// These two mark an address that waits for its file, for `templates/replay/markup.js`.
const WAITING: &str = "data-packed-";
const WAITING_IN_CSS: &str = "data:,packed";
/// Holds the address of the link that a `<style>` stands in for, until that script puts the link back.
const WAS_LINK: &str = "data-link";
const SHEET_TYPE: &str = "text/css;charset=utf-8";

pub struct Inliner<'a> {
    pub site: &'a Site,
    /// The finished page for each of the site's frames.
    pub frames: &'a BTreeMap<String, String>,
    pub exceptions: &'a Exceptions,
    pub needs: &'a MarkupNeeds,
}

impl Inliner<'_> {
    pub fn html(&self) -> String {
        let needs = self.needs;
        let mut by_holder: BTreeMap<Holder, Vec<&Reference>> = BTreeMap::new();
        self.site
            .references
            .of_page
            .iter()
            .for_each(|reference| by_holder.entry(reference.slot.holder).or_default().push(reference));
        let placeholders: BTreeMap<_, _> =
            needs.placeholders.iter().enumerate().map(|(number, one)| (one.element, (number, one))).collect();

        let mut edits = Edits::default();
        for (index, original) in self.site.page.document.elements.iter().enumerate() {
            if let Some((number, placeholder)) = placeholders.get(&index) {
                edits.replace(original.whole(), placeholder_for(original, *number, placeholder.is_outside));
            } else if needs.removed.contains(&index) || self.is_needless_hint(original) {
                edits.remove(original.whole());
            } else {
                self.element(index, original, &by_holder, &mut edits);
            }
        }
        if let Some(map) = &needs.facades {
            let Document { elements, body_end, .. } = &self.site.page.document;
            let own = elements.iter().find(|own| own.name == "script" && own.media_type() == "importmap");
            let map = format!("<script type=importmap data-facades>{map}</script>");
            edits.insert(own.map_or(*body_end, |own| own.tag.start), map);
        }
        edits.apply(&self.site.page.html)
    }

    fn is_needless_hint(&self, element: &Element) -> bool {
        let url = element.get("href").and_then(|href| address::absolute(href, None));
        site::is_hint(element) && !url.is_some_and(|url| self.exceptions.allows_host(&url) || url.scheme() == "data")
    }

    fn element(
        &self,
        index: usize,
        original: &Element,
        by_holder: &BTreeMap<Holder, Vec<&Reference>>,
        edits: &mut Edits,
    ) {
        // Where no script runs, nothing could give a waiting address its file. A browser does not wait for an icon.
        let may_wait = !original.in_noscript && (original.name != "link" || original.is_style_link());
        if original.is_style() {
            let references = by_holder.get(&Holder::Text { element: index }).map_or(&[][..], Vec::as_slice);
            let css = css::compact(&self.rewritten(&original.text, references.iter().copied(), may_wait));
            edits.replace(original.content.clone(), if original.is_foreign { html::escape(&css) } else { css });
        }
        let mut element = original.clone();
        for (number, attribute) in element.attributes.iter_mut().enumerate() {
            let Some(references) = by_holder.get(&Holder::Attribute { element: index, attribute: number }) else {
                continue;
            };
            let first = references[0];
            match (original.name.as_str(), &first.file) {
                ("link", None) => return edits.remove(original.whole()),
                ("link", Some(name))
                    if let Some(style) = self.as_style(original, name).filter(|_| first.usage == Use::Style) =>
                {
                    return edits.replace(original.tag.clone(), style);
                }
                // A frame at a `data:` URL would be of another origin.
                ("iframe", Some(name)) if first.usage == Use::Frame && address::media_type(name) == "text/html" => {
                    let as_written = || html::decode(&self.site.references.files[name].bytes).into();
                    (attribute.name, attribute.value) =
                        ("srcdoc".into(), self.frames.get(name).cloned().unwrap_or_else(as_written));
                }
                _ => {
                    let waits = may_wait && references.iter().any(|reference| self.waits(reference));
                    if waits && !first.slot.is_css {
                        attribute.name.insert_str(0, WAITING);
                    }
                    // One attribute waits whole, so the addresses that need not wait are the only ones to change.
                    let changed =
                        references.iter().copied().filter(|one| one.slot.is_css || !(waits && self.waits(one)));
                    attribute.value = self.rewritten(&attribute.value, changed, may_wait);
                }
            }
        }
        match element.name.as_str() {
            // The page may have any name, and `#top` must still lead to it. `templates/layer/base.js` shows the rest.
            "base" if element.get("href").is_some() && self.site.own_base().is_some() => element.set("href", ""),
            // What is inlined is no longer the file that the hash is of.
            "link" if element != *original => drop(element.remove("integrity")),
            // It runs where it stands, ahead of the packed ones.
            "script" if element.script_kind().is_some() => element.set(html::UNDEFERRED.0, html::UNDEFERRED.1),
            _ => {}
        }
        if element != *original {
            edits.replace(element.tag.clone(), element.start_tag());
        }
    }

    /// A `<style>` in the place of a link, unless the link may be switched, or the sheet would end the element early.
    fn as_style(&self, link: &Element, name: &str) -> Option<String> {
        let css = css::compact(&self.sheet(name, !link.in_noscript));
        let is_switched = link.has_word("rel", "alternate")
            || ["disabled", "id", "onload"].iter().any(|name| link.get(name).is_some());
        if is_switched || css.to_lowercase().contains("</style") {
            return None;
        }
        let mut style = Element { name: "style".into(), is_self_closing: false, ..link.clone() };
        style.attributes.retain(|own| !["href", "type", "integrity", "crossorigin"].contains(&own.name.as_str()));
        match link.get("href").filter(|_| self.needs.sight.links) {
            Some(written) => style.set(WAS_LINK, written),
            None => drop(style.remove("rel")),
        }
        Some(format!("{}{css}</style>", style.start_tag()))
    }

    /// Whether its file is in the payload.
    fn waits(&self, reference: &Reference) -> bool {
        reference.file.as_ref().is_some_and(|name| self.site.assets.get(name).is_some())
    }

    fn sheet(&self, name: &str, may_wait: bool) -> String {
        let file = &self.site.references.files[name];
        self.rewritten(&String::from_utf8_lossy(&file.bytes), file.sheet.iter().flatten(), may_wait)
    }

    fn rewritten<'r>(&self, text: &str, references: impl Iterator<Item = &'r Reference>, may_wait: bool) -> String {
        let mut edits = Edits::default();
        for reference in references {
            // `templates/layer/addresses.js` reads an address back from this parameter.
            let is_seen = self.needs.sight.addresses && matches!(reference.slot.holder, Holder::Attribute { .. });
            let written = reference.written.split('#').next().filter(|_| is_seen).map(str::trim);
            let parameter = written.map(|written| format!(";src={}", address::encode(written))).unwrap_or_default();
            let url = match &reference.file {
                None if reference.usage == Use::Style => "data:text/css,".to_owned(),
                None => "data:,".to_owned(),
                Some(name) if may_wait && self.waits(reference) => {
                    format!("{WAITING_IN_CSS}/{}", address::encode(name))
                }
                // Inside a `data:` URL, an address is out of reach.
                Some(name) if reference.usage == Use::Style => {
                    address::data_url(&(SHEET_TYPE.to_owned() + &parameter), self.sheet(name, false).as_bytes())
                }
                Some(name) => address::data_url(
                    &(address::media_type(name) + &parameter),
                    &self.site.references.files[name].bytes,
                ),
            } + address::fragment(&reference.written);
            edits.replace(reference.slot.range.clone(), if reference.slot.is_css { css::url(&url) } else { url });
        }
        edits.apply(text)
    }
}

/// An element that runs nothing. One for packed code counts as run, so that it can be given its attributes back.
fn placeholder_for(script: &Element, number: usize, is_outside: bool) -> String {
    let mut element = Element { is_self_closing: false, ..script.clone() };
    element.set(PLACEHOLDER, number.to_string());
    if is_outside {
        element.set("type", "packed");
        return element.start_tag() + "</script>";
    }
    element.attributes.retain(|attribute| !["type", "src", "href", "xlink:href"].contains(&attribute.name.as_str()));
    element.set(html::UNDEFERRED.0, html::UNDEFERRED.1);
    element.start_tag() + "0</script>"
}
