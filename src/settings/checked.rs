//! What the user asked of one build, checked once.

use std::path::{Path, PathBuf};

use super::flags::{Cli, Command, ServerArgs};
use super::palette::{self, Sheet};
use super::{Effort, Encoding, Exceptions, GateArgs, Mapping, Method};
use crate::support::error::{Error, Result};
use crate::support::{files, ui};
use crate::web::text;

const LARGEST_NOTICE: u64 = 10_000_000;

#[derive(Clone)]
pub struct Settings {
    pub palette: Option<Sheet>,
    pub title: Option<String>,
    pub scripts: Vec<PathBuf>,
    pub assets: Vec<Mapping>,
    pub exclude: Vec<glob::Pattern>,
    /// Whether to take a file because something names it.
    pub discovers: bool,
    /// Each `--notice`, with its text.
    pub notices: Vec<(PathBuf, String)>,
    pub licenses: bool,
    pub exact: Vec<glob::Pattern>,
    /// `None` is for the smallest page that starts promptly.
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

impl Settings {
    /// A palette that is given by its name is also looked for under `folders`.
    pub fn of(cli: &Cli, folders: &[PathBuf]) -> Result<Self> {
        let (page, gates) = (cli.page().clone(), cli.gates().clone());
        let (budget, zip_budget, exceptions, server) = match &cli.command {
            Some(Command::Serve { gates, server, .. }) => (gates.budget, gates.zip_budget, &gates.exceptions, *server),
            Some(Command::Size { exceptions, output, .. }) => (None, output.zip_budget, exceptions, Default::default()),
            _ => (gates.budget, gates.zip_budget, &gates.exceptions, Default::default()),
        };
        Ok(Self {
            palette: page.palette.map(|name| palette::load(&name, folders)).transpose()?,
            title: page.title,
            scripts: page.script,
            assets: page.assets.iter().map(|value| Mapping::parse(value)).collect::<Result<_>>()?,
            exclude: page.exclude,
            discovers: !cli.game().no_discover,
            notices: page.notice.into_iter().map(read_notice).collect::<Result<_>>()?,
            licenses: page.licenses,
            exact: page.exact,
            pack: page.pack,
            encoding: if page.dense { Encoding::Dense } else { Encoding::Base64 },
            effort: Effort::Full,
            wasm_opt: page.wasm_opt,
            offline: cli.game().offline,
            exceptions: exceptions.clone(),
            budget,
            zip_budget,
            gates,
            out: cli.out(),
            server,
        })
    }

    /// The scripts, the palette and the notices.
    pub fn input_files(&self) -> impl Iterator<Item = &Path> {
        let listed = self.scripts.iter().chain(self.notices.iter().map(|(path, _)| path));
        listed.map(PathBuf::as_path).chain(self.palette.as_ref().and_then(Sheet::path))
    }

    /// The page, and the files that the gates write.
    pub fn output_files(&self) -> Vec<PathBuf> {
        self.gates.outputs(&self.out).into_iter().map(|(_, path)| path).chain([self.out.clone()]).collect()
    }
}

fn read_notice(path: PathBuf) -> Result<(PathBuf, String)> {
    let text = text::decode(&files::read("the notice", &path, LARGEST_NOTICE)?, None).into_owned();
    if text.contains('\0') {
        return Err(Error::input(format!("the notice {} is not text", ui::path(&path))));
    }
    Ok((path, text))
}
