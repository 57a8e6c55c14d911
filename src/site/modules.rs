//! Which module each `.wasm` that a script names is: the game's, another of the project's, or a library's own.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;

use super::asset::{Asset, LIMIT};
use super::assets::Gathering;
use super::folders::{Declared, Folders};
use crate::engines::{Hosted, Linkage, ModuleInterface};
use crate::support::error::Result;
use crate::support::ui;
use crate::web::address;
use crate::web::js::{Source, Survey};

/// The module that is the page's payload.
pub struct GameModule {
    pub bytes: Vec<u8>,
    pub linkage: Linkage,
    /// It answers to these file names, in any folder.
    pub names: BTreeSet<String>,
    /// The paths at which the page asks for it gzipped.
    pub gzipped: BTreeSet<String>,
    /// Where it lies, if it came with the site.
    pub path: Option<PathBuf>,
}

/// A string of a script that ends as a module's file does.
pub struct ModuleName {
    file_name: String,
    /// What it asks for: from the page, and from the script.
    paths: Vec<String>,
    existing: Option<Asset>,
    script: PathBuf,
}

impl ModuleName {
    pub fn all_in(source: &Source, survey: &Survey, folders: &Folders) -> Vec<Self> {
        let named = |written: &String| {
            let file_name = address::file_name(written).to_owned();
            let stem = file_name.trim_end_matches(".gz").strip_suffix(".wasm")?;
            let starts = [folders.base.as_str(), address::folder(&source.address)];
            let paths: Vec<_> = starts.iter().filter_map(|folder| folders.path(written, folder)).collect();
            let existing = paths.iter().rev().find_map(|path| folders.look_up(path));
            let is_a_path = !stem.is_empty() && !paths.is_empty() && !stem.contains([' ', '*']);
            is_a_path.then(|| Self { file_name: file_name.clone(), paths, existing, script: source.path.clone() })
        };
        survey.strings.iter().filter_map(named).collect()
    }

    pub fn is_of(&self, module: &Hosted) -> bool {
        is_called(&self.file_name, module)
    }

    /// Whether it is a file that no build of `game` has left there.
    pub fn is_another_than(&self, game: &Hosted) -> bool {
        !self.is_of(game) && self.existing.as_ref().is_some_and(|file| is_another_module(file, game))
    }
}

fn is_called(file_name: &str, module: &Hosted) -> bool {
    let stem = file_name.split('.').next().unwrap_or_default().trim_end_matches("_bg");
    stem.replace('-', "_") == module.name.replace('-', "_")
}

/// Whether a file is a module that offers functions, and none that `game` does.
pub fn is_another_module(file: &Asset, game: &Hosted) -> bool {
    let [theirs, games] = names_in(file, game, |module| module.own_exports().collect());
    !theirs.is_empty() && theirs.is_disjoint(&games)
}

/// Whether a file has at least half of the imports and exports that it and `game` have between them.
fn is_much_like(file: &Asset, game: &Hosted) -> bool {
    let [theirs, games] =
        names_in(file, game, |module| module.export_names().chain(module.imports.iter().map(|own| own.name)).collect());
    2 * theirs.intersection(&games).count() >= theirs.union(&games).count()
}

fn names_in(
    file: &Asset,
    game: &Hosted,
    list: for<'a> fn(&ModuleInterface<'a>) -> Vec<&'a str>,
) -> [BTreeSet<String>; 2] {
    [&file.read("the module", LIMIT).unwrap_or_default()[..], game.engine.module()]
        .map(|module| ModuleInterface::read(module).iter().flat_map(list).map(String::from).collect())
}

