//! Turns flags and manifest settings into checked values, once, before anything is compiled.

mod asset;
mod below;
mod bevy;
mod bundled;
mod cargo_config;
mod exceptions;
pub mod flags;
mod gate_flags;
mod host;
pub mod listing;
mod package;
mod packing;
pub mod palette;
mod profile;
mod project;
pub mod repository;
mod settings;
mod size;
mod source;
mod target;
pub mod trunk;
mod workspace;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::Parser;

use crate::plan::flags::{Cli, Command, PageArgs, ServerArgs};
use crate::plan::palette::Sheet;
use crate::support::error::{Error, Result};
use crate::support::{files, ui};
use crate::web::text;
pub use asset::Asset;
pub use bundled::{Bundled, writes_index_page};
pub use cargo_config::CargoConfig;
pub use exceptions::{Dropped, Exceptions, Waiver};
pub use gate_flags::GateArgs;
pub use host::Host;
pub use packing::{Effort, Encoding, Method};
pub use profile::Profile;
use project::Project;
pub use source::{Crate, Features, Source, TargetKind};
pub use trunk::TrunkSettings;

const LARGEST_NOTICE: u64 = 10_000_000;

/// A file, and what the user calls it: a flag, or words such as "the page".
pub type Named<'a> = (&'a str, &'a Path);

/// All that one build needs to know.
#[derive(Clone)]
pub struct Plan {
    pub source: Source,
    pub palette: Option<Sheet>,
    pub title: Option<String>,
    pub template: Option<PathBuf>,
    /// Where the template is a bundler's output, whose own scripts host the module.
    pub bundled: Option<Bundled>,
    pub script: Option<PathBuf>,
    pub assets: Vec<Asset>,
    pub exclude: Vec<glob::Pattern>,
    /// Whether to look for a page and for files that the user did not name.
    pub discovers: bool,
    pub trunk: TrunkSettings,
    /// Each `--notice`, with its text.
    pub notices: Vec<(PathBuf, String)>,
    /// `None` leaves the choice to the module's size.
    pub pack: Option<Method>,
    pub encoding: Encoding,
    pub effort: Effort,
    pub wasm_opt: Option<PathBuf>,
    pub offline: bool,
    pub exceptions: Exceptions,
    pub budget: Option<u64>,
    pub zip_budget: Option<u64>,
    pub gates: GateArgs,
    pub out: PathBuf,
    pub server: ServerArgs,
}

/// What the user asked for: the command line, with the settings of its project merged in.
pub struct Order {
    pub cli: Cli,
    project: Option<Project>,
}

/// Plans a build, `size` or `serve` from a command line that is known to parse.
pub fn plan(arguments: &[OsString]) -> Result<Plan> {
    Order::read(arguments)?.plan()
}

impl Order {
    pub fn read(arguments: &[OsString]) -> Result<Self> {
        let project = Project::find(page_args(&Cli::parse_from(arguments)))?;
        Ok(Self { cli: settings::merge(arguments, project.as_ref())?, project })
    }

    pub fn plan(self) -> Result<Plan> {
        let Self { cli, project } = self;
        let (mut page, out) = (page_args(&cli).clone(), out(&cli));
        if project.is_none()
            && page.game.wasm.is_none()
            && let Some((module, own)) = below::ready_made(&files::real_path(Path::new(".")))
        {
            ui::step(
                "Using",
                format_args!("{} as it is, with {}: there is no crate here", ui::path(&module), ui::path(&own)),
            );
            page.game.wasm = Some(module);
            page.template.get_or_insert(own);
        }
        let mut bundled = page.template.as_deref().and_then(Bundled::read);
        if let Some(Bundled { module, .. }) = bundled.as_ref().filter(|_| page.game.wasm.is_none()) {
            let module = ui::path(page.game.wasm.insert(module.clone()));
            ui::step("Using", format_args!("{module}, which the page was bundled with, and compiling nothing"));
        }
        bundled.take_if(|own| page.game.wasm.as_ref().is_none_or(|used| !workspace::same_file(&own.module, used)));
        let ((budget, zip_budget), exceptions, server) = match cli.command {
            Some(Command::Serve { gates, server, .. }) => ((gates.budget, gates.zip_budget), gates.exceptions, server),
            Some(Command::Size { exceptions, output, .. }) => {
                ((None, output.zip_budget), exceptions, ServerArgs::default())
            }
            _ => ((cli.gates.budget, cli.gates.zip_budget), cli.gates.exceptions.clone(), ServerArgs::default()),
        };

        let folders = project.as_ref().map_or_else(Vec::new, Project::folders);
        let (source, trunk) = source(&page, project)?;
        let plan = Plan {
            source,
            trunk,
            palette: page.palette.map(|name| palette::load(&name, &folders)).transpose()?,
            title: page.title,
            template: page.template,
            bundled,
            script: page.script,
            assets: page.assets.iter().map(|value| Asset::parse(value)).collect::<Result<_>>()?,
            exclude: page.exclude,
            discovers: !page.no_discover,
            notices: page.notice.into_iter().map(read_notice).collect::<Result<_>>()?,
            pack: page.pack,
            encoding: if page.dense { Encoding::Dense } else { Encoding::Base64 },
            effort: Effort::Full,
            wasm_opt: page.wasm_opt,
            offline: page.game.offline,
            exceptions,
            budget,
            zip_budget,
            gates: cli.gates,
            out,
            server,
        };
        plan.check_paths()?;
        Ok(plan)
    }
}

