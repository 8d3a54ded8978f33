//! Whom conditions are evaluated for. Readers that pass the same tests form one class, and one stands for them all.

use grantmap_model::{ObjectId, Topic, names};
use grantmap_sql::{ReaderTest, TestKind};
use roaring::RoaringBitmap;

use crate::{Engine, PrincipalId, Truth, directory::Realm, setting::Standing};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Viewer {
    Principal(PrincipalId),
    /// Someone who is in no group but those of everyone.
    Stranger,
    /// Whoever made a copy, of whom nothing is known.
    Anyone,
}

/// The viewer that stands for a class of readers, and the class.
pub(super) type Class = (Viewer, RoaringBitmap);

pub(super) fn is_everyone(test: &ReaderTest) -> bool {
    test.kind != TestKind::Login
        && (test.name == names::ACCOUNT_USERS
            || (test.name == names::WORKSPACE_USERS && test.kind == TestKind::WorkspaceGroup))
}

impl Engine {
    pub(crate) fn tested(&self, test: &ReaderTest) -> Option<PrincipalId> {
        let realm = if test.kind == TestKind::WorkspaceGroup { Realm::Workspace } else { Realm::Account };
        self.directory
            .lookup(&self.snapshot, &test.name, realm)
            .filter(|&id| test.kind != TestKind::Login || !self.principal(id).is_group)
    }

    /// A group passes what its membership alone gives.
    pub(super) fn passes(&self, viewer: Viewer, test: &ReaderTest) -> Option<bool> {
        let id = match viewer {
            Viewer::Principal(id) if self.standing(id) == Standing::Outside => return Some(false),
            _ if is_everyone(test) => return Some(true),
            Viewer::Principal(id) => id,
            Viewer::Stranger => return Some(false),
            Viewer::Anyone => return None,
        };
        let groups_are_listed =
            || [Topic::Groups, Topic::Memberships].iter().any(|&it| self.snapshot.is_complete(ObjectId::METASTORE, it));
        match self.tested(test).map(|group| self.is_member(id, group)) {
            Some(Truth::Yes) => Some(true),
            _ if !self.has_unlisted_groups(id) || test.kind == TestKind::Login => Some(false),
            Some(Truth::No) => Some(false),
            None if groups_are_listed() => Some(false),
            Some(Truth::Maybe) | None => None,
        }
    }

    fn has_unlisted_groups(&self, id: PrincipalId) -> bool {
        self.standing(id) == Standing::Open && !self.principal(id).is_group
    }

    /// Everyone, in the classes that differ before any test is made.
    pub(super) fn first_classes(&self) -> Vec<RoaringBitmap> {
        let mut classes = vec![RoaringBitmap::new(); 3];
        for id in self.principal_ids() {
            let class =
                if self.standing(id) == Standing::Outside { 2 } else { usize::from(self.has_unlisted_groups(id)) };
            classes[class].insert(id.0);
        }
        classes
    }

    /// Splits the classes by each test. A stranger, who stands for no one, comes first.
    pub(super) fn classes(&self, first: &[RoaringBitmap], tests: &[ReaderTest]) -> Vec<Class> {
        let mut classes = first.to_vec();
        for members in tests.iter().filter_map(|test| self.tested(test)).map(|id| self.graph.members(id)) {
            classes = classes
                .iter()
                .flat_map(|class| [class & members, class - members])
                .filter(|it| !it.is_empty())
                .collect();
        }
        let named = classes.into_iter().filter_map(|class| Some((Viewer::Principal(PrincipalId(class.min()?)), class)));
        [(Viewer::Stranger, RoaringBitmap::new())].into_iter().chain(named).collect()
    }
}
