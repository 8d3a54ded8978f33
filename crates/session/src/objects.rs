//! The lists of objects and of columns, and the parts of one object's page.

use grantmap_engine::{ColumnRow, Hit, NestedField, ObjectProfile, ObjectRef, Page, PrincipalRef, unfold};
use grantmap_model::{AttributeKey, ObjectId};
use serde::{Deserialize, Serialize};

use crate::{Answer, Paged, Refusal, Session, Span};

/// Objects in tree order.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Objects {
    pub text: String,
    /// The key of a catalog or schema, to list only what is in it.
    pub within: Option<String>,
    pub span: Span,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ObjectLine {
    pub object: ObjectRef,
    /// How many listed levels are above it.
    pub depth: usize,
    pub owners: Vec<PrincipalRef>,
    pub comment: String,
}

impl Answer for Objects {
    type Reply = Paged<ObjectLine>;

    fn answer(self, Session { engine, found_objects, .. }: &mut Session) -> Result<Self::Reply, Refusal> {
        let top = self.within.as_deref().map_or(Ok(ObjectId::METASTORE), |key| engine.find_object(key))?;
        found_objects.take_if(|(text, _)| *text != self.text);
        let (_, found) =
            found_objects.get_or_insert_with(|| (self.text.clone(), engine.objects_matching(&self.text, &[])));
        let snapshot = engine.snapshot();
        let end = snapshot.subtree(top).end;
        let inside = &found[found.partition_point(|&id| id <= top)..found.partition_point(|id| id.0 < end)];
        Ok(self.span.page(inside, |&id| ObjectLine {
            object: engine.object_ref(id),
            depth: snapshot.lineal(id).skip(1).take_while(|&above| above != top).count(),
            owners: engine.owners(id).into_iter().map(|owner| engine.principal_ref(owner)).collect(),
            comment: snapshot.attribute(id, AttributeKey::Comment).to_owned(),
        }))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AboutObject {
    pub key: String,
}

impl Answer for AboutObject {
    type Reply = ObjectProfile;

    fn answer(self, Session { engine, .. }: &mut Session) -> Result<Self::Reply, Refusal> {
        Ok(engine.object_profile(engine.find_object(&self.key)?))
    }
}

/// One table's columns, each followed by the fields nested in it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Schema {
    pub key: String,
    /// What a column's name must hold.
    pub text: String,
    pub span: Span,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum SchemaLine {
    Column(ColumnRow),
    Field(NestedField),
}

impl Answer for Schema {
    type Reply = Paged<SchemaLine>;

    fn answer(self, Session { engine, .. }: &mut Session) -> Result<Self::Reply, Refusal> {
        let (table, text) = (engine.find_object(&self.key)?, self.text.trim().to_lowercase());
        let columns = (0..engine.snapshot()[table].columns.len()).map(|at| engine.column_row(table, at));
        let lines = columns.filter(|column| column.name.to_lowercase().contains(&text)).flat_map(|column| {
            let fields = unfold(&column.data_type).into_iter().map(SchemaLine::Field);
            std::iter::once(SchemaLine::Column(column)).chain(fields)
        });
        Ok(self.span.paged(Page::of(lines, self.span.range(), |line| line)))
    }
}

/// All the columns of the estate.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Columns {
    pub text: String,
    pub span: Span,
}

impl Answer for Columns {
    type Reply = Paged<ColumnRow>;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        Ok(self.span.paged(session.engine.columns_page(&self.text, self.span.range())))
    }
}

/// The first search builds the index, so the page sends an empty one when the box gains focus.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Search {
    pub text: String,
}

impl Answer for Search {
    type Reply = Vec<Hit>;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        Ok(session.engine.search(&self.text, 12))
    }
}
