//! What an engine is asked, and what it answers.

use std::fmt;

use super::interface::ModuleInterface;
use crate::compile::Compiled;
use crate::settings::palette::Theme;
use crate::support::error::Result;
use crate::web::js::{self, Source, Survey};

/// The folder of the site that holds the files which no page names.
pub const OWN_FOLDER: &str = ".stickfight/";

/// What is known of an engine before there is a module.
pub struct EngineKind {
    /// See [`crate::project::EngineCrates`].
    pub crates: &'static [&'static str],
    pub start_a_binary: &'static [&'static str],
    pub self_contained: &'static [&'static str],
    /// Takes a module if it is this engine's.
    pub host: fn(&Candidate) -> Hosting,
    /// See [`super::trim`].
    pub trim: fn(&ModuleInterface, &mut [&mut Source]) -> Result<Vec<String>>,
    pub is_harmless: fn(message: &str) -> bool,
    pub remedy: fn(error: &str) -> Option<&'static str>,
    pub features: fn(crates: &[&str]) -> &'static [Feature],
}

pub type Hosting = Result<Option<Box<dyn Engine>>>;

impl EngineKind {
    /// For an engine to take what it has no need to say.
    pub const NOTHING: Self = Self {
        crates: &[],
        start_a_binary: &[],
        self_contained: &[],
        host: |_| Ok(None),
        trim: |_, _| Ok(Vec::new()),
        is_harmless: |_| false,
        remedy: |_| None,
        features: |_| &[],
    };
}

/// A part of an engine that a game can turn off, to be smaller.
pub struct Feature {
    pub name: &'static str,
    /// How the names of its crates begin.
    pub crates: &'static [&'static str],
    pub remedy: &'static str,
}

/// A module that is offered to an engine.
pub struct Candidate<'a> {
    pub compiled: &'a Compiled,
    pub interface: &'a ModuleInterface<'a>,
    /// The game's own module is in the payload. Any other is a file, which its glue fetches.
    pub is_game: bool,
    /// Each of the user's `--script`.
    pub scripts: &'a [Source],
    pub offline: bool,
}

impl Candidate<'_> {
    pub fn name(&self) -> String {
        self.compiled.file_name.trim_end_matches(".wasm").trim_end_matches("_bg").to_owned()
    }
}

/// An engine with its module. It displays as what follows "Binding to".
pub trait Engine: fmt::Display + Send + Sync {
    fn module(&self) -> &[u8];

    /// How its glue is tied to its module.
    fn linkage(&self) -> Linkage;

    /// The files that host the module beside these scripts, and how the game starts.
    fn glue(&self, page: &mut PageScripts) -> Result<Glue>;

    /// Fails if, with all the user's scripts known, the module could not run.
    fn check(&self, _: &PageScripts) -> Result<()> {
        Ok(())
    }

    /// Whether a script that the page loads is one that this engine supplies.
    fn claim(&self, _: &ScriptLoad) -> Claim {
        Claim::No
    }

    /// What one of the user's scripts is to this engine.
    fn role(&self, _: &Source) -> Role {
        Role::Page
    }

    /// Whether the game runs with no script of the user's.
    fn starts_itself(&self) -> bool;

    /// Whether it would also show something without a page whose elements have these ids.
    fn can_do_without(&self, _ids: &[String]) -> bool {
        self.starts_itself()
    }

    /// What a page's scripts can call, by the names that they use.
    fn exports(&self) -> Vec<String> {
        ModuleInterface::read(self.module()).iter().flat_map(ModuleInterface::own_exports).map(String::from).collect()
    }

    /// The glue as its generator wrote it, for a project's hooks to find.
    fn generated_glue(&self) -> &str {
        ""
    }

    /// Whether the module has a way to load a file, through its glue.
    fn can_load_files(&self) -> bool {
        false
    }

    /// The materials and colours that the game declares.
    fn theme(&self) -> Option<&Theme> {
        None
    }
}

