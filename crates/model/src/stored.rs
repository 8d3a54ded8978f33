//! How objects are saved: one list for each field, which is quick to read and packs well.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use crate::{
    Attribute, AttributeKey, Column, ColumnFlags, Details, Grant, GrantBasis, Object, ObjectId, ObjectKind, Origin,
    SourceId, Sym,
};

/// A list in which each `[value, count]` stands for that many items.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "RunsOf{T}")]
struct Runs<T>(Vec<(T, u32)>);

impl<T: Copy + PartialEq> FromIterator<T> for Runs<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut runs: Vec<(T, u32)> = Vec::new();
        for item in items {
            match runs.last_mut() {
                Some((last, count)) if *last == item => *count += 1,
                _ => runs.push((item, 1)),
            }
        }
        Self(runs)
    }
}

impl<T: Copy> Runs<T> {
    fn len(&self) -> u64 {
        total(self.0.iter().map(|run| run.1))
    }

    fn items(&self) -> impl Iterator<Item = T> {
        self.0.iter().flat_map(|&(value, count)| std::iter::repeat_n(value, count as usize))
    }
}

fn total(counts: impl Iterator<Item = u32>) -> u64 {
    counts.map(u64::from).sum()
}

/// The lists are in step: item `n` of each belongs to object `n`.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Objects {
    parent: Runs<ObjectId>,
    kind: Runs<ObjectKind>,
    /// Empty for a catalog or schema that no source names, and for the metastore, `ANY FILE` and
    /// `ANONYMOUS FUNCTION`.
    name: Vec<Sym>,
    attributes: Attributes,
    grants: Grants,
    columns: Columns,
    /// `[object, details]`, for the objects that have any.
    details: Vec<(ObjectId, Details)>,
}

/// Those of the first object, then those of the next, and so on.
#[derive(Serialize, Deserialize, JsonSchema)]
struct Attributes {
    /// How many each object has.
    count: Vec<u32>,
    key: Vec<AttributeKey>,
    value: Vec<Sym>,
    source: Runs<SourceId>,
    row: Vec<u32>,
}

/// Privileges as recorded: those on the first object, then those on the next, and so on.
#[derive(Serialize, Deserialize, JsonSchema)]
struct Grants {
    /// How many each object has.
    count: Vec<u32>,
    principal: Vec<Sym>,
    privilege: Vec<Sym>,
    basis: Runs<GrantBasis>,
    source: Runs<SourceId>,
    row: Vec<u32>,
}

/// Those of the first object in table order, then those of the next, and so on.
#[derive(Serialize, Deserialize, JsonSchema)]
struct Columns {
    /// How many each object has.
    count: Vec<u32>,
    name: Vec<Sym>,
    /// In Spark's DDL spelling.
    data_type: Vec<Sym>,
    comment: Vec<Sym>,
    flags: Runs<ColumnFlags>,
    places: Vec<Places>,
}

/// `[source, row, position, count]`: that many columns, each one row and one position after the last.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
struct Places(SourceId, u32, u16, u32);

impl Places {
    fn nth(self, step: u32) -> (Origin, u16) {
        (Origin(self.0, self.1.wrapping_add(step)), self.2.wrapping_add(step as u16))
    }
}

fn counts<T>(objects: &[Object], facts: impl Fn(&Object) -> &Vec<T>) -> Vec<u32> {
    objects.iter().map(|object| facts(object).len() as u32).collect()
}

/// Gives each object as many of the facts as its count says.
fn deal<T>(
    objects: &mut [Object],
    counts: &[u32],
    list_of: impl Fn(&mut Object) -> &mut Vec<T>,
    mut fact: impl FnMut(usize) -> Option<T>,
) {
    let mut next = 0;
    for (object, &count) in objects.iter_mut().zip(counts) {
        let list = list_of(object);
        list.reserve_exact(count as usize);
        list.extend((next..next + count as usize).map_while(&mut fact));
        next += count as usize;
    }
}

impl Attributes {
    fn of(objects: &[Object]) -> Self {
        let all = || objects.iter().flat_map(|object| &object.attributes);
        Self {
            count: counts(objects, |object| &object.attributes),
            key: all().map(|it| it.key).collect(),
            value: all().map(|it| it.value).collect(),
            source: all().map(|it| it.origin.0).collect(),
            row: all().map(|it| it.origin.1).collect(),
        }
    }

    fn is_in_step(&self) -> bool {
        in_step(&self.count, &[self.key.len(), self.value.len(), self.row.len()], &[self.source.len()])
    }

    fn deal(self, objects: &mut [Object]) {
        let mut sources = self.source.items();
        let attribute = |at: usize| {
            Some(Attribute { key: self.key[at], value: self.value[at], origin: Origin(sources.next()?, self.row[at]) })
        };
        deal(objects, &self.count, |object| &mut object.attributes, attribute);
    }
}

