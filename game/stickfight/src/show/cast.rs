//! How each page looks, and what its opponent is called.

use super::art::Art;
use crate::rules::bout::VERSUS;
use crate::words::cell;

/// What the sky does, from fair to foul.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
pub enum Weather {
    /// Sun, and leaves on the wind.
    Fair,
    /// Sun and confetti, once the boss has fallen.
    Festive,
    /// The moon.
    Night,
    /// Rain.
    Rain,
    /// Rain and lightning.
    Storm,
}

/// The look of a page.
pub struct Setting {
    /// What the opponent wears.
    pub hat: Art,
    /// What stands on the horizon.
    pub landmark: Art,
    /// What stands just behind the fighters.
    pub prop: Art,
    /// The sky.
    pub weather: Weather,
}

/// A row for each page of the ladder, then one for two players.
pub fn setting(page: usize) -> &'static Setting {
    const fn row(hat: Art, landmark: Art, prop: Art, weather: Weather) -> Setting {
        Setting { hat, landmark, prop, weather }
    }
    static SETTINGS: [Setting; VERSUS + 1] = [
        row(Art::Dunce, Art::School, Art::Tree, Weather::Fair),
        row(Art::Spikes, Art::Tree, Art::Toadstool, Weather::Fair),
        row(Art::Horns, Art::Peak, Art::Pine, Weather::Rain),
        row(Art::Ears, Art::Toadstool, Art::Toadstool, Weather::Night),
        row(Art::Helm, Art::Castle, Art::Tree, Weather::Fair),
        row(Art::Tricorn, Art::Ship, Art::Tree, Weather::Fair),
        row(Art::Straw, Art::Peak, Art::Gate, Weather::Rain),
        row(Art::Hood, Art::Gate, Art::Pine, Weather::Night),
        row(Art::TopHat, Art::School, Art::Grave, Weather::Storm),
        row(Art::Crown, Art::Castle, Art::Pine, Weather::Storm),
        row(Art::Horns, Art::Castle, Art::Tree, Weather::Fair),
    ];
    &SETTINGS[page.min(VERSUS)]
}

/// The opponent's name, and a boast that is also a hint.
const CAST: &str = "\
Doodle|Show me what you have learnt
Scribble|Too quick for you!
Big Blot|Slow, but it only takes a few
Hopscotch|Look up!
Sir Margin|None shall pass above the knee
Captain Crossout|I'll break that guard
Long Division|Come closer, if you can
Footnote|Mind your ankles
Carbon Copy|I parry too
The Red Pen|See me after class
Player 2|Best of three
";

/// Who is fought on a page.
pub fn name(page: usize) -> &'static str {
    cell(CAST, page, 0)
}

/// What they say first.
pub fn boast(page: usize) -> &'static str {
    cell(CAST, page, 1)
}
