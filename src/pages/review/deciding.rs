//! The bar under the list: what the item under the cursor means, and the controls and keys that decide it.

use grantmap_engine::ShiftKind;
use grantmap_review::{Choice, Decision, Flag, ItemRow, Recorded, Step, StepError};
use grantmap_session::{AboutItem, Listing, Selection, TakeStep, TrySql};
use leptos::{ev, prelude::*, task::spawn_local};

use super::{Open, items::Picking};
use crate::{
    address::Address,
    ask::ask,
    browser,
    estate::{Estate, estate},
    reviews::{Reviews, reviews},
    ui::{self, Icon, names, words},
};

pub const LIST: &str = ".reviewing [role=table]";

type Items = Option<(Listing, Selection)>;

#[derive(Clone, Copy)]
pub struct Deciding {
    estate: Estate,
    reviews: Reviews,
    open: Open,
    picking: Picking,
    reason: RwSignal<String>,
    ticket: RwSignal<String>,
    /// A choice that waits for its reason.
    pending: RwSignal<Option<Choice>>,
    /// What came of the last step, or why it was refused.
    said: RwSignal<Result<String, String>>,
}

/// Takes a step, and stores it.
pub async fn take(estate: Estate, reviews: Reviews, step: Step, items: Items) -> Option<Result<Recorded, StepError>> {
    let outcome = estate.ask_once(&TakeStep { stamp: reviews.stamp(), step, items }).await;
    match &outcome {
        Ok(Ok(recorded)) => _ = reviews.keep(&recorded.file),
        Ok(Err(StepError::Nameless)) => browser::focus("#reviewer"),
        Ok(Err(_)) => (),
        Err(failure) => estate.notices.problem("Your last step was not recorded. All before it are safe", failure),
    }
    outcome.ok()
}

impl Deciding {
    pub fn new(open: Open, picking: Picking) -> Self {
        let (reason, ticket, pending, said) =
            (RwSignal::default(), RwSignal::default(), RwSignal::default(), RwSignal::new(Ok(String::new())));
        Effect::new(move || picking.listing.with(|_| pending.set(None)));
        Self { estate: estate(), reviews: reviews(), open, picking, reason, ticket, pending, said }
    }

    fn ask_why(self, choice: Choice) {
        self.said.set(Err(StepError::Unreasoned(choice).to_string()));
        self.pending.set(Some(choice));
        browser::focus("#reason");
    }

    fn decide(self, choice: Choice) {
        // Asked at once: the letters of a reason typed before the worker's refusal would be taken for decisions.
        if choice != Choice::Keep && self.reason.read_untracked().trim().is_empty() {
            return self.ask_why(choice);
        }
        let [reason, ticket] = [self.reason, self.ticket].map(|field| std::mem::take(&mut *field.write()));
        self.step(Step::Decide { choice, reason, ticket }, ["Kept", "Revoked", "Marked to change"][choice as usize]);
    }

    /// The controls move on at once, so that the next key need not wait for the worker, and go back on a refusal.
    fn step(self, step: Step, verb: &'static str) {
        let (picking, from) = (self.picking, self.picking.cursor.place.get_untracked());
        let (items, is_bulk) = untrack(|| ((picking.listing.get(), picking.selection()), picking.is_bulk()));
        if matches!(step, Step::Decide { .. }) && !is_bulk {
            picking.cursor.go(from + 1);
        }
        self.pending.set(None);
        browser::focus(LIST);
        spawn_local(async move {
            match take(self.estate, self.reviews, step.clone(), Some(items)).await {
                _ if self.said.is_disposed() => (),
                Some(Ok(recorded)) if self.pending.get_untracked().is_none() => {
                    self.said.set(Ok(outcome(verb, &recorded)));
                    if is_bulk {
                        picking.clear();
                    }
                }
                Some(Err(error)) => {
                    self.said.set(Err(error.to_string()));
                    picking.cursor.go(from);
                    if let Step::Decide { reason, ticket, .. } = step {
                        self.reason.set(reason);
                        self.ticket.set(ticket);
                    }
                    if let StepError::Unreasoned(choice) = error {
                        self.ask_why(choice);
                    }
                }
                _ => (),
            }
        });
    }

