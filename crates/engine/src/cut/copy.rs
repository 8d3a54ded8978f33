//! Writes the cut into a new snapshot. Nothing is cloned wholesale, so a kind of fact that is added later stays out.

use foldhash::{HashMap, HashSet};
use grantmap_model::{
    Attribute, AttributeKey, Builder, Column, Delegation, Disagreement, Identity, Membership, ObjectId, ObjectKind,
    Origin, Snapshot, Sym, Usage, names,
};

use super::{
    Cut, Role, Roles,
    prose::{replace_words, words},
};
use crate::{
    directory::Realm,
    lineage::{Node, Step, carries},
    storage::address,
};

const STAND_IN_COMMENT: &str = "It stands in for something outside this evidence pack's scope, on which answers \
    inside the scope depend. Its name is withheld, and too little of it is here to say who else reaches it.";

pub(super) struct Copier<'a> {
    pub cut: &'a Cut<'a>,
    pub state: &'a Roles<'a>,
    pub from: &'a Snapshot,
    pub to: Builder,
    /// What each object that stays has become.
    pub ids: HashMap<ObjectId, ObjectId>,
    /// By stand-in: the steps that bring values into it on their way to or from the scope.
    pub steps: HashMap<ObjectId, Vec<Step<'a>>>,
    /// In lower case: the columns at either end of those steps, and every word of the SQL that stays.
    linked: HashSet<(ObjectId, String)>,
    mentioned: HashSet<String>,
    /// The tags that the conditions of policies name.
    pub tested: HashSet<&'a str>,
}

impl Cut<'_> {
    pub(super) fn copy(&self, state: &Roles) -> Snapshot {
        let (from, to) = (&state.engine.snapshot, Builder::default());
        let (ids, steps, linked, mentioned) = Default::default();
        let policies = state.at_least(Role::Feeds).flat_map(|level| &from[level].details().policies);
        let tests = policies.flat_map(|it| it.match_columns.iter().map(|it| it.condition).chain([it.when]));
        let tested = tests.flat_map(|test| from[test].split(['\'', '"'])).collect();
        let mut copier = Copier { cut: self, state, from, to, ids, steps, linked, mentioned, tested };
        from.sources.iter().for_each(|source| _ = copier.to.add_source(self.source(source)));
        copier.people();
        copier.trace_columns();
        copier.ids.insert(ObjectId::METASTORE, ObjectId::METASTORE);
        for id in state.at_least(Role::Route).skip(1) {
            let new = copier.to.object(copier.ids[&from[id].parent], from[id].kind, &self.aliases.object(state, id));
            copier.ids.insert(id, new);
        }
        state.at_least(Role::Route).for_each(|id| copier.object(id));
        copier.usage();
        for &root in &self.roots {
            let key = self.states[0].engine.object_key(root);
            copier.to.attribute(ObjectId::METASTORE, AttributeKey::Scope, &key, Origin::default());
        }
        let disagreements = copier.disagreements();
        let mut snapshot = copier.to.finish();
        snapshot.disagreements.extend(disagreements);
        (snapshot.name, snapshot.taken_at) = (from.name.clone(), from.taken_at.clone());
        snapshot
    }
}

impl<'a> Copier<'a> {
    pub fn same(&mut self, text: Sym) -> Sym {
        self.to.text(&self.from[text])
    }

    /// Everyone stays, since a grant to everyone reaches even those whom only other objects name.
    fn people(&mut self) {
        let from = self.from;
        let listed = from.identities.iter().flat_map(|it| [it.name, it.display_name]);
        let mut in_order: Vec<Sym> =
            listed.chain(from.memberships.iter().flat_map(|it| [it.group, it.member])).collect();
        // Facts are sorted by the numbers of their names, and the first of two namesakes counts.
        in_order.sort_unstable();
        in_order.into_iter().for_each(|name| _ = self.same(name));
        for fact in &from.identities {
            let [name, display_name, id] = [fact.name, fact.display_name, fact.id].map(|it| self.same(it));
            self.to.identities().push(Identity { name, display_name, id, ..*fact });
        }
        for fact in &from.memberships {
            let [group, member] = [fact.group, fact.member].map(|it| self.same(it));
            self.to.memberships().push(Membership { group, member, ..*fact });
        }
        for fact in &from.delegations {
            let [holder, target] = [fact.holder, fact.target].map(|it| self.same(it));
            self.to.delegations().push(Delegation { holder, target, ..*fact });
        }
        for (name, realm) in self.state.engine.directory.unlisted() {
            let key = match realm {
                Realm::Account => AttributeKey::NamedInAccount,
                Realm::Workspace => AttributeKey::NamedInWorkspace,
                Realm::Sharing => continue,
            };
            let value = self.same(name);
            self.to[ObjectId::METASTORE].attributes.push(Attribute { key, value, origin: Origin::default() });
        }
    }

