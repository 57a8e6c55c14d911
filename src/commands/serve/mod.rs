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
use crate::compile;
use crate::project::Profile;
use crate::settings::Effort;
use crate::support::error::{Error, Result};
use crate::support::ui;
use crate::web::js;
use event::{Event, Unmeasured};
use server::Preview;
use watch::Watch;

/// A module of this size, as compiled, takes too long to link with LTO and to optimise on every save.
const LARGE_MODULE: u64 = 2_000_000;

/// Runs until it is interrupted. Only a mistake that leaves nothing to watch ends it.
pub fn run(arguments: &[OsString]) -> Result<()> {
    let mut plan = Plan::read(arguments)?;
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

    let measuring = js::thread().spawn({
        let preview = preview.clone();
        move || measure::run(&to_measure, &preview)
    });
    measuring.map_err(|cause| Error::build(format!("could not start a thread: {cause}")))?;

    let mut planned = Ok(());
    loop {
        // Before the build, so that a save made during it is not missed.
        let served = as_served(&plan);
        watch.cover(&served);
        preview.building();
        if let Err(error) = planned.and_then(|()| rebuild(&plan, served, &preview, &mut watch, &events)) {
            error.show();
            preview.failed(format!("{}{error}", error.shown_already));
        }
        ui::step("Watching", "for changes");
        watch.wait()?;
        planned = Plan::read(arguments).map(|fresh| plan = fresh);
    }
}

/// The plan for the page in the browser. An engine game, known by its engine or by its last module, is compiled
/// quickly, unless the user has named a profile. A kit game says what goes wrong.
fn as_served(plan: &Plan) -> Plan {
    let (mut served, mut is_debug) = (plan.clone(), plan.settings.server.debug);
    served.settings.effort = Effort::Quick;
    for game in served.project.crates_mut() {
        is_debug |= game.is_self_contained;
        let is_large = game.is_large || compile::last_module_bytes(game).is_some_and(|bytes| bytes >= LARGE_MODULE);
        if is_large && matches!(game.profile, Profile::Ours { .. }) {
            (game.profile, served.settings.effort) = (Profile::Serve, Effort::Least);
        }
    }
    if is_debug { served.for_debugging() } else { served }
}

fn rebuild(plan: &Plan, mut served: Plan, preview: &Preview, watch: &mut Watch, events: &Sender<Event>) -> Result<()> {
    let started = Instant::now();
    let game = assemble::compile(&served)?;
    let is_debug = served.settings.effort == Effort::Debug;
    let is_large = served.settings.effort == Effort::Least
        || game.compiled.iter().any(|own| own.module.len() as u64 >= LARGE_MODULE);
    if is_large && !is_debug {
        served.settings.effort = Effort::Least;
    }
    let built = assemble::finish(&game, &served)?;
    watch.include(&built.inputs);

    if !is_large {
        built.refuse_requests(&plan.settings)?;
    }
    let number = preview.show(built.page.clone(), is_debug, is_large);
    ui::step("Reloaded", format_args!("in {:.2} s", started.elapsed().as_secs_f64()));
    let game = (!is_large && !is_debug).then_some(game);
    // The receiver lives as long as the process.
    let _ = events.send(Event::Built(Box::new(Unmeasured { number, game, waits: is_large, plan: plan.clone() })));
    // A large page is not kept waiting for this, and may hold dead code that a build would drop.
    if is_large && let Err(error) = built.refuse_requests(&plan.settings) {
        ui::warn(error);
    }
    Ok(())
}