    pub fn on_key(self, event: &ev::KeyboardEvent) {
        let target: web_sys::Element = event_target(event);
        let is_typing = target.matches("input:not([type=checkbox])").unwrap_or_default();
        let (key, is_chord) = (event.key().to_lowercase(), event.ctrl_key() || event.meta_key() || event.alt_key());
        match (&*key, is_typing, is_chord) {
            _ if !self.open.can_change.get_untracked() || !self.picking.cursor.has_rows() => return,
            ("escape", true, _) => {
                self.pending.set(None);
                browser::focus(LIST);
            }
            ("enter", true, _) if target.id() != "assignee" => match self.pending.get_untracked() {
                Some(choice) => self.decide(choice),
                None => browser::focus(LIST),
            },
            (_, true, _) => return,
            ("k", _, false) => self.decide(Choice::Keep),
            ("r", _, false) => self.decide(Choice::Revoke),
            ("c", _, false) => self.decide(Choice::Change),
            ("u", _, false) | ("z", _, true) => self.step(Step::Undo, "Undone"),
            ("a", _, true) => self.picking.is_all.update(|is_all| *is_all = !*is_all),
            (" ", _, false) if target.matches(LIST).unwrap_or_default() => {
                self.picking.toggle(self.picking.cursor.place.get_untracked())
            }
            _ => return,
        }
        event.prevent_default();
    }

    pub fn view(self) -> AnyView {
        let Self { picking, reviews, .. } = self;
        let item = ask(move || {
            Some(AboutItem {
                listing: picking.listing.get(),
                revision: reviews.revision.get(),
                place: picking.cursor.place.get(),
            })
        });
        let sql = Memo::new(move |_| (*item.get()?).as_ref()?.1.clone());
        let effect = if_revoked(sql);
        let about = ui::live(move || {
            match (picking.is_all.get(), picking.ticked.read().len(), item.get()) {
            (true, ..) => view! { <p><strong>"Every listed item is picked."</strong>" A decision goes to those that have none yet."</p> }.into_any(),
            (_, count @ 1.., _) => view! { <p><strong>{words::counted_as(count, ["item is picked.", "items are picked."])}</strong></p> }.into_any(),
            (.., item) => item.and_then(|item| (*item).as_ref().map(|(row, _)| describe(row))).into_any(),
        }
        });
        view! {
            <section class="card deciding" aria-label="The chosen item">
                <div class="about" tabindex="0">
                    <div aria-live="polite">{about}</div>
                    <div hidden=move || picking.is_bulk()>{effect}</div>
                </div>
                {ui::afresh(self.open.can_change, move |can_change| can_change.then(|| self.controls()).into_any())}
            </section>
        }
        .into_any()
    }

