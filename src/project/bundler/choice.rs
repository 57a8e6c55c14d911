//! Decides whether the page is the work of a package's build, and what that build expects of the crate.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::manifest::Manifest;
use super::wasm_pack::PackageRequest;
use crate::project::mentions::{Mentions, plain, quoted_words};
use crate::project::pages::FoundPage;
use crate::project::source::Crate;
use crate::project::workspace::same_file;
use crate::project::{listing, npm, recipes};
use crate::support::{files, ui};
use crate::web::{address, text};

/// The programs that make a page's scripts out of others.
const PROGRAMS: &str = "vite webpack webpack-cli parcel rollup esbuild rspack rsbuild tsc react-scripts craco vue-cli-service \
                        astro next nuxt ng snowpack";
/// Plugins that compile the crate as a part of the build.
const PLUGINS: [&str; 4] =
    ["@wasm-tool/wasm-pack-plugin", "@wasm-tool/rollup-plugin-rust", "vite-plugin-rsw", "parcel-plugin-wasm.rs"];
const SOURCE_ENDINGS: [&str; 9] = ["js", "mjs", "jsx", "ts", "mts", "tsx", "svelte", "vue", "html"];
const LARGEST_SOURCE: u64 = 2_000_000;

#[derive(Clone)]
pub struct Bundler {
    pub(super) manifest: Manifest,
    /// What to run where there is no `build` script that bundles.
    pub(super) program: Option<Vec<String>>,
    /// The packages that must be there before it starts.
    pub(super) requests: Vec<PackageRequest>,
    /// The dependencies that stand for the game, which an install may copy or download.
    pub(super) game_packages: Vec<String>,
    /// The packages that the sources import.
    pub(super) imported: BTreeSet<String>,
    /// Whether the page cannot be linked without it.
    pub is_needed: bool,
    /// Whether it runs cargo by itself.
    pub(super) compiles: bool,
    pub(super) repository: PathBuf,
}

/// A place where a source imports the game.
struct GameImport {
    /// The package's folder, where the import shows it.
    folder: Option<PathBuf>,
    stem: Option<String>,
    /// Whether the source starts the module itself, as `--target web` has it do.
    starts_it: bool,
}

impl Bundler {
    /// `mentions` are those of `page`. The game gets the features that the project's own wasm-pack command gives it.
    pub fn choose(game: &mut Crate, page: Option<&FoundPage>, mentions: &Mentions, repository: &Path) -> Option<Self> {
        let listed = listing::list(repository, &[], Some(8)).into_iter().filter(|file| !file.is_ignored);
        let (manifests, sources): (Vec<_>, Vec<_>) =
            listed.map(|file| file.path).partition(|path| path.ends_with("package.json"));
        let mut packages: Vec<_> = manifests.iter().filter_map(|path| Manifest::read(path.parent()?)).collect();
        let folders: Vec<_> = packages.iter().map(|own| own.folder.clone()).collect();
        let home = |file: &Path| {
            folders.iter().filter(|folder| file.starts_with(folder)).max_by_key(|folder| folder.iter().count())
        };
        let (here, page_path) = (files::real_path(Path::new(".")), page.map(|page| files::real_path(&page.path)));
        let has_page = |own: &Manifest| page_path.as_deref().and_then(home) == Some(&own.folder);
        packages.retain(|own| has_page(own) || page.is_none_or(|page| page.is_a_guess));
        packages.sort_by_key(|own| (!has_page(own), own.folder != here, own.folder.iter().count()));

        let bundler = packages.into_iter().find_map(|manifest| {
            let own: Vec<_> =
                sources.iter().filter(|file| home(&files::real_path(file)) == Some(&manifest.folder)).collect();
            let mentions = Some(mentions).filter(|_| has_page(&manifest));
            Self::of_package(manifest, &own, game, mentions, page.is_some(), repository)
        })?;
        if let Some(request) = bundler.requests.first() {
            *game = request.applied_to(game);
        }
        Some(bundler)
    }

