//! What views open and what they need: readers of a view read its sources (UC-50 to UC-52, HM-13).

use foldhash::{HashMap, HashSet};
use grantmap_model::{AttributeKey, LinkKind, ObjectId, ObjectKind, Sym, Topic};

use crate::{
    Action, Engine, PrincipalId, Reach, Route, Truth, Verdict,
    directory::{Realm, is_nobody},
    rules::{self, Held, Rights},
};

#[derive(Debug, Default)]
pub(crate) struct Views {
    /// The views that give access to a source, in tree order.
    feeding: Vec<ObjectId>,
    /// Each broken view, with a source that its owner cannot read (UC-51).
    pub broken: HashMap<ObjectId, ObjectId>,
    /// For a Hive view: the sources that its reader needs as well, each with how surely (HM-13).
    pub unshielded: HashMap<ObjectId, Vec<(ObjectId, Truth)>>,
    /// Views of which neither the query nor the sources are known.
    pub opaque: usize,
    /// The views that call any loaded function, each with all that it calls.
    calls: HashMap<ObjectId, Vec<ObjectId>>,
}

impl Views {
    pub fn is_empty(&self) -> bool {
        self.feeding.is_empty()
    }
}

/// A view's sources: those that it names, and those that it may read through a function or was once seen to read.
#[derive(Default)]
pub(crate) struct Sources {
    pub named: Vec<ObjectId>,
    pub possible: Vec<ObjectId>,
    /// The loaded functions that it calls, at any depth.
    pub functions: Vec<ObjectId>,
}

impl Engine {
    pub(crate) fn connect_views(&mut self) {
        let all =
            self.snapshot.object_ids().filter(|&id| self.settings.of(id).shape.read_only && self.snapshot.is_view(id));
        let sources: Vec<(ObjectId, Sources)> = all.map(|view| (view, self.sources(view))).collect();
        let named: HashMap<ObjectId, &[ObjectId]> =
            sources.iter().map(|(view, found)| (*view, &*found.named)).collect();
        let works = self.working_views(&named);
        for (view, found) in &sources {
            let view = *view;
            let is_known = !self.snapshot[view].attribute(AttributeKey::Definition).is_empty();
            self.views.opaque += usize::from(!is_known && found.named.is_empty() && found.possible.is_empty());
            self.views.calls.extend((!found.functions.is_empty()).then(|| (view, found.functions.clone())));
            let hive = self.settings.of(view).shape.hive;
            let bases = found
                .named
                .iter()
                .map(|&base| (base, Truth::Yes))
                .chain(found.possible.iter().map(|&base| (base, Truth::Maybe)));
            for (base, certainty) in bases {
                let truth = certainty & if hive { self.shields(view, base) } else { works[&view] };
                if truth != Truth::No {
                    self.graph.add_feed(base, view, truth);
                    self.views.feeding.push(view);
                }
            }
            if hive {
                let needed = self.unshielded_sources(view, &named);
                if !needed.is_empty() {
                    self.views.unshielded.insert(view, needed);
                    self.settings.change(view, |setting| setting.checks_reader = true);
                }
            } else if works[&view] == Truth::No {
                let refused = Held::sure(Rights::BASE_REFUSED);
                self.settings.change(view, |setting| setting.ambient = setting.ambient.map(|held| held | refused));
            }
        }
        self.views.feeding.dedup();
    }

    /// All that a view reads or may read, whether or not it works.
    pub(crate) fn sources_of(&self, view: ObjectId) -> impl Iterator<Item = ObjectId> {
        let Sources { named, possible, .. } = self.sources(view);
        named.into_iter().chain(possible)
    }

    /// The loaded functions that a view or a function calls, at any depth.
    pub(crate) fn functions_called(&self, id: ObjectId) -> Vec<ObjectId> {
        match self.snapshot[id].kind {
            ObjectKind::Function => self.sources(id).functions,
            _ => self.views.calls.get(&id).cloned().unwrap_or_default(),
        }
    }

    pub(crate) fn sources(&self, view: ObjectId) -> Sources {
        let mut sources = Sources::default();
        let mut called = Vec::new();
        self.direct_sources(view, &mut sources.named, &mut called);
        let mut seen = HashSet::default();
        while let Some(function) = called.pop() {
            if seen.insert(function) {
                sources.functions.push(function);
                self.direct_sources(function, &mut sources.possible, &mut called);
            }
        }
        if sources.named.is_empty() && self.snapshot[view].attribute(AttributeKey::Definition).is_empty() {
            let recorded = self.snapshot[view].details().links.iter().map(|link| link.source);
            sources.possible.extend(recorded.filter(|&source| self.snapshot[source].kind == ObjectKind::Table));
        }
        for list in [&mut sources.named, &mut sources.possible] {
            list.sort_unstable();
            list.dedup();
            list.retain(|&source| source != view);
        }
        sources
    }

