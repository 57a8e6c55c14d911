//! Watches a page start. No wait that could fail it is ended by the clock alone, so that a busy machine fails none.

use std::path::Path;
use std::sync::mpsc::RecvTimeoutError;
use std::sync::{Mutex, MutexGuard};
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::gates::browser::{
    self, CallError, Exception, HEIGHT, Input, NOT_EMBEDDED, Proxy, Record, Tab, Traffic, WIDTH, WebServer,
};
use crate::gates::requests;
use crate::settings::Exceptions;
use crate::support::error::Result;
use crate::support::ui;

const ASK_EVERY: Duration = Duration::from_millis(40);
/// A script that has the main thread for this much CPU time, and a second more for each megabyte of the page, hangs.
const LONGEST_SCRIPT: Duration = Duration::from_secs(20);
/// Some games never cease to load files.
const LONGEST_LOADING: Duration = Duration::from_secs(10);
/// How long, and how many frames, a game gets to show that it has survived an error.
const GRACE: (Duration, u64) = (Duration::from_secs(2), 20);
/// A page may reload once or twice to set itself up.
const MOST_LOADS: usize = 4;
/// A game that is played through `prompt` never leaves its script.
const MOST_DIALOGS: usize = 20;
/// A game that only draws when it is played shows by these that it is alive.
const NUDGES: [Input; 7] = [
    Input::Click(WIDTH / 2, HEIGHT / 2),
    Input::Click(WIDTH / 2, HEIGHT / 4),
    Input::Click(WIDTH / 8, HEIGHT / 4),
    Input::Key("Enter"),
    Input::Key(" "),
    Input::Key("ArrowRight"),
    Input::Key("ArrowDown"),
];

/// How a start ended before its time.
#[derive(Serialize, Deserialize)]
pub enum Halt {
    /// After this many seconds of CPU time.
    Hang(u64),
    Crash,
    ReloadLoop,
    /// It went to another address by itself.
    Left,
    /// It waits for the player to answer its dialogs.
    Dialogs,
    /// The browser gave no answer, and the page was not using the CPU.
    Silence,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Observed {
    pub browser: String,
    pub state: ProbeState,
    pub halt: Option<Halt>,
    pub traffic: Traffic,
    pub panic: Option<String>,
    /// With its stack.
    pub trap: Option<String>,
    /// The first of the errors after which the game did nothing more.
    pub fatal_error: Option<String>,
    pub has_acted: bool,
    /// The first allowed host or file that a script could be waiting for.
    pub awaited: Option<String>,
}

/// What the probe says.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ProbeState {
    /// Why the game has stopped: as our notice tells its player, or as its module could not be linked.
    pub stop: Option<String>,
    pub is_quiet: bool,
    pub is_unpacked: bool,
    pub has_module: bool,
    pub lacks_graphics: bool,
    frames: u64,
}

/// A page to open.
#[derive(Clone, Copy)]
pub struct Opening<'a> {
    pub program: &'a Path,
    pub page: &'a [u8],
    /// The site to open in the page's place.
    pub server: Option<&'a WebServer>,
    pub exceptions: &'a Exceptions,
}

pub fn watch(opening: Opening) -> Result<Observed> {
    let seen = visit(opening, false)?;
    // A rejection is reported only when its task ends, and the game may have gone on in between.
    let may_have_gone_on =
        seen.has_acted && seen.fatal_error.as_ref().is_some_and(|error| error.contains("(in promise)"));
    if may_have_gone_on && !seen.has_stopped() {
        let closer = visit(opening, true)?;
        return Ok(if closer.halt.is_none() && closer.fatal_error.is_none() { closer } else { seen });
    }
    Ok(seen)
}

impl Observed {
    pub fn has_stopped(&self) -> bool {
        self.halt.is_some() || self.panic.is_some() || self.trap.is_some() || self.state.stop.is_some()
    }
}

