//! Matching what people type: any case, with or without accents, in either character width or kana.

use grantmap_model::ObjectId;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use crate::{Engine, PrincipalId};

pub(super) fn fold_into(folded: &mut String, text: &str) {
    if text.is_ascii() {
        let start = folded.len();
        folded.push_str(text);
        folded[start..].make_ascii_lowercase();
        return;
    }
    // Kana voicing marks tell words apart; accents on Latin letters are often left out when typing.
    let is_accent = |char: char| is_combining_mark(char) && !matches!(char, '\u{3099}' | '\u{309a}');
    let plain = text.nfkd().filter(|&char| !is_accent(char)).flat_map(char::to_lowercase);
    folded.extend(plain.map(|char| match char {
        'ł' => 'l',
        'ø' => 'o',
        'đ' => 'd',
        'ァ'..='ヶ' => char::from_u32(char as u32 - ('ァ' as u32 - 'ぁ' as u32)).unwrap_or(char),
        _ => char,
    }));
}

pub(super) fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    fold_into(&mut folded, text);
    folded
}

/// The words of a filter. Dots separate words too, so a full name finds itself.
pub struct Terms(Vec<String>);

impl Terms {
    pub fn new(text: &str) -> Self {
        let folded = fold(text);
        let words = folded.split(|char: char| char.is_whitespace() || matches!(char, '.' | '`'));
        Self(words.filter(|word| !word.is_empty()).map(str::to_owned).collect())
    }

    pub fn words(&self) -> &[String] {
        &self.0
    }

    /// Whether each word is in one of these folded texts.
    pub(super) fn fit<'a, Texts: Iterator<Item = &'a str>>(&self, texts: impl Fn() -> Texts) -> bool {
        self.0.iter().all(|word| texts().any(|text| text.contains(word.as_str())))
    }

    pub fn fit_text(&self, text: &str) -> bool {
        self.0.is_empty() || {
            let folded = fold(text);
            self.fit(|| [folded.as_str()].into_iter())
        }
    }

    pub fn fit_principal(&self, engine: &Engine, id: PrincipalId) -> bool {
        let principal = engine.principal(id);
        self.0.is_empty()
            || self.fit_text(&format!("{} {}", engine.principal_name(id), &engine.snapshot[principal.display_name]))
    }

    /// A test of whether an object's full name holds every word. It is quickest when asked in tree order.
    pub fn fitting_objects(self, engine: &Engine) -> impl FnMut(ObjectId) -> bool {
        let (mut parent, mut name, mut prefix) = (None, String::new(), 0);
        move |id| {
            if self.0.is_empty() {
                return true;
            }
            let above = engine.snapshot[id].parent;
            if parent.replace(above) != Some(above) {
                name = fold(&engine.snapshot.path(above).join(".")) + ".";
                prefix = name.len();
            }
            name.truncate(prefix);
            fold_into(&mut name, engine.snapshot.short_name(id));
            self.fit(|| [name.as_str()].into_iter())
        }
    }
}