    pub(crate) fn direct_sources(&self, id: ObjectId, tables: &mut Vec<ObjectId>, functions: &mut Vec<ObjectId>) {
        for link in self.snapshot[id].details().links.iter().filter(|link| link.kind == LinkKind::Dependency) {
            match self.snapshot[link.source].kind {
                ObjectKind::Table => tables.push(link.source),
                ObjectKind::Function => functions.push(link.source),
                _ => {}
            }
        }
        for definition in self.snapshot[id].queries().map(|query| &self.snapshot[query.value]) {
            let is_function = self.snapshot[id].kind == ObjectKind::Function;
            let found = if is_function {
                grantmap_sql::body_references(definition)
            } else {
                grantmap_sql::references(definition)
            };
            let resolve = |kind, reference: &grantmap_sql::Reference| {
                grantmap_sql::resolve(&self.snapshot, id, kind, &reference.name)
            };
            tables.extend(found.tables.iter().filter_map(|reference| resolve(ObjectKind::Table, reference)));
            functions.extend(found.functions.iter().filter_map(|reference| resolve(ObjectKind::Function, reference)));
        }
    }

    /// Whether each Unity Catalog view can run: its owner must read every source, and each of those must run too.
    fn working_views(&mut self, named: &HashMap<ObjectId, &[ObjectId]>) -> HashMap<ObjectId, Truth> {
        let mut works = HashMap::default();
        let mut users: HashMap<ObjectId, Vec<ObjectId>> = HashMap::default();
        for (&view, &bases) in named {
            // A materialized view serves its stored copy whatever its owner may do now (UC-52).
            let is_checked = !self.settings.of(view).shape.hive
                && self.snapshot.attribute(view, AttributeKey::Type) != "MATERIALIZED_VIEW";
            let checked = if is_checked { bases } else { &[] };
            let weakest = checked.iter().map(|&base| (self.owner_reads(view, base), base)).min();
            if let Some((Truth::No, base)) = weakest {
                self.views.broken.insert(view, base);
            }
            works.insert(view, weakest.map_or(Truth::Yes, |(truth, _)| truth));
            checked.iter().for_each(|&base| users.entry(base).or_default().push(view));
        }
        let mut pending: Vec<ObjectId> =
            works.iter().filter(|&(_, &truth)| truth < Truth::Yes).map(|(&view, _)| view).collect();
        pending.sort_unstable();
        while let Some(base) = pending.pop() {
            let truth = works[&base];
            for &view in users.get(&base).into_iter().flatten() {
                if truth < works[&view] {
                    works.insert(view, truth);
                    pending.push(view);
                    self.views.broken.extend((truth == Truth::No).then_some((view, base)));
                }
            }
        }
        works
    }

    /// The names that own an object. More than one means that sources disagree.
    pub(crate) fn owner_names(&self, id: ObjectId) -> Vec<Sym> {
        let own = self.snapshot[id].grants.iter().filter(|grant| self.snapshot[grant.privilege] == *rules::OWN);
        let stated: Vec<Sym> = own.map(|grant| grant.principal).collect();
        if stated.is_empty() {
            self.snapshot[id].attributes_of(AttributeKey::Owner).map(|owner| owner.value).collect()
        } else {
            stated
        }
    }

    fn owner_reads(&self, view: ObjectId, base: ObjectId) -> Truth {
        let reads = |name: Sym| match self.directory.grantee(name, Realm::Account) {
            Some(owner) => self.reads_by_rights(base, self.conferred(owner, base)),
            None => is_nobody(&self.snapshot[name]).into(),
        };
        let by_owner = self.owner_names(view).into_iter().map(reads);
        by_owner.reduce(|one, other| if one == other { one } else { Truth::Maybe }).unwrap_or(Truth::Maybe)
    }

    fn reads_by_rights(&self, object: ObjectId, held: Held) -> Truth {
        Verdict::truth(self.settings.of(object).shape.verdict(Action::Read, Route::Direct, held))
    }

