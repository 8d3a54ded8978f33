//! Finds every way to files, and joins ways, places and tables in the graph.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use grantmap_model::{AttributeKey, ObjectId, ObjectKind, Topic, names};

use super::{
    Admits, Doubt, Need, Opening, Storage, Stored, Way, WayKind,
    address::{self, AZURE, CLOUD, DBFS, UNLISTED_MOUNTS},
};
use crate::{Action, Engine, directory::Realm, graph::PlaceId};

/// An opening whose place has no number yet.
#[derive(Clone)]
struct Target {
    place: String,
    writes: bool,
    doubt: Option<Doubt>,
    admits: Admits,
}

impl Target {
    fn open(place: &str) -> Self {
        Self { place: place.to_owned(), writes: true, doubt: None, admits: Admits::All }
    }

    fn suspected(place: &str, doubt: Doubt) -> Self {
        Self { doubt: Some(doubt), admits: Admits::Unmanaged, ..Self::open(place) }
    }
}

struct Survey<'a> {
    engine: &'a Engine,
    /// The workspace in hand, and what it has directly under the metastore.
    workspace: &'a str,
    tops: Vec<ObjectId>,
    stored: HashMap<ObjectId, Stored>,
    found: Vec<(Way, Vec<Target>)>,
}

impl Engine {
    pub(crate) fn connect_storage(&mut self) {
        let mut by_workspace: BTreeMap<&str, Vec<ObjectId>> = [("", Vec::new())].into();
        for id in self.snapshot.children(ObjectId::METASTORE) {
            by_workspace.entry(self.snapshot.workspace_of(id)).or_default().push(id);
        }
        let mut survey =
            Survey { engine: self, workspace: "", tops: Vec::new(), stored: HashMap::default(), found: Vec::new() };
        for (workspace, tops) in by_workspace {
            (survey.workspace, survey.tops) = (workspace, tops);
            survey.locate_files();
            survey.add_mounts();
            survey.add_credentials();
            survey.add_locations();
        }
        survey.mark_registered();
        survey.add_tables_on_shared_files();
        let Survey { stored, found, .. } = survey;

        let targets = found.iter().flat_map(|(_, targets)| targets).map(|target| &*target.place);
        let places: BTreeSet<&str> =
            targets.chain(stored.values().map(|stored| address::container(&stored.place))).collect();
        let numbers: HashMap<&str, PlaceId> = places.iter().map(|&place| (place, self.graph.add_place())).collect();

        // A place inside a table's folder, such as one partition, gives away some of that table too.
        let mut inside: HashMap<&str, Vec<PlaceId>> = HashMap::default();
        for &place in &places {
            address::lineal(place).skip(1).for_each(|above| inside.entry(above).or_default().push(numbers[place]));
        }
        let mut tables: Vec<_> = stored.iter().collect();
        tables.sort_unstable_by_key(|&(&table, _)| table);
        for (&table, Stored { place, .. }) in tables {
            let around = address::lineal(place).filter_map(|above| numbers.get(above));
            around
                .chain(inside.get(&**place).into_iter().flatten())
                .for_each(|&place| self.graph.add_stored(place, table));
        }

        let mut openings = Vec::new();
        for (at, (way, targets)) in found.iter().enumerate() {
            for &Target { ref place, writes, doubt, admits } in targets {
                self.graph.add_opening(way.source, numbers[&**place], openings.len());
                openings.push(Opening { way: at, place: numbers[&**place], writes, doubt, admits });
            }
        }
        let places = places.into_iter().map(str::to_owned).collect();
        self.storage = Storage { ways: found.into_iter().map(|(way, _)| way).collect(), openings, places, stored };
    }

    /// Where an object's own `location` is, as written.
    pub(super) fn place_of(&self, id: ObjectId) -> Option<String> {
        address::place(self.snapshot.attribute(id, AttributeKey::Location))
    }
}

impl<'a> Survey<'a> {
    fn of_kind(&self, kind: ObjectKind) -> Vec<ObjectId> {
        self.tops.iter().copied().filter(|&id| self.engine.snapshot[id].kind == kind).collect()
    }

    fn add(&mut self, kind: WayKind, source: ObjectId, needs: &[Need], identity: &str, targets: Vec<Target>) {
        if !targets.is_empty() && !needs.is_empty() {
            let way =
                Way { kind, source, needs: needs.to_vec(), identity: identity.to_owned(), crowds: Default::default() };
            self.found.push((way, targets));
        }
    }

