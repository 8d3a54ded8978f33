//! The same facts in other words.

use crate::{Builder, ObjectId, Snapshot, SourceId, Strings, Sym, references::Visitor};

impl Snapshot {
    /// Passes every text through `reword`, which must keep distinct names distinct. No earlier text stays behind.
    #[must_use]
    pub fn reworded(mut self, mut reword: impl FnMut(&str) -> String) -> Self {
        let from = std::mem::take(&mut self.strings);
        self.retell(&from, |to, text| to.intern(&reword(text)), |id| id);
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

    /// Gives its facts, which refer to the strings in `from`, a list of only those that they use.
    pub(crate) fn retell(
        &mut self,
        from: &Strings,
        intern: impl FnMut(&mut Strings, &str) -> Sym,
        place: impl Fn(ObjectId) -> ObjectId,
    ) {
        let mut retelling =
            Retelling { from, to: Strings::default(), known: vec![Sym::EMPTY; from.count()], intern, place };
        self.visit(&mut retelling);
        self.strings = retelling.to;
    }
}

struct Retelling<'a, I, P> {
    from: &'a Strings,
    to: Strings,
    known: Vec<Sym>,
    intern: I,
    place: P,
}

impl<I: FnMut(&mut Strings, &str) -> Sym, P: Fn(ObjectId) -> ObjectId> Visitor for Retelling<'_, I, P> {
    fn sym(&mut self, sym: &mut Sym) {
        let known = &mut self.known[sym.index()];
        if known.is_empty() && !sym.is_empty() {
            *known = (self.intern)(&mut self.to, &self.from[*sym]);
        }
        *sym = *known;
    }

    fn object(&mut self, object: &mut ObjectId) {
        *object = (self.place)(*object);
    }

    fn source(&mut self, _: &mut SourceId) {}
}
