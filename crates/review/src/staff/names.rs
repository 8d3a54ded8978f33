//! Finds accounts by what people call them.

use foldhash::HashMap;
use grantmap_engine::{Engine, PrincipalId, Terms};

/// "Silva, Ana", "ANA SILVA" and "ana.silva" have the same words.
fn words(name: &str) -> String {
    let mut words = Terms::new(&name.replace([',', '_', '-'], " ")).words().to_vec();
    words.sort();
    words.join(" ")
}

pub(crate) struct Names {
    logins: HashMap<String, Vec<PrincipalId>>,
    /// By the words of a display name, or of an address before its `@`.
    by_words: HashMap<String, Vec<PrincipalId>>,
}

impl Names {
    pub fn new(engine: &Engine) -> Self {
        let (mut logins, mut by_words): (HashMap<_, Vec<_>>, HashMap<_, Vec<_>>) = Default::default();
        for id in engine.principal_ids().filter(|&id| engine.is_individual(id)) {
            let (login, display) =
                (engine.recorded_name(id).to_lowercase(), &engine.snapshot()[engine.principal(id).display_name]);
            let mut spellings = vec![words(display), words(login.split('@').next().unwrap_or_default())];
            spellings.dedup();
            spellings.into_iter().filter(|it| !it.is_empty()).for_each(|it| by_words.entry(it).or_default().push(id));
            logins.entry(login).or_default().push(id);
        }
        Self { logins, by_words }
    }

    /// A login with no `@` also finds the addresses that start with it.
    pub fn by_login(&self, login: &str) -> &[PrincipalId] {
        let bare = || if login.contains('@') { &[][..] } else { self.by_name(login) };
        self.logins.get(&login.to_lowercase()).map_or_else(bare, Vec::as_slice)
    }

    pub fn by_name(&self, name: &str) -> &[PrincipalId] {
        self.by_words.get(&words(name)).map_or(&[], Vec::as_slice)
    }

    /// By login, by name, by both as in `Ana Silva <ana@example.com>`, or as a group's name.
    pub fn any_spelling(&self, engine: &Engine, typed: &str) -> Vec<PrincipalId> {
        let parts = typed.split(['<', '>', '(', ')']).map(str::trim);
        parts.flat_map(|part| self.by_login(part)).copied().chain(engine.principal_named(typed)).collect()
    }
}