    /// Each workspace has a DBFS root of its own.
    fn local(&self, place: String) -> String {
        match place.strip_prefix(DBFS) {
            Some(path) if !self.workspace.is_empty() => format!("{DBFS}@{}{path}", self.workspace),
            _ => place,
        }
    }

    fn find(&self, kind: ObjectKind, name: &str) -> Option<ObjectId> {
        let find = |name: &str| self.engine.snapshot.child(ObjectId::METASTORE, kind, name);
        find(&names::in_workspace(name, self.workspace)).or_else(|| find(name))
    }

    /// The object's name within its workspace.
    fn name_of(&self, id: ObjectId) -> &'a str {
        let name = &self.engine.snapshot[self.engine.snapshot[id].name];
        if self.workspace.is_empty() { name } else { names::split_workspace(name).0 }
    }

    fn locate_files(&mut self) {
        let (engine, snapshot) = (self.engine, &self.engine.snapshot);
        let mounted =
            |id| Some((address::place(snapshot.attribute(id, AttributeKey::DisplayName))?, engine.place_of(id)?));
        let mounts = self.of_kind(ObjectKind::Mount).into_iter().filter_map(mounted).collect();
        let inside: Vec<_> = self.tops.iter().map(|&top| snapshot.subtree(top)).collect();
        for id in inside
            .into_iter()
            .flatten()
            .map(ObjectId)
            .filter(|&id| matches!(snapshot[id].kind, ObjectKind::Table | ObjectKind::Volume))
        {
            if !snapshot[id].attribute(AttributeKey::Location).is_empty()
                && let Some(place) = engine.place_of(id)
            {
                let is_managed = snapshot.attribute(id, AttributeKey::Type) != "EXTERNAL";
                self.stored.insert(
                    id,
                    Stored {
                        place: self.local(address::through_mounts(place, &mounts)),
                        is_managed,
                        is_registered: false,
                    },
                );
            }
        }
    }

    fn mark_registered(&mut self) {
        let engine = self.engine;
        let in_unity = self.stored.iter().filter(|&(&id, _)| !engine.settings.of(id).shape.hive);
        let registered: HashSet<String> = in_unity.map(|(_, stored)| stored.place.clone()).collect();
        for stored in self.stored.values_mut() {
            stored.is_registered = address::lineal(&stored.place).any(|above| registered.contains(above));
        }
    }

    /// Who can work on a cluster (FA-6).
    fn users_of(&self, cluster: ObjectId) -> Need {
        let user = self
            .engine
            .directory
            .grantee(self.engine.snapshot[cluster].attribute(AttributeKey::RunAs), Realm::Workspace);
        user.map_or(Need::Access(cluster, Some(Action::Execute)), Need::Acting)
    }

    fn add_mounts(&mut self) {
        let (engine, snapshot) = (self.engine, &self.engine.snapshot);
        let users: Vec<Need> = engine
            .directory
            .lookup(snapshot, &names::in_workspace(names::WORKSPACE_USERS, self.workspace), Realm::Workspace)
            .map(Need::Acting)
            .into_iter()
            .collect();
        let mounts = self.of_kind(ObjectKind::Mount);
        let sources = mounts.iter().filter_map(|&id| engine.place_of(id));
        let all: Vec<Target> = sources.chain([self.local(DBFS.to_owned())]).map(|place| Target::open(&place)).collect();
        let doubted =
            |doubt| all.iter().map(|target| Target { doubt: Some(doubt), ..target.clone() }).collect::<Vec<_>>();

        let clusters = self.of_kind(ObjectKind::Cluster);
        let mode = |id| snapshot.attribute(id, AttributeKey::Type);
        let are_clusters_known = snapshot.is_complete(ObjectId::METASTORE, Topic::Clusters)
            || clusters.iter().any(|&id| mode(id) == "STANDARD");
        if !are_clusters_known {
            // Nothing says that FA-2 narrows FA-1.
            for &mount in &mounts {
                self.add(
                    WayKind::Mount,
                    mount,
                    &users,
                    "",
                    engine.place_of(mount).iter().map(|place| Target::open(place)).collect(),
                );
            }
            let rest = match snapshot.covered(ObjectId::METASTORE, Topic::Mounts) {
                Some(_) => Target::open(&self.local(DBFS.to_owned())),
                None => Target::suspected(&self.local(UNLISTED_MOUNTS.to_owned()), Doubt::MountsMissing),
            };
            self.add(WayKind::Mount, ObjectId::METASTORE, &users, "", vec![rest]);
        }
        for cluster in clusters.into_iter().filter(|&id| !matches!(mode(id), "STANDARD" | "PASSTHROUGH" | "")) {
            self.add(WayKind::Mount, cluster, &[self.users_of(cluster)], "", all.clone());
        }
        let policies = self.of_kind(ObjectKind::ClusterPolicy);
        let unrestricted = self.find(ObjectKind::ClusterPolicy, names::UNRESTRICTED_POLICY);
        if are_clusters_known {
            for policy in &policies {
                let targets = if unrestricted == Some(*policy) { all.clone() } else { doubted(Doubt::PolicyTerms) };
                self.add(WayKind::Mount, *policy, &[Need::Access(*policy, Some(Action::Execute))], "", targets);
            }
            if unrestricted.is_none() || !snapshot.is_complete(ObjectId::METASTORE, Topic::Clusters) {
                self.add(WayKind::Mount, ObjectId::METASTORE, &users, "", doubted(Doubt::ClusterCreationMissing));
            }
        }
        for any_file in self.of_kind(ObjectKind::AnyFile) {
            let targets = all.iter().map(|target| Target { admits: Admits::Hive, ..target.clone() }).collect();
            self.add(WayKind::GuardedMount, any_file, &[Need::Access(any_file, None)], "", targets);
        }
    }

    fn add_credentials(&mut self) {
        let (engine, snapshot) = (self.engine, &self.engine.snapshot);
        let any_file = self.of_kind(ObjectKind::AnyFile).into_iter().map(|id| Need::Access(id, None));
        let any_file: Vec<Need> = any_file.collect();
        for id in self.tops.clone() {
            let name = self.name_of(id);
            let access = |action| vec![Need::Access(id, Some(action))];
            let (kind, needs, admits) = match (snapshot[id].kind, snapshot.attribute(id, AttributeKey::Type)) {
                (ObjectKind::Cluster, "STANDARD") => {
                    (WayKind::ClusterCredential, [&any_file[..], &access(Action::Execute)].concat(), Admits::Hive)
                }
                (ObjectKind::Cluster, _) => (WayKind::ClusterCredential, vec![self.users_of(id)], Admits::All),
                (ObjectKind::WorkspaceItem, _) => (WayKind::ClusterCredential, any_file.clone(), Admits::Hive),
                (ObjectKind::InstanceProfile, _) => (WayKind::ClusterCredential, access(Action::Execute), Admits::All),
                (ObjectKind::Job | ObjectKind::Pipeline, _) => {
                    (WayKind::ClusterCredential, access(Action::Manage), Admits::All)
                }
                (ObjectKind::SecretScope, _) => (WayKind::SessionCredential, access(Action::Read), Admits::All),
                (ObjectKind::StorageCredential, _) => {
                    (WayKind::UnityCatalog, vec![Need::Access(id, None)], Admits::Unregistered)
                }
                (ObjectKind::CloudIdentity, _) => {
                    let principal = engine.directory.find_in_any_case(snapshot, name);
                    (WayKind::CloudRole, principal.map(Need::Acting).into_iter().collect(), Admits::All)
                }
                _ => continue,
            };
            for identity in self.identities_of(id) {
                let mut targets = self.reach_of(identity);
                targets.iter_mut().filter(|_| admits != Admits::All).for_each(|target| target.admits = admits);
                self.add(kind, id, &needs, identity, targets);
            }
        }
    }

    /// The cloud identities that an object lends its users. An empty name is one that is not known.
    fn identities_of(&self, id: ObjectId) -> Vec<&'a str> {
        let snapshot = &self.engine.snapshot;
        let held = |id: ObjectId| {
            snapshot[id].attributes_of(AttributeKey::Credential).map(|held| &snapshot[held.value]).collect::<Vec<_>>()
        };
        let or_else = |found: Vec<&'a str>, other: &'a str| if found.is_empty() { vec![other] } else { found };
        let named = match snapshot[id].kind {
            ObjectKind::SecretScope | ObjectKind::StorageCredential => or_else(held(id), ""),
            ObjectKind::InstanceProfile | ObjectKind::CloudIdentity => or_else(held(id), self.name_of(id)),
            _ => held(id),
        };
        let resolve = |name: &'a str| match name.strip_prefix(names::FROM_SCOPE) {
            Some(scope) => or_else(self.find(ObjectKind::SecretScope, scope).map_or_default(held), ""),
            None => vec![name],
        };
        named.into_iter().flat_map(resolve).filter(|&name| name != names::NO_CREDENTIAL).collect()
    }

    /// FA-12
    fn reach_of(&self, identity: &str) -> Vec<Target> {
        let snapshot = &self.engine.snapshot;
        let role = self
            .find(ObjectKind::InstanceProfile, identity)
            .map(|profile| snapshot.attribute(profile, AttributeKey::Credential));
        let Some(known) =
            [identity].into_iter().chain(role).find_map(|name| self.find(ObjectKind::CloudIdentity, name))
        else {
            let cloud = match identity {
                _ if identity.starts_with("arn:") => "cloud/s3",
                _ if names::is_application_id(identity) => AZURE,
                _ => CLOUD,
            };
            return vec![Target::suspected(
                cloud,
                if identity.is_empty() { Doubt::IdentityMissing } else { Doubt::RolesMissing },
            )];
        };
        let mut targets = Vec::new();
        if !snapshot.is_complete(known, Topic::CloudRoles) {
            targets.push(Target::suspected(CLOUD, Doubt::RolesMissing));
        }
        for role in &snapshot[known].details().cloud_roles {
            let (scope, doubt) = (&snapshot[role.place], (!role.certain).then_some(Doubt::RoleTerms));
            let open = |place: &str| Target { writes: role.writes, doubt, ..Target::open(place) };
            if scope.contains("://") {
                targets.extend(address::place(scope).map(|place| open(&place)));
            } else {
                let accounts = snapshot[ObjectId::METASTORE]
                    .attributes_of(AttributeKey::StorageAccount)
                    .map(|account| &snapshot[account.value]);
                let within = accounts
                    .filter(|account| account.starts_with(scope))
                    .filter_map(|account| account.rsplit('/').next());
                targets.extend(within.map(|account| open(&format!("{AZURE}/{account}"))));
                targets.push(Target { writes: role.writes, ..Target::suspected(AZURE, Doubt::RoleScope) });
            }
        }
        targets
    }

    fn add_locations(&mut self) {
        for id in self.of_kind(ObjectKind::ExternalLocation) {
            let targets =
                self.engine.place_of(id).map(|place| Target { admits: Admits::Unregistered, ..Target::open(&place) });
            self.add(WayKind::UnityCatalog, id, &[Need::Access(id, None)], "", targets.into_iter().collect());
        }
    }

    /// Unity Catalog keeps its own tables and volumes apart (UC-62), but Hive tables can lie on anything.
    fn add_tables_on_shared_files(&mut self) {
        let is_hive = |id: ObjectId| self.engine.settings.of(id).shape.hive;
        let mut at_place: HashMap<&str, Vec<ObjectId>> = HashMap::default();
        self.stored.iter().for_each(|(&id, stored)| at_place.entry(&stored.place).or_default().push(id));
        let mut overlapping = BTreeSet::new();
        for (&place, inner) in &at_place {
            for (above, outer) in address::lineal(place).filter_map(|above| Some((above, at_place.get(above)?))) {
                if (above != place || inner.len() > 1) && inner.iter().chain(outer).any(|&id| is_hive(id)) {
                    overlapping.extend([place, above]);
                }
            }
        }
        let mut sharing: Vec<(ObjectId, String)> = overlapping
            .into_iter()
            .flat_map(|place| at_place[place].iter().map(move |&id| (id, place.to_owned())))
            .collect();
        sharing.sort_unstable();
        for (id, place) in sharing {
            let shape = self.engine.settings.of(id).shape;
            let kind = if shape.kind == ObjectKind::Volume { WayKind::UnityCatalog } else { WayKind::ExternalTable };
            let admits = if shape.hive { Admits::All } else { Admits::Hive };
            self.add(kind, id, &[Need::Access(id, None)], "", vec![Target { admits, ..Target::open(&place) }]);
        }
    }
}