    fn trace_columns(&mut self) {
        let (state, engine) = (self.state, self.state.engine);
        let [mut above, mut below] = [HashSet::default(), HashSet::default()];
        for table in state.at_least(Role::Inside).filter(|&id| self.from[id].kind == ObjectKind::Table) {
            for node in engine.nodes_of(table) {
                let steps = self.steps_up(&node, &mut above).into_iter();
                for step in steps.chain(engine.walk_down(&node, &mut below, carries)) {
                    if [&step.from, &step.to].iter().all(|end| state.of(end.table) > Role::Gone) {
                        self.linked.extend([&step.from, &step.to].map(|end| (end.table, end.column.to_lowercase())));
                        if !state.is_shown(step.to.table) {
                            self.steps.entry(step.to.table).or_default().push(step);
                        }
                    }
                }
            }
        }
        for id in state.at_least(Role::Feeds) {
            let has_text = state.is_shown(id) || self.from[id].kind == ObjectKind::Function;
            let queries = self.from[id].queries().filter(|_| has_text).map(|query| query.value);
            let arguments = self.from[id].details().guards.iter().flat_map(|guard| guard.arguments.iter().copied());
            self.mentioned.extend(queries.chain(arguments).flat_map(|it| words(&self.from[it])).map(str::to_lowercase));
        }
    }

