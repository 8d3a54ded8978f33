//! Which objects a script touches, and which others their answers depend on.

use foldhash::{HashMap, HashSet};
use grantmap_model::{AttributeKey, Depth, LinkKind, Membership, ObjectId, ObjectKind, Snapshot, Sym, names};
use roaring::RoaringBitmap;

use super::{Trial, WhatIfError};
use crate::{Action, Engine, PrincipalId, directory::Realm, storage::Need};

/// What the words of some scripts could mean.
pub(super) struct Named {
    /// Every table, volume and function with one of them as its name.
    leaves: RoaringBitmap,
    has_groups: bool,
    creates: bool,
}

fn is_leaf(kind: ObjectKind) -> bool {
    kind.container() == ObjectKind::Schema
}

fn is_container(kind: ObjectKind) -> bool {
    matches!(kind, ObjectKind::Catalog | ObjectKind::Schema)
}

impl Engine {
    pub(super) fn named_by(&self, trials: &[Trial]) -> Named {
        let words: HashSet<String> = trials.iter().flat_map(|trial| words(&trial.text)).collect();
        let known: HashSet<Sym> = words.iter().filter_map(|word| self.snapshot.strings.find(word)).collect();
        let is_named = |id: &ObjectId| is_leaf(self.snapshot[*id].kind) && known.contains(&self.snapshot[*id].name);
        Named {
            leaves: self.snapshot.object_ids().filter(is_named).map(|id| id.0).collect(),
            has_groups: words.contains("group"),
            creates: ["create", "replace", "rename"].iter().any(|&word| words.contains(word)),
        }
    }

    /// Runs the scripts on what they name, and sees which facts that changes.
    pub(super) fn touched_by(&self, trials: &[Trial], named: &Named) -> Result<RoaringBitmap, WhatIfError> {
        let listed = self.snapshot.object_ids().filter_map(|id| match named.leaves.contains(id.0) {
            true => Some((id, Depth::Whole)),
            false => (!is_leaf(self.snapshot[id].kind)).then_some((id, Depth::Governance)),
        });
        let listed: Vec<_> = listed.collect();
        let mut builder = self.snapshot.excerpt(&listed, named.has_groups);
        let before = builder.clone().finish();
        trials.iter().try_for_each(|trial| trial.run(&mut builder))?;
        let after = builder.finish();

        // INVARIANT: `before` has the order of `listed`, and `after` has the strings of `before`.
        let mut twins = vec![Some(ObjectId::METASTORE); before.objects.len()];
        let mut is_new = vec![true; after.objects.len()];
        let mut touched = RoaringBitmap::new();
        let mut is_redefined = false;
        for (id, &(original, _)) in before.object_ids().zip(&listed) {
            let old = &before[id];
            if id != ObjectId::METASTORE {
                let parent = twins[old.parent.index()];
                twins[id.index()] = parent.and_then(|parent| after.child(parent, old.kind, &before[old.name]));
            }
            let new = twins[id.index()].inspect(|twin| is_new[twin.index()] = false).map(|twin| &after[twin]);
            is_redefined |= new
                .is_some_and(|new| new.attribute(AttributeKey::Definition) != old.attribute(AttributeKey::Definition));
            let is_same = new.is_some_and(|new| {
                (&old.grants, &old.attributes, &old.columns, old.details())
                    == (&new.grants, &new.attributes, &new.columns, new.details())
            });
            if !is_same {
                touched.insert_range(self.snapshot.subtree(original));
            }
        }
        let added = after.object_ids().rfind(|id| is_new[id.index()]);
        if let Some(id) = added.filter(|_| !named.creates) {
            return Err(WhatIfError::NotLoaded(after.full_name(id)));
        }
        if added.is_some() || is_redefined {
            // What is new may read anything that the scripts name, and stands in a container that must be judged.
            touched |= &named.leaves;
            let holds_new: HashSet<ObjectId> =
                after.object_ids().filter(|id| is_new[id.index()]).map(|id| after[id].parent).collect();
            let holders =
                listed.iter().zip(twins).filter(|(_, twin)| twin.is_some_and(|twin| holds_new.contains(&twin)));
            holders
                .filter(|((id, _), _)| *id != ObjectId::METASTORE)
                .for_each(|(&(id, _), _)| _ = touched.insert_range(self.snapshot.subtree(id)));
        }
        let places = [&before, &after].map(|it| {
            it.objects
                .iter()
                .map(|it| it.attribute(AttributeKey::Location))
                .filter(|it| !it.is_empty())
                .collect::<Vec<_>>()
        });
        if places[0] != places[1] {
            // Files that move may come to lie with those of any other table.
            let is_stored = |id: &ObjectId| !self.snapshot[*id].attribute(AttributeKey::Location).is_empty();
            touched.extend(self.snapshot.object_ids().filter(is_stored).map(|id| id.0));
        }
        let groups = regrouped(&before, &after).into_iter().flat_map(|group| {
            [Realm::Account, Realm::Workspace].map(|realm| self.directory.lookup(&self.snapshot, &after[group], realm))
        });
        let holders = self.touch_all_reached_as(groups.flatten().collect(), &mut touched);
        let functions = named.leaves.iter().filter(|&id| is_redefined && touched.contains(id)).map(ObjectId);
        let functions: Vec<_> = functions.filter(|&id| self.snapshot[id].kind == ObjectKind::Function).collect();
        if !holders.is_empty() || !functions.is_empty() {
            touched.extend(self.protected_by(&functions, &|group| holders.contains(group.0)).iter().map(|id| id.0));
        }
        Ok(touched)
    }

