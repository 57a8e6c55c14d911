//! A game joined with one page: the wiring of the site and the glue, and the choice among several pages.

use std::path::{Path, PathBuf};

use super::assemble::Game;
use crate::glue::{self, Bound, Glue, Unbuilt};
use crate::page::{Shell, Title};
use crate::plan::palette::{self, Palette};
use crate::plan::{Asset, Crate, Plan, Source};
use crate::site::find::{FoundPage, Standing};
use crate::site::{self, Folders, Gathering, Page, PageOptions, References, Site};
use crate::support::error::{Doing, Error, Failure, Result};
use crate::support::own_output::is_own_output;
use crate::support::{files, ui};
use crate::web::js;
use crate::{gates, pack};

pub struct Draft {
    pub bound: Bound,
    pub palette: Palette,
    page: Page,
    pub site: Site,
    references: References,
    is_stock: bool,
}

/// Finds the faults of a page that would otherwise show only after the compile.
pub fn rehearse(game: &Crate, found: Option<&FoundPage>, plan: &Plan) -> Result<()> {
    let check = || {
        plan.script.as_deref().map(glue::read_script).transpose()?;
        let built_in = read_page(None, &game.name, &palette::resolve(None, None)?, &[], plan)?;
        Gathering::new(&site_of(&built_in, plan)?, &References::default())?;
        // One that was only found may yet be passed over.
        let Some(found) = found.filter(|found| found.standing != Standing::Found) else { return Ok(()) };
        // A kit game completes its palette, so the template cannot be rendered without it.
        if game.uses_kit && site::shows_palette(&found.path) {
            return Ok(());
        }
        let palette = palette::resolve(plan.palette.as_ref(), None)?;
        let page = read_page(Some(found), &game.name, &palette, &[], plan)?;
        let site = site_of(&page, plan)?;
        Gathering::new(&site, &References::of(&page, &site, &plan.exceptions)?)?;
        glue::check_page_scripts(&page, &site, &Unbuilt::of(game), &plan.exceptions)
    };
    match ui::quietly(check) {
        Err(error) if error.is_missing_file && game.has_build_script => Ok(()),
        result => result,
    }
}

impl Draft {
    /// Takes the first page. Where the game needs none, one that was only found and cannot be used is passed over.
    pub fn of_best_page(game: &Game, glue: &Glue, script: Option<&js::Source>, plan: &Plan) -> Result<Self> {
        let is_taken = |page: &&FoundPage| page.standing == Standing::Named || !matches!(glue, Glue::Kit(_));
        let draft = |page| Self::new(game, glue, script, page, plan);
        let pages: Vec<_> = game.pages.iter().filter(is_taken).collect();
        let Some((&first, others)) = pages.split_first() else { return draft(None) };

        let trial = |page| ui::quietly(|| draft(page)?.requests(game, plan));
        if first.standing == Standing::Found
            && ((glue.starts_itself() && !glue.is_library()) || script.is_some())
            && let Err(fault) = trial(Some(first))
            && !site::ids(&first.path).iter().any(|id| glue.looks_for(id))
            && trial(None).is_ok()
        {
            let path = ui::path(&first.path);
            ui::warn(format_args!(
                "{path} looks like the game's page, and is passed over: {fault}\nto insist on it, pass --template {path}"
            ));
            return draft(None);
        }
        if first.standing != Standing::Named {
            ui::step("Using", format_args!("{} as the page: {}", ui::path(&first.path), first.reason));
        }
        if !others.is_empty() {
            let shown: Vec<_> = others.iter().take(3).map(|page| ui::path(&page.path)).collect();
            let more = if others.len() > shown.len() { ", and others" } else { "" };
            ui::step("", format_args!("--template could also name {}{more}", shown.join(", ")));
        }
        draft(Some(first))
    }

    fn new(
        game: &Game,
        glue: &Glue,
        script: Option<&js::Source>,
        found: Option<&FoundPage>,
        plan: &Plan,
    ) -> Result<Self> {
        let palette = palette::resolve(plan.palette.as_ref(), glue.kit_game())?;
        let page = read_page(found, &game.name, &palette, &game.compiled.module, plan)?;
        page.trunk.iter().for_each(|trunk| trunk.report());
        let mut site = site_of(&page, plan)?;
        site.folders.build_script_runs = game.compiled.build_script_runs.clone();
        let mut references = References::of(&page, &site, &plan.exceptions)?;

        let is_stock = matches!(glue, Glue::Kit(_)) && found.is_none() && script.is_none();
        let inputs = glue::Inputs {
            page: &page,
            site: &site,
            references: &references,
            script,
            module_file: &game.compiled.file_name,
            discovers: plan.discovers && !is_stock,
            exceptions: &plan.exceptions,
        };
        let bound = glue::bind(glue, &inputs)?;
        references.read()?;
        let is_stock = is_stock && !bound.bundle.has_page_scripts();
        Ok(Self { bound, palette, page, site, references, is_stock })
    }

