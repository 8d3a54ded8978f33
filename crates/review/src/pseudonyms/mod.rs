//! Made-up names in place of people's. The facts themselves are reworded, so no view or export can miss one.

mod finding;

use foldhash::{HashMap, HashSet};
use grantmap_import::Roster;
use grantmap_model::{IdentityKind, Snapshot, Sym, names};

use self::finding::{KnownNames, addresses_in, squashed, styled_as};
use crate::{Act, Review, digest, snapshot_sha256, staff::words_of};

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
    /// "Amber Heron 4120", by login or name in lower case.
    given: HashMap<String, String>,
    taken: HashSet<String>,
    known: KnownNames,
    /// Display names and logins, for a text that is nothing else. Two people's may look alike to `known`.
    whole: HashMap<String, String>,
    /// Squashed. A mailbox that is called as a group is does not make that a person's name.
    groups: HashSet<String>,
    group_names: HashSet<String>,
    originals: HashMap<String, String>,
}

/// `amber.heron.4120`
fn handle(pseudonym: &str) -> String {
    styled_as(".", pseudonym)
}

impl Pseudonyms {
    pub fn new(key: &str) -> Self {
        let groups = [names::ACCOUNT_USERS, names::WORKSPACE_USERS, names::WORKSPACE_ADMINS].map(squashed);
        Self { key: key.to_owned(), groups: groups.into_iter().collect(), ..Self::default() }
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
            if self.taken.insert(handle(&pseudonym)) {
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
        let (local, words) = (login.split('@').next().unwrap_or_default(), words_of(name));
        let is_bare = !login.is_empty() && local == login;
        // One plain word, such as `max`, is too likely to mean something else inside a longer text; `jsmith` is not.
        let is_telling = |text: &str| {
            let is_derived = words.iter().any(|word| word.len() > 3 && text.len() > word.len() && text.contains(word));
            words_of(text).len() > 1 || !text.is_ascii() || is_derived
        };
        let mut spellings = vec![(is_bare || is_telling(local), squashed(local), pseudonym.clone())];
        if !name.contains('@') {
            spellings.push((is_telling(name) || login.is_empty(), words.concat(), pseudonym.clone()));
            // Turned as the name is, so that `ana_silva` and `silva_ana` stay two objects.
            let [hue, bird, number] = [0, 1, 2].map(|at| pseudonym.split(' ').nth(at).unwrap_or_default());
            spellings.push((
                words.len() > 1,
                words.iter().rev().map(String::as_str).collect(),
                format!("{bird} {hue} {number}"),
            ));
        }
        for (_, spelling, pseudonym) in
            spellings.into_iter().filter(|it| it.0 && !it.1.is_empty() && !self.groups.contains(&it.1))
        {
            self.known.add(spelling, &pseudonym);
        }
        if is_bare && !self.groups.contains(&squashed(login)) {
            self.whole.insert(login.to_owned(), styled_as(login, &pseudonym));
        }
        // An object's name is never in upper case, and hardly has a space.
        if name.contains(|char: char| char.is_uppercase() || char == ' ')
            && !name.contains('@')
            && !self.group_names.contains(name)
        {
            self.whole.entry(name.to_owned()).or_insert(pseudonym);
        }
    }

    /// Those with a login come first, so that a name alone finds its owner's pseudonym.
    fn learn_all<'a>(&mut self, people: impl Iterator<Item = (&'a str, &'a str)>) {
        let mut people: Vec<_> = people.collect();
        people.sort_unstable_by_key(|&(login, name)| (login.is_empty(), login, name));
        people.dedup();
        people.into_iter().for_each(|(login, name)| self.learn(login, name));
    }

    /// Learns the people in both before it hides either, since a roster may name those whom the snapshot only mentions.
    pub fn hide_snapshot(&mut self, mut snapshot: Snapshot, rosters: &mut [Roster]) -> Snapshot {
        let of_kind = |kind| snapshot.identities.iter().filter(move |identity| identity.kind == kind);
        let groups =
            of_kind(IdentityKind::Group).map(|it| it.name).chain(snapshot.memberships.iter().map(|it| it.group));
        let groups: HashSet<Sym> = groups.collect();
        self.group_names.extend(groups.iter().map(|&name| snapshot[name].to_owned()));
        self.groups.extend(groups.iter().map(|&name| squashed(&snapshot[name])));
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
            typed.into_iter().filter(|name| !self.group_names.contains(*name) && self.hide(name) == **name).collect();
        self.learn_all(strangers.into_iter().map(|name| ("", name.as_str())));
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
                hidden += &if self.taken.contains(local) { local.to_owned() } else { handle(&self.pseudonym(address)) };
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

    fn without_names(&self, text: &str) -> String {
        let (mut hidden, mut done) = (String::new(), 0);
        for (found, pseudonym) in self.known.found_in(text) {
            hidden += &text[done..found.start];
            hidden += &styled_as(&text[found.clone()], pseudonym);
            done = found.end;
        }
        hidden + &text[done..]
    }

    /// Undoes [`Self::hide`] for a text that is made of names from the snapshot, such as a view's address.
    pub fn reveal(&self, text: &str) -> String {
        let mut found: Vec<_> = self.originals.iter().filter(|(hidden, _)| text.contains(*hidden)).collect();
        found.sort_by_key(|(hidden, _)| std::cmp::Reverse(hidden.len()));
        found.into_iter().fold(text.to_owned(), |text, (hidden, original)| text.replace(hidden, original))
    }
}
