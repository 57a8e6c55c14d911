//! The crawl's way on from one script: what it imports, what it loads as it runs, and what else it names.

use encoding_rs::UTF_8;

use super::crawl::{Crawl, PendingLoad, Strings, load};
use super::modules::ModuleName;
use super::script_files::{read, refuse_what_is_no_js};
use super::scripts::Destination;
use crate::engines::{ScriptLoad, Way};
use crate::support::error::Result;
use crate::support::ui;
use crate::web::address::{self, HOLE};
use crate::web::js::{self, Author, Call, Kind, Request, Source, Survey, TEMPLATE_SCHEME};
use crate::web::loads::{Load, Reader, Sink, Target, Use, Via};
use crate::web::text;

impl Crawl<'_> {
    /// Follows what a script imports and loads, and notes what it names. Returns it, with any hosted copy of an engine's
    /// script asked for from beside the page.
    pub fn follow(&mut self, mut source: Source) -> Result<Source> {
        let requests = js::requests(&source)?;
        for request in &requests {
            if request.specifier.contains(HOLE) {
                self.import_later(&source, &request.specifier)?;
            } else {
                self.import(&source, request, true)?;
            }
        }
        if source.author == Author::Glue && !js::is_as_written(&source.text) {
            return Ok(source);
        }
        let mut reader = Reader::default();
        // Code in a string that nests too deeply is refused by the request check.
        let _ = reader.script(&source.text, source.kind.into());
        let (loads, survey) = (reader.finish().0, Survey::of(&source)?);
        for load in &loads {
            let is_in_text = !load.within.is_empty();
            if Sink::of(load) != Some(Sink::Import) {
                self.load_later(&mut source, load)?;
            } else if let Some(specifier) = load.target.address()
                && (is_in_text || requests.iter().all(|request| request.specifier != specifier))
            {
                self.import_later(&source, specifier)?;
            }
            self.scripts.imports_in_text |= is_in_text && !load.is_inner && Sink::of(load) == Some(Sink::Import);
        }

        // A library finds its own module, or a file that it names from its own address, beside itself.
        let is_beside = |text: &str| {
            text.ends_with(".wasm")
                || ["\"", "'", "`"].iter().any(|quote| source.text.contains(&format!("URL({quote}{text}{quote}")))
        };
        let is_file = |text: &&String| {
            address::has_file_type(text) && !text.contains(' ') && (!address::is_local(text) || is_beside(text))
        };
        survey
            .strings
            .iter()
            .filter(is_file)
            .for_each(|text| self.take_if_hosted(text, address::folder(&source.address)));

        // What an import names in full has been taken as a module.
        let is_settled = |load: &&Load| {
            Sink::of(load) == Some(Sink::Import)
                && !load.target.address().is_some_and(|own| address::folder(own).contains(HOLE))
        };
        let mut list: Vec<_> = loads
            .iter()
            .filter(|load| !is_settled(load))
            .filter_map(|load| load.target.address())
            .map(String::from)
            .collect();
        // A string that is only a part of a pattern says less than the pattern does.
        let is_part = |text: &&String| list.iter().any(|whole| whole.contains(HOLE) && whole.starts_with(*text));
        list.extend(Vec::from_iter(survey.strings.iter().filter(|text| !is_part(text)).cloned()));
        self.unheard.push(Strings {
            list,
            script: source.path.clone(),
            folder: address::folder(&source.address).into(),
        });
        self.module_names.extend(ModuleName::all_in(&source, &survey, self.folders));
        if source.author != Author::Glue {
            self.scripts.survey.add(survey);
        }
        Ok(source)
    }

    /// Takes the file at an address that the page may load, if its host is to be embedded. A failure is only a warning.
    pub(super) fn take_if_hosted(&mut self, written: &str, folder: &str) {
        if self.folders.mirror.is_named(written, folder)
            && !written.ends_with('/')
            && url::Url::parse(written).map_or(true, |url| url.path() != "/")
        {
            self.take_hosted(written, folder).map(drop).unwrap_or_else(|error| ui::warn(error.message));
        }
    }

    /// Takes a file of another host, and all that it loads if it is a style sheet.
    fn take_hosted(&mut self, written: &str, folder: &str) -> Result<Option<String>> {
        let mirror = &self.folders.mirror;
        let Some(file) = mirror.take(written, folder, None)?.and_then(|path| mirror.file(&path)) else {
            return Ok(None);
        };
        let path = file.name.clone();
        if self.hosted.iter().all(|known| known.name != path) {
            self.hosted.push(file.clone());
            let (mut reader, is_sheet) = (Reader::default(), address::extension(&path) == "css");
            let css = if is_sheet { file.read("the stylesheet", text::LARGEST)? } else { Vec::new() };
            let _ = reader.sheet(&text::utf8(&css));
            for inner in reader.finish().0.iter().filter_map(|load| load.target.address()) {
                self.take_hosted(inner, address::folder(&path))?;
            }
        }
        Ok(Some(path))
    }

    fn load_later(&mut self, source: &mut Source, seen: &Load) -> Result<()> {
        let is_file = !matches!(seen.usage, Use::Navigation | Use::Notice | Use::Connection | Use::Frame);
        if let Target::Outside(written, _) = &seen.target
            && is_file
            && self.folders.mirror.is_named(written, address::folder(&source.address))
        {
            let path = self
                .take_hosted(written, address::folder(&source.address))
                .map_err(|error| source.place(seen.at, error))?;
            let way = if seen.usage == Use::Script { Way::Element } else { Way::Worker };
            self.asked.extend(path.filter(|_| matches!(seen.usage, Use::Script | Use::Import)).map(|path| (path, way)));
            return Ok(());
        }
        let way = match seen.usage {
            Use::Script => Way::Element,
            _ if seen.usage == Use::Worker || seen.via == Via::Function("importScripts".into()) => Way::Worker,
            _ => return Ok(()),
        };
        match &seen.target {
            Target::Outside(written, _)
                if let Some(load) = self.hosted_glue(written, way).filter(|_| way == Way::Element) =>
            {
                let name = address::file_name(written);
                source.text = source.text.replace(&written[..written.find(name).unwrap_or(0) + name.len()], name);
                self.want(PendingLoad { load, source: None, place: Default::default() })
            }
            Target::Local(written) if !address::file_name(written).contains(HOLE) => {
                let folders = [address::folder(&source.address), &self.folders.base];
                for path in folders.map(|folder| self.folders.path(written, folder)).into_iter().flatten() {
                    let file = self.folders.look_up(&path);
                    let source = file.map(|file| read(&file, &path, Kind::Classic, Some(UTF_8))).transpose()?;
                    self.want(PendingLoad {
                        load: load(written, &path, way, source.as_ref()),
                        source,
                        place: Default::default(),
                    })?;
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Takes each module that a specifier, which may have holes, can turn out to name.
    pub(super) fn import_later(&mut self, importer: &Source, pattern: &str) -> Result<()> {
        let specifiers =
            if pattern.contains(HOLE) { self.fitting(importer, pattern) } else { vec![pattern.to_owned()] };
        let call = Some(Call { is_computed: true, ..Call::default() });
        let request = |specifier| Request { specifier, offset: 0, names: Vec::new(), call: call.clone() };
        specifiers.into_iter().try_for_each(|specifier| self.import(importer, &request(specifier), false))
    }

    /// Unless it `is_sure` to be made, a request for nothing is no mistake.
    fn import(&mut self, importer: &Source, request: &Request, is_sure: bool) -> Result<()> {
        let (folders, is_glues) = (self.folders, importer.author == Author::Glue);
        let mapped = self.scripts.import_map.get(&request.specifier, &importer.address);
        let (written, from) = mapped
            .as_ref()
            .map_or((&request.specifier, address::folder(&importer.address)), |mapped| (mapped, &folders.base));
        if written.starts_with(['.', '/']) || !address::is_local(written) {
            let taken = folders.mirror.take(written, from, None).map_err(|error| importer.place(request.offset, error));
            // An address that a script only may import need not exist.
            taken.map(drop).or_else(|error| if is_sure { Err(error) } else { Ok(()) })?;
        }
        let (path, mut spellings) = match self.scripts.destination(&request.specifier, &importer.address, folders) {
            Destination::Outside { .. } => return Ok(()),
            Destination::Package(name) if is_glues && name.starts_with(TEMPLATE_SCHEME) => return Ok(()),
            Destination::Package(name) => (name, Vec::new()),
            // Bundlers let an import leave out the ending.
            Destination::Path(path) => {
                let spellings =
                    [path.clone(), format!("{path}.js"), format!("{}/index.js", path.trim_end_matches('/'))];
                (path, spellings.into())
            }
        };
        if is_glues && self.scripts.file(&path).is_some() {
            return Ok(());
        }
        // A module of the user's that the glue imports was named from wherever the glue was written.
        spellings.extend(folders.path(&request.specifier, &folders.base).filter(|_| is_glues));
        spellings.retain(|path| address::extension(path) != "wasm");
        let found = spellings.iter().find_map(|path| Some((folders.find(path)?, path)));
        let place = importer.line_at(request.offset);
        let source = found.map(|(file, path)| read(&file, path, Kind::Module, None)).transpose();
        let source = source.map_err(|error| error.at(&place.0, place.1))?;
        // Such a call lies in a branch for Node.js. A site that is built already has all that a browser needs.
        if source.is_none() && request.call.is_some() && (self.modules.is_empty() || path.starts_with("node:")) {
            return Ok(());
        }

        let clause = importer.text[..request.offset].rsplit("import").next().unwrap_or_default();
        let load = ScriptLoad {
            names: request.names.clone(),
            default_name: clause.split([',', ' ', '\n', '\r', '\t']).find(|word| !word.is_empty()).map(String::from),
            is_games_package: self
                .contents
                .game_packages
                .iter()
                .any(|name| format!("{path}/").starts_with(&format!("{name}/"))),
            ..load(written, &path, Way::Import, source.as_ref())
        };
        if !is_sure
            && self.owner(&load).is_none()
            && source.as_ref().is_none_or(|own| refuse_what_is_no_js(own).is_err())
        {
            return Ok(());
        }
        self.scripts.imported_later.extend(request.is_computed().then_some(path));
        if is_glues {
            self.take(PendingLoad { load, source, place })
        } else {
            self.want(PendingLoad { load, source, place })
        }
    }

    /// The specifiers of the files that a pattern with holes in its last part may import.
    fn fitting(&self, importer: &Source, pattern: &str) -> Vec<String> {
        let (folder, name) = pattern.split_at(address::folder(pattern).len());
        let is_listable = importer.author != Author::Glue && folder.starts_with(['.', '/']) && !folder.contains(HOLE);
        let Some(path) = self.folders.path(folder, address::folder(&importer.address)).filter(|_| is_listable) else {
            return Vec::new();
        };
        let listing = std::fs::read_dir(self.folders.place(&path)).into_iter().flatten().flatten();
        let mut names: Vec<_> = listing.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.retain(|own| address::fits(name, own) && !own.starts_with('.') && address::is_script(own));
        let is_declared = |path: &str| self.folders.declared.contains_key(path);
        names.retain(|own| {
            is_declared(&format!("{path}{own}")) || !self.folders.ignores(&self.folders.place(&format!("{path}{own}")))
        });
        names.sort();
        names.into_iter().map(|name| format!("{folder}{name}")).collect()
    }
}
