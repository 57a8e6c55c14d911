//! The command line.

use std::net::IpAddr;
use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand, ValueHint};

use super::size::parse as parse_size;
use super::{Exceptions, GateArgs, Method};
use crate::support::files;

const AFTER_HELP: &str = "\
Examples:
  stickfight-build --palette felt.toml     Build the game here, or StickFight, to dist/index.html
  stickfight-build --budget 40KB --play    Hold it to a size, and try it in a browser
  stickfight-build pack dist               Make one file of a folder that another tool built
  stickfight-build check index.html        Check the size and requests of any page
  stickfight-build new my-game             Start a game of your own

Flags can also be set under [package.metadata.stickfight] in the game's Cargo.toml. The command line wins.

Exit codes:
  0  Built, and no gate failed        3  Over a budget, or grown too much
  1  Could not build                  4  The page makes a request
  2  A bad flag or input file         5  The page failed in the browser";

/// Ship a Rust game as one HTML file, under a size budget, that makes no request.
#[derive(Debug, Parser)]
#[command(name = "stickfight-build", version, after_long_help = AFTER_HELP, args_conflicts_with_subcommands = true)]
#[command(max_term_width = 120)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    page: PageArgs,
    #[command(flatten)]
    game: GameArgs,
    /// Where to write the page [default: dist/index.html]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Page")]
    out: Option<PathBuf>,
    /// A page for finding faults: debug assertions, panic messages and function names, and no budget from the settings
    #[arg(long, help_heading = "Page")]
    pub debug: bool,
    #[command(flatten)]
    gates: GateArgs,
}

/// A file, and what the user calls it: a flag, or words such as "the page".
pub type Named<'a> = (&'a str, &'a Path);

impl Cli {
    pub fn page(&self) -> &PageArgs {
        match &self.command {
            Some(Command::Pack { page, .. } | Command::Size { page, .. } | Command::Serve { page, .. }) => page,
            _ => &self.page,
        }
    }

    pub fn game(&self) -> &GameArgs {
        match &self.command {
            Some(Command::Size { game, .. } | Command::Serve { game, .. }) => game,
            _ => &self.game,
        }
    }

    pub fn gates(&self) -> &GateArgs {
        if let Some(Command::Pack { gates, .. }) = &self.command { gates } else { &self.gates }
    }

    /// The folder that `pack` was given.
    pub fn built_folder(&self) -> Option<&Path> {
        if let Some(Command::Pack { folder, .. }) = &self.command { Some(folder) } else { None }
    }

    /// Where the page goes.
    pub fn out(&self) -> PathBuf {
        let usual = Path::new("dist").join("index.html");
        let Some(Command::Pack { folder, out, .. }) = &self.command else { return self.out.clone().unwrap_or(usual) };
        let mut beside = files::real_path(folder).into_os_string();
        let is_inside = files::real_path(&usual).starts_with(&beside);
        beside.push(".html");
        out.clone().unwrap_or(if is_inside { beside.into() } else { usual })
    }

    /// The files that it names as inputs, each with its flag.
    pub fn named_inputs(&self) -> Vec<Named<'_>> {
        let page = self.page();
        let named = [("--template", &page.template), ("--palette", &page.palette), ("--wasm", &self.game().wasm)];
        let repeated = [("--script", &page.script), ("--notice", &page.notice)];
        let repeated =
            repeated.into_iter().flat_map(|(flag, paths)| paths.iter().map(move |path| (flag, path.as_path())));
        named.into_iter().filter_map(|(flag, path)| Some((flag, path.as_deref()?))).chain(repeated).collect()
    }
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Make one file of a folder that another tool has built
    Pack {
        /// The folder, as a web server would hold it; --template names its page if that is not index.html
        #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
        folder: PathBuf,
        #[command(flatten)]
        page: PageArgs,
        /// Where to write the page [default: dist/index.html, or DIR.html if that would lie in DIR]
        #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Page")]
        out: Option<PathBuf>,
        #[command(flatten)]
        gates: GateArgs,
    },
    /// Check the size and requests of any HTML file
    Check {
        /// The HTML file
        #[arg(value_hint = ValueHint::FilePath)]
        page: PathBuf,
        #[command(flatten)]
        gates: GateArgs,
    },
    /// Give a built page another palette
    Repaint {
        /// A page that this tool built
        #[arg(value_hint = ValueHint::FilePath)]
        page: PathBuf,
        /// The colours: a TOML file, or a name such as notebook or felt
        #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
        palette: PathBuf,
        /// Where to write the page [default: in its own place]
        #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
        out: Option<PathBuf>,
        #[command(flatten)]
        gates: GateArgs,
    },
    /// Show where the bytes go
    Size {
        #[command(flatten)]
        page: PageArgs,
        #[command(flatten)]
        game: GameArgs,
        #[command(flatten)]
        output: SizeArgs,
        #[command(flatten)]
        exceptions: Exceptions,
    },
    /// Serve the page on this machine, and rebuild and reload it on save
    Serve {
        #[command(flatten)]
        page: PageArgs,
        #[command(flatten)]
        game: GameArgs,
        #[command(flatten)]
        server: ServerArgs,
        #[command(flatten)]
        gates: ServeGateArgs,
    },
    /// Write a small, playable starter game
    New {
        /// The folder to write it to; its name becomes the game's
        #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
        folder: PathBuf,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// What goes into a page, and how it is packed.
#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Page")]
pub struct PageArgs {
    /// The colours: a TOML file, or a name such as notebook or felt
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub palette: Option<PathBuf>,
    /// The page's title [default: the game's name]
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
    /// Your own page, whose local files are inlined; Tera renders it if its name ends in .tera
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub template: Option<PathBuf>,
    /// A script to run after the page's own, in place of the glue if it instantiates the module; repeat it for more
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub script: Vec<PathBuf>,
    /// A folder to embed under its own name, or FROM=TO for a folder or a file at another address
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub assets: Vec<PathBuf>,
    /// Leave out the files that match; repeat it for more
    #[arg(long, value_name = "GLOB")]
    pub exclude: Vec<glob::Pattern>,
    /// Keep the very bytes of the PNG files that match, and not only their pixels; repeat it for more
    #[arg(long, value_name = "GLOB")]
    pub exact: Vec<glob::Pattern>,
    /// A text file to ship in the page, such as the licence of its art; repeat it for more
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub notice: Vec<PathBuf>,
    /// Add the licence notices of all that the page holds: crates, Rust's library, npm packages and this tool's runtime
    #[arg(long)]
    pub licenses: bool,
    /// How to compress the game [default: the smallest page that starts promptly]
    #[arg(long, value_name = "METHOD", ignore_case = true)]
    pub pack: Option<Method>,
    /// Write the game in a denser text than base64: 14% smaller, unless the page is sent compressed
    #[arg(long)]
    pub dense: bool,
    /// Another Binaryen's wasm-opt, in place of the linked one
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::CommandName)]
    pub wasm_opt: Option<PathBuf>,
}

