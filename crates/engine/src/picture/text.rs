//! How wide text is. The worker has no fonts, so these are generous figures for common sans-serif faces.

/// A font size in pixels.
#[derive(Clone, Copy, Debug)]
pub struct Font(f64);

impl Font {
    /// A little over its size, since it is bold.
    pub const TITLE: Self = Self(15.8);
    pub const ROW: Self = Self(14.0);
    pub const SMALL: Self = Self(13.0);

    fn advance(self, letter: char) -> f64 {
        self.0
            * match letter {
                'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | ' ' | '\'' => 0.29,
                'f' | 'r' | 't' | '-' | '(' | ')' => 0.41,
                'm' | 'w' | 'M' | 'W' | '@' | '…' | '\u{2e80}'.. => 1.0,
                'A'..='Z' | '0'..='9' => 0.68,
                _ => 0.6,
            }
    }

    pub fn width(self, text: &str) -> f64 {
        text.chars().map(|letter| self.advance(letter)).sum::<f64>().ceil()
    }

    /// Drops the middle of what is too long: names in an estate tend to differ at one end or the other.
    pub fn fit(self, text: &str, room: f64) -> String {
        if self.width(text) <= room {
            return text.to_owned();
        }
        let half = |letters: &mut dyn Iterator<Item = char>| -> Vec<char> {
            let mut left = (room - self.advance('…')) / 2.0;
            let fits = |&letter: &char| {
                left -= self.advance(letter);
                left >= 0.0
            };
            letters.take_while(fits).collect()
        };
        let end = half(&mut text.chars().rev()).into_iter().rev();
        half(&mut text.chars()).into_iter().chain(['…']).chain(end).collect()
    }
}
