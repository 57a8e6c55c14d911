//! What a project puts on its web server by itself: its page as plain HTML, and the files that it declares.

use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use walkdir::WalkDir;

use super::decision::Project;
use super::template::{self, Template};
use super::trunk::{self, Staging, TrunkOutput};
use super::{bevy_cli, bundled, npm, styles};
use crate::settings::Mapping;
use crate::support::error::{Error, Result};
use crate::support::{files, own_output, ui};
use crate::web::{address, html, js, text};

const BUILT_IN: &str = include_str!("../../templates/page.html");

#[derive(Clone, Default)]
pub struct Contents {
    /// `None` for the built-in page.
    pub path: Option<PathBuf>,
    /// The page as the user wrote it.
    pub source: String,
    /// What it declares, which its style sheets and classic scripts take on.
    pub encoding: Option<&'static Encoding>,
    /// The page with Tera's and the build tool's work done.
    pub html: String,
    /// Whether it puts the title that it is given into its own `<title>`.
    pub shows_title: bool,
    /// The folder of its host that the site was written to lie in, as `/my-game/`.
    pub public_url: Option<String>,
    /// Folders and files to embed whole, with the reason.
    pub declared: Vec<(Vec<Mapping>, &'static str)>,
    /// Files that the build tool would have written, by address.
    pub generated: Vec<(String, Vec<u8>)>,
    /// The addresses of scripts that the game starts its workers with.
    pub workers: Vec<(String, js::Kind)>,
    /// Files that the page's scripts load by names which they work out.
    pub named: Vec<PathBuf>,
    /// The script that a bundler would start from, where no tag leads to it.
    pub entry: Option<PathBuf>,
    /// The names of the packages that stand for the game in an import.
    pub game_packages: Vec<String>,
    /// Other files that went into the page.
    pub inputs: Vec<PathBuf>,
}

/// What a page may be filled in with.
pub struct PageVariables<'a> {
    pub title: &'a str,
    /// The JSON of the palette block.
    pub palette: &'a str,
    /// The stem of each module's file, in the order of [`Project::modules`].
    pub module_names: &'a [String],
    pub module: &'a [u8],
    /// The glue that a web server would hold beside it, if that is one file.
    pub glue: &'a str,
}

impl Contents {
    /// A page as it is on disk, or else the built-in one.
    pub fn of_page(path: Option<&Path>) -> Result<Self> {
        let bytes = path.map(|path| files::read("the page", path, text::LARGEST)).transpose()?;
        let bytes = bytes.as_deref().unwrap_or(BUILT_IN.as_bytes());
        if let Some(path) = path.filter(|_| own_output::is_built_page(bytes)) {
            return Err(Error::input(format!("{} is a page that this tool built", ui::path(path)))
                .help("give --template the page that it was built from"));
        }
        let marked = Encoding::for_bom(bytes).map(|(marked, _)| marked.output_encoding());
        let encoding = marked.or(html::declared_encoding(bytes));
        let source = text::decode(bytes, encoding).into_owned();
        Ok(Self { path: path.map(Path::to_owned), html: source.clone(), source, encoding, ..Self::default() })
    }

    pub fn of(project: &Project, variables: &PageVariables) -> Result<Self> {
        let path = project.page.as_ref().map(|page| page.path.as_path());
        let mut contents = Self::of_page(path)?;
        let module_name = variables.module_names.first().map_or("", String::as_str);
        contents.fill_in(&bevy_cli::with_entrypoint(&contents.source, module_name), variables, project)?;
        contents.declared.push((Vec::from_iter(project.assets.clone()), "Bevy loads from it"));
        contents.declared.push((project.made.clone(), "written by the project's build"));
        contents.add_dioxus(project, variables.title, module_name)?;
        let Some(path) = path else { return Ok(contents) };

        if let Some(trunk) = &project.trunk {
            let staging = Staging::build(trunk)?;
            let mut output = trunk::expand(&contents.html, path, &trunk.settings, variables.module_names)?;
            let own = [("_bg.wasm", variables.module), (".js", variables.glue.as_bytes())];
            let own = own.map(|(ending, bytes)| (format!("{module_name}{ending}"), bytes.to_vec()));
            staging.map_or(Ok(()), |staging| staging.finish(&mut output, &own))?;
            contents.add_trunks(output, path, variables.module);
        }
        if project.modules.is_empty() || project.built_folder.is_some() {
            let folder = project.built_folder.as_deref().or(path.parent()).unwrap_or(path);
            contents.public_url = bundled::public_url(path, folder);
        }
        contents.named.extend(project.bundled.iter().flat_map(|own| own.chunks.iter().chain([&own.module])).cloned());
        contents.entry = project.mentions.entry.clone();
        let near =
            [path].into_iter().chain(contents.entry.as_deref()).flat_map(|file| file.ancestors().skip(1).take(3));
        contents.game_packages = near.flat_map(npm::linked_games).collect();
        Ok(contents)
    }

