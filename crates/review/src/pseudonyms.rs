//! Made-up names in place of people's. The facts themselves are reworded, so no view or export can miss one.

use std::{borrow::Cow, ops::Range};

use aho_corasick::AhoCorasick;
use foldhash::{HashMap, HashSet};
use grantmap_import::Roster;
use grantmap_model::{IdentityKind, Snapshot, Sym, names};

use crate::{Act, Review, digest, snapshot_sha256};

const HUES: [&str; 32] = [
    "Amber", "Ashen", "Azure", "Beige", "Blue", "Bronze", "Cedar", "Coral", "Cream", "Dusky", "Ebony", "Fawn", "Flint",
    "Golden", "Green", "Grey", "Hazel", "Indigo", "Ivory", "Jade", "Lemon", "Lilac", "Mauve", "Mint", "Ochre", "Olive",
    "Pearl", "Plum", "Russet", "Sable", "Silver", "Teal",
];
const BIRDS: [&str; 32] = [
    "Auk", "Avocet", "Bittern", "Crane", "Curlew", "Dipper", "Dove", "Egret", "Eider", "Falcon", "Finch", "Gannet",
    "Grebe", "Heron", "Hoopoe", "Ibis", "Kestrel", "Kite", "Lark", "Linnet", "Oriole", "Osprey", "Owl", "Petrel",
    "Pipit", "Plover", "Puffin", "Raven", "Siskin", "Swift", "Tern", "Wren",
];

/// One key always gives one person the same pseudonym. Without the key, a list of likely names does not undo it.
#[derive(Default)]
pub struct Pseudonyms {
    key: String,
    /// "Amber Heron 412", by login or name in lower case.
    given: HashMap<String, String>,
    taken: HashSet<String>,
    /// Each spelling that is replaced wherever it stands as a word, in lower case.
    spellings: HashMap<String, String>,
    /// Display names of one word. Inside a longer text they are too likely to mean something else.
    whole: HashMap<String, String>,
    groups: HashSet<String>,
    finder: Option<(AhoCorasick, Vec<String>)>,
    originals: HashMap<String, String>,
}

/// `amber.heron.412`
fn handle(pseudonym: &str, separator: &str) -> String {
    pseudonym.to_lowercase().replace(' ', separator)
}

impl Pseudonyms {
    pub fn new(key: &str) -> Self {
        Self { key: key.to_owned(), ..Self::default() }
    }

    /// For when nobody gives a key: the same for one snapshot, and not to be worked out from its published hash.
    pub fn for_snapshot(snapshot: &Snapshot) -> Self {
        let mut salted = snapshot.clone();
        salted.name.push_str(" (pseudonyms)");
        Self::new(&snapshot_sha256(&salted))
    }

    fn pseudonym(&mut self, person: &str) -> String {
        let person = person.to_lowercase();
        let mut attempt = 0;
        while !self.given.contains_key(&person) {
            attempt += 1;
            let number = digest::of_texts(&[&self.key, &person, &attempt.to_string()]);
            let (hue, bird) = (HUES[(number % 32) as usize], BIRDS[(number / 32 % 32) as usize]);
            let pseudonym = format!("{hue} {bird} {}", 1000 + number / 1024 % 9000);
            if self.taken.insert(handle(&pseudonym, ".")) {
                self.given.insert(person.clone(), pseudonym);
            }
        }
        self.given[&person].clone()
    }

    /// `login` may be empty.
    fn learn(&mut self, login: &str, name: &str) {
        if login.is_empty() && (name.is_empty() || self.hide(name) != name) {
            return;
        }
        let pseudonym = self.pseudonym(if login.is_empty() { name } else { login });
        let local = login.split('@').next().unwrap_or_default();
        let mut spellings = Vec::new();
        // Personal schemas, folders and clusters are often called after their owner.
        for words in [local.split(['.', '_', '-']).collect::<Vec<_>>(), name.split_whitespace().collect()] {
            for separator in [".", "_", "-", " "].into_iter().filter(|_| words.len() > 1) {
                let hidden = if separator == " " { pseudonym.clone() } else { handle(&pseudonym, separator) };
                spellings.push((words.join(separator), hidden));
            }
        }
        spellings
            .extend((!login.is_empty() && !login.contains('@')).then(|| (login.to_owned(), handle(&pseudonym, "."))));
        if !name.is_ascii() {
            spellings.push((name.replace(' ', ""), pseudonym));
        } else if !name.is_empty() && !name.contains([' ', '@']) && !self.groups.contains(name) {
            self.whole.insert(name.to_owned(), pseudonym);
        }
        for (spelling, hidden) in spellings {
            // Only ASCII letters match in either case.
            for spelling in [spelling.to_ascii_lowercase(), spelling.to_lowercase()] {
                self.spellings.entry(spelling).or_insert_with(|| hidden.clone());
            }
        }
    }