    /// What these principals hold, the files that acting as them opens, and the same for whomever they can act as.
    /// Returns all of those, with the groups above them.
    fn touch_all_reached_as(&self, mut pending: Vec<PrincipalId>, touched: &mut RoaringBitmap) -> RoaringBitmap {
        let mut holders = RoaringBitmap::new();
        let mut leaps: Vec<_> = self.escalation.leaps.iter().collect();
        while let Some(principal) = pending.pop() {
            // Whoever joins or leaves is among everyone either way.
            let above = self.graph.ancestry(principal).order.into_iter();
            for holder in
                above.filter(|&id| (id == principal || !self.principal(id).is_everyone) && holders.insert(id.0))
            {
                self.graph
                    .holdings_of(holder)
                    .for_each(|it| _ = touched.insert_range(self.snapshot.subtree(it.object)));
            }
            let opened = leaps.extract_if(.., |leap| match leap.need {
                Need::Acting(holder) => holders.contains(holder.0),
                Need::Access(job, _) => touched.contains(job.0),
            });
            pending.extend(opened.map(|leap| leap.target));
        }
        for opening in &self.storage.openings {
            if self.storage.ways[opening.way]
                .needs
                .iter()
                .any(|need| matches!(need, Need::Acting(it) if holders.contains(it.0)))
            {
                touched.extend(self.graph.tables_in(opening.place).map(|id| id.0));
            }
        }
        holders
    }

