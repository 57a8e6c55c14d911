//! What a page's scripts and styles can see of its markup, which must then look as it was written.

use crate::site::{Reference, Site};
use crate::web::html::Element;
use crate::web::loads::{Holder, Reach, has_address_selector};
use crate::web::{address, text};

#[derive(Clone, Copy, Default)]
pub struct Sight {
    /// The addresses in its attributes.
    pub addresses: bool,
    /// The links to its style sheets.
    pub links: bool,
    /// Whether a selector tests an address.
    pub selectors: bool,
}

impl Sight {
    pub fn of(site: &Site, reach: Reach) -> Self {
        let Site { page, references, assets, .. } = site;
        let holder = |reference: &Reference| match reference.slot.holder {
            Holder::Attribute { element, attribute } if reference.file.is_some() => {
                let element = &page.document.elements[element];
                Some((element, element.attributes[attribute].name.as_str()))
            }
            _ => None,
        };
        let holders: Vec<_> = references.of_page.iter().filter_map(holder).collect();
        let is_sought =
            |name: &&str| reach.sees_links() || (name.starts_with("data-") || ["id", "class"].contains(name));
        let is_found = |link: &Element| link.attributes.iter().any(|own| is_sought(&own.name.as_str()));
        let is_read = |(element, name): &(&Element, &str)| match *name {
            _ if element.name == "link" => is_found(element),
            "style" => reach.any("backgroundImage cssText getAttribute"),
            "src" => reach.any("src currentSrc"),
            name => reach.any(name.trim_start_matches("xlink:")),
        };

        let styles = page.document.live().filter(|element| element.is_style()).map(|style| style.text.as_bytes());
        let sheets = references.files.values().filter(|file| file.sheet.is_some()).map(|file| &file.bytes[..]);
        let later = assets.files.iter().filter(|file| address::extension(&file.name) == "css");
        let later: Vec<_> = later.flat_map(|file| file.read("the stylesheet", text::LARGEST)).collect();
        let strings = reach.scripts.strings.iter().map(String::as_bytes).chain(reach.data.iter().copied());
        let selectors = !(holders.is_empty() && assets.files.is_empty())
            && styles.chain(sheets).chain(later.iter().map(Vec::as_slice)).chain(strings).any(has_address_selector);
        Self {
            addresses: !holders.is_empty() && (selectors || holders.iter().any(is_read)),
            links: holders.iter().any(|(link, _)| link.is_style_link() && is_found(link)),
            selectors,
        }
    }
}
