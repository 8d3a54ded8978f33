//! Finds addresses and known names in any text.

use std::ops::Range;

use foldhash::HashMap;

use crate::staff::words_of;

/// A name has at most this many words, or characters of a script that has no spaces.
const MOST_WORDS: usize = 8;

/// The same for `Émile Zola`, `emile_zola` and `EmileZola`.
pub fn squashed(name: &str) -> String {
    words_of(name).concat()
}

fn is_unspaced(char: char) -> bool {
    char >= '\u{2e80}'
}

fn words_in(text: &str) -> Vec<Range<usize>> {
    let (mut words, mut goes_on): (Vec<Range<usize>>, _) = (Vec::new(), false);
    for (at, char) in text.char_indices() {
        let is_letter = char.is_alphanumeric() || ('\u{300}'..'\u{370}').contains(&char);
        match words.last_mut() {
            _ if !is_letter => (),
            Some(word) if goes_on && !is_unspaced(char) => word.end = at + char.len_utf8(),
            _ => words.push(at..at + char.len_utf8()),
        }
        goes_on = is_letter && !is_unspaced(char);
    }
    words
}

/// Names, by their [`squashed`] form, each with what stands in for it.
#[derive(Default)]
pub struct KnownNames(HashMap<String, String>);

impl KnownNames {
    pub fn add(&mut self, name: String, pseudonym: &str) {
        self.0.entry(name).or_insert_with(|| pseudonym.to_owned());
    }

    /// The longest name at each place. Its words may be joined in any usual way, or not at all.
    pub fn found_in(&self, text: &str) -> Vec<(Range<usize>, &str)> {
        let words = words_in(text);
        let squash = |word: &str| if word.is_ascii() { word.to_ascii_lowercase() } else { squashed(word) };
        let plain: Vec<String> = words.iter().map(|word| squash(&text[word.clone()])).collect();
        let is_joined = |at: usize| {
            ["", " ", ".", "_", "-", ", ", "'", "\u{3000}"].contains(&&text[words[at - 1].end..words[at].start])
        };
        let (mut found, mut first, mut name) = (Vec::new(), 0, String::new());
        while first < words.len() {
            name.clear();
            let run = (first..words.len()).take(MOST_WORDS).take_while(|&at| at == first || is_joined(at));
            let longest = run.fold(None, |longest, at| {
                name += &plain[at];
                self.0.get(&name).map(|pseudonym| (at, pseudonym)).or(longest)
            });
            found.extend(longest.map(|(last, pseudonym)| (words[first].start..words[last].end, pseudonym.as_str())));
            first = longest.map_or(first, |(last, _)| last) + 1;
        }
        found
    }
}

/// The pseudonym, joined and cased as the name was: an object's name must stay one word in lower case.
pub fn styled_as(name: &str, pseudonym: &str) -> String {
    let unspaced = if name.contains(is_unspaced) { "_" } else { "" };
    let joined = pseudonym.replace(' ', name.matches([' ', '.', '_', '-']).next().unwrap_or(unspaced));
    if name.contains(char::is_uppercase) { joined } else { joined.to_lowercase() }
}

/// Storage addresses have an `@` too, as in `abfss://raw@lake.dfs.core.windows.net`, and are not among these.
pub fn addresses_in(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut done = 0;
    text.match_indices('@').filter_map(move |(at, _)| {
        let before = text.get(done..at)?.trim_end_matches(|it: char| it.is_alphanumeric() || "._+-'#".contains(it));
        let local = text[done + before.len()..at].trim_start_matches(|it: char| !it.is_alphanumeric());
        let after = text[at + 1..].trim_start_matches(|it: char| it.is_alphanumeric() || ".-".contains(it));
        let domain = text[at + 1..text.len() - after.len()].trim_end_matches(['.', '-']);
        let is_address = !local.is_empty() && !domain.is_empty() && !before.ends_with("://");
        is_address.then(|| {
            done = at + 1 + domain.len();
            at - local.len()..done
        })
    })
}
