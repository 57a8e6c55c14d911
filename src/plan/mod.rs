//! Turns flags and manifest settings into checked values, once, before anything is compiled.

mod project;
mod settings;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::Parser;

use crate::bundle::Effort;
use crate::cli::{Cli, Command, GameArgs, PageArgs};
use crate::compile::Source;
use crate::error::{Error, Result};
use crate::gates::{GateArgs, Host};
use crate::palette::Sheet;
use crate::{pack, palette, ui};
use project::Project;

/// All that one build needs to know.
#[derive(Clone)]
pub struct Plan {
    pub source: Source,
    pub palette: Option<Sheet>,
    pub title: Option<String>,
    pub template: Option<PathBuf>,
    pub script: Option<PathBuf>,
    pub assets: Vec<PathBuf>,
    pub pack: pack::Method,
    pub effort: Effort,
    pub wasm_opt: Option<PathBuf>,
    pub offline: bool,
    pub allowed: Vec<Host>,
    pub budget: Option<u64>,
    pub gates: GateArgs,
    pub out: PathBuf,
    pub port: Option<u16>,
}

/// Plans a build, `size` or `serve` from a command line that is known to parse.
pub fn plan(arguments: &[OsString]) -> Result<Plan> {
    let project = Project::find(&page_args(&Cli::parse_from(arguments)).game)?;
    let cli = settings::merge(arguments, project.as_ref())?;
    let page = page_args(&cli).clone();
    let (budget, allowed, port) = match cli.command {
        Some(Command::Serve { gates, port, .. }) => (gates.budget, gates.allow_host, port),
        _ => (cli.gates.budget, cli.gates.allow_host.clone(), None),
    };

    let folders = project.as_ref().map_or_else(Vec::new, Project::folders);
    let source = source(&page.game, project)?;
    let plan = Plan {
        palette: page.palette.map(|name| palette::load(&name, &folders)).transpose()?,
        title: page.title,
        source,
        template: page.template,
        script: page.script,
        assets: page.assets,
        pack: page.pack.unwrap_or(pack::Method::Deflate),
        effort: Effort::Full,
        wasm_opt: page.wasm_opt,
        offline: page.game.offline,
        allowed,
        budget,
        gates: cli.gates,
        out: out(cli.out),
        port,
    };
    plan.check_paths()?;
    Ok(plan)
}

/// Where the page goes.
pub fn out(flag: Option<PathBuf>) -> PathBuf {
    flag.unwrap_or_else(|| Path::new("dist").join("index.html"))
}

fn page_args(cli: &Cli) -> &PageArgs {
    match &cli.command {
        Some(Command::Size { page, .. } | Command::Serve { page, .. }) => page,
        _ => &cli.page,
    }
}

fn source(game: &GameArgs, project: Option<Project>) -> Result<Source> {
    match (&game.wasm, project) {
        (Some(path), _) => Ok(Source::Module(path.clone())),
        (None, Some(project)) => project.into_crate(game).map(Source::Crate),
        (None, None) => Err(Error::input("there is no game to build")),
    }
}

impl Plan {
    /// The files that the user named as inputs, each with its flag.
    pub fn input_files(&self) -> Vec<(&'static str, &Path)> {
        let named = [
            ("--template", self.template.as_deref()),
            ("--script", self.script.as_deref()),
            ("--palette", self.palette.as_ref().and_then(Sheet::path)),
            match &self.source {
                Source::Module(path) => ("--wasm", Some(path.as_path())),
                Source::Crate(game) => ("--manifest-path", Some(game.manifest.as_path())),
            },
        ];
        named.into_iter().filter_map(|(flag, path)| Some((flag, path?))).collect()
    }

    /// Finds the mistakes that would otherwise show after a long compile, or cost the user a file.
    fn check_paths(&self) -> Result<()> {
        let out = dunce::canonicalize(&self.out).ok();
        for (flag, path) in self.input_files() {
            if !path.exists() {
                return Err(Error::input(format!("{flag} names {}, which does not exist", ui::path(path))));
            }
            if out.is_some() && dunce::canonicalize(path).ok() == out {
                let message = format!("the page would overwrite {}, which is given as {flag}", ui::path(path));
                return Err(Error::input(message).help("send the page elsewhere with --out"));
            }
        }
        if let Some(folder) = self.assets.iter().find(|folder| !folder.is_dir()) {
            return Err(Error::input(format!("--assets names {}, which is not a folder", ui::path(folder))));
        }
        if self.out.is_dir() || self.out.to_string_lossy().ends_with(std::path::is_separator) {
            let message = format!("--out names the folder {}", ui::path(&self.out));
            return Err(
                Error::input(message).help(format!("name a file: --out {}", ui::path(&self.out.join("index.html"))))
            );
        }
        Ok(())
    }
}