fn visit(Opening { program, page, server, exceptions }: Opening, sees_throws: bool) -> Result<Observed> {
    let proxy = server.map_or_else(|| Proxy::serving(page, requests::charset(page)), |site| Proxy::of(site.clone()))?;
    let patience = browser::patience(page.len());
    let longest_script = LONGEST_SCRIPT + Duration::from_secs(page.len() as u64 / 1_000_000);
    let visit = browser::visit(program, &proxy, patience, |tab, record| {
        let mut watcher =
            Watcher { tab, record, patience, longest_script, state: ProbeState::default(), expected_from: usize::MAX };
        let halt = watcher.start(&proxy.page_url(), server.is_some(), sees_throws).err();
        let mut seen = watcher.seen(halt, &proxy, exceptions);
        if seen.fatal_error.is_some() && !seen.has_stopped() && !sees_throws {
            let halt = watcher.wait_for_survival().err();
            let errors_so_far = watcher.record().exceptions.len();
            seen = watcher.seen(halt, &proxy, exceptions);
            // What the nudges break is for the play gate to report.
            if seen.fatal_error.is_some() && !seen.has_stopped() && seen.state.has_module {
                let _ = watcher.nudge();
                seen.fatal_error.take_if(|_| watcher.record().exceptions[errors_so_far - 1].is_survived);
            }
        }
        seen
    })?;
    let mut seen = Observed { browser: visit.browser, ..visit.outcome };
    // What a site answers is no request.
    seen.traffic
        .requests
        .retain(|url| !url.starts_with('/') || server.is_none_or(|site| site(&browser::file_at(url)).is_none()));
    Ok(seen)
}

struct Watcher<'a> {
    tab: &'a Tab,
    record: &'a Mutex<Record>,
    patience: Duration,
    longest_script: Duration,
    state: ProbeState,
    /// The exceptions from this one on came too late to judge, or of a button that may not be the one to start with.
    expected_from: usize,
}

type Watched<T = ()> = std::result::Result<T, Halt>;

