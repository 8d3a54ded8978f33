//! What a recipe writes to: the builder, with the source and row that it is reading.

use grantmap_model::{
    AttributeKey, Builder, CloudRole, Extent, GrantBasis, Identity, IdentityKind, Link, LinkKind, ObjectId, ObjectKind,
    Origin, Source, Sym, Topic, names,
};

use crate::{
    Answer, Missing, Question, input, limits,
    settle::{Draft, Unsettled},
    spelling,
};

/// Why a row gave no fact.
#[derive(Clone, Copy, Debug)]
pub enum Skip {
    /// It holds none.
    Needless(&'static str),
    /// It may hold one, so the source is no longer complete.
    Lost(&'static str),
    /// Lost, because this field is empty.
    Blank(&'static str),
}

pub type Outcome<T = ()> = Result<T, Skip>;

pub const UNSAID: &str = "the file does not say what it is about";
pub const UNANSWERED: Skip = Skip::Needless(UNSAID);

pub struct Facts<'a> {
    pub builder: &'a mut Builder,
    pub unsettled: &'a mut Unsettled,
    pub origin: Origin,
    pub answer: Answer,
    pub keeps_columns: bool,
    pub draft: Draft,
    /// The source states how complete it is, so nothing about that is inferred from its rows.
    pub states_coverage: bool,
    claims: Vec<(ObjectId, Topic)>,
    refusals: Vec<(ObjectId, Topic)>,
    rows: u64,
    used: u64,
    is_partial: bool,
}

impl<'a> Facts<'a> {
    pub fn new(builder: &'a mut Builder, unsettled: &'a mut Unsettled, source: Source, answer: Answer) -> Self {
        let origin = Origin(builder.add_source(source), 0);
        let draft = Draft::new(origin, &answer);
        let (claims, refusals) = Default::default();
        Self {
            builder,
            unsettled,
            origin,
            answer,
            draft,
            keeps_columns: true,
            states_coverage: false,
            claims,
            refusals,
            rows: 0,
            used: 0,
            is_partial: false,
        }
    }

    pub fn source(&mut self) -> &mut Source {
        self.builder.source_mut(self.origin.0)
    }

    #[inline]
    pub fn count(&mut self, outcome: Outcome) {
        self.rows += 1;
        match outcome {
            Ok(()) => self.used += 1,
            Err(skip) => self.skip(skip),
        }
    }

    fn skip(&mut self, skip: Skip) {
        let row = self.origin.1;
        match skip {
            Skip::Needless(reason) | Skip::Lost(reason) => self.source().skip(row, reason),
            Skip::Blank(field) => self.source().skip(row, &format!("no {}", field.replace('_', " "))),
        }
        if !matches!(skip, Skip::Needless(_)) {
            self.partial("Some rows could not be used, so what this file lacks is not taken as absent.");
        }
    }

    /// Counts the rows so far as skipped after all.
    pub fn skip_all(&mut self, skip: Skip) {
        (0..std::mem::take(&mut self.used)).for_each(|_| self.skip(skip));
    }

    /// From here on, the source proves nothing absent.
    pub fn partial(&mut self, why: &str) {
        self.is_partial = true;
        self.source().note(why);
    }

    pub fn suspect_display_limit(&mut self) {
        if !self.states_coverage
            && limits::DISPLAY_ROWS.contains(&self.rows)
            && !input::is_spark_part(&self.source().name)
        {
            let thousands = self.rows / 1000;
            self.partial(&format!("Exactly {thousands},000 rows: a notebook's display limit may have cut it short."));
        }
    }

    /// How complete the source is. Final only after its last row.
    pub fn extent(&self) -> Extent {
        if self.is_partial { Extent::Partial } else { Extent::Complete }
    }

    /// The source lists all of `topic` for `scope`, unless it turns out to be partial.
    #[inline]
    pub fn claim(&mut self, scope: ObjectId, topic: Topic) {
        if !self.states_coverage && !self.claims.iter().rev().take(8).any(|&claim| claim == (scope, topic)) {
            self.claims.push((scope, topic));
        }
    }

    /// The export records that asking for `topic` failed.
    pub fn refuse(&mut self, scope: ObjectId, topic: Topic) {
        self.builder.cover(scope, topic, Extent::Refused, self.origin);
        self.refusals.push((scope, topic));
    }

    pub fn finish(mut self) {
        let (extent, origin) = (self.extent(), Origin(self.origin.0, 0));
        self.source().rows_used = self.used;
        self.refusals.sort_unstable();
        for (mut scope, topic) in self.claims.into_iter().filter(|claim| self.refusals.binary_search(claim).is_err()) {
            if self.is_partial && scope == ObjectId::METASTORE {
                self.unsettled.cut_lists.push((self.builder.source_mut(origin.0).recipe.clone(), topic));
            } else if self.is_partial {
                // The nearest claim counts, so on the object itself this one would hide a complete list above it.
                let hive = self.builder.lineal(scope).take_while(|&id| self.builder.is_hive(id)).last();
                scope = hive.unwrap_or(ObjectId::METASTORE);
            }
            self.builder.cover(scope, topic, extent, origin);
        }
        self.unsettled.add_draft(self.draft, self.builder);
    }

    /// The object with these names, from the catalog down. An empty catalog or schema is one that the source lacks.
    #[inline]
    pub fn object(&mut self, kind: ObjectKind, [catalog, schema, name]: [&str; 3]) -> Outcome<ObjectId> {
        if is_built_in(catalog, schema) {
            return Err(Skip::Needless("built in: samples, __databricks_internal or information_schema"));
        }
        Ok(match kind {
            ObjectKind::Catalog if catalog.is_empty() => return Err(Skip::Blank("catalog")),
            ObjectKind::Catalog => self.builder.catalog(catalog),
            ObjectKind::Schema => self.draft.schema(self.builder, catalog, schema),
            ObjectKind::Table | ObjectKind::Volume | ObjectKind::Function => {
                let schema = self.draft.schema(self.builder, catalog, schema);
                self.builder.object(schema, kind, name)
            }
            ObjectKind::Metastore => ObjectId::METASTORE,
            ObjectKind::AnyFile | ObjectKind::AnonymousFunction => self.builder.object(ObjectId::METASTORE, kind, ""),
            _ => self.builder.object(ObjectId::METASTORE, kind, name),
        })
    }

    /// The object whose own name comes first, then those of its containers.
    #[inline]
    pub fn upwards(&mut self, kind: ObjectKind, [name, parent, grandparent]: [&str; 3]) -> Outcome<ObjectId> {
        match kind {
            ObjectKind::Catalog => self.object(kind, [name, "", ""]),
            ObjectKind::Schema => self.object(kind, [parent, name, ""]),
            _ => self.object(kind, [grandparent, parent, name]),
        }
    }

    /// The object with a dotted name, which may lack its first parts. `catalog` stands in for a missing one.
    pub fn named(&mut self, kind: ObjectKind, full_name: &str, catalog: &str) -> Outcome<ObjectId> {
        let depth = match kind.container() {
            ObjectKind::Schema => 3,
            ObjectKind::Catalog => 2,
            _ => return self.upwards(kind, [full_name.trim_matches('`'), "", ""]),
        };
        let parts = names::split(full_name);
        let mut upwards = [""; 3];
        upwards[depth - 1] = catalog;
        for (place, part) in upwards.iter_mut().zip(parts.iter().rev()) {
            *place = part;
        }
        if parts.len() > depth || upwards[0].is_empty() {
            return Err(Skip::Lost("the object's name does not fit its kind"));
        }
        self.upwards(kind, upwards)
    }

    /// The object of a source that names none: the one that the user gave, or else a blocking question.
    pub fn subject(&mut self, kind: Option<ObjectKind>, candidates: Vec<String>) -> Outcome<ObjectId> {
        let Some(name) = self.answer.object.clone() else {
            let noun = kind.map_or("object".to_owned(), |kind| kind.keyword().to_lowercase().replace('_', " "));
            self.ask(Missing::Object, kind, format!("Which {noun} is this file about? It does not say."), candidates);
            return Err(UNANSWERED);
        };
        let by_length = match names::split(&name).len() {
            1 => ObjectKind::Catalog,
            2 => ObjectKind::Schema,
            _ => ObjectKind::Table,
        };
        self.named(self.answer.kind.or(kind).unwrap_or(by_length), &name, "")
    }

    /// Asks, once, for something without which no row can be used.
    pub fn ask(&mut self, missing: Missing, kind: Option<ObjectKind>, text: String, candidates: Vec<String>) {
        let file = self.source().name.clone();
        self.unsettled.ask(Question { file, missing, text, candidates, kind, blocking: true });
    }

    #[inline]
    pub fn set(&mut self, id: ObjectId, key: AttributeKey, value: &str) {
        match key {
            _ if value.is_empty() => {}
            // Hive records the operating system's user where nobody owns the object.
            AttributeKey::Owner
                if value == "root" && (self.builder.is_hive(id) || self.draft.holds(self.builder, id)) => {}
            AttributeKey::Location => self.builder.attribute(id, key, &spelling::without_secrets(value), self.origin),
            _ => self.builder.attribute(id, key, value, self.origin),
        }
    }

    /// A function's body. One in another language is not analysed and may hold keys, so only its language is kept.
    pub fn set_body(&mut self, function: ObjectId, language: &str, body: &str) {
        if language.is_empty() || spelling::is_word(language, "sql") {
            self.set(function, AttributeKey::Definition, body);
        } else {
            self.set(function, AttributeKey::Language, &language.to_uppercase());
        }
    }

    /// Records one privilege, or a list of them.
    #[inline]
    pub fn grant(&mut self, id: ObjectId, principal: &str, privileges: &str, basis: GrantBasis) {
        let principal = principal.strip_circumfix('`', '`').unwrap_or(principal);
        let mut add = |privilege: &str| {
            let privilege = if privilege.eq_ignore_ascii_case("USE") { "USAGE" } else { privilege };
            self.builder.grant(id, principal, privilege, basis, self.origin);
        };
        if privileges.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_') {
            add(privileges);
        } else {
            spelling::list(privileges).for_each(add);
        }
    }

    /// A cluster, mount or the like.
    pub fn workspace_object(&mut self, kind: ObjectKind, name: &str) -> Outcome<ObjectId> {
        if name.is_empty() { Err(Skip::Blank("name")) } else { self.object(kind, ["", "", name]) }
    }

    /// What a cloud identity reaches is known, and includes `place` unless that is empty.
    pub fn cloud_role(&mut self, identity: &str, place: &str, writes: bool, certain: bool) -> Outcome {
        let id = self.workspace_object(ObjectKind::CloudIdentity, identity)?;
        self.claim(id, Topic::CloudRoles);
        if !place.is_empty() {
            let role = CloudRole {
                place: self.builder.text(&spelling::without_secrets(place)),
                writes,
                certain,
                origin: self.origin,
            };
            self.builder[id].details_mut().cloud_roles.push(role);
        }
        Ok(())
    }

    /// Data comes into `target` from `source` as a whole.
    pub fn link(&mut self, kind: LinkKind, source: ObjectId, target: ObjectId) {
        let link = Link { kind, source, source_column: Sym::EMPTY, column: Sym::EMPTY, origin: self.origin };
        self.builder[target].details_mut().links.push(link);
    }

    /// Lists a principal. What else is known of it can be set on the result.
    pub fn identity(&mut self, kind: IdentityKind, name: &str) -> &mut Identity {
        let identity =
            Identity { name: self.builder.principal(name), kind, origin: self.origin, ..Identity::default() };
        self.builder.identities().push_mut(identity)
    }
}

/// Databricks' own objects, which no review is about (UC-74).
#[inline]
pub fn is_built_in(catalog: &str, schema: &str) -> bool {
    catalog.eq_ignore_ascii_case("samples")
        || catalog.eq_ignore_ascii_case("__databricks_internal")
        || schema.eq_ignore_ascii_case("information_schema")
}
