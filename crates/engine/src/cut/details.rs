//! Copies the facts that only some objects have.

use grantmap_model::{
    AttributeKey, Binding, CloudRole, ColumnMatch, Details, Guard, Link, LinkKind, ObjectId, ObjectKind, Origin,
    Policy, PolicyKind, Sym, Tag, names,
};

use super::{Role, copy::Copier, definitions::dotted};
use crate::{LineageKind, lineage::carries};

impl Copier<'_> {
    pub(super) fn details(&mut self, id: ObjectId) {
        let Details { covered, bindings, tags, guards, policies, links: _, usage: _, cloud_roles } =
            self.from[id].details();
        let details = Details {
            covered: covered.clone(),
            bindings: bindings.iter().map(|it| Binding { workspace: self.same(it.workspace), ..*it }).collect(),
            tags: tags.iter().filter_map(|tag| self.tag(id, tag)).collect(),
            guards: guards.iter().filter_map(|guard| self.guard(id, guard)).collect(),
            policies: policies.iter().filter_map(|policy| self.policy(id, policy)).collect(),
            links: self.links(id),
            usage: Vec::new(),
            cloud_roles: cloud_roles.iter().filter_map(|role| self.cloud_role(role)).collect(),
        };
        if details != Details::default() {
            *self.to[self.ids[&id]].details_mut() = details;
        }
    }

    fn prose(&mut self, text: Sym) -> Sym {
        self.to.text(&self.cut.prose(&self.from[text]))
    }

    /// A stand-in keeps only the tags that make a column sensitive or bring a mask on it.
    fn tag(&mut self, id: ObjectId, tag: &Tag) -> Option<Tag> {
        let (from, column, key) = (self.from, &self.from[tag.column], &self.from[tag.key]);
        let is_telling = || self.state.engine.sensitivity_settings().tag_says(key, &from[tag.value]).is_some();
        let stays = self.state.is_shown(id)
            || (self.state.of(id) == Role::Feeds
                && self.keeps_column(id, column)
                && ((!column.is_empty() && is_telling()) || self.tested.contains(key)));
        stays.then(|| Tag {
            column: self.column(id, column),
            key: self.prose(tag.key),
            value: self.prose(tag.value),
            origin: tag.origin,
        })
    }

    fn function(&mut self, within: ObjectId, name: Sym) -> Sym {
        let parts = names::split(&self.from[name]);
        match self.cut.renamed(self.state, within, ObjectKind::Function, &parts) {
            renamed if renamed == parts => self.same(name),
            renamed => self.to.text(&dotted(&renamed)),
        }
    }

    fn guard(&mut self, id: ObjectId, guard: &Guard) -> Option<Guard> {
        let from = self.from;
        (self.state.of(id) >= Role::Feeds && self.keeps_column(id, &from[guard.column])).then(|| Guard {
            column: self.column(id, &from[guard.column]),
            function: self.function(id, guard.function),
            arguments: guard.arguments.iter().map(|&name| self.column(id, &from[name])).collect(),
            origin: guard.origin,
        })
    }

    fn policy(&mut self, id: ObjectId, policy: &Policy) -> Option<Policy> {
        let (from, is_shown) = (self.from, self.state.is_shown(id));
        let name = if is_shown { self.cut.prose(&from[policy.name]) } else { self.cut.aliases.of(&from[policy.name]) };
        let gives_access = matches!(policy.kind, PolicyKind::Grant | PolicyKind::Deny);
        if !gives_access && self.state.of(id) < Role::Feeds {
            return None;
        }
        let [privileges, to, except] = [&policy.privileges, &policy.to, &policy.except]
            .map(|names| names.iter().map(|&it| self.same(it)).collect());
        let (name, kind, origin) = (self.to.text(&name), policy.kind, policy.origin);
        let whom = Policy { name, kind, privileges, to, except, origin, ..Policy::default() };
        if gives_access && !is_shown {
            return Some(whom);
        }
        let matching = policy.match_columns.iter();
        let matching = matching
            .map(|it| ColumnMatch { alias: self.column(id, &from[it.alias]), condition: self.prose(it.condition) });
        Some(Policy {
            match_columns: matching.collect(),
            function: self.function(id, policy.function),
            when: self.prose(policy.when),
            on_column: self.column(id, &from[policy.on_column]),
            arguments: policy.arguments.iter().map(|&name| self.column(id, &from[name])).collect(),
            ..whom
        })
    }

    fn links(&mut self, id: ObjectId) -> Vec<Link> {
        let (from, state, engine) = (self.from, self.state, self.state.engine);
        let recorded = from[id].details().links.iter();
        let origin = from[id].queries().map(|it| it.origin).chain(recorded.clone().map(|it| it.origin)).next();
        let mut links = Vec::new();
        let mut link = |copier: &mut Self, kind, source, [source_column, column]: [&str; 2], origin: Option<Origin>| {
            if let Some(&new) = copier.ids.get(&source) {
                let (source_column, column) = (copier.column(source, source_column), copier.column(id, column));
                links.push(Link { kind, source: new, source_column, column, origin: origin.unwrap_or_default() });
            }
        };
        for it in recorded.filter(|it| state.is_shown(if it.kind == LinkKind::Shared { it.source } else { id })) {
            link(self, it.kind, it.source, [&from[it.source_column], &from[it.column]], Some(it.origin));
        }
        if state.is_shown(id) {
            return links;
        }
        // A stand-in has lost its query, so links say what it reads.
        let is_view = from.is_view(id);
        if is_view || from[id].kind == ObjectKind::Function {
            engine
                .named_sources(id)
                .into_iter()
                .for_each(|source| link(self, LinkKind::Dependency, source, [""; 2], origin));
        }
        let sources: Vec<ObjectId> = if is_view { engine.sources_of(id).collect() } else { Vec::new() };
        if is_view && from[id].attribute(AttributeKey::Definition).is_empty() {
            sources.iter().for_each(|&source| link(self, LinkKind::Lineage, source, [""; 2], origin));
        }
        for step in self.steps.remove(&id).unwrap_or_default() {
            // On a view with no query, a link to anything else would count as one more source.
            if carries(&step) && step.edge.kind != LineageKind::Mask && (!is_view || sources.contains(&step.from.table))
            {
                link(self, LinkKind::Lineage, step.from.table, [&step.from.column, &step.to.column], origin);
            }
        }
        links
    }

    fn cloud_role(&mut self, role: &CloudRole) -> Option<CloudRole> {
        let (cut, from, place) = (self.cut, self.from, &self.from[role.place]);
        let place = if place.contains("://") {
            cut.places.leads_in(place).then(|| cut.places.disguised(place, &cut.aliases))?
        } else {
            let mut accounts =
                from[ObjectId::METASTORE].attributes_of(AttributeKey::StorageAccount).map(|it| &from[it.value]);
            let holds_files = accounts.any(|account| account.starts_with(place) && cut.places.holds_files(account));
            if holds_files { place.to_owned() } else { cut.aliases.of(place) }
        };
        Some(CloudRole { place: self.to.text(&place), ..*role })
    }
}