impl Watcher<'_> {
    fn record(&self) -> MutexGuard<'_, Record> {
        self.record.lock().expect("no holder panics")
    }

    fn start(&mut self, url: &str, is_served: bool, sees_throws: bool) -> Watched {
        let watch_throws = || if sees_throws { self.tab.watch_throws() } else { Ok(()) };
        self.tab
            .watch_start(is_served)
            .and_then(|()| watch_throws())
            .and_then(|()| self.tab.go_to(url))
            .map_err(|_| Halt::Silence)?;
        self.wait_for_quiet()?;
        let exceptions = self.record().exceptions.len();
        self.expected_from = exceptions;
        if self.state.is_quiet && !self.state.has_module {
            // Many pages start their game from a button, so that it may make sound.
            self.ask("this.stickfightStart?.pressButton()")?;
            return self.wait_for_quiet().or_else(|halt| if matches!(halt, Halt::Left) { Ok(()) } else { Err(halt) });
        }
        Ok(())
    }

    /// Waits until the game has stopped, or has loaded all that it starts with.
    fn wait_for_quiet(&mut self) -> Watched {
        let mut end = Instant::now() + self.patience;
        while self.poll()? && !self.state.is_quiet && Instant::now() < end {
            if self.state.has_module && self.record().has_acted {
                end = end.min(Instant::now() + LONGEST_LOADING);
            }
        }
        Ok(())
    }

    fn wait_for_survival(&mut self) -> Watched {
        let (began, first_frame) = (Instant::now(), self.state.frames);
        while self.poll()? && self.fatal_exception().is_some() {
            if self.state.is_quiet && began.elapsed() > GRACE.0 && self.state.frames > first_frame + GRACE.1 {
                break;
            } else if began.elapsed() > self.patience {
                return if self.state.frames > first_frame + GRACE.1 { Ok(()) } else { Err(Halt::Silence) };
            }
        }
        Ok(())
    }

    fn nudge(&mut self) -> Watched {
        self.ask("this.stickfightStart?.pressButton()")?;
        for input in NUDGES {
            for is_down in [true, false] {
                input.send(&self.tab.session, is_down).map_err(|_| Halt::Silence)?;
                self.poll()?;
            }
        }
        Ok(())
    }

    /// Gets the page's state, and tells whether the game may still be running.
    fn poll(&mut self) -> Watched<bool> {
        sleep(ASK_EVERY);
        let answer = self.ask("this.stickfightStart?.state() ?? location.protocol")?;
        if answer == "chrome-error:" {
            return Err(Halt::Left);
        }
        // Between two documents there is no probe.
        self.state = serde_json::from_str(&answer).unwrap_or_default();
        let record = self.record();
        // A panic's message comes just before its trap, which tells where it was.
        Ok(self.state.stop.is_none() && record.trap.is_none())
    }

    /// The text that an expression gives. While the page is too busy to answer, its CPU time is counted.
    fn ask(&self, expression: &str) -> Watched<String> {
        let answer = self.tab.session.send("Runtime.evaluate", json!({ "expression": expression }));
        let answer = answer.map_err(|_| Halt::Silence)?;
        let (mut cpu_at_first, mut progress) = (None, (Instant::now(), Duration::ZERO));
        loop {
            match &*self.record() {
                record if record.has_crashed => return Err(Halt::Crash),
                record if record.loads > MOST_LOADS => return Err(Halt::ReloadLoop),
                record if record.dialogs > MOST_DIALOGS => return Err(Halt::Dialogs),
                _ => {}
            }
            match answer.recv_timeout(Duration::from_millis(500)) {
                Ok(answer) => return Ok(answer["result"]["result"]["value"].as_str().unwrap_or_default().to_owned()),
                Err(RecvTimeoutError::Disconnected) => return Err(Halt::Silence),
                Err(RecvTimeoutError::Timeout) => {}
            }
            let used = match self.tab.cpu_time() {
                Ok(now) => now.saturating_sub(*cpu_at_first.get_or_insert(now)),
                Err(CallError::Refused(_) | CallError::TimedOut) => progress.1,
                Err(CallError::Disconnected) => return Err(Halt::Silence),
            };
            if used > self.longest_script {
                return Err(Halt::Hang(used.as_secs()));
            } else if used > progress.1 + Duration::from_secs(1) {
                progress = (Instant::now(), used);
            } else if progress.0.elapsed() > self.patience && !self.record().has_crashed {
                return Err(Halt::Silence);
            }
        }
    }

    /// An exception that the page expected ends the game only if nothing was ever shown.
    fn fatal_exception(&self) -> Option<String> {
        let record = self.record();
        let is_fatal = |exception: &&Exception| !(exception.is_survived || (exception.is_expected && record.has_acted));
        record.exceptions.iter().take(self.expected_from).find(is_fatal).map(|exception| exception.text.clone())
    }

    fn seen(&mut self, halt: Option<Halt>, proxy: &Proxy, exceptions: &Exceptions) -> Observed {
        let (fatal_error, record, origin) = (self.fatal_exception(), self.record().clone(), proxy.origin());
        let traffic = Traffic::of(&record, &origin, &proxy.refused(), exceptions);
        let fatal_error = fatal_error.map(|error| ui::excerpt(&error.replace(&origin, "")));
        let is_style = |request: &String| record.styles.iter().any(|style| ui::excerpt(style).ends_with(request));
        let without_files = |notice: &String| {
            let reason: Vec<_> = notice.lines().filter(|line| !line.contains(NOT_EMBEDDED)).collect();
            ui::excerpt(reason.join(" ").trim_start_matches("The game has stopped").trim_start_matches([':', '.', ' ']))
        };
        Observed {
            browser: String::new(),
            state: ProbeState { stop: self.state.stop.as_ref().map(without_files), ..self.state },
            halt,
            panic: record.panics.first().map(|panic| ui::excerpt(panic)),
            trap: record.trap.clone(),
            // A load that `--drop` removed fails as it would offline. A game that has shown something can bear that.
            fatal_error: fatal_error.filter(|error| traffic.errors.contains(error) || !record.has_acted),
            has_acted: record.has_acted,
            awaited: traffic.allowed_requests.iter().find(|request| !is_style(request)).cloned(),
            traffic,
        }
    }
}
