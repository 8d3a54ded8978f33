//! Columns in which someone outside the mask's exempt groups gets raw values.

use std::rc::Rc;

use grantmap_model::ObjectId;
use grantmap_sql::ReaderTest;
use serde::{Deserialize, Serialize};

use super::{
    Basis, Readers, Sensitivity,
    readers::{Census, Tally, raw_by_class},
    sources::Source,
    spread::{Spread, names_of},
    viewers::Class,
};
use crate::{ColumnRef, Engine, Phrase, Truth, lineage::Node, words::counted};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RawExposure {
    /// Its `to_string` is the column's full name.
    pub column: ColumnRef,
    pub sensitivity: Sensitivity,
    /// `Maybe` if an expression could not be judged or an input is missing.
    pub certainty: Truth,
    /// Those outside the exempt groups. There may be none to name if the grants were not loaded.
    pub readers: Readers,
    /// The groups and logins that the mask lets through.
    pub exempt: Vec<String>,
    /// From the source to the column.
    pub path: Vec<ColumnRef>,
    /// All of that, as a sentence.
    pub message: Phrase,
}

/// Raw values of one source in one column, before it is known who can query that column.
struct Reach {
    node: Node,
    source: Rc<(Source, Vec<ReaderTest>)>,
    classes: Rc<[Class]>,
    raw: Vec<Truth>,
    path: Vec<Node>,
}

impl Engine {
    /// Each such column in a table, schema or catalog, once, in tree order.
    ///
    /// [`ObjectId::METASTORE`] asks about the whole estate, and leaves out columns of which nothing at all is known.
    pub fn raw_exposures(&self, scope: ObjectId) -> impl ExactSizeIterator<Item = RawExposure> {
        self.raw_exposures_of(self.sources_reaching(scope), scope)
    }

    pub(super) fn raw_exposures_of(
        &self,
        sources: Vec<Source>,
        scope: ObjectId,
    ) -> impl ExactSizeIterator<Item = RawExposure> {
        let mut census = Census::new(self);
        let (mut reaches, inside) = (Vec::new(), self.snapshot.subtree(scope));
        for source in sources {
            self.find_reaches(source, &inside, &mut census, &mut reaches);
        }
        reaches.sort_by(|a, b| a.node.cmp(&b.node));
        let mut tables: Vec<ObjectId> = reaches.iter().map(|reach| reach.node.table).collect();
        tables.dedup();

        let mut leaks: Vec<(usize, Tally)> = Vec::new();
        self.each_audience(&tables, |table, audience| {
            let start = reaches.partition_point(|reach| reach.node.table < table);
            for (at, reach) in (start..).zip(&reaches[start..]).take_while(|it| it.1.node.table == table) {
                let readers = audience.seeing_raw(&reach.classes, &reach.raw);
                if !readers.possible.is_empty() || (reach.raw[0] != Truth::No && self.stranger_may_read(table)) {
                    leaks.push((at, census.tally(&readers)));
                }
            }
        });
        // Of several sources for one column, the surest and then the furthest upstream tells the most.
        leaks.sort_by_key(|(at, tally)| {
            let reach = &reaches[*at];
            (&reach.node, tally.sure == 0, reach.source.0.basis, std::cmp::Reverse(reach.path.len()))
        });
        leaks.dedup_by(|a, b| reaches[a.0].node == reaches[b.0].node);
        leaks.into_iter().map(move |(at, tally)| self.spell_leak(&reaches[at], &tally))
    }

    fn find_reaches(
        &self,
        source: Source,
        inside: &std::ops::Range<u32>,
        census: &mut Census,
        reaches: &mut Vec<Reach>,
    ) {
        let spread = Spread::of(self, &source);
        let classes = census.classes(spread.tests());
        let source = Rc::new((source, spread.exempt()));
        let outcome = spread.run(classes.iter().map(|class| class.0), &source.1);
        let is_exempt = |class: &Class| source.1.iter().any(|test| self.passes(class.0, test) == Some(true));
        let exempt: Vec<bool> = classes.iter().map(is_exempt).collect();
        for (at, place) in spread.copies().filter(|(_, place)| inside.contains(&place.node.table.0)) {
            let mut raw = raw_by_class(&outcome, at, &classes);
            raw.iter_mut().zip(&exempt).filter(|it| *it.1).for_each(|it| *it.0 = Truth::No);
            let worst = (0..raw.len()).filter(|&class| raw[class] != Truth::No).max_by_key(|&class| raw[class]);
            if let Some(seen) = worst.and_then(|class| outcome.seen(at, class)) {
                let (node, path) = (place.node.clone(), outcome.path(&seen));
                reaches.push(Reach { node, source: source.clone(), classes: classes.clone(), raw, path });
            }
        }
    }

    fn spell_leak(&self, reach: &Reach, tally: &Tally) -> RawExposure {
        let (source, exempt) = (&reach.source.0, names_of(&reach.source.1));
        let (sensitivity, readers) = (self.sensitivity(source), self.readers(tally));
        let path: Vec<ColumnRef> = reach.path.iter().map(|node| self.column_ref(node)).collect();

        let others = (if readers.sure > 0 { readers.sure } else { readers.possible }).saturating_sub(1) as usize;
        let mut message = match readers.named.first() {
            Some(first) if others > 0 => phrase![first.clone(), format!(" and {}", counted(others, "other"))],
            Some(only) => phrase![only.clone()],
            None => phrase!["Anyone whose grants were not loaded"],
        };
        message = message.then(if readers.sure > 0 { " can read raw values of " } else { " may read raw values of " });
        let origin = if reach.node == source.node { "" } else { "from a column " };
        message = phrase![message, self.column_ref(&reach.node), format!(" ({origin}{})", sensitivity.why)];
        for (at, column) in path.iter().enumerate().filter(|_| path.len() > 1) {
            message = phrase![message, if at == 0 { ": " } else { " → " }, column.clone()];
        }
        message = message.then(".");
        if reach.raw.iter().all(|&raw| raw != Truth::Yes) && source.basis != Basis::Unknown {
            message = message.then(" Whether they are masked on the way is unknown.");
        }
        if !exempt.is_empty() {
            message = message.then(format!(" The mask exempts only {}.", exempt.join(", ")));
        }
        let certainty = if readers.sure > 0 { Truth::Yes } else { Truth::Maybe };
        RawExposure { column: self.column_ref(&reach.node), sensitivity, certainty, readers, exempt, path, message }
    }
}
