//! One ranked search over principals, objects, columns and comments, and the list of all columns.

mod columns;
mod index;
mod terms;

use grantmap_model::{AttributeKey, ObjectId, ObjectKind, Sym};
use serde::{Deserialize, Serialize};

pub(crate) use self::index::SearchIndex;
use self::index::Use;
pub use self::terms::Terms;
use crate::{ColumnRow, Engine, ObjectRef, PrincipalRef};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Found {
    Principal(PrincipalRef),
    Object(ObjectRef),
    Column(ColumnRow),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hit {
    pub found: Found,
    /// The comment, if that is what matched.
    pub comment: Option<String>,
}

/// A search of several words gives up after this many candidates, which are the best ones.
const MOST_CANDIDATES: usize = 200_000;

impl Engine {
    /// Builds the search index now, so that the first keystroke need not wait for it.
    pub fn prepare_search(&self) {
        self.search_index();
    }

    pub(crate) fn search_index(&self) -> &SearchIndex {
        self.search.get_or_init(|| SearchIndex::new(self))
    }

    /// The best hits: whole names, then beginnings, then starts of words; principals and objects before columns;
    /// names before comments. Case, accents and character width do not matter. Of several words, the last must be in
    /// the name and the others in the full name, unless they all stand together.
    pub fn search(&self, text: &str, most: usize) -> Vec<Hit> {
        let index = self.search_index();
        let terms = Terms::new(text);
        let Some(last) = terms.words().last() else { return Vec::new() };
        let mut uses: Vec<(Use, Sym)> = Vec::new();
        let mut gather = |needle: &str, fits: &dyn Fn(Use) -> bool| {
            let mut ranked = index.ranked(needle);
            let candidates = std::iter::from_fn(|| ranked.pop())
                .flat_map(|rank| index.uses_of(rank.sym()).map(move |found| (found, rank.sym())));
            for (found, sym) in candidates.take(MOST_CANDIDATES) {
                if uses.len() == most {
                    break;
                }
                if fits(found) && !uses.iter().any(|&(known, _)| known == found) {
                    uses.push((found, sym));
                }
            }
        };
        gather(&terms::fold(text.trim()), &|_| true);
        if terms.words().len() > 1 || text.contains('.') {
            let path = |id: ObjectId| self.snapshot.lineal(id).map(|id| index.folded(self.snapshot[id].name));
            gather(last, &|found| match found {
                Use::Principal(id) => terms.fit_principal(self, id),
                Use::Object(id) => terms.fit(|| path(id)),
                Use::Column(table, at) => {
                    terms.fit(|| path(table).chain([index.folded(self.snapshot[table].columns[at].name)]))
                }
            });
        }
        uses.into_iter().map(|(found, sym)| self.hit(found, sym)).collect()
    }

    fn hit(&self, found: Use, matched: Sym) -> Hit {
        let (found, name, comment) = match found {
            Use::Principal(id) => (Found::Principal(self.principal_ref(id)), matched, Sym::EMPTY),
            Use::Object(id) => (
                Found::Object(self.object_ref(id)),
                self.snapshot[id].name,
                self.snapshot[id].attribute(AttributeKey::Comment),
            ),
            Use::Column(table, at) => {
                let column = self.snapshot[table].columns[at];
                (Found::Column(self.column_row(table, at)), column.name, column.comment)
            }
        };
        Hit { found, comment: (name != matched).then(|| self.snapshot[comment].to_owned()) }
    }

    /// The catalogs, schemas and what is in them whose full names hold all the words, in tree order.
    pub fn objects_matching(&self, text: &str, kinds: &[ObjectKind]) -> Vec<ObjectId> {
        let mut fits = Terms::new(text).fitting_objects(self);
        self.snapshot
            .object_ids()
            .filter(|&id| crate::answer::allows(kinds, self.snapshot[id].kind) && fits(id))
            .collect()
    }
}