    /// Adds what is reached through these objects, the views that are connected to any of it, and all their parents.
    pub(super) fn with_dependants(&self, mut judged: RoaringBitmap) -> RoaringBitmap {
        let snapshot = &self.snapshot;
        let outside = snapshot.children(ObjectId::METASTORE).filter(|&id| snapshot[id].kind != ObjectKind::Catalog);
        for id in outside.filter(|id| judged.contains(id.0)).collect::<Vec<_>>() {
            for link in snapshot[id].details().links.iter().filter(|link| link.kind == LinkKind::Shared) {
                judged.insert_range(snapshot.subtree(link.source));
            }
        }

        // A view that is broken, or that checks its reader, has no edge from its sources.
        let mut waiting: HashMap<ObjectId, Vec<ObjectId>> = HashMap::default();
        let needs =
            self.views.unshielded.iter().flat_map(|(view, bases)| bases.iter().map(move |(base, _)| (view, base)));
        self.views.broken.iter().chain(needs).for_each(|(&view, &base)| waiting.entry(base).or_default().push(view));
        let mut opened: HashMap<ObjectId, Vec<_>> = HashMap::default();
        for opening in &self.storage.openings {
            for need in &self.storage.ways[opening.way].needs {
                if let Need::Access(object, _) = *need {
                    opened.entry(object).or_default().push(opening.place);
                }
            }
        }
        let mut pending: Vec<ObjectId> = judged.iter().map(ObjectId).collect();
        while let Some(id) = pending.pop() {
            let reached = opened.remove(&id).into_iter().flatten().flat_map(|place| self.graph.tables_in(place));
            let sources = self.openings_to(id, Action::Read).map(|(opening, _)| self.storage.ways[opening.way].source);
            let on_same_files = sources.filter(|&source| is_leaf(snapshot[source].kind));
            pending.extend(reached.chain(on_same_files).filter(|other| judged.insert(other.0)));
            if snapshot[id].kind == ObjectKind::Table {
                let over = self.graph.views_on(id).map(|(view, _)| view).chain(waiting.remove(&id).unwrap_or_default());
                let under = snapshot.is_view(id).then(|| self.sources_of(id));
                pending.extend(over.chain(under.into_iter().flatten()).filter(|other| judged.insert(other.0)));
            }
        }
        let parents = judged.iter().map(|id| snapshot[ObjectId(id)].parent);
        let parents: RoaringBitmap =
            parents.flat_map(|parent| [parent.0, snapshot[parent].parent.0]).chain([0]).collect();
        // What stands outside the catalogs depends on nothing in them, and may be the source of a way.
        let outside = snapshot.children(ObjectId::METASTORE).filter(|&id| snapshot[id].kind != ObjectKind::Catalog);
        judged | parents | outside.map(|id| id.0).collect::<RoaringBitmap>()
    }

    /// Besides what is judged: what stands outside the catalogs, the functions that views may call, and enough of the
    /// rest for the scripts' names to mean what they would in the whole estate.
    pub(super) fn slice(&self, judged: &RoaringBitmap, named: &Named) -> Vec<(ObjectId, Depth)> {
        let depth = |id: ObjectId| match self.snapshot[id].kind {
            _ if named.leaves.contains(id.0) => Some(Depth::Whole),
            // What a policy covers turns on the columns.
            _ if judged.contains(id.0) && self.may_be_guarded(id) => Some(Depth::Whole),
            _ if judged.contains(id.0) => Some(Depth::Governance),
            kind if is_container(kind) => Some(Depth::Name),
            ObjectKind::Table | ObjectKind::Volume => None,
            _ => Some(Depth::Governance),
        };
        self.snapshot.object_ids().filter_map(|id| Some((id, depth(id)?))).collect()
    }
}

/// In lower case: every run of letters and digits, and every name between backticks or quotes. Too many does no harm.
fn words(text: &str) -> Vec<String> {
    let text = text.to_lowercase();
    let bare = text.split(|char: char| !char.is_alphanumeric() && char != '_').map(str::to_owned);
    let quoted = text.replace("``", "\0");
    let quoted = quoted.split('`').map(|name| name.replace('\0', "`"));
    bare.chain(quoted).chain(text.split(['\'', '"']).flat_map(names::split)).collect()
}

/// The groups whose members, or what is known of them, differ.
fn regrouped(before: &Snapshot, after: &Snapshot) -> HashSet<Sym> {
    let mut groups = HashSet::default();
    let [mut old, mut new] = [before, after].map(|it| it.memberships.chunk_by(|a, b| a.group == b.group).peekable());
    let group = |rows: Option<&&[Membership]>| rows.map(|rows| rows[0].group);
    while let Some(next) = group(old.peek()).into_iter().chain(group(new.peek())).min() {
        if old.next_if(|rows| rows[0].group == next) != new.next_if(|rows| rows[0].group == next) {
            groups.insert(next);
        }
    }
    let source = before.sources.len() as u32;
    groups.extend(after.identities.iter().filter(|it| it.origin.0.0 >= source).map(|it| it.name));
    groups
}
