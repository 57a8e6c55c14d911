//! Plays a page as someone might who has never seen it: tries the usual keys, clicks and taps, and looks.

use std::sync::mpsc::Receiver;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::tab::{HEIGHT, Key, PATIENCE, Tab, WIDTH};

pub const PLAY_TIME: Duration = Duration::from_secs(12);
/// A slow page or machine gets longer, so that every move is still made once.
const LONGEST_PLAY: Duration = Duration::from_secs(30);
/// Long enough for a game that reads its input once a frame.
const HOLD: Duration = Duration::from_millis(60);
const LOOK_EVERY: Duration = Duration::from_secs(2);
/// How far a channel may stray in a screen that is still one colour to the eye.
const FLAT: u8 = 3;

#[derive(Clone, Copy)]
enum Move {
    Press(Key),
    Click((u32, u32)),
    Tap((u32, u32)),
}

/// What starts a game comes first. Escape and P, which would pause it, are left out.
const MOVES: [Move; 22] = [
    Move::Press(Key("Enter", "Enter", 13)),
    Move::Click((WIDTH / 2, HEIGHT / 2)),
    Move::Press(Key(" ", "Space", 32)),
    Move::Tap((WIDTH / 2, HEIGHT / 2)),
    Move::Press(Key("ArrowRight", "ArrowRight", 39)),
    Move::Press(Key("ArrowUp", "ArrowUp", 38)),
    Move::Press(Key("ArrowLeft", "ArrowLeft", 37)),
    Move::Press(Key("ArrowDown", "ArrowDown", 40)),
    Move::Click((WIDTH / 16, HEIGHT / 16)),
    Move::Press(Key("d", "KeyD", b'D')),
    Move::Press(Key("w", "KeyW", b'W')),
    Move::Press(Key("a", "KeyA", b'A')),
    Move::Press(Key("s", "KeyS", b'S')),
    Move::Tap((WIDTH / 4, HEIGHT * 3 / 4)),
    Move::Press(Key("j", "KeyJ", b'J')),
    Move::Press(Key("k", "KeyK", b'K')),
    Move::Press(Key("l", "KeyL", b'L')),
    Move::Press(Key("z", "KeyZ", b'Z')),
    Move::Press(Key("x", "KeyX", b'X')),
    Move::Press(Key("e", "KeyE", b'E')),
    Move::Press(Key("1", "Digit1", b'1')),
    Move::Click((WIDTH * 3 / 4, HEIGHT * 3 / 4)),
];

#[derive(Default)]
pub struct Seen {
    /// The last picture taken.
    pub screenshot: Option<Vec<u8>>,
    pub has_drawn: bool,
}

impl Seen {
    fn look(&mut self, tab: &Tab) -> Result<()> {
        let picture = tab.screenshot()?;
        self.has_drawn = self.has_drawn || !is_one_colour(&picture)?;
        self.screenshot = Some(picture);
        Ok(())
    }
}

/// An error means that the page stopped answering; `seen` holds what was seen until then.
pub fn play(tab: &Tab, url: &str, loaded: &Receiver<()>, seen: &mut Seen) -> Result<()> {
    tab.go_to(url)?;
    loaded.recv_timeout(PATIENCE)?;
    let started = Instant::now();
    let mut looked = started;
    for (made, next) in MOVES.iter().cycle().enumerate() {
        if started.elapsed() > if made < MOVES.len() { LONGEST_PLAY } else { PLAY_TIME } {
            break;
        }
        for is_down in [true, false] {
            sleep(HOLD);
            match *next {
                Move::Press(key) => tab.key(key, is_down)?,
                Move::Click(point) => tab.mouse(point, is_down)?,
                Move::Tap(point) => tab.touch(point, is_down)?,
            }
        }
        // A picture costs frames, so none is taken once the page is known to draw.
        if !seen.has_drawn && looked.elapsed() > LOOK_EVERY {
            looked = Instant::now();
            // A page that is reloading has no picture to give.
            let _ = seen.look(tab);
        }
    }
    // One that fails at once met a reload, and not a hang.
    tab.end_count().or_else(|_| tab.end_count())?;
    seen.look(tab).or_else(|_| seen.look(tab))
}

fn is_one_colour(picture: &[u8]) -> Result<bool> {
    let mut reader = png::Decoder::new(std::io::Cursor::new(picture)).read_info()?;
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let channels = reader.next_frame(&mut pixels)?.color_type.samples();
    let first = pixels.iter().take(channels).cycle();
    Ok(pixels.iter().zip(first).all(|(value, first)| value.abs_diff(*first) <= FLAT))
}
