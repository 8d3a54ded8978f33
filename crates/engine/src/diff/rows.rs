//! Each changed answer as a row: all of them in a stream, or a screenful. They are worked out when asked for, since
//! one grant can change hundreds of millions.

use std::ops::Range;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::{
    CauseId, DiffView, NEW, OLD, ShiftKind,
    blocks::{Block, Search},
    pairing::latest,
};
use crate::{ANSWER_HEADER, Answer, AnswerRow, Engine, Filter, Page, PrincipalRef, Sheet, Verdict, answer::allows};

/// Which rows are wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ShiftFilter {
    pub cause: Option<CauseId>,
    pub effect: Option<ShiftKind>,
}

/// One answer that differs.
#[derive(Clone, Copy)]
pub struct Shift<'a> {
    pub effect: ShiftKind,
    /// The state that `answer` is from: the old one for what is lost or gone, else the new.
    pub engine: &'a Engine,
    pub answer: Answer,
    pub before: Option<Verdict>,
    pub after: Option<Verdict>,
    pub cause: CauseId,
    /// The principal, in a state that names it.
    who: (&'a Engine, crate::PrincipalId),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ShiftRow {
    pub effect: ShiftKind,
    /// Its ids may be those of either state, so go by its names.
    pub answer: AnswerRow,
    pub before: Option<Verdict>,
    pub after: Option<Verdict>,
    pub cause: String,
}

impl Shift<'_> {
    pub fn principal(&self) -> PrincipalRef {
        self.who.0.principal_ref(self.who.1)
    }

    fn passes(&self, filter: &Filter) -> bool {
        allows(&filter.actions, self.answer.action)
            && allows(&filter.routes, self.answer.route)
            && allows(&filter.verdicts, self.answer.verdict)
            && allows(&filter.principal_types, self.who.0.principal(self.who.1).kind)
    }
}

impl<'a> DiffView<'a> {
    fn blocks(self, filter: ShiftFilter) -> impl Iterator<Item = Block> + 'a {
        let blocks = Search::new(self, filter.cause.map(|cause| cause.0)).blocks();
        blocks.filter(move |block| filter.effect.is_none_or(|effect| block.step.effect() == effect))
    }

    fn shifts_in(self, block: Block, skipped: u64) -> impl Iterator<Item = Shift<'a>> {
        let Block { step, cause, who, objects } = block;
        let (effect, [before, after]) = (step.effect(), step.verdicts);
        let side = if effect == ShiftKind::Lost || after.is_none() { OLD } else { NEW };
        let who: Vec<u32> = who.iter().collect();
        let width = who.len() as u64;
        (skipped..width * objects.len() as u64).map(move |at| {
            let principal = who[(at % width) as usize];
            let (naming, id) = latest(self.diff.people.pairs[principal as usize]);
            let answer = Answer {
                principal: self.diff.people.judged_as(side, principal).unwrap_or_default(),
                object: self.diff.objects.ids(objects[(at / width) as usize])[side].unwrap_or_default(),
                action: step.action,
                route: step.route,
                verdict: step.verdicts[side].unwrap_or(Verdict::Unknown),
            };
            let who = (self.engines[naming], id);
            Shift { effect, engine: self.engines[side], answer, before, after, cause: CauseId(cause), who }
        })
    }

    pub fn shifts(self, filter: ShiftFilter) -> impl Iterator<Item = Shift<'a>> {
        self.blocks(filter).flat_map(move |block| self.shifts_in(block, 0))
    }

    pub fn describe(self, shift: Shift) -> ShiftRow {
        let Shift { effect, before, after, .. } = shift;
        let answer = AnswerRow { principal: shift.principal(), ..shift.engine.describe(shift.answer) };
        ShiftRow { effect, answer, before, after, cause: self.cause_text(shift.cause) }
    }

    pub fn shifts_page(self, filter: ShiftFilter, window: Range<usize>) -> Page<ShiftRow> {
        let total = self.diff.tally(filter.cause).map_or(0, |tally| tally.rows(filter.effect));
        let mut to_skip = window.start as u64;
        let shifts = self.blocks(filter).flat_map(|block| {
            let skipped = to_skip.min(block.rows());
            to_skip -= skipped;
            (skipped < block.rows()).then(|| self.shifts_in(block, skipped)).into_iter().flatten()
        });
        let wanted = total.saturating_sub(window.start as u64).min(window.len() as u64);
        Page { total, rows: shifts.take(wanted as usize).map(|shift| self.describe(shift)).collect() }
    }

    /// The principals to whom this happens on at least one object.
    pub fn principals_page(self, effect: ShiftKind, window: Range<usize>) -> Page<PrincipalRef> {
        Page::of(self.diff.total.who[effect as usize].iter(), window, |number| {
            let (side, id) = latest(self.diff.people.pairs[number as usize]);
            self.engines[side].principal_ref(id)
        })
    }

    /// `change`, the columns of an answer, the verdict in each state, and the cause.
    pub fn shifts_sheet(self, wanted: ShiftFilter, filter: Filter) -> Sheet<'a> {
        let mut causes: HashMap<CauseId, String> = HashMap::default();
        let rows = self.shifts(wanted).filter(move |shift| shift.passes(&filter)).map(move |shift| {
            let cause = causes.entry(shift.cause);
            let cause = cause.or_insert_with(|| self.cause_text(shift.cause));
            let (naming, id) = shift.who;
            let mut row = vec![
                shift.effect.keyword().into(),
                naming.principal_name(id),
                naming.principal(id).kind.keyword().into(),
            ];
            row.extend(shift.engine.answer_cells(shift.answer, shift.engine.via(shift.answer)).into_iter().skip(2));
            row.extend([shift.before, shift.after].map(|verdict| verdict.map_or("none", Verdict::keyword).into()));
            row.push(cause.clone().into());
            row
        });
        Sheet::new(&[&["change"], &ANSWER_HEADER[..], &["before", "after", "cause"]].concat(), rows)
    }
}
