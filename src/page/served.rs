//! The site as a web server would give it, which is the truth that a finished page is held against.

use std::collections::BTreeMap;

use serde_json::json;

use super::shell::palette_block;
use crate::settings::palette::Palette;
use crate::site::{Site, Tag, TagBody, Turn};
use crate::support::edits::Edits;
use crate::web::address;
use crate::web::html::Element;
use crate::web::js::Kind;

/// The body for a path from the page's folder, and its media type. `None` is a 404.
pub fn served(site: &Site, palette: &Palette, path: &str) -> Option<(Vec<u8>, String)> {
    let path = &if path.ends_with('/') { format!("{path}index.html") } else { path.to_owned() };
    let is_entry = path == "index.html" || site.page.path.as_ref() == Some(&site.folders.place(path));
    answer(site, palette, if is_entry { None } else { Some(path) }, "/")
}

/// `root` is the address of the page's folder, and no `path` asks for the page.
fn answer(site: &Site, palette: &Palette, path: Option<&str>, root: &str) -> Option<(Vec<u8>, String)> {
    let Some(path) = path else {
        return Some((html(site, palette, root).into_bytes(), "text/html; charset=utf-8".into()));
    };
    let in_frame = |(name, frame): (&String, &Site)| {
        let (folder, within) = (address::folder(name), path.strip_prefix(address::folder(name))?);
        answer(frame, palette, Some(within).filter(|_| name != path), &format!("{root}{folder}"))
    };
    let is_script = site.scripts.files.contains_key(path) && address::extension(path) != "json";
    let media_type = if is_script { "text/javascript; charset=utf-8".to_owned() } else { address::media_type(path) };
    let is_frame = site.frames.contains_key(path);
    let own = site.answer(path).filter(|_| !is_frame).map(|bytes| (bytes, media_type));
    let framed = || site.frames.iter().find_map(in_frame);
    if site.has_game { own.or_else(framed) } else { framed().or(own) }
}

/// The page, with tags for the scripts that it does not name itself.
fn html(site: &Site, palette: &Palette, root: &str) -> String {
    let Site { page, scripts, .. } = site;
    let url = |path: &str| format!("{root}{}", address::encode(address::within_root(path)));
    // A redirect may be of a package or of a path.
    let redirects = scripts.redirects.iter().flat_map(|(from, to)| [(from.clone(), url(to)), (url(from), url(to))]);
    let imports: BTreeMap<_, _> = redirects.collect();
    let map = json!({ "imports": imports }).to_string().replace('<', "\\u003c");

    let mut edits = Edits::default();
    let palette = palette_block(site, palette, true).unwrap_or_default();
    edits.insert(
        page.document.head_start,
        format!("<link rel=icon href=data:,>{palette}<script type=importmap>{map}</script>"),
    );
    let markup = |tag: &Tag, path: &str| {
        let unnamed = Element { name: "script".into(), ..Element::default() };
        let mut element = tag.element.map_or(unnamed, |index| page.document.elements[index].clone());
        element.remove("integrity");
        element.set("src", url(scripts.redirects.get(path).map_or(path, String::as_str)));
        match (tag.kind, tag.turn) {
            (Kind::Module, _) => element.set("type", "module"),
            (_, Turn::Deferred) => element.set("defer", ""),
            _ => {}
        }
        element.start_tag() + "</script>"
    };
    let mut waiting = site.glue.canvas.as_ref().map_or("", |canvas| canvas.markup).to_owned();
    for tag in &scripts.tags {
        let whole = tag.element.map(|index| page.document.elements[index].whole());
        let own = match &tag.body {
            TagBody::File(path) => markup(tag, path),
            TagBody::Nothing => String::new(),
            TagBody::Inline(_) | TagBody::Outside => page.html[whole.clone().unwrap_or_default()].to_owned(),
        };
        waiting += &own;
        whole.into_iter().for_each(|whole| edits.replace(whole, std::mem::take(&mut waiting)));
    }
    edits.insert(page.document.body_end, format!("{}{waiting}", page.body_opener()));
    edits.apply(&page.html)
}