/// A place where a page or a script loads a script.
#[derive(Clone)]
pub struct ScriptLoad {
    pub written: String,
    /// Its path on the server, or the name of a package.
    pub path: String,
    pub way: Way,
    /// The text of the project's file at that path.
    pub existing: Option<String>,
    /// The exports that an import takes by name.
    pub names: Vec<String>,
    /// What the importer calls the default export.
    pub default_name: Option<String>,
    /// Whether `package.json` takes this package from the game's crate.
    pub is_games_package: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    /// A `<script>` of the page.
    Tag,
    /// A `<script>` that a script makes.
    Element,
    /// As a worker's classic script, or by `importScripts`.
    Worker,
    Import,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Claim {
    No,
    /// It may be the glue under another name, if the page loads that nowhere by its own.
    IfRenamed,
    Yes,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Page,
    /// The project's own copy of the engine's script, which runs in the place of ours.
    Runtime,
    /// It must run straight after that script.
    Plugin,
}

/// What a page has of its own.
pub struct PageScripts<'a> {
    /// The loads that this engine has claimed.
    pub loads: &'a [ScriptLoad],
    /// The user's scripts. An engine may take out of them what the module does not import.
    pub sources: Vec<&'a mut Source>,
    /// Of those, and of the handlers in the markup.
    pub survey: &'a Survey,
    /// The folder that the page's addresses start from.
    pub base: &'a str,
    /// Whether its import map has a module for `env`.
    pub maps_env: bool,
    /// It is the built-in page, with no script of the user's.
    pub is_built_in: bool,
}

impl PageScripts<'_> {
    /// Whether the scripts may supply this import. Nothing can be told of a `Proxy`, which answers to any name.
    pub fn supplies(&self, module: &str, name: &str) -> bool {
        let is_built_in = ["Math", "console", "Date"].contains(&module) && self.survey.free.contains(module);
        self.survey.offers(name) || is_built_in || self.survey.free.contains("Proxy")
    }
}

/// What an engine adds to a site.
#[derive(Default)]
pub struct Glue {
    pub files: Vec<GlueFile>,
    /// Imports that lead to one of those files, each by its path or its package.
    pub redirects: Vec<(String, String)>,
    /// Where a web server would have the module, for the glue to fetch.
    pub module_address: Option<String>,
    /// The file to run ahead of the page's scripts, where no tag loads it.
    pub first: Option<String>,
    /// The file to run after them, which starts the game.
    pub last: Option<String>,
    /// A module that runs ahead of all else in the built page. It ties the glue to the payload.
    pub setup: String,
    pub canvas: Option<Canvas>,
    /// The game makes a canvas of its own, and takes it for its window.
    pub opens_window: bool,
    /// The game looks for elements, or offers functions for a page's scripts to call.
    pub needs_page: bool,
    /// The glue itself sees to sound, to the keyboard and to failures, and loads no file.
    pub is_self_contained: bool,
}

/// A canvas that must be in the page before a script runs.
pub struct Canvas {
    pub id: &'static str,
    /// For a page that has none.
    pub markup: &'static str,
    /// The path of that script.
    pub script: String,
}

pub struct GlueFile {
    /// As the built page runs it.
    pub source: Source,
    /// As a web server would give it, where that differs: there the module is fetched.
    pub served: Option<String>,
}

impl GlueFile {
    pub fn new(address: &str, kind: js::Kind, text: impl Into<String>) -> Self {
        Self { source: Source { address: address.to_owned(), ..Source::glue(address, kind, text) }, served: None }
    }

    pub fn served_as(self, text: impl Into<String>) -> Self {
        Self { served: Some(text.into()), ..self }
    }
}

/// Which of the names between a module and its scripts are the glue's own, and so may be shortened or dropped.
#[derive(Clone, Copy, Debug, Default)]
pub struct Linkage {
    /// How such imports begin.
    pub imports: &'static [&'static str],
    pub exports: &'static [&'static str],
    /// How the glue's own import module ends.
    pub module: Option<&'static str>,
    /// The property whose object holds the imports. They keep their names, and go once the module has lost them.
    pub import_table: Option<&'static str>,
    /// How the imports begin that do nothing, and only show the glue what the module uses.
    pub marker: Option<&'static str>,
    /// Nothing is known of how the scripts reach the module, so all that they could see stays.
    pub is_open: bool,
}

impl Linkage {
    pub const OPEN: Self =
        Self { imports: &[], exports: &[], module: None, import_table: None, marker: None, is_open: true };
}

/// `hears_complaints` is for a game that may write its panic, or the name of a missing file, to the console.
pub fn watch_for_failure(hears_complaints: bool) -> String {
    let complaints = hears_complaints.then(|| js::call_template("glue/failure.js", "hearComplaints", ""));
    js::call_template("glue/failure.js", "watchForFailure", "") + &complaints.unwrap_or_default()
}
