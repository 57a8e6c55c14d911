//! `serve`: rebuilds the page on every save, and tells the browser.

mod event;
mod measure;
mod server;
mod watch;

use std::ffi::OsString;
use std::sync::mpsc::{self, Sender};
use std::time::Instant;

use super::assemble;
use super::plan::Plan;
use crate::project::Profile;
use crate::settings::Effort;
use crate::support::error::{Error, Result};
use crate::support::ui;
use event::Event;
use server::Preview;
use watch::Watch;

/// A module of this size, as compiled, takes too long to optimise on every save.
const LARGE_MODULE: usize = 200_000;
/// And one of this size takes minutes to measure.
const HUGE_MODULE: usize = 15_000_000;

/// Runs until it is interrupted. Only a mistake that leaves nothing to watch ends it.
pub fn run(arguments: &[OsString]) -> Result<()> {
    let mut plan = Plan::read(arguments)?;
    if std::env::var_os(measure::VARIABLE).is_some() {
        measure::measure(&plan);
        return Ok(());
    }
    let (events, to_measure) = mpsc::channel();
    let preview = Preview::listen(plan.settings.server.address, plan.settings.server.port, events.clone())?;
    let mut watch = Watch::new()?;
    ui::result(format_args!("Serving {}  (Ctrl-C stops)\n", preview.url()));

    if let Some(address) = plan.settings.server.address.filter(|address| !address.is_loopback()) {
        ui::warn(format_args!("listening on {address}: anyone on that network can open the game, and read its errors"));
    }
    if plan.settings.server.open
        && let Err(cause) = open::that_detached(preview.url())
    {
        ui::warn(format_args!("could not open a browser: {cause}"));
    }

    let measuring = std::thread::Builder::new().spawn({
        let (arguments, preview) = (arguments.to_vec(), preview.clone());
        move || measure::run(&arguments, &to_measure, &preview)
    });
    measuring.map_err(|cause| Error::build(format!("could not start a thread: {cause}")))?;

    let mut planned = Ok(());
    loop {
        // Before the build, so that a save made during it is not missed.
        let served = as_served(&plan);
        watch.cover(&served);
        preview.building();
        if let Err(error) = planned.and_then(|()| rebuild(served, &preview, &mut watch, &events)) {
            error.show();
            preview.failed(format!("{}{error}", error.shown_already));
        }
        ui::step("Watching", "for changes");
        watch.wait()?;
        // The receiver lives as long as the process.
        let _ = events.send(Event::Changed);
        planned = Plan::read(arguments).map(|fresh| plan = fresh);
    }
}

/// The plan for the page in the browser. A game is compiled quickly, unless the user has named a profile. A kit game is
/// quick anyway, and says what goes wrong.
fn as_served(plan: &Plan) -> Plan {
    let (mut served, mut is_debug) = (plan.clone(), plan.settings.server.debug);
    served.settings.effort = Effort::Quick;
    for game in served.project.crates_mut() {
        is_debug |= game.is_self_contained;
        if !game.is_self_contained && matches!(game.profile, Profile::Ours { .. }) {
            (game.profile, served.settings.effort) = (Profile::Serve, Effort::Least);
        }
    }
    if is_debug { served.for_debugging() } else { served }
}

fn rebuild(mut served: Plan, preview: &Preview, watch: &mut Watch, events: &Sender<Event>) -> Result<()> {
    let started = Instant::now();
    let game = assemble::compile(&served)?;
    let module_bytes = game.compiled.iter().map(|own| own.module.len()).max().unwrap_or_default();
    if module_bytes >= LARGE_MODULE && served.settings.effort == Effort::Quick {
        served.settings.effort = Effort::Least;
    }
    let built = assemble::finish(&game, &served)?;
    watch.include(&built.inputs);

    // The project's own steps write into it, and must not be cut off by a save.
    let has_steps = !served.project.step_runs().is_empty();
    let waits = has_steps || module_bytes >= HUGE_MODULE || served.project.crates_mut().any(|own| own.is_large);
    let page_id = preview.show(built.page.clone(), served.settings.effort == Effort::Debug, waits);
    ui::step("Reloaded", format_args!("in {:.2} s", started.elapsed().as_secs_f64()));
    let _ = events.send(Event::Built { page_id, waits });
    // Measuring finds the requests. This page may hold dead code that a build would drop.
    if waits && let Err(error) = built.refuse_requests(&served.settings) {
        ui::warn(error);
    }
    Ok(())
}