    fn controls(self) -> AnyView {
        let field = |id: &'static str, label: &'static str, text: RwSignal<String>| {
            view! { <input id=id class="field" aria-label=label placeholder=label prop:value=text on:input=move |event| text.set(event_target_value(&event)) /> }
        };
        let choose = move |choice: Choice, icon: Icon, key: &'static str| {
            view! {
                <button type="button" class="button" aria-keyshortcuts=key on:click=move |_| self.decide(choice)>
                    {icon.view()}{words::capital(choice.keyword())}<kbd aria-hidden="true">{key}</kbd>
                </button>
            }
        };
        let assignee = RwSignal::new(String::new());
        let assign = move |event: ev::SubmitEvent| {
            event.prevent_default();
            self.step(Step::Assign { reviewer: assignee.get() }, "Assigned");
        };
        let said = move || self.said.get().unwrap_or_else(|refusal| refusal);
        view! {
            <div class="controls">
                <div class="toolbar">{field("reason", "Reason", self.reason)}{field("ticket", "Ticket", self.ticket)}</div>
                <div class="toolbar">
                    {choose(Choice::Keep, Icon::CHECK, "K")}
                    {choose(Choice::Revoke, Icon::CLOSE, "R")}
                    {choose(Choice::Change, Icon::CHANGES, "C")}
                    <button type="button" class="button push" aria-keyshortcuts="U" on:click=move |_| self.step(Step::Undo, "Undone")>"Undo"<kbd aria-hidden="true">"U"</kbd></button>
                </div>
                <form class="toolbar" on:submit=assign>
                    <label class="check"><input type="checkbox" prop:checked=self.picking.is_all on:change=move |event| self.picking.is_all.set(event_target_checked(&event)) />"Pick all listed"</label>
                    {field("assignee", "Assign to", assignee)}
                    <button class="button">"Assign"</button>
                </form>
                <p role="status" class:refusal=move || self.said.read().is_err()>{said}</p>
            </div>
        }
        .into_any()
    }
}

fn outcome(verb: &str, &Recorded { items, own, .. }: &Recorded) -> String {
    match (words::counted(items, "item"), own) {
        _ if items == 0 => format!("{verb}."),
        (these, 0) => format!("{verb} {these}."),
        (these, _) => format!("{verb} {these}. Left out as the reviewer's own access: {own}."),
    }
}

fn flag_words(flag: Flag, row: &ItemRow) -> String {
    match flag {
        Flag::Leaver => "Has left".to_owned(),
        Flag::Admin => "Makes an admin".to_owned(),
        Flag::Everyone => "For everyone".to_owned(),
        Flag::Unmasks => "Sees through masks".to_owned(),
        Flag::Deactivated => "Deactivated".to_owned(),
        Flag::Unresolved => "No such account".to_owned(),
        Flag::Mover => "Has moved".to_owned(),
        Flag::Sensitive => words::counted(row.opens.sensitive, "sensitive table"),
        Flag::Privileged => "Privileged".to_owned(),
        Flag::Writes => "Can write".to_owned(),
    }
}

fn describe(row: &ItemRow) -> AnyView {
    let people = match row.holder.members_known {
        true => words::counted(row.people, "account"),
        false => "members who are not known".to_owned(),
    };
    let decision = |Decision { choice, by, at, reason, ticket }: &Decision| {
        let why = [reason.as_str(), ticket].into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" · ");
        view! { <p><strong>{words::capital(choice.keyword())}</strong>{format!(" by {by}, {}", words::moment(at))}{(!why.is_empty()).then(|| format!(": {why}"))}</p> }
    };
    view! {
        <h2>{names::inline_principal(&row.holder)}": "{names::phrase(&row.access)}</h2>
        <p class="toolbar">{row.flags.iter().map(|&flag| ui::badge(flag_words(flag, row))).collect_view()}</p>
        {row.decisions.iter().map(decision).collect_view()}
        <p class="muted">{format!("Opens, for {people}: {}", row.opens.words())}<span class="source">{row.source.clone()}</span></p>
    }
    .into_any()
}

fn if_revoked(sql: Memo<Option<String>>) -> AnyView {
    let tried = ask(move || Some(TrySql { sql: sql.get().filter(|_| crate::pages::find("what-if").is_some())? }));
    let tried_is_busy = tried.is_busy;
    ui::live(move || {
        let Some((tried, sql)) = tried.get().zip(sql.get()) else { return ().into_any() };
        let effect = match tried.summary.impact.of(ShiftKind::Lost).principals {
            0 => "nobody would be sure to lose access".to_owned(),
            count => format!("{} would lose access", words::counted(count, "principal")),
        };
        let href = Address::to("what-if").with("sql", sql.trim()).to_string();
        view! { <p class="muted" aria-busy=move || tried_is_busy.get().to_string()>"If it were revoked, "<a href=href>{effect}</a>"."</p> }.into_any()
    })
}