    pub fn shell<'a>(&'a self, game: &'a Game, plan: &'a Plan) -> Shell<'a> {
        Shell {
            page: &self.page,
            references: &self.references,
            needs: &self.bound.markup,
            keeps_base: !self.site.base.is_empty(),
            palette: &self.palette,
            title: plan.title.as_deref().map_or(Title::Fallback(&game.name), Title::Given),
            notices: plan.notices.iter().map(|(_, text)| text.trim_matches('\n')).collect(),
            is_stock: self.is_stock,
            exceptions: &plan.exceptions,
        }
    }

    /// The user's page, style sheets and scripts, with their text.
    pub fn sources(&self) -> Vec<(PathBuf, String)> {
        let page = self.page.path.iter().map(|path| (path.clone(), self.page.source.clone()));
        let sheets = self.references.files.values().filter(|file| file.sheet.is_some());
        let sheets = sheets.map(|file| (file.entry.path.clone(), String::from_utf8_lossy(&file.bytes).into_owned()));
        page.chain(sheets).chain(self.bound.sources.iter().cloned()).collect()
    }

    pub fn inputs(&self) -> Vec<PathBuf> {
        let scripts = self.bound.sources.iter().map(|(path, _)| path);
        let referenced = self.references.files.values().map(|file| &file.entry.path);
        let inlined = self.page.trunk.iter().flat_map(|trunk| &trunk.inlined);
        self.page
            .path
            .iter()
            .chain(inlined)
            .chain(scripts)
            .chain(referenced)
            .chain(&self.bound.files)
            .cloned()
            .collect()
    }

    /// Fails if the page would make a request. Nothing is shrunk for this, so it is quick.
    fn requests(&self, game: &Game, plan: &Plan) -> Result<()> {
        let packed = pack::pack(&self.bound.bundle, pack::Options::UNCOMPRESSED)?;
        let page = self.shell(game, plan).render(&self.bound.bundle, packed)?;
        let findings = gates::find_requests(page.as_bytes(), &plan.exceptions, &self.sources())?.findings;
        let list: String =
            findings.iter().map(|finding| format!("\n  {}", finding.to_string().replace('\n', "\n  "))).collect();
        if findings.is_empty() {
            Ok(())
        } else {
            Err(Error::new(Failure::Request, format!("it makes a request{list}")))
        }
    }
}

fn read_page(found: Option<&FoundPage>, name: &str, palette: &Palette, module: &[u8], plan: &Plan) -> Result<Page> {
    let module_name = if let Source::Crate(game) = &plan.source { &game.module_name } else { name };
    let title = plan.title.as_deref().unwrap_or(name);
    Page::read(found, &PageOptions { title, palette: &palette.json(), trunk: &plan.trunk, module_name, module })
}

fn site_of(page: &Page, plan: &Plan) -> Result<Site> {
    let game = if let Source::Crate(game) = &plan.source { Some(game).filter(|game| !game.built_in) } else { None };
    let beside = page.path.as_deref().or(plan.script.as_deref()).and_then(Path::parent);
    let root = Path::new(".").join(beside.or(game.map(Crate::folder)).unwrap_or(Path::new("")));
    let others = game.filter(|_| plan.discovers).map(|game| [game.folder(), &game.root, &game.repository]);
    let folders = Folders {
        root: site::tidy(&std::path::absolute(&root).reading("the path", &root)?),
        others: others.into_iter().flatten().map(site::tidy).collect(),
        outputs: plan
            .output_files()
            .iter()
            .filter(|path| is_own_output(path))
            .map(|path| files::real_path(path))
            .collect(),
        excluded: plan.exclude.clone(),
        build_script_runs: Vec::new(),
    };

    let trunks = page.trunk.as_ref().and_then(|trunk| trunk.public_url.as_deref());
    let bundlers = plan.bundled.as_ref().and_then(|bundled| bundled.public_url.as_deref());
    let mut site = Site::new(folders, page.base(), trunks.or(bundlers));
    site.listed = plan.assets.clone();
    site.declare(&plan.assets, "--assets")?;
    if let Some(trunk) = &page.trunk {
        site.declare(&trunk.copies, "copied for Trunk")?;
        trunk.generated.iter().for_each(|(name, bytes)| site.declare_made(name, bytes, "compiled for Trunk"));
    }
    let bevys = game.filter(|game| game.is_bevy && plan.discovers).map(|game| [game.folder(), &game.root]);
    if let Some(from) = bevys.into_iter().flatten().map(|folder| folder.join("assets")).find(|folder| folder.is_dir()) {
        site.declare(&[Asset { from, to: None }], "Bevy loads from it")?;
    }
    Ok(site)
}
