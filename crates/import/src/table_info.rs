//! A table's details as Spark prints them: `Key: value` lines, then a tree of its columns.

use grantmap_model::{AttributeKey, Column, ColumnFlags, ObjectId, ObjectKind, Topic, names};

use crate::{
    facts::{Facts, Outcome},
    spelling::{data_type, is_word, list},
};

/// Keys whose values may run over several lines, and so may hold what looks like a key.
const FREE_TEXT: &[&str] = &["Comment", "View Text", "View Original Text", "Table Properties", "Storage Properties"];
const ONE_LINE: &[&str] = &[
    "Catalog",
    "Database",
    "Table",
    "Owner",
    "Created Time",
    "Last Access",
    "Created By",
    "Type",
    "Provider",
    "Num Buckets",
    "Bucket Columns",
    "Sort Columns",
    "Collation",
    "View Schema Mode",
    "View Catalog and Namespace",
    "View Default Database",
    "View Query Output Columns",
    "View Creation Spark Configuration",
    "SQL Path",
    "Statistics",
    "Location",
    "Serde Name",
    "Serde Library",
    "InputFormat",
    "OutputFormat",
    "Compressed",
    "Partition Provider",
    "Partition Columns",
    "Clustering Columns",
    "Is_managed_location",
    "Predictive Optimization",
    "Schema",
];
const DEEPEST_TYPE: usize = 100;

/// Keys and their values. Properties are among them, and are never recorded.
#[derive(Default)]
pub struct Details(pub Vec<(String, String)>);

impl Details {
    fn parse(text: &str) -> Self {
        let lines: Vec<&str> = text.lines().collect();
        let key_of = |line: &str| {
            let (key, _) = line.split_once(':')?;
            FREE_TEXT.iter().chain(ONE_LINE).copied().find(|known| known.eq_ignore_ascii_case(key))
        };
        // Before any free text a key is what it seems. After it, only its last appearance can be the real one.
        let mut starts: Vec<(usize, &str)> = Vec::new();
        let mut certain = usize::MAX;
        for (at, key) in lines.iter().enumerate().filter_map(|(at, line)| Some((at, key_of(line)?))) {
            if !starts.iter().any(|&(earlier, known)| known == key && earlier <= certain) {
                starts.retain(|&(_, known)| known != key);
                starts.push((at, key));
            }
            if FREE_TEXT.contains(&key) {
                certain = certain.min(at);
            }
        }
        let ends = starts.iter().skip(1).map(|&(at, _)| at).chain([lines.len()]);
        let entry = |(&(at, key), end): (&(usize, &str), usize)| {
            let end = if FREE_TEXT.contains(&key) || key == "Schema" { end } else { at + 1 };
            (key.to_owned(), lines[at..end].join("\n")[key.len() + 1..].trim().to_owned())
        };
        Self(starts.iter().zip(ends).map(entry).collect())
    }

    pub fn get(&self, key: &str) -> &str {
        self.0.iter().find(|(known, _)| is_word(known, key)).map_or("", |(_, value)| value)
    }

    pub fn record(&self, facts: &mut Facts, id: ObjectId, mut columns: Vec<Column>) {
        facts.set(id, AttributeKey::Owner, self.get("Owner"));
        facts.set(id, AttributeKey::Type, self.get("Type"));
        facts.set(id, AttributeKey::Format, self.get("Provider"));
        facts.set(id, AttributeKey::Comment, self.get("Comment"));
        facts.set(id, AttributeKey::Location, self.get("Location"));
        facts.set(id, AttributeKey::Definition, self.get("View Text"));
        facts.set(id, AttributeKey::DefinitionScope, &self.get("View Catalog and Namespace").replace('`', ""));
        let flagged = [
            ("Partition Columns", ColumnFlags::PARTITION),
            ("Bucket Columns", ColumnFlags::CLUSTER),
            ("Clustering Columns", ColumnFlags::CLUSTER),
        ];
        for (key, flag) in flagged {
            for name in list(self.get(key)) {
                set_flag(facts, &mut columns, name, flag);
            }
        }
        if !columns.is_empty() {
            facts.claim(id, Topic::Columns);
        }
        columns.into_iter().for_each(|column| facts.builder.column(id, column));
    }
}

/// False if there is no such column.
pub fn set_flag(facts: &Facts, columns: &mut [Column], name: &str, flag: ColumnFlags) -> bool {
    let found = columns.iter_mut().find(|column| names::same_column(&facts.builder[column.name], name));
    found.map(|column| column.flags = column.flags.with(flag, true)).is_some()
}

#[inline]
pub fn column(facts: &mut Facts, [name, kind, comment]: [&str; 3], position: usize, is_nullable: bool) -> Column {
    Column {
        name: facts.builder.text(name),
        data_type: facts.builder.text(&data_type(kind)),
        comment: facts.builder.text(comment),
        position: u16::try_from(position).unwrap_or(u16::MAX),
        flags: ColumnFlags::default().with(ColumnFlags::NOT_NULL, !is_nullable),
        origin: facts.origin,
    }
}

/// Records the `information` cell of `SHOW TABLE EXTENDED`, which may name the catalog and schema that its row lacks.
pub fn read(facts: &mut Facts, [catalog, schema, table]: [&str; 3], information: &str) -> Outcome<ObjectId> {
    let details = Details::parse(information);
    let catalog = if catalog.is_empty() { details.get("Catalog") } else { catalog };
    let schema = if schema.is_empty() { details.get("Database") } else { schema };
    let id = facts.object(ObjectKind::Table, [catalog, schema, table])?;
    let nodes: Vec<Node> = details.get("Schema").lines().filter_map(Node::parse).collect();
    let columns = subtrees(&nodes)
        .enumerate()
        .map(|(at, tree)| column(facts, [tree[0].name, &ddl(tree), ""], at, tree[0].is_nullable));
    let columns = columns.collect();
    details.record(facts, id, columns);
    Ok(id)
}

/// ` |    |-- name: type (nullable = true)`
struct Node<'a> {
    depth: usize,
    name: &'a str,
    kind: &'a str,
    is_nullable: bool,
}

impl<'a> Node<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (indent, rest) = line.split_once("|-- ")?;
        let (name, rest) = rest.rsplit_once(": ")?;
        let (kind, nullable) = rest.rsplit_once(" (").unwrap_or((rest, ""));
        let depth = indent.matches('|').count();
        (depth <= DEEPEST_TYPE).then_some(Self { depth, name, kind, is_nullable: !nullable.contains("false") })
    }
}

/// Each of the outermost nodes, with those inside it.
fn subtrees<'a, 'b>(nodes: &'a [Node<'b>]) -> impl Iterator<Item = &'a [Node<'b>]> {
    let depth = nodes.first().map_or(0, |first| first.depth);
    nodes.chunk_by(move |_, next| next.depth > depth)
}

fn ddl(tree: &[Node]) -> String {
    let kind = tree[0].kind;
    let inner =
        |child: &[Node]| if kind == "struct" { format!("{}:{}", child[0].name, ddl(child)) } else { ddl(child) };
    if tree.len() == 1 {
        data_type(kind).into_owned()
    } else {
        format!("{kind}<{}>", subtrees(&tree[1..]).map(inner).collect::<Vec<_>>().join(","))
    }
}