    /// It ends at a stored column that is marked, since links could only blur what is known of that one.
    fn steps_up(&self, start: &Node, seen: &mut HashSet<Node>) -> Vec<Step<'a>> {
        let is_marked = |Node { table, column }: &Node| {
            let (details, settings) = (self.from[*table].details(), self.state.engine.sensitivity_settings());
            let telling = details
                .tags
                .iter()
                .filter(|it| settings.tag_says(&self.from[it.key], &self.from[it.value]) == Some(true));
            let mut marked = telling.map(|it| it.column).chain(details.guards.iter().map(|it| it.column));
            !self.from.is_view(*table) && marked.any(|name| column.is(&self.from[name]))
        };
        let (mut steps, mut pending) = (Vec::new(), vec![start.clone()]);
        while let Some(node) = pending.pop() {
            let role = self.state.of(node.table);
            if (role == Role::Inside || (role > Role::Gone && !is_marked(&node))) && seen.insert(node.clone()) {
                let onward = self.state.engine.steps_into(&node);
                pending.extend(onward.iter().map(|step| step.from.clone()));
                steps.extend(onward);
            }
        }
        steps
    }

    fn object(&mut self, id: ObjectId) {
        let (object, new) = (&self.from[id], self.ids[&id]);
        for attribute in &object.attributes {
            if let Some(value) = self.attribute(id, attribute.key, &self.from[attribute.value]) {
                self.to.attribute(new, attribute.key, &value, attribute.origin);
            }
        }
        if !self.state.is_shown(id) {
            self.to.attribute(new, AttributeKey::StandIn, "yes", Origin::default());
            self.to.attribute(new, AttributeKey::Comment, STAND_IN_COMMENT, Origin::default());
        }
        for grant in &object.grants {
            self.to.grant(new, &self.from[grant.principal], &self.from[grant.privilege], grant.basis, grant.origin);
        }
        for column in &object.columns {
            let (name, data_type) = (&self.from[column.name], &self.from[column.data_type]);
            let (data_type, comment, flags) = match self.state.of(id) {
                Role::Inside => (data_type.to_owned(), self.cut.prose(&self.from[column.comment]), column.flags),
                _ if !self.keeps_column(id, name) => continue,
                Role::Feeds => {
                    (replace_words(data_type, |it| self.cut.aliases.unless_open(it)), String::new(), Default::default())
                }
                _ => Default::default(),
            };
            let name = self.column(id, name);
            let [data_type, comment] = [data_type, comment].map(|text| self.to.text(&text));
            let position = if self.state.is_shown(id) { column.position } else { self.to[new].columns.len() as u16 };
            self.to.column(new, Column { name, data_type, comment, position, flags, origin: column.origin });
        }
        self.details(id);
    }

    pub fn keeps_column(&self, table: ObjectId, name: &str) -> bool {
        let lower = name.to_lowercase();
        name.is_empty()
            || self.state.is_shown(table)
            || (self.state.of(table) == Role::Feeds && self.mentioned.contains(&lower))
            || self.linked.contains(&(table, lower))
    }

    pub fn column(&mut self, table: ObjectId, name: &str) -> Sym {
        self.to.text(&match self.state.of(table) {
            _ if matches!(name, "" | "*") => name.to_owned(),
            Role::Inside | Role::Above => name.to_owned(),
            Role::Feeds => self.cut.aliases.unless_open(name),
            Role::Route | Role::Gone => self.cut.aliases.of(&name.to_lowercase()),
        })
    }

    /// What becomes of a value, if it stays.
    fn attribute(&self, id: ObjectId, key: AttributeKey, value: &str) -> Option<String> {
        use AttributeKey::*;
        let (cut, state, kind) = (self.cut, self.state, self.from[id].kind);
        let is_inside = state.of(id) == Role::Inside;
        let is_sql = matches!(&*names::lower(self.from.attribute(id, Language)), "" | "sql");
        let has_text = is_inside || (state.of(id) == Role::Feeds && kind == ObjectKind::Function && is_sql);
        match key {
            Owner | Type | Isolation | PrivilegeModel | Workspace | LocalTo | RunAs | Language | StandIn => {
                Some(value.to_owned())
            }
            Credential => Some(cut.aliases.credential(value)),
            StorageAccount => cut.places.holds_files(value).then(|| value.to_owned()),
            Definition | LoadedBy => has_text.then(|| cut.definition(state, id, value)),
            DefinitionScope => has_text.then(|| cut.definition_scope(state, value)),
            Comment => is_inside.then(|| cut.prose(value)),
            Location | DisplayName | Parameters | Format | RefreshedAt | PlainSecret if is_inside => {
                Some(value.to_owned())
            }
            Parameters => has_text.then(|| replace_words(value, |name| cut.aliases.unless_open(name))),
            DisplayName if kind == ObjectKind::Metastore => Some(value.to_owned()),
            DisplayName if kind == ObjectKind::Mount => Some(cut.places.disguised(value, &cut.aliases)),
            Location if !state.is_shown(id) => {
                let address =
                    state.engine.files_of(id).map_or_else(|| value.to_owned(), |place| address::display(&place));
                let is_stored = !matches!(kind, ObjectKind::Catalog | ObjectKind::Schema);
                (is_stored && (kind == ObjectKind::Mount || cut.places.leads_in(&address)))
                    .then(|| cut.places.disguised(&address, &cut.aliases))
            }
            Location | DisplayName | Format | RefreshedAt | PlainSecret => None,
            Scope | NamedInAccount | NamedInWorkspace => None,
        }
    }

    /// Use of another object counts as use of what holds it, so that its user does not look dormant.
    fn usage(&mut self) {
        let from = self.from;
        let all = || from.object_ids().flat_map(|id| from[id].details().usage.iter().map(move |usage| (id, *usage)));
        // The first day on record tells how far back silence proves anything.
        let first = all().map(|(_, usage)| usage).min_by_key(|usage| &from[usage.day]);
        let first = first.map(|usage| (ObjectId::METASTORE, Usage { principal: Sym::EMPTY, ..usage }));
        let mut last: HashMap<(ObjectId, Sym), Usage> = HashMap::default();
        for (id, usage) in all().chain(first) {
            let holder = from.lineal(id).find(|&level| self.state.is_shown(level)).unwrap_or_default();
            let known = last.entry((holder, usage.principal)).or_insert(usage);
            *known = std::cmp::max_by_key(usage, *known, |usage| &from[usage.day]);
        }
        let mut last: Vec<_> = last.into_iter().collect();
        last.sort_unstable_by_key(|&(key, _)| key);
        for ((holder, _), usage) in last {
            let [principal, day] = [usage.principal, usage.day].map(|it| self.same(it));
            self.to[self.ids[&holder]].details_mut().usage.push(Usage { principal, day, origin: usage.origin });
        }
    }

    /// Those about accounts, and about the types of columns in scope. Finishing finds the others again.
    fn disagreements(&self) -> Vec<Disagreement> {
        let tables: HashSet<String> = self.state.at_least(Role::Inside).map(|id| self.from.full_name(id)).collect();
        let stays = |found: &&Disagreement| match (&*found.field, found.subject.rsplit_once('.')) {
            ("type", Some((table, _))) => tables.contains(table) && !tables.contains(&found.subject),
            (field, _) => field == "status",
        };
        self.from.disagreements.iter().filter(stays).cloned().collect()
    }
}
