//! Works out the size that counts: the page in the browser is made lightly, for speed.

use std::sync::mpsc::Receiver;

use super::event::{Event, Unmeasured};
use super::server::{Preview, Size};
use crate::commands::assemble;
use crate::gates;
use crate::support::ui;

pub fn run(events: &Receiver<Event>, preview: &Preview) {
    ui::hide_progress();
    let mut waiting = None;
    while let Ok(first) = events.recv() {
        let mut is_asked = false;
        for event in [first].into_iter().chain(events.try_iter()) {
            match event {
                Event::Built(unmeasured) => (waiting, is_asked) = (Some(unmeasured), false),
                Event::Asked => is_asked = true,
            }
        }
        if let Some(unmeasured) = waiting.take_if(|unmeasured| is_asked || !unmeasured.waits) {
            measure(&unmeasured, preview);
        }
    }
}

fn measure(Unmeasured { number, game, plan, .. }: &Unmeasured, preview: &Preview) {
    match game.as_ref().map_or_else(|| assemble::assemble(plan), |game| assemble::finish(game, plan)) {
        Ok(built) => {
            let zip = plan
                .settings
                .zip_budget
                .and_then(|budget| Some((gates::zip(built.page.as_bytes()).ok()?.len() as u64, budget)));
            let size = Size { bytes: built.page.len() as u64, budget: plan.settings.budget, zip };
            if preview.measured(*number, size) {
                ui::result(format_args!("{size}\n"));
            }
        }
        Err(error) => error.show(),
    }
}