    /// `mentions` are there if the page that was found is this package's.
    fn of_package(
        manifest: Manifest,
        sources: &[&PathBuf],
        game: &Crate,
        mentions: Option<&Mentions>,
        has_any_page: bool,
        repository: &Path,
    ) -> Option<Self> {
        let (commands, dependencies) = (manifest.build_commands(), manifest.dependencies());
        let runs = |programs: &str| {
            let mut words = commands.iter().flat_map(|command| &command.words);
            words.any(|word| programs.split(' ').any(|name| word.rsplit('/').next() == Some(name)))
        };
        let mut game_packages = npm::linked_games(&manifest.folder);
        let is_games = |name: &str| plain(name.rsplit('/').next().unwrap_or(name)) == plain(&game.package);
        game_packages.extend(dependencies.keys().filter(|name| is_games(name)).map(ToString::to_string));
        let (imports, imported) = read_sources(sources, &manifest, game, &game_packages);

        let has_plugin = PLUGINS.iter().any(|name| dependencies.contains_key(name));
        let is_needed = mentions.map_or(!has_any_page, |own| {
            own.needs_bundler(|name| dependencies.contains_key(name) && !game_packages.iter().any(|own| own == name))
        });
        // A page that webpack 4 builds is plain JS more often than not, and that version cannot read today's modules.
        let is_old = dependencies
            .get("webpack")
            .is_some_and(|range| range.trim_start_matches(['^', '~']).starts_with(['3', '4']));
        let is_of_game =
            !imports.is_empty() || has_plugin || mentions.is_some_and(|own| is_needed || !own.list.is_empty());
        let is_wanted = runs(PROGRAMS) && !is_old && !imports.is_empty() && which::which("node").is_ok();
        if !is_of_game || !(is_needed || is_wanted) {
            return None;
        }
        let mut programs =
            [("vite", "vite build"), ("webpack", "webpack --mode production"), ("parcel", "parcel build index.html")]
                .into_iter();
        let program = programs.find(|(name, _)| !runs(PROGRAMS) && !runs("node") && dependencies.contains_key(name));
        if program.is_none() && commands.is_empty() {
            return None;
        }

        let builds_itself =
            program.is_none() && (has_plugin || commands.iter().any(|own| PackageRequest::of(own).is_some()));
        let is_ours =
            |request: &PackageRequest| same_file(&request.manifest, &game.manifest) || !request.manifest.is_file();
        let mut calls = commands.iter().filter_map(PackageRequest::of).filter(is_ours);
        let elsewhere = || {
            let recipes = recipes::all(repository);
            let is_for_debugging = |recipe: &&recipes::Recipe| recipe.words.iter().any(|word| word == "--dev");
            let (debug, release): (Vec<_>, Vec<_>) = recipes.iter().partition(is_for_debugging);
            release.into_iter().chain(debug).filter_map(PackageRequest::of).find(is_ours)
        };
        let call = calls.next().or_else(elsewhere).filter(|call| call.manifest.is_file());
        let mut requests = requests(&imports, call, &game.manifest);
        // Its own command writes the package in good time, unless the install needs it.
        let is_installed = |request: &PackageRequest| {
            game_packages.iter().any(|name| manifest.place_of(name).is_none_or(|own| own == request.folder))
        };
        requests.retain(|request| !builds_itself || is_installed(request));
        let compiles = runs("cargo trunk") || dependencies.contains_key(PLUGINS[1]);
        let program = program.map(|(_, line)| line.split(' ').map(String::from).collect());
        Some(Self {
            manifest,
            program,
            requests,
            game_packages,
            imported,
            is_needed,
            compiles,
            repository: files::real_path(repository),
        })
    }

    pub fn folder(&self) -> &Path {
        &self.manifest.folder
    }

    /// To follow "Using".
    pub fn reason(&self) -> String {
        let what = self
            .program
            .as_ref()
            .map_or_else(|| "the `build` script".to_owned(), |words| format!("`{}`", words.join(" ")));
        format!("{what} of {}, to make the page", ui::path(&self.folder().join("package.json")))
    }
}

