//! Which tags and column names mark sensitive data.

use grantmap_sql::Form;
use serde::{Deserialize, Serialize};

/// Entries match whole words, whatever their letter case and separators.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SensitivitySettings {
    /// A tag is sensitive if its key or value holds one of these.
    pub tag_keys: Vec<String>,
    /// With one of these values, such a tag says that the column is not sensitive.
    pub harmless_values: Vec<String>,
    /// A column is suspected if its name ends in one of these, perhaps followed by "address", "number" or the like.
    pub name_patterns: Vec<String>,
}

impl Default for SensitivitySettings {
    fn default() -> Self {
        let list = |words: &str| words.split_whitespace().map(str::to_owned).collect();
        Self {
            tag_keys: list(
                "pii phi pci gdpr sensitive sensitivity confidential restricted personal classification class probe",
            ),
            harmless_values: list("false no 0 none public internal low non_pii not_pii non_sensitive"),
            name_patterns: list(
                "email phone telephone mobile_number ssn social_security national_id passport tax_id drivers_license \
                 credit_card card_number iban date_of_birth birth_date dob salary password home_address street_address \
                 ip_address",
            ),
        }
    }
}

const NEUTRAL_ENDINGS: [&str; 9] = ["", "s", "address", "addresses", "addr", "number", "num", "no", "raw"];
/// `has_email` and `hashed_email` hold no address.
const HARMLESS_STARTS: [&str; 8] = ["is", "has", "n", "num", "count", "masked", "hashed", "redacted"];

/// A name in lower case without separators, and where each of its words starts.
struct Words {
    letters: String,
    starts: Vec<usize>,
}

impl Words {
    fn of(name: &str) -> Self {
        let mut words = Self { letters: String::with_capacity(name.len()), starts: Vec::new() };
        let mut before = '_';
        for char in name.chars() {
            if char.is_alphabetic() {
                let starts_word = !before.is_alphabetic() || (before.is_lowercase() && char.is_uppercase());
                words.starts.extend(starts_word.then_some(words.letters.len()));
                words.letters.extend(char.to_lowercase());
            }
            before = char;
        }
        words
    }

    /// What follows `pattern`, for each word at which it starts.
    fn after<'a>(&'a self, pattern: &'a str) -> impl Iterator<Item = &'a str> {
        // An estate has a million names, and nearly every word fails on its first letter.
        let initial = pattern.bytes().next().filter(u8::is_ascii_alphabetic).map(|byte| byte.to_ascii_lowercase());
        let could_match = move |&&start: &&usize| initial.is_none_or(|byte| self.letters.as_bytes()[start] == byte);
        self.starts.iter().filter(could_match).filter_map(move |&start| {
            let mut rest = self.letters[start..].chars();
            let mut wanted = pattern.chars().filter(|char| char.is_alphabetic());
            let matches = wanted.all(|char| rest.next() == char.to_lowercase().next());
            (matches && rest.as_str().len() < self.letters.len() - start).then_some(rest.as_str())
        })
    }

    fn holds(&self, pattern: &str) -> bool {
        self.after(pattern).any(|rest| rest.is_empty() || self.starts.contains(&(self.letters.len() - rest.len())))
    }
}

impl SensitivitySettings {
    /// What a tag says of its column's sensitivity, if anything.
    pub(crate) fn tag_says(&self, key: &str, value: &str) -> Option<bool> {
        let names_it = |words: Words| self.tag_keys.iter().any(|pattern| words.holds(pattern));
        let is_harmless =
            |text: &str| self.harmless_values.iter().any(|it| it.eq_ignore_ascii_case(&text.replace(['-', ' '], "_")));
        (names_it(Words::of(key)) || names_it(Words::of(value))).then(|| !is_harmless(value) && !is_harmless(key))
    }

    pub(super) fn suspects(&self, name: &str) -> bool {
        self.pattern_of(name).is_some()
    }

    /// The pattern by which a name is suspected.
    pub(crate) fn pattern_of(&self, name: &str) -> Option<&str> {
        let words = Words::of(name);
        let first = &words.letters[..words.starts.get(1).copied().unwrap_or(0)];
        let ends_name = |pattern: &&str| words.after(pattern).any(|rest| NEUTRAL_ENDINGS.contains(&rest));
        self.name_patterns.iter().map(String::as_str).find(ends_name).filter(|_| !HARMLESS_STARTS.contains(&first))
    }
}

/// What the values look like, going by a name or a tag's value.
pub(crate) fn form_of(name: &str) -> Option<Form> {
    const FORMS: [(Form, &[&str]); 4] = [
        (Form::Email, &["mail"]),
        (Form::NationalId, &["ssn", "social", "national", "tax"]),
        (Form::Card, &["card"]),
        (Form::Phone, &["phone", "mobile"]),
    ];
    let name = grantmap_model::names::lower(name);
    FORMS.iter().find(|(_, hints)| hints.iter().any(|hint| name.contains(hint))).map(|found| found.0)
}
