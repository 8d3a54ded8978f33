//! The same facts in other words.

use crate::{Builder, ObjectId, Snapshot, SourceId, Strings, Sym, references::Visitor};

impl Snapshot {
    /// Passes every text through `reword`, which must keep distinct names distinct. No earlier text stays behind.
    #[must_use]
    pub fn reworded(mut self, mut reword: impl FnMut(&str) -> String) -> Self {
        let from = std::mem::take(&mut self.strings);
        let mut rewording =
            Rewording { known: vec![Sym::EMPTY; from.count()], from, to: Strings::default(), reword: &mut reword };
        self.visit(&mut rewording);
        self.strings = rewording.to;
        let of_sources = self.sources.iter_mut().flat_map(|source| {
            let reasons = source.skipped.iter_mut().map(|skipped| &mut skipped.reason);
            reasons.chain(&mut source.notes).chain([&mut source.name])
        });
        let of_disagreements = self.disagreements.iter_mut().flat_map(|found| {
            found.values.iter_mut().map(|(value, _)| value).chain([&mut found.subject, &mut found.field])
        });
        of_sources.chain(of_disagreements).chain([&mut self.name]).for_each(|text| *text = reword(text));
        // Objects are sorted by name.
        Builder::from(self).finish()
    }
}

struct Rewording<F> {
    from: Strings,
    to: Strings,
    known: Vec<Sym>,
    reword: F,
}

impl<F: FnMut(&str) -> String> Visitor for Rewording<F> {
    fn sym(&mut self, sym: &mut Sym) {
        let known = &mut self.known[sym.index()];
        if known.is_empty() && !sym.is_empty() {
            *known = self.to.intern(&(self.reword)(&self.from[*sym]));
        }
        *sym = *known;
    }

    fn object(&mut self, _: &mut ObjectId) {}

    fn source(&mut self, _: &mut SourceId) {}
}