impl GameModule {
    /// The compiled `game`, under each name that the scripts know it by. `others` are the project's other modules.
    pub fn of_game(game: &Hosted, others: &[Hosted], mentions: &[ModuleName], glues_address: Option<&str>) -> Self {
        let (mut own, mut unknown): (Vec<_>, Vec<_>) = mentions.iter().partition(|name| name.is_of(game));
        unknown.retain(|name| !others.iter().any(|other| name.is_of(other)) && !name.is_another_than(game));
        // Glue brings the game's module by itself, so a file is most likely a library unless it is much like that module.
        unknown.retain(|name| {
            glues_address.is_none() || name.existing.as_ref().is_none_or(|file| is_much_like(file, game))
        });
        if unknown.iter().any(|name| name.existing.is_none()) {
            unknown.retain(|name| name.existing.is_none());
        }
        // One name alone can mean nothing else: the file was renamed by hand.
        if own.is_empty() && unknown.iter().all(|name| name.file_name == unknown[0].file_name) {
            own = unknown;
        }
        let (gzipped, plain): (Vec<_>, Vec<_>) = own.into_iter().partition(|name| name.file_name.ends_with(".gz"));
        let usual = [game.file_name.as_str()].into_iter().chain(glues_address.map(address::file_name));
        Self {
            bytes: game.engine.module().to_vec(),
            linkage: game.engine.linkage(),
            names: usual.chain(plain.iter().map(|name| name.file_name.as_str())).map(String::from).collect(),
            gzipped: gzipped
                .iter()
                .flat_map(|name| &name.paths)
                .map(|path| address::within_root(path).into())
                .collect(),
            path: None,
        }
    }

    /// The largest module among the `files` of a site that is built already. A shared library needs its custom section,
    /// and stays a file.
    pub fn largest_of(mut files: Vec<Asset>) -> Result<Option<Self>> {
        files.retain(|file| address::extension(&file.name) == "wasm");
        files.sort_by_key(|file| std::cmp::Reverse(file.size()));
        for file in files {
            let bytes = file.read("the module", LIMIT)?;
            let is_valid =
                wasmparser::Validator::new_with_features(wasmparser::WasmFeatures::all()).validate_all(&bytes).is_ok();
            if is_valid && ModuleInterface::read(&bytes).is_ok_and(|own| own.custom_section("dylink.0").is_none()) {
                let names = [address::file_name(&file.name).to_owned()].into();
                return Ok(Some(Self {
                    bytes,
                    linkage: Linkage::OPEN,
                    names,
                    gzipped: [].into(),
                    path: Some(file.path),
                }));
            }
        }
        Ok(None)
    }

    /// Whether a file is this module, or what an older build left at its address.
    pub fn stands_for(&self, file: &Asset) -> bool {
        let is_at_its_address =
            || self.names.contains(address::file_name(&file.name)) || self.gzipped.contains(&file.name);
        self.path.as_ref().map_or_else(is_at_its_address, |path| *path == file.path)
    }
}

/// Takes another module of the project as a file, wherever its glue or a script asks for it. Returns its names.
pub fn take_other(
    module: &Hosted,
    mentions: &[ModuleName],
    glues_address: Option<&str>,
    folders: &Folders,
    gathering: &mut Gathering,
) -> Result<Vec<String>> {
    let named = mentions
        .iter()
        .filter(|name| name.is_of(module) && !name.paths.iter().any(|own| Some(&**own) == glues_address))
        .flat_map(|name| &name.paths)
        .map(String::as_str);
    let names: BTreeSet<_> = glues_address.into_iter().chain(named).map(address::within_root).collect();
    let declared = |name: &&str| {
        // A file with several names is known by its path, and stored once.
        let (bytes, ending) = (module.engine.module(), address::extension(name));
        let entry = Asset::on_disk(name, folders.place(&module.file_name).with_extension(&ending));
        let entry = if ending == "gz" { entry.with_bytes(&gzip(bytes)) } else { entry.with_bytes(bytes) };
        Declared { entry, by: "compiled from the project", is_single: true, is_spare: false }
    };
    names.iter().for_each(|name| gathering.forget(name));
    gathering.take_declared(names.iter().map(declared))?;
    Ok(names.into_iter().filter(|name| name.ends_with(".wasm")).map(String::from).collect())
}

/// Takes each module that lies where a script names it. One that git ignores is taken only for a script that it ignores too.
pub fn take_libraries(mentions: &[ModuleName], folders: &Folders, gathering: &mut Gathering) {
    for (name, file) in mentions.iter().filter_map(|name| Some((name, name.existing.clone()?))) {
        let is_ignored = folders.ignores(&file.path) && !folders.ignores(&name.script);
        gathering.take_named(Asset { is_ignored, ..file }, &ui::path(&name.script));
    }
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("a vector takes all")
}