    pub fn name(&self) -> String {
        self.path.as_deref().map_or_else(|| "the built-in template".to_owned(), ui::path)
    }

    fn fill_in(&mut self, text: &str, variables: &PageVariables, project: &Project) -> Result<()> {
        let template = Template { name: &self.name(), text };
        if self.path.as_deref().is_none_or(template::is_tera) {
            self.shows_title = template.shows_title();
            self.html = text::utf8(template.render(variables.title, variables.palette)?.as_bytes()).into_owned();
            return Ok(());
        }
        if let Some(variable) = template.variable_used().filter(|_| project.built_folder.is_none()) {
            ui::warn(format_args!(
                "{0} has `{variable}` in braces, which is left as it is; if Tera should fill it in, rename the file to \
                 {0}.tera",
                template.name
            ));
        }
        self.html = text.to_owned();
        Ok(())
    }

    fn add_dioxus(&mut self, project: &Project, title: &str, module: &str) -> Result<()> {
        let Some(app) = &project.dioxus else { return Ok(()) };
        if self.path.is_none() {
            let own = app.title().filter(|_| title == project.name());
            self.html = self.html.replace("<body>", "<body><div id=\"main\"></div>");
            own.iter().for_each(|own| {
                self.html = self.html.replace(&format!("<title>{title}<"), &format!("<title>{}<", html::escape(own)))
            });
        }
        self.html = app.fill(&self.html, app.title().as_deref().unwrap_or(title), module, &project.dioxus_assets);
        let mut copies = Vec::new();
        for asset in &project.dioxus_assets {
            let to = format!("assets/{}", asset.name);
            if ["scss", "sass"].contains(&&*address::extension(&asset.source.to_string_lossy())) {
                self.generated.push((to, styles::sass(&asset.source)?.into_bytes()));
                self.inputs.push(asset.source.clone());
            } else {
                copies.push(Mapping { from: asset.source.clone(), to: Some(to) });
            }
        }
        self.declared.extend([(copies, "named by asset!()"), (app.public_folders(), "dx copies it")]);
        Ok(())
    }

    fn add_trunks(&mut self, mut output: TrunkOutput, page: &Path, module: &[u8]) {
        output.warnings.iter().for_each(ui::warn);
        if !output.needless.is_empty() {
            let names = Vec::from_iter(output.needless.iter().map(String::as_str)).join(", ");
            ui::step("Ignoring", format_args!("Trunk's {names}: of no use in one file"));
        }
        if uses_bindings(&output, page, module) {
            output.publish_bindings();
        }
        self.html = text::utf8(output.html.as_bytes()).into_owned();
        self.declared.insert(0, (output.copies, "copied for Trunk"));
        (self.public_url, self.generated, self.workers) = (output.public_url, output.generated, output.workers);
        self.inputs = output.inlined;
    }
}

/// Whether anything that runs in the page names the global that Trunk gives the game's exports to.
fn uses_bindings(trunk: &TrunkOutput, page: &Path, module: &[u8]) -> bool {
    let Some(name) = &trunk.bindings_name else { return false };
    let holds = |bytes: &[u8]| memchr::memmem::find(bytes, name.as_bytes()).is_some();
    let beside = super::repository::entries(page.parent().unwrap_or(page)).into_iter();
    let copied = trunk.copies.iter().flat_map(|copy| WalkDir::new(&copy.from)).flatten().map(|entry| entry.into_path());
    let mut scripts = beside.chain(copied).filter(|path| address::is_script(&path.to_string_lossy()));
    holds(trunk.html.as_bytes())
        || holds(module)
        || scripts.any(|path| std::fs::read(path).is_ok_and(|bytes| holds(&bytes)))
}
