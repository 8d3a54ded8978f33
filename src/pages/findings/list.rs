//! The ranked list, with its counts and filters.

use grantmap_engine::findings::{FindingFilter, FindingRow, Rule, Severity};
use grantmap_session::{Counted, FindingCounts, FindingList, FindingsExport, Span};
use leptos::prelude::*;

use super::{detail::detail, export};
use crate::{
    ask::ask,
    estate::estate,
    router::{Router, router},
    ui::{self, List, names, severity, words},
};

pub fn findings(accepted: bool) -> AnyView {
    let (estate, router) = (estate(), router());
    let (text, rule, least) = (router.param("q"), router.parsed::<Rule>("rule"), router.parsed::<Severity>("severity"));
    let counts = ask(move || Some(FindingCounts { checking: estate.checking(), accepted }));
    let request = move |span| FindingList {
        checking: estate.checking(),
        filter: FindingFilter {
            rules: rule.get().into_iter().collect(),
            severities: least.get().into_iter().collect(),
            text: text.get(),
        },
        accepted,
        span,
    };
    let failure = Memo::new(move |_| counts.failure().map(|failure| failure.to_string()));
    ui::afresh(failure, move |failure| {
        if let Some(failure) = failure {
            return view! { <div class="policy-fault">{ui::problem(failure)}</div> }.into_any();
        }
        let name = if accepted { "accepted-findings" } else { "findings" };
        let with_counts = move |draw: fn(Router, &Counted) -> AnyView| {
            ui::live(move || counts.get().map(|counts| draw(router, &counts)).into_any())
        };
        view! {
            <div class="toolbar narrow">
                {with_counts(severities)}
                {with_counts(rules)}
                {ui::filter("q", "Filter by principal or object")}
                {export(name, move || FindingsExport::Findings(request(Span::default())))}
            </div>
            {with_counts(|_, counts| unchecked(counts))}
            <div class="findings" class:has-detail=move || !router.address().get("finding").is_empty()>{list(accepted).view(request, move |row| cells(router, row))}{detail()}</div>
        }
        .into_any()
    })
}

fn list(accepted: bool) -> List {
    if accepted {
        return List {
            label: "Accepted findings",
            noun: ["accepted finding", "accepted findings"],
            columns: &[("Severity", "92px"), ("Rule", "2fr"), ("Finding", "4fr"), ("Reason", "3fr"), ("Until", "90px")],
            when_empty: "No accepted finding fits. Exceptions come from the policy file.",
        };
    }
    List {
        label: "Findings",
        noun: ["finding", "findings"],
        columns: &[
            ("Severity", "92px"),
            ("Rule", "235px"),
            ("Finding", "1fr"),
            ("People", "48px"),
            ("Objects", "52px"),
        ],
        when_empty: "No open finding fits, in what was loaded.",
    }
}

fn cells(router: Router, (rank, row): &(usize, FindingRow)) -> Vec<AnyView> {
    let (address, rank) = (router.address(), (rank + 1).to_string());
    let is_open = (address.get("finding") == rank).then_some("true");
    let href = address.with("finding", &rank).to_string();
    let count = |count: u32| if count == 0 { ui::muted("–") } else { ui::muted(words::brief(count)) };
    let [fourth, fifth] = match &row.accepted {
        Some(accepted) => [ui::text(&accepted.reason), ui::muted(&accepted.expires)],
        None => [count(row.people), count(row.objects)],
    };
    let doubt = (!row.is_certain).then(|| view! { <span class="badge unknown">"Unknown"</span> });
    let message =
        view! { <span class="clip sentence" title=row.message.to_string()>{names::phrase(&row.message)}</span> };
    vec![
        severity(row.severity),
        view! { <a class="clip opener" href=href aria-current=is_open>{row.rule.title()}</a> }.into_any(),
        (doubt, message).into_any(),
        fourth,
        fifth,
    ]
}

/// Each count is a filter; choosing it again clears it.
fn severities(router: Router, counts: &Counted) -> AnyView {
    let link = |&(level, count): &(Severity, u64)| {
        let address = router.address();
        let is_chosen = address.get("severity") == level.keyword();
        let href = address.with("severity", if is_chosen { "" } else { level.keyword() }).to_string();
        view! { <a href=href aria-current=is_chosen.then_some("true")>{severity(level)}" "<strong>{words::number(count)}</strong></a> }
    };
    view! { <nav class="severities" aria-label="Severity">{counts.by_severity.iter().map(link).collect_view()}</nav> }
        .into_any()
}

fn rules(router: Router, counts: &Counted) -> AnyView {
    let chosen = router.address().get("rule").to_owned();
    let shown = counts.by_rule.iter().filter(|(rule, count)| *count > 0 || rule.keyword() == chosen);
    let options = shown.map(|(rule, count)| (rule.keyword(), format!("{} ({})", rule.title(), words::number(*count))));
    let option = |(value, words): (&'static str, String)| view! { <option value=value prop:selected=value == chosen>{words}</option> };
    let options = [("", "Every rule".to_owned())].into_iter().chain(options).map(option).collect_view();
    view! { <select aria-label="Rule" on:change=move |event| router.set("rule", &event_target_value(&event))>{options}</select> }.into_any()
}

fn unchecked(counts: &Counted) -> AnyView {
    let reasons = counts.unchecked.iter().map(|unchecked| format!("{}: {}.", unchecked.rule.title(), unchecked.reason));
    let reasons: Vec<_> = reasons.collect();
    (!reasons.is_empty()).then(|| ui::caution(format!("Not checked in full. {}", reasons.join(" ")))).into_any()
}