impl Grants {
    fn of(objects: &[Object]) -> Self {
        let all = || objects.iter().flat_map(|object| &object.grants);
        Self {
            count: counts(objects, |object| &object.grants),
            principal: all().map(|it| it.principal).collect(),
            privilege: all().map(|it| it.privilege).collect(),
            basis: all().map(|it| it.basis).collect(),
            source: all().map(|it| it.origin.0).collect(),
            row: all().map(|it| it.origin.1).collect(),
        }
    }

    fn is_in_step(&self) -> bool {
        let lists = [self.principal.len(), self.privilege.len(), self.row.len()];
        in_step(&self.count, &lists, &[self.basis.len(), self.source.len()])
    }

    fn deal(self, objects: &mut [Object]) {
        let (mut bases, mut sources) = (self.basis.items(), self.source.items());
        let grant = |at: usize| {
            let origin = Origin(sources.next()?, self.row[at]);
            Some(Grant { principal: self.principal[at], privilege: self.privilege[at], basis: bases.next()?, origin })
        };
        deal(objects, &self.count, |object| &mut object.grants, grant);
    }
}

impl Columns {
    fn of(objects: &[Object]) -> Self {
        let all = || objects.iter().flat_map(|object| &object.columns);
        let mut places: Vec<Places> = Vec::new();
        for &Column { origin, position, .. } in all() {
            match places.last_mut() {
                Some(last) if last.nth(last.3) == (origin, position) => last.3 += 1,
                _ => places.push(Places(origin.0, origin.1, position, 1)),
            }
        }
        Self {
            count: counts(objects, |object| &object.columns),
            name: all().map(|it| it.name).collect(),
            data_type: all().map(|it| it.data_type).collect(),
            comment: all().map(|it| it.comment).collect(),
            flags: all().map(|it| it.flags).collect(),
            places,
        }
    }

    fn is_in_step(&self) -> bool {
        let runs = [self.flags.len(), total(self.places.iter().map(|run| run.3))];
        in_step(&self.count, &[self.name.len(), self.data_type.len(), self.comment.len()], &runs)
    }

    fn deal(self, objects: &mut [Object]) {
        let mut flags = self.flags.items();
        let mut places = self.places.iter().flat_map(|&run| (0..run.3).map(move |step| run.nth(step)));
        let column = |at: usize| {
            let (origin, position) = places.next()?;
            let (name, data_type, comment) = (self.name[at], self.data_type[at], self.comment[at]);
            Some(Column { name, data_type, comment, position, flags: flags.next()?, origin })
        };
        deal(objects, &self.count, |object| &mut object.columns, column);
    }
}

/// Since each plain list is spelled out in the file, no count that passes can ask for more memory than the file repays.
fn in_step(counts: &[u32], lists: &[usize], runs: &[u64]) -> bool {
    let wanted = total(counts.iter().copied());
    lists.iter().all(|&length| length as u64 == wanted) && runs.iter().all(|&length| length == wanted)
}

pub(crate) fn serialize<S: Serializer>(objects: &[Object], serializer: S) -> Result<S::Ok, S::Error> {
    let details = (0..).zip(objects).filter_map(|(id, object)| Some((ObjectId(id), *object.details.clone()?)));
    Objects {
        parent: objects.iter().map(|object| object.parent).collect(),
        kind: objects.iter().map(|object| object.kind).collect(),
        name: objects.iter().map(|object| object.name).collect(),
        attributes: Attributes::of(objects),
        grants: Grants::of(objects),
        columns: Columns::of(objects),
        details: details.collect(),
    }
    .serialize(serializer)
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Object>, D::Error> {
    let Objects { parent, kind, name, attributes, grants, columns, details } = Objects::deserialize(deserializer)?;
    let lists = [attributes.count.len(), grants.count.len(), columns.count.len()];
    let is_whole = in_step(&[name.len() as u32], &lists, &[parent.len(), kind.len()])
        && attributes.is_in_step()
        && grants.is_in_step()
        && columns.is_in_step();
    if !is_whole {
        return Err(D::Error::custom("the lists of its objects differ in length"));
    }
    let mut objects = Vec::with_capacity(name.len());
    let named = parent.items().zip(kind.items()).zip(name);
    objects.extend(named.map(|((parent, kind), name)| Object { parent, kind, name, ..Object::default() }));
    attributes.deal(&mut objects);
    grants.deal(&mut objects);
    columns.deal(&mut objects);
    for (id, details) in details {
        let object = objects.get_mut(id.index());
        object
            .ok_or_else(|| D::Error::custom("it has details of an object that is not there"))?
            .details_mut()
            .append(details);
    }
    Ok(objects)
}
