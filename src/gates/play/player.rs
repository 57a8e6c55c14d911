//! Plays a page as someone might who has never seen it: waits for it, tries the usual keys, clicks and taps, and looks.

use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::gates::browser::{CallError, HEIGHT, Input, LEAST_PATIENCE, Tab, WIDTH};

pub const PLAY_TIME: Duration = Duration::from_secs(12);
/// A slow page or machine gets longer, so that every move is still made once.
const LONGEST_PLAY: Duration = Duration::from_secs(30);
/// Long enough for a game that reads its input once a frame.
const HOLD: Duration = Duration::from_millis(60);
const LOOK_EVERY: Duration = Duration::from_secs(2);
/// How far a channel may stray in a screen that is still one colour to the eye.
const FLAT: u8 = 3;

/// What starts a game comes first. Escape and P, which would pause it, are left out.
const MOVES: [Input; 22] = [
    Input::Key("Enter"),
    Input::Click(WIDTH / 2, HEIGHT / 2),
    Input::Key(" "),
    Input::Tap(WIDTH / 2, HEIGHT / 2),
    Input::Key("ArrowRight"),
    Input::Key("ArrowUp"),
    Input::Key("ArrowLeft"),
    Input::Key("ArrowDown"),
    Input::Click(WIDTH / 16, HEIGHT / 16),
    Input::Key("d"),
    Input::Key("w"),
    Input::Key("a"),
    Input::Key("s"),
    Input::Tap(WIDTH / 4, HEIGHT * 3 / 4),
    Input::Key("j"),
    Input::Key("k"),
    Input::Key("l"),
    Input::Key("z"),
    Input::Key("x"),
    Input::Key("e"),
    Input::Key("1"),
    Input::Click(WIDTH * 3 / 4, HEIGHT * 3 / 4),
];

#[derive(Default)]
pub struct Seen {
    /// The last picture taken.
    pub screenshot: Option<Vec<u8>>,
    pub has_drawn: bool,
    pub played_for: Duration,
}

impl Seen {
    fn look(&mut self, tab: &Tab) -> Result<(), CallError> {
        let picture = tab.session.screenshot()?;
        self.has_drawn = self.has_drawn || is_one_colour(&picture).is_ok_and(|is_flat| !is_flat);
        self.screenshot = Some(picture);
        Ok(())
    }
}

/// An error means that the page stopped answering; `seen` holds what was seen until then.
pub fn play(tab: &Tab, url: &str, patience: Duration, allow_blank: bool, seen: &mut Seen) -> Result<(), CallError> {
    open(tab, url, patience)?;
    across_reload(|| tab.begin_count())?;
    // A large game may show one colour for a long while, as it decodes its assets.
    let longest_blank = if allow_blank { PLAY_TIME } else { PLAY_TIME + patience - LEAST_PATIENCE };
    let started = Instant::now();
    let mut looked = started;
    for (made, input) in MOVES.iter().cycle().enumerate() {
        seen.played_for = started.elapsed();
        let limit = if made < MOVES.len() { LONGEST_PLAY } else { PLAY_TIME };
        if seen.played_for > limit && (seen.has_drawn || seen.played_for > longest_blank) {
            break;
        }
        for is_down in [true, false] {
            sleep(HOLD);
            input.send(&tab.session, is_down)?;
        }
        // A picture costs frames, so none is taken once the page is known to draw.
        if !seen.has_drawn && looked.elapsed() > LOOK_EVERY {
            looked = Instant::now();
            // A page that is reloading has no picture to give.
            let _ = seen.look(tab);
        }
    }
    across_reload(|| tab.end_count())?;
    across_reload(|| seen.look(tab))
}

/// Opens the page and touches nothing.
pub fn watch(tab: &Tab, url: &str, patience: Duration, time: Duration) -> Result<(), CallError> {
    open(tab, url, patience)?;
    sleep(time);
    across_reload(|| tab.end_count())
}

/// Waits for the game to start. One that answers but never settles is played as it is.
fn open(tab: &Tab, url: &str, patience: Duration) -> Result<(), CallError> {
    tab.go_to(url)?;
    let opened = Instant::now();
    while opened.elapsed() < patience {
        match tab.has_started() {
            Ok(true) => break,
            Ok(false) | Err(CallError::Refused(_)) => sleep(HOLD),
            Err(silence) => return Err(silence),
        }
    }
    Ok(())
}

/// A call that meets a reload is refused or lost, which is no hang.
fn across_reload(mut call: impl FnMut() -> Result<(), CallError>) -> Result<(), CallError> {
    call().or_else(|_| call())
}

fn is_one_colour(picture: &[u8]) -> Result<bool, png::DecodingError> {
    let mut reader = png::Decoder::new(std::io::Cursor::new(picture)).read_info()?;
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let channels = reader.next_frame(&mut pixels)?.color_type.samples();
    let first = pixels.iter().take(channels).cycle();
    Ok(pixels.iter().zip(first).all(|(value, first)| value.abs_diff(*first) <= FLAT))
}
