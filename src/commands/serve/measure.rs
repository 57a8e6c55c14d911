//! Works out the size that counts: the page in the browser is made lightly, for speed. That takes a real build, which
//! runs in a process of its own, so that the next save can end it.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Seek};
use std::process::{Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use super::event::Event;
use super::server::{Preview, Size};
use crate::commands::assemble;
use crate::commands::plan::Plan;
use crate::gates;
use crate::support::error::Result;
use crate::support::group::Group;
use crate::support::ui;

/// Set for the process that measures.
pub const VARIABLE: &str = "STICKFIGHT_MEASURE";
/// The browser loads the page first, and a save that follows at once finds the machine free.
const PAUSE: Duration = Duration::from_millis(700);
const LOOK_EVERY: Duration = Duration::from_millis(50);

/// Prints the size, or what is wrong, as JSON.
pub fn measure(plan: &Plan) {
    let size = assemble::assemble(plan).and_then(|built| -> Result<Size> {
        built.refuse_requests(&plan.settings)?;
        let zip = |budget| Some((gates::zip(built.page.as_bytes()).ok()?.len() as u64, budget));
        let zip = plan.settings.zip_budget.and_then(zip);
        Ok(Size { bytes: built.page.len() as u64, budget: plan.settings.budget, zip })
    });
    ui::result(serde_json::json!(size.map_err(|error| format!("{}{error}", error.shown_already))));
}

struct Measuring {
    group: Group,
    output: File,
    page_id: String,
    /// One that was asked for may run the project's own steps, whose writes look like saves.
    is_asked: bool,
}

impl Measuring {
    fn start(arguments: &[OsString], page_id: String, is_asked: bool) -> io::Result<Self> {
        let (output, mut command) = (tempfile::tempfile()?, Command::new(std::env::current_exe()?));
        command.args(&arguments[1..]).env(VARIABLE, "1");
        command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(Stdio::null());
        Ok(Self { group: Group::start(&mut command, None)?, output, page_id, is_asked })
    }

    fn tell(mut self, preview: &Preview) {
        let outcome = self.output.rewind().ok().and_then(|()| serde_json::from_reader(&self.output).ok());
        let outcome = outcome.unwrap_or_else(|| Err("the size could not be worked out".to_owned()));
        match (preview.measured(&self.page_id, outcome.clone()), outcome) {
            (true, Ok(size)) => ui::result(format_args!("{size}\n")),
            (true, Err(error)) => ui::error(&error, None),
            (false, _) => {}
        }
    }
}

pub fn run(arguments: &[OsString], events: &Receiver<Event>, preview: &Preview) {
    let (mut page, mut is_due, mut running) = (String::new(), false, None::<Measuring>);
    loop {
        let start = |is_asked| {
            let started = Measuring::start(arguments, page.clone(), is_asked);
            started.inspect_err(|cause| ui::warn(format_args!("the size cannot be worked out: {cause}"))).ok()
        };
        match events.recv_timeout(if running.is_some() { LOOK_EVERY } else { PAUSE }) {
            Ok(Event::Changed) => {
                running.take_if(|own| !own.is_asked);
                is_due = false;
            }
            Ok(Event::Built { page_id, waits }) => {
                running.take_if(|own| own.page_id != page_id);
                (page, is_due) = (page_id, !waits);
            }
            Ok(Event::Asked) => running = running.or_else(|| start(true)),
            Err(RecvTimeoutError::Timeout) if std::mem::take(&mut is_due) => running = start(false),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
        if let Some(done) = running.take_if(|own| !matches!(own.group.leader.try_wait(), Ok(None))) {
            done.tell(preview);
        }
    }
}
