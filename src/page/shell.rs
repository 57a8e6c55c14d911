//! The finished document: the user's page with its files inlined, the tool's head, and the payload, which must prove to
//! have come through whole.
//!
//! Only the tool's own markup is minified. A user's CSS and scripts can give any space or attribute a meaning.

use std::collections::BTreeMap;

use super::markup::Inliner;
use super::{ascii, policy};
use crate::link::MarkupNeeds;
use crate::link::bundle::Bundle;
use crate::pack::{self, Packed};
use crate::settings::Exceptions;
use crate::settings::palette::Palette;
use crate::site::{PALETTE_ID, Site};
use crate::support::edits::Edits;
use crate::support::error::{Error, Result};
use crate::support::ui;
use crate::web::html::{self, Document, Element, Syntax};
use crate::web::js::{self, Names};
use crate::web::licence::is_licence;

const PALETTE_SHIM: &str = include_str!("../../templates/palette.js");
const FREE_PALETTE_ID: &str = include_str!("../../templates/palette-id.js");
const HOLD_EVENTS: &str = include_str!("../../templates/replay/hold-events.js");
const HOLD_LOAD: &str = include_str!("../../templates/replay/hold-load.js");
const RESTORE_DATA: &str = include_str!("../../templates/restore.js");

/// All that goes around the payload.
pub struct Shell<'a> {
    pub site: &'a Site,
    pub needs: &'a MarkupNeeds,
    /// The finished page for each of the site's frames.
    pub frames: &'a BTreeMap<String, String>,
    pub palette: &'a Palette,
    pub title: Title<'a>,
    /// Texts that the page carries as they are, such as licences.
    pub notices: Vec<&'a str>,
    pub exceptions: &'a Exceptions,
}