/// Where the page goes.
pub fn out(cli: &Cli) -> PathBuf {
    cli.out.clone().unwrap_or_else(|| Path::new("dist").join("index.html"))
}

/// The files that a command line names as inputs, each with its flag.
pub fn named_inputs(cli: &Cli) -> Vec<Named<'_>> {
    let page = page_args(cli);
    let named = [
        ("--template", &page.template),
        ("--script", &page.script),
        ("--palette", &page.palette),
        ("--wasm", &page.game.wasm),
    ];
    let notices = page.notice.iter().map(|path| ("--notice", path.as_path()));
    named.into_iter().filter_map(|(flag, path)| Some((flag, path.as_deref()?))).chain(notices).collect()
}

fn read_notice(path: PathBuf) -> Result<(PathBuf, String)> {
    let text = text::decode(&files::read("the notice", &path, LARGEST_NOTICE)?, None).into_owned();
    if text.contains('\0') {
        return Err(Error::input(format!("the notice {} is not text", ui::path(&path))));
    }
    Ok((path, text))
}

fn page_args(cli: &Cli) -> &PageArgs {
    match &cli.command {
        Some(Command::Size { page, .. } | Command::Serve { page, .. }) => page,
        _ => &cli.page,
    }
}

fn source(page: &PageArgs, project: Option<Project>) -> Result<(Source, TrunkSettings)> {
    match (&page.game.wasm, project) {
        (Some(path), _) => Ok((Source::Module(path.clone()), TrunkSettings::around(page.template.as_deref()))),
        (None, Some(project)) => project.into_crate(page).map(|(game, trunk)| (Source::Crate(game), trunk)),
        (None, None) => Err(Error::input("there is no game to build")),
    }
}

impl Plan {
    /// The same game, as a page for finding faults.
    pub fn for_debugging(&self) -> Self {
        let mut plan = Self { effort: Effort::Debug, ..self.clone() };
        if let Source::Crate(game) = &mut plan.source {
            game.profile = Profile::Debug(Box::new(game.profile.clone()));
        }
        plan
    }

    /// The files that the build is known to read, as they were found.
    pub fn input_files(&self) -> impl Iterator<Item = &Path> {
        let game = match &self.source {
            Source::Module(path) => path,
            Source::Crate(game) => &game.manifest,
        };
        let palette = self.palette.as_ref().and_then(Sheet::path);
        let named = [Some(game.as_path()), self.template.as_deref(), self.script.as_deref(), palette];
        named.into_iter().flatten().chain(self.notices.iter().map(|(path, _)| path.as_path()))
    }

    /// The page, and the files that the gates write.
    pub fn output_files(&self) -> Vec<PathBuf> {
        self.gates.outputs(&self.out).into_iter().map(|(_, path)| path).chain([self.out.clone()]).collect()
    }

    /// Finds a mistake that would otherwise show after a long compile.
    fn check_paths(&self) -> Result<()> {
        match self.input_files().find(|path| !path.exists()) {
            Some(path) => Err(Error::input(format!("{} does not exist", ui::path(path)))),
            None => Ok(()),
        }
    }
}
