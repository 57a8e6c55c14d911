//! The scripts that listen for the download's progress. They cannot wait in the payload, so they stand ahead of it.

use super::resolve::Resolver;
use crate::site::{Site, Tag, TagBody};
use crate::support::error::{Error, Result};
use crate::web::address;
use crate::web::js::{self, Author, Kind, Linker, Names};

pub const PROGRESS_EVENT: &str = "stickfight:progress";

pub fn is_listener(site: &Site, tag: &Tag) -> bool {
    site.scripts.code(tag).is_some_and(|code| code.author != Author::Glue && code.text.contains(PROGRESS_EVENT))
}

/// Each as a classic script that holds all that it imports, and that can stand in a `<script>`.
pub fn listeners(site: &Site) -> Result<Vec<String>> {
    let mut scripts = Vec::new();
    for tag in site.scripts.tags.iter().filter(|tag| is_listener(site, tag)) {
        let Some(source) = site.scripts.code(tag) else { continue };
        let folder = if let TagBody::File(path) = &tag.body { address::folder(path) } else { &site.folders.base };
        let (mut linker, path) = (Linker::default(), source.path.clone());
        let unit = linker.add(source, &mut Resolver::new(site, folder))?;
        if linker.sources().any(|source| source.author == Author::Glue) {
            let message = format!("a script that listens for `{PROGRESS_EVENT}` runs before the game has arrived");
            return Err(Error::input(message)
                .at(&path, 1)
                .help("move the listener to a script that does not import the game"));
        }
        let code =
            if tag.kind == Kind::Module { js::minifiable(&linker.run(unit)?) } else { linker.classic(unit).text };
        let compacted = js::compact(&code, Names::KeepVisible)?;
        let code = Vec::from_iter(compacted.licences.into_iter().chain([compacted.code])).join("\n");
        scripts
            .push(code.replace("</script", "<\\/script").replace("</SCRIPT", "<\\/SCRIPT").replace("<!--", "<\\!--"));
    }
    Ok(scripts)
}