    fn learn_all<'a>(&mut self, people: impl Iterator<Item = (&'a str, &'a str)>) {
        let (with_login, without): (Vec<_>, Vec<_>) = people.partition(|(login, _)| !login.is_empty());
        for mut people in [with_login, without] {
            people.sort_unstable();
            people.dedup();
            people.into_iter().for_each(|(login, name)| self.learn(login, name));
            let (patterns, hidden): (Vec<_>, Vec<_>) =
                self.spellings.iter().map(|(one, other)| (one, other.clone())).unzip();
            let finder = AhoCorasick::builder().ascii_case_insensitive(true).build(patterns);
            self.finder = finder.ok().map(|finder| (finder, hidden));
        }
    }

    /// Learns the people in both before it hides either, since a roster may name those whom the snapshot only mentions.
    pub fn hide_snapshot(&mut self, mut snapshot: Snapshot, rosters: &mut [Roster]) -> Snapshot {
        let of_kind = |kind| snapshot.identities.iter().filter(move |identity| identity.kind == kind);
        let groups =
            of_kind(IdentityKind::Group).map(|it| it.name).chain(snapshot.memberships.iter().map(|it| it.group));
        let groups: HashSet<Sym> = groups.collect();
        self.groups.extend(groups.iter().map(|&name| snapshot[name].to_owned()));
        let users = of_kind(IdentityKind::User).map(|it| (&snapshot[it.name], &snapshot[it.display_name]));
        let members = snapshot
            .memberships
            .iter()
            .filter(|it| it.member_kind == Some(IdentityKind::User))
            .map(|it| (&snapshot[it.member], ""));
        let addresses = snapshot
            .strings
            .iter()
            .map(|(_, text)| text)
            .filter(|text| addresses_in(text).next() == Some(0..text.len()));
        let employees = rosters.iter().flat_map(|roster| &roster.employees);
        let employees = employees.flat_map(|it| [(&*it.login, &*it.name), ("", &*it.manager)]);
        let people = users.chain(members).chain(addresses.map(|address| (address, ""))).chain(employees);
        self.learn_all(people.filter(|(login, _)| !names::is_application_id(login)));

        for roster in rosters {
            let texts = roster.employees.iter_mut().flat_map(|it| {
                [
                    &mut it.login,
                    &mut it.name,
                    &mut it.manager,
                    &mut it.department,
                    &mut it.earlier_department,
                    &mut it.status,
                    &mut it.last_day,
                ]
            });
            texts.chain([&mut roster.source.name]).for_each(|text| *text = self.hide(text));
        }
        // An id leads to the person as surely as a name does.
        snapshot.identities.iter_mut().filter(|it| it.kind == IdentityKind::User).for_each(|it| it.id = Sym::EMPTY);
        snapshot.reworded(|text| self.hide(text))
    }

    /// Reviewers count as people even if they have no account.
    pub fn hide_review(&mut self, mut review: Review) -> Review {
        let assigned = review
            .entries
            .iter()
            .filter_map(|entry| if let Act::Assign { reviewer } = &entry.act { Some(reviewer) } else { None });
        let typed = review.entries.iter().map(|entry| &entry.stamp.by).chain([&review.started.by]).chain(assigned);
        let typed: HashSet<&String> = typed.collect();
        let strangers: Vec<_> =
            typed.into_iter().filter(|name| !self.groups.contains(*name) && self.hide(name) == **name).collect();
        if !strangers.is_empty() {
            self.learn_all(strangers.into_iter().map(|name| ("", name.as_str())));
        }
        review.texts_mut().into_iter().for_each(|text| *text = self.hide(text));
        review
    }

    /// Replaces every address, known or not, and the names that it has learnt. An address keeps its domain, which
    /// masks may test.
    pub fn hide(&mut self, text: &str) -> String {
        let mut hidden = self.whole.get(text).cloned().unwrap_or_default();
        if hidden.is_empty() {
            let mut done = 0;
            for found in addresses_in(text) {
                let address = &text[found.clone()];
                hidden += &self.without_names(&text[done..found.start]);
                let (local, domain) = address.split_at(address.rfind('@').unwrap_or_default());
                // Hiding twice is hiding once.
                hidden +=
                    &if self.taken.contains(local) { local.to_owned() } else { handle(&self.pseudonym(address), ".") };
                hidden += domain;
                done = found.end;
            }
            hidden += &self.without_names(&text[done..]);
        }
        if hidden != text {
            self.originals.insert(hidden.clone(), text.to_owned());
        }
        hidden
    }

    fn without_names<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let Some((finder, pseudonyms)) = &self.finder else { return text.into() };
        let is_edge = |outside: Option<char>, inside: Option<char>| {
            ![outside, inside].iter().all(|it| it.is_some_and(|it| it.is_ascii_alphanumeric()))
        };
        let is_word = |found: &aho_corasick::Match| {
            let name = &text[found.range()];
            is_edge(text[..found.start()].chars().next_back(), name.chars().next())
                && is_edge(text[found.end()..].chars().next(), name.chars().next_back())
        };
        let mut all: Vec<_> = finder.find_overlapping_iter(text).filter(is_word).collect();
        all.sort_by_key(|found| (found.start(), std::cmp::Reverse(found.end())));
        let (mut hidden, mut done) = (String::new(), 0);
        for found in all {
            if found.start() >= done {
                let pseudonym = &pseudonyms[found.pattern()];
                hidden += &text[done..found.start()];
                // Objects' names are in lower case, and must stay so.
                let is_lower = text[found.range()].chars().any(char::is_lowercase)
                    && !text[found.range()].chars().any(char::is_uppercase);
                hidden += &if is_lower { pseudonym.to_lowercase() } else { pseudonym.clone() };
                done = found.end();
            }
        }
        if done == 0 { text.into() } else { (hidden + &text[done..]).into() }
    }

    /// Undoes [`Self::hide`] for a text that is made of names from the snapshot, such as a view's address.
    pub fn reveal(&self, text: &str) -> String {
        let mut found: Vec<_> = self.originals.iter().filter(|(hidden, _)| text.contains(*hidden)).collect();
        found.sort_by_key(|(hidden, _)| std::cmp::Reverse(hidden.len()));
        found.into_iter().fold(text.to_owned(), |text, (hidden, original)| text.replace(hidden, original))
    }
}

/// Storage addresses have an `@` too, as in `abfss://raw@lake.dfs.core.windows.net`, and are not among these.
fn addresses_in(text: &str) -> impl Iterator<Item = Range<usize>> {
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