/// Which game to build. The flags that cargo also has mean what they mean there.
#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Game")]
pub struct GameArgs {
    /// The package to build
    #[arg(short, long, value_name = "NAME")]
    pub package: Option<String>,
    /// The Cargo.toml of the package or its workspace
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub manifest_path: Option<PathBuf>,
    /// Build this binary
    #[arg(long, value_name = "NAME", conflicts_with = "example")]
    pub bin: Option<String>,
    /// Build this example
    #[arg(long, value_name = "NAME")]
    pub example: Option<String>,
    /// Cargo features to turn on, separated by commas or spaces
    #[arg(long, value_name = "LIST")]
    pub features: Vec<String>,
    /// Leave the default features off
    #[arg(long)]
    pub no_default_features: bool,
    /// Turn every feature on
    #[arg(long)]
    pub all_features: bool,
    /// The cargo profile to build in [default: stickfight, which is release with LTO]
    #[arg(long, value_name = "NAME")]
    pub profile: Option<String>,
    /// Fail if a lock file would change
    #[arg(long)]
    pub locked: bool,
    /// Use no network
    #[arg(long)]
    pub offline: bool,
    /// Look for no page but the index.html beside Cargo.toml, and for no file that is not declared
    #[arg(long)]
    pub no_discover: bool,
    /// A module that is built already, in place of a crate
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    #[arg(conflicts_with_all = ["package", "bin", "example", "features", "no_default_features", "all_features", "profile"])]
    pub wasm: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, Default, Args)]
#[command(next_help_heading = "Server")]
pub struct ServerArgs {
    /// The port to listen on; 0 takes any that is free [default: 8000, or the next that is free]
    #[arg(long, value_name = "PORT")]
    pub port: Option<u16>,
    /// This machine's address to listen on, for a phone to reach; anyone on that network can too [default: 127.0.0.1]
    #[arg(long, value_name = "IP")]
    pub address: Option<IpAddr>,
    /// Open the page in your browser
    #[arg(long)]
    pub open: bool,
    /// Serve a page for finding faults, and show its console here; a kit game always gets one
    #[arg(long)]
    pub debug: bool,
}

/// The gates that `serve` reports on as you work.
#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Gates")]
pub struct ServeGateArgs {
    /// The size to show the page against
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub budget: Option<u64>,
    /// The size to show its zip against
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub zip_budget: Option<u64>,
    #[command(flatten)]
    pub exceptions: Exceptions,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Output")]
pub struct SizeArgs {
    /// How many crates, files and functions to list
    #[arg(long, value_name = "N", default_value_t = 12)]
    pub top: usize,
    /// Print every part as JSON, in place of the table
    #[arg(long)]
    pub json: bool,
    /// Also write a treemap to explore, as one HTML file
    #[arg(long, value_name = "FILE.html", value_hint = ValueHint::FilePath)]
    pub treemap: Option<PathBuf>,
    /// Let the treemap replace a file that this tool did not write
    #[arg(long)]
    pub force: bool,
    /// Also show the page's zip, against this size
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub zip_budget: Option<u64>,
}