    /// Whether a Hive view spares its reader the check on this source: only if one principal owns both.
    fn shields(&self, view: ObjectId, base: ObjectId) -> Truth {
        let [ours, theirs] = [view, base].map(|id| self.owner_names(id));
        let is_unknown = |owners: &[Sym], id| owners.is_empty() && !self.snapshot.is_complete(id, Topic::TableGrants);
        match ours.iter().any(|owner| theirs.contains(owner)) {
            _ if !self.settings.of(base).shape.hive => Truth::No,
            true if ours.len() == 1 && theirs.len() == 1 => Truth::Yes,
            false if !is_unknown(&ours, view) && !is_unknown(&theirs, base) => Truth::No,
            _ => Truth::Maybe,
        }
    }

    fn unshielded_sources(&self, view: ObjectId, named: &HashMap<ObjectId, &[ObjectId]>) -> Vec<(ObjectId, Truth)> {
        let mut needed = Vec::new();
        let mut seen: HashSet<ObjectId> = [view].into_iter().collect();
        let mut pending = vec![view];
        while let Some(outer) = pending.pop() {
            for &base in named.get(&outer).copied().unwrap_or_default() {
                needed.push((base, !self.shields(outer, base)));
                if self.settings.of(base).shape.hive && seen.insert(base) {
                    pending.push(base);
                }
            }
        }
        needed.retain(|&(base, truth)| truth != Truth::No && base != view);
        needed
    }

    /// The sources of a Hive view that this reader needs and may lack, each with how surely that stops it.
    pub(crate) fn lacking_bases(&self, reader: PrincipalId, view: ObjectId) -> impl Iterator<Item = (ObjectId, Truth)> {
        let needed = self.views.unshielded.get(&view).into_iter().flatten();
        needed.map(move |&(base, truth)| (base, truth & !self.reads_by_rights(base, self.conferred(reader, base))))
    }

    #[inline]
    pub(crate) fn refused_bases(&self, reader: PrincipalId, view: ObjectId) -> Held {
        if !self.settings.of(view).checks_reader {
            return Held::NONE;
        }
        let refused = self.lacking_bases(reader, view).map(|(_, truth)| truth).max();
        Held::sure(Rights::BASE_REFUSED).capped(refused.unwrap_or_default())
    }

    /// The views through which any of these objects is read, in tree order, each with how surely.
    pub(crate) fn views_over(&self, bases: &[ObjectId]) -> Vec<(ObjectId, Truth)> {
        follow(bases.iter().map(|&base| (base, Truth::Yes)), |base| self.graph.views_on(base))
    }

    /// All that is read through these views, in tree order.
    pub(crate) fn bases_under(&self, views: impl Iterator<Item = (ObjectId, Truth)>) -> Vec<(ObjectId, Truth)> {
        follow(views, |view| self.graph.bases_of(view))
    }

    pub(crate) fn bases_read_through(&self, reach: &Reach) -> Vec<(ObjectId, Truth)> {
        let feeding = &self.views.feeding;
        let read = reach.runs().iter().flat_map(|run| {
            let truth = Verdict::truth(run.outcome.on(Route::Direct));
            let from = feeding.partition_point(|view| view.0 < run.objects.start);
            feeding[from..].iter().take_while(|view| view.0 < run.objects.end).map(move |&view| (view, truth))
        });
        self.bases_under(read)
    }

    /// The view that most surely lets this principal read `base`.
    pub(crate) fn best_view(&self, reader: PrincipalId, base: ObjectId) -> Option<(ObjectId, Truth)> {
        let mut best = None;
        for (view, truth) in self.views_over(&[base]) {
            let truth = truth & Verdict::truth(self.direct(reader, view, Action::Read));
            if truth == Truth::Yes {
                return Some((view, truth));
            }
            best = best.or((truth == Truth::Maybe).then_some((view, truth)));
        }
        best
    }
}

/// What one or more steps reach from the starts. A path is as sure as its weakest step, and the surest path counts.
fn follow<Steps: Iterator<Item = (ObjectId, Truth)>>(
    starts: impl Iterator<Item = (ObjectId, Truth)>,
    steps: impl Fn(ObjectId) -> Steps,
) -> Vec<(ObjectId, Truth)> {
    let mut reached: HashMap<ObjectId, Truth> = HashMap::default();
    let mut pending: Vec<_> = starts.filter(|&(_, truth)| truth != Truth::No).collect();
    while let Some((from, so_far)) = pending.pop() {
        for (to, step) in steps(from) {
            let known = reached.entry(to).or_default();
            if so_far & step > *known {
                *known = so_far & step;
                pending.push((to, *known));
            }
        }
    }
    let mut reached: Vec<_> = reached.into_iter().collect();
    reached.sort_unstable();
    reached
}
