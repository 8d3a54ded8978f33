//! Finds accounts by what people call them.

use foldhash::HashMap;
use grantmap_engine::{Engine, PrincipalId, Terms};

/// In lower case, without accents.
pub(crate) fn words_of(name: &str) -> Vec<String> {
    Terms::new(&name.replace([',', '_', '-'], " ")).words().to_vec()
}

/// "Silva, Ana", "ANA SILVA" and "ana.silva" have the same key.
fn key(mut words: Vec<String>) -> String {
    words.sort();
    words.join(" ")
}

fn local_part(login: &str) -> &str {
    login.split('@').next().unwrap_or_default()
}

pub(crate) struct Names {
    /// By login, and by the part of it before `@`.
    logins: HashMap<String, Vec<PrincipalId>>,
    /// By the words of a display name, or of an address before its `@`.
    by_words: HashMap<String, Vec<PrincipalId>>,
}

impl Names {
    pub fn new(engine: &Engine) -> Self {
        let (mut logins, mut by_words): (HashMap<_, Vec<_>>, HashMap<_, Vec<_>>) = Default::default();
        for id in engine.principal_ids().filter(|&id| engine.is_individual(id)) {
            let login = engine.recorded_name(id).to_lowercase();
            let display = &engine.snapshot()[engine.principal(id).display_name];
            let names = [display, local_part(&login)].map(|name| key(words_of(name)));
            for (index, [one, other]) in [(&mut by_words, names), (&mut logins, [local_part(&login).to_owned(), login])]
            {
                let distinct = (one != other).then_some(one).into_iter().chain([other]);
                distinct.filter(|it| !it.is_empty()).for_each(|it| index.entry(it).or_default().push(id));
            }
        }
        Self { logins, by_words }
    }

    pub fn by_login(&self, login: &str) -> &[PrincipalId] {
        self.logins.get(&login.to_lowercase()).map_or(&[], Vec::as_slice)
    }

    pub fn by_name(&self, name: &str) -> &[PrincipalId] {
        self.by_words.get(&key(words_of(name))).map_or(&[], Vec::as_slice)
    }

    pub fn by_either(&self, text: &str) -> &[PrincipalId] {
        Some(self.by_login(text)).filter(|found| !found.is_empty()).unwrap_or_else(|| self.by_name(text))
    }

    /// Everyone whom a reviewer may mean, as in `Ana M. Silva`, `Ana Silva, Finance` or `A <ana@another.example>`.
    pub fn any_spelling(&self, engine: &Engine, typed: &str) -> Vec<PrincipalId> {
        const MOST_WORDS: usize = 8;
        let mut found: Vec<_> = engine.principal_named(typed).into_iter().collect();
        for part in typed.split(['<', '>', '(', ')']).map(str::trim) {
            if !self.by_login(part).is_empty() {
                found.extend(self.by_login(part));
                continue;
            }
            let words = words_of(local_part(part));
            let all = (1_u32 << words.len().min(MOST_WORDS)) - 1;
            for chosen in (1..=all).filter(|&chosen| chosen == all || chosen.count_ones() > 1) {
                let some = (0..).zip(&words).filter(|(at, _)| *at < MOST_WORDS && chosen >> at & 1 == 1);
                found.extend(
                    self.by_words.get(&key(some.map(|(_, word)| word.clone()).collect())).into_iter().flatten(),
                );
            }
        }
        found
    }
}