/// The imports of the game, and the names of the other packages that are imported.
fn read_sources(
    sources: &[&PathBuf],
    manifest: &Manifest,
    game: &Crate,
    packages: &[String],
) -> (Vec<GameImport>, BTreeSet<String>) {
    let (mut imports, mut imported) = (Vec::new(), BTreeSet::new());
    for file in sources {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        if !SOURCE_ENDINGS.contains(&&*address::extension(&name))
            || name.contains(".config.")
            || name.ends_with(".d.ts")
        {
            continue;
        }
        imported.extend(name.ends_with(".svelte").then(|| "svelte".to_owned()));
        let code = text::read("the script", file, LARGEST_SOURCE).unwrap_or_default();
        for (before, word) in quoted_words(&code) {
            if !["from", "import", "require"]
                .iter()
                .any(|keyword| before.trim_end().trim_end_matches('(').ends_with(keyword))
            {
                continue;
            }
            let clause = code[..word.as_ptr().addr() - code.as_ptr().addr()]
                .rsplit("import")
                .next()
                .unwrap_or_default()
                .trim_start();
            let starts_it = (clause.starts_with(|next: char| next.is_alphabetic() || next == '_')
                && !clause.starts_with("type ")
                && before.contains("from"))
                || ["initSync", "default as"].iter().any(|name| clause.contains(name))
                || (clause.starts_with(['(', '*']) && (code.contains(".default(") || code.contains("default:")));
            let (word, package) = (word.split('?').next().unwrap_or_default(), npm::package_name(word));
            let stem = address::file_name(word).split('.').next().unwrap_or_default().trim_end_matches("_bg");
            let starts_it = starts_it && !word.ends_with(".wasm");
            if !word.starts_with(['.', '/']) {
                let is_game = packages.iter().any(|own| own == package)
                    || [plain(package), plain(stem)].contains(&plain(&game.module_name));
                imports.extend(is_game.then(|| GameImport {
                    folder: manifest.place_of(package),
                    stem: None,
                    starts_it,
                }));
                imported.extend((!is_game).then(|| package.to_owned()));
                continue;
            }
            let start =
                if word.starts_with('/') { manifest.folder.clone() } else { files::real_path(file).with_file_name("") };
            let path = files::tidy(&start.join(word.trim_start_matches('/')));
            let is_users = |ending: &&str| {
                let own = text::read("the script", &path.with_file_name(format!("{stem}.{ending}")), LARGEST_SOURCE);
                own.is_ok_and(|code| !code.contains("_bg.wasm"))
            };
            if stem == "pkg" {
                imports.push(GameImport { folder: Some(path), stem: None, starts_it });
            } else if (path.with_file_name("").ends_with("pkg") || plain(stem) == plain(&game.module_name))
                && !SOURCE_ENDINGS.iter().any(is_users)
            {
                imports.push(GameImport {
                    folder: path.parent().map(Path::to_owned),
                    stem: Some(stem.to_owned()),
                    starts_it,
                });
            }
        }
    }
    (imports, imported)
}

/// What the sources show comes first, and then what the project's own `call` of wasm-pack says.
fn requests(imports: &[GameImport], call: Option<PackageRequest>, manifest: &Path) -> Vec<PackageRequest> {
    let mut base = call.unwrap_or_else(|| PackageRequest::usual(manifest));
    if imports.iter().any(|import| import.starts_it) {
        base.target = "web".to_owned();
    }
    let mut requests: Vec<PackageRequest> = Vec::new();
    // An import that names a file says more than one that names its folder.
    for GameImport { folder, stem, .. } in imports.iter().filter(|own| own.stem.is_some()).chain(imports) {
        let folder = folder.clone().unwrap_or_else(|| base.folder.clone());
        if requests.iter().all(|known| known.folder != folder) {
            requests.push(PackageRequest { folder, stem: stem.clone().or_else(|| base.stem.clone()), ..base.clone() });
        }
    }
    if requests.is_empty() { vec![base] } else { requests }
}