#[derive(Clone, Copy)]
pub enum Title<'a> {
    /// It replaces the page's own.
    Given(&'a str),
    /// For a page that has none.
    Fallback(&'a str),
}

impl Shell<'_> {
    pub fn render(&self, bundle: &Bundle, packed: Packed) -> Result<String> {
        let Self { site: site @ Site { page, .. }, frames, exceptions, needs, .. } = *self;
        if site.glue.is_self_contained && page.document.by_id(PALETTE_ID).is_some_and(|own| !is_palette(own)) {
            let message = format!(
                "{} has an element with the id `{PALETTE_ID}`, where the game looks for its colours",
                page.name
            );
            return Err(Error::input(message).help("give the element another id"));
        }
        ui::step("Rendering", &page.name);
        let parse =
            |html: &str| Document::parse(html, Syntax::Html).map_err(|refusal| refusal.into_error(&page.name, html));
        let html = &Inliner { site, frames, exceptions, needs }.html();
        let document = parse(html)?;

        // Only stand-ins go through the minifier: the payload can be megabytes long, and it alters some titles.
        let digest = blake3::hash(html.as_bytes()).to_hex();
        let (game_stand_in, title_stand_in) =
            (format!("<script id=game-{digest}></script>"), format!("title-{digest}"));

        let mut edits = Edits::default();
        edits.insert(document.head_start, minify(&self.head()?));
        declare_icon(html, &document, &mut edits);
        let title = match (document.live().find(|element| element.name == "title" && !element.is_foreign), self.title) {
            (Some(own), title) => {
                edits.replace(own.content.clone(), &title_stand_in);
                match title {
                    // A template that shows the title has put words of its own around it.
                    Title::Given(title) if !page.shows_title => html::escape(title),
                    _ => html[own.content.clone()].trim().to_owned(),
                }
            }
            (None, Title::Given(title) | Title::Fallback(title)) => {
                edits.insert(document.head_start, format!("<title>{title_stand_in}</title>"));
                html::escape(title)
            }
        };
        document
            .elements
            .iter()
            .filter(|element| self.gives_way(element))
            .for_each(|element| edits.remove(element.whole()));
        let is_needless = |comment: &str| is_whole_comment(comment) && !is_licence(comment);
        for comment in document.comments.iter().filter(|comment| is_needless(&html[(*comment).clone()])) {
            // An empty one still parts the text on either side.
            edits.replace(comment.clone(), "<!---->");
        }
        edits.insert(
            document.body_end,
            site.glue.canvas.as_ref().map_or(page.body_opener(), |own| own.markup.trim_end()),
        );
        if ascii::needs_restoring(html, &document) {
            edits.insert(document.body_end, script("", RESTORE_DATA)?);
        }
        edits.insert(document.body_end, String::from_iter(needs.listeners.iter().map(|code| html::script("", code))));
        edits.insert(document.body_end, &game_stand_in);

        let shell = if page.path.is_some() { edits.apply(html) } else { minify(&edits.apply(html)) };
        let shell = shell.replacen(&title_stand_in, &title, 1);
        let shell = ascii::escape(&shell, &parse(&shell)?);
        let (before, after) = shell.split_once(&game_stand_in).unwrap_or((&shell, ""));
        // The page is built around the payload, which may be too long to copy.
        let mut finished = packed.html;
        // Notices should not hold the game up, but must be there when it starts.
        let (early, late) =
            if needs.starts_early { (self.notices(), String::new()) } else { (String::new(), self.notices()) };
        finished.insert_str(0, &(before.to_owned() + &early));
        finished.extend([&late, after]);
        pack::prove(&finished, bundle).map(|()| finished)
    }

    /// What every page declares before anything else.
    fn head(&self) -> Result<String> {
        let policy = policy::policy(self.exceptions, self.site.is_self_contained());
        let mut head =
            format!(r#"<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="{policy}">"#);
        head += &palette_block(self.site, self.palette, self.needs.frees_palette)?;
        if self.needs.holds_load {
            head += &script("", HOLD_LOAD)?;
        }
        let events = Vec::from_iter(self.needs.held_events.iter().map(String::as_str)).join(" ");
        if !events.is_empty() {
            head += &script(&format!(r#" data-events="{events}""#), HOLD_EVENTS)?;
        }
        Ok(head)
    }

    /// A template shows nothing, and a script can read it.
    fn notices(&self) -> String {
        if self.notices.is_empty() {
            return String::new();
        }
        format!("<template id=gameNotices>\n{}\n</template>", ascii::text(&self.notices.join("\n\n")))
    }

    /// Whether the page's own element says what our head says.
    fn gives_way(&self, element: &Element) -> bool {
        let is_meta = |header: &str| element.name == "meta" && element.has_word("http-equiv", header);
        let (is_policy, is_palette) = (is_meta("content-security-policy"), is_palette(element));
        if is_policy || is_palette {
            let what = if is_policy { "Content-Security-Policy" } else { "palette block" };
            ui::warn(format_args!("the {what} of {} is replaced by this tool's own", self.site.page.name));
        }
        is_policy
            || is_palette
            || is_meta("content-type")
            || (element.name == "meta" && element.get("charset").is_some())
    }
}

/// The palette, and the script that hands it to a page which does not read the block for itself.
pub(super) fn palette_block(site: &Site, palette: &Palette, frees_id: bool) -> Result<String> {
    let shims = [(!site.is_self_contained() && palette.has_colors(), PALETTE_SHIM), (frees_id, FREE_PALETTE_ID)];
    let code: String = shims.into_iter().filter_map(|(is_needed, code)| is_needed.then_some(code)).collect();
    let shim = (!code.is_empty()).then(|| script("", &code)).transpose()?;
    Ok(format!(
        r#"<script id="{PALETTE_ID}" type="application/json">{}</script>{}"#,
        palette.json(),
        shim.unwrap_or_default()
    ))
}

/// Whether it is a palette block of the page's own.
fn is_palette(element: &Element) -> bool {
    element.get("id") == Some(PALETTE_ID) && element.name == "script" && element.script_kind().is_none()
}

/// A browser asks the server for an icon, unless one is declared in the head.
fn declare_icon(html: &str, document: &Document, edits: &mut Edits) {
    let has_address = |link: &Element| link.get("href").is_some_and(|address| !address.trim().is_empty());
    match document.live().find(|link| link.name == "link" && link.has_word("rel", "icon") && has_address(link)) {
        Some(icon) if icon.in_head => {}
        Some(icon) => {
            edits.remove(icon.whole());
            edits.insert(document.head_start, &html[icon.whole()]);
        }
        None => edits.insert(document.head_start, "<link href=data:, rel=icon>"),
    }
}

/// Not one that is never closed, nor SVG's `<![CDATA[`, which the tokenizer takes for a comment.
fn is_whole_comment(text: &str) -> bool {
    text.starts_with("<!--") && text.ends_with("-->")
}

fn script(attributes: &str, code: &str) -> Result<String> {
    Ok(html::script(attributes, &js::minify(code, Names::Shorten)?))
}

/// Scripts are left alone: minify-html would give them to the compressor that [`js::minify`] does without.
fn minify(html: &str) -> String {
    let settings = minify_html::Cfg { minify_css: true, ..Default::default() };
    String::from_utf8_lossy(&minify_html::minify(html.as_bytes(), &settings)).into_owned()
}
