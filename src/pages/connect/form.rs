//! What to collect, and how far the crawl has come.

use std::{collections::BTreeSet, sync::Arc};

use grantmap_collect::{Part, Plan, Survey, WarehouseChoice};
use leptos::prelude::*;

use crate::{
    connection::{Connection, Run},
    ui::{self, Icon, words},
};

pub fn form(connection: Connection, surveys: Arc<Vec<Survey>>) -> AnyView {
    let plan = connection.plan;
    let names: BTreeSet<String> = surveys.iter().flat_map(Survey::catalogs).map(str::to_owned).collect();
    // The plan's empty list means every catalog, so those that are left out are kept here.
    let left_out = RwSignal::new(untrack(|| {
        let chosen = plan.get().catalogs;
        names.iter().filter(|name| !chosen.is_empty() && !chosen.contains(name)).cloned().collect::<BTreeSet<_>>()
    }));
    let catalog = |name: &String| {
        let (read, written) = (name.clone(), name.clone());
        check(
            name.clone(),
            move || !left_out.read().contains(&read),
            move |is_on| {
                left_out.update(|out| _ = if is_on { out.remove(&written) } else { out.insert(written.clone()) });
            },
        )
    };
    let part = |(part, _, words): (Part, &str, &str)| {
        check(
            words.to_owned(),
            move || plan.read().parts.contains(&part),
            move |is_on| {
                plan.update(
                    |plan| if is_on { plan.parts.push(part) } else { plan.parts.retain(|&other| other != part) },
                );
            },
        )
    };
    let (count, all) = (names.len(), names.clone());
    let every = check(
        "All".to_owned(),
        move || left_out.read().is_empty(),
        move |is_on| {
            left_out.set(if is_on { BTreeSet::new() } else { all.clone() });
        },
    );
    let catalogs = view! { <div class="choices catalogs">{every}{names.iter().map(catalog).collect_view()}</div> };
    let parts = view! { <div class="choices">{Part::ALL.map(part)}</div> };
    let workspaces = view! { <ul class="workspaces">{surveys.iter().map(workspace).collect_view()}</ul> };
    let warehouse = warehouse(plan, surveys.clone());
    let start = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        let out = left_out.get_untracked();
        let chosen = names.difference(&out).cloned().chain([grantmap_model::names::HIVE_CATALOG.to_owned()]);
        plan.write().catalogs = if out.is_empty() { Vec::new() } else { chosen.collect() };
        connection.collect(surveys.clone());
    };
    view! {
        <form on:submit=start>
            {ui::card("Signed in", "", workspaces.into_any())}
            <fieldset disabled=move || *connection.run.read() == Run::Running>
                <div class="pair">
                    {ui::card("What to include", "", parts.into_any())}
                    {ui::card("Catalogs", words::number(count), catalogs.into_any())}
                </div>
                {ui::card("SQL warehouse", "", warehouse)}
            </fieldset>
            {move || run(connection)}
        </form>
    }
    .into_any()
}

fn check(label: String, is_on: impl Fn() -> bool + Send + Sync + 'static, set: impl Fn(bool) + 'static) -> AnyView {
    view! {
        <label class="check">
            <input type="checkbox" prop:checked=is_on on:change=move |event| set(event_target_checked(&event)) />
            {ui::text(label)}
        </label>
    }
    .into_any()
}

fn workspace(survey: &Survey) -> AnyView {
    view! {
        <li>
            <div class="toolbar">
                <strong>{survey.workspace.name.clone()}</strong>
                <span class="muted">{survey.workspace.host.clone()}</span>
                <span class="push">{survey.caller.clone()}</span>
                {survey.rights().iter().map(|right| ui::badge(words::capital(right))).collect_view()}
            </div>
            {survey.warnings().into_iter().map(ui::caution).collect_view()}
        </li>
    }
    .into_any()
}

fn warehouse(plan: RwSignal<Plan>, surveys: Arc<Vec<Survey>>) -> AnyView {
    let mut choices = vec![(WarehouseChoice::Automatic, "Any that is running".to_owned())];
    // A warehouse belongs to one workspace.
    if let [only] = &surveys[..] {
        choices.extend(only.warehouses.iter().map(|it| {
            (
                WarehouseChoice::Named(it.id.clone()),
                format!("{}{}", it.name, if it.is_running { "" } else { " (stopped)" }),
            )
        }));
    }
    choices.push((WarehouseChoice::None, "None".to_owned()));
    let option = |(at, (choice, words)): (usize, (WarehouseChoice, String))| {
        view! { <option value=at prop:selected=move || plan.read().warehouse == choice>{words}</option> }
    };
    let options = choices.clone().into_iter().enumerate().map(option).collect_view();
    let choose = move |event| {
        if let Some((choice, _)) = event_target_value(&event).parse().ok().and_then(|at: usize| choices.get(at)) {
            plan.write().warehouse = choice.clone();
        }
    };
    let effect = move || match surveys
        .iter()
        .map(|survey| survey.warehouse(&plan.read()))
        .collect::<Result<Option<Vec<_>>, _>>()
    {
        Ok(Some(used)) => {
            let names: Vec<_> = used.iter().map(|warehouse| &*warehouse.name).collect();
            format!("Objects and grants are read in bulk, on {}.", names.join(" and "))
        }
        Ok(None) => "Without one, each table takes a call of its own, and Hive and lineage cannot be read.".to_owned(),
        Err(error) => words::capital(&format!("{error}.")),
    };
    view! {
        <div class="choices">
            <div class="toolbar">
                <select aria-label="SQL warehouse" on:change=choose>{options}</select>
                {check("Start it if it is stopped, which costs money".to_owned(), move || plan.read().start_warehouse, move |is_on| plan.write().start_warehouse = is_on)}
            </div>
            <p class="muted">{effect}</p>
        </div>
    }
    .into_any()
}

fn run(connection: Connection) -> AnyView {
    let progress = connection.progress;
    let submit = |label: &'static str, note: &'static str| {
        view! {
            <div class="toolbar">
                <button class="button primary" disabled=move || connection.plan.read().parts.is_empty()>{Icon::PLUG.view()}{label}</button>
                <span class="muted" role="status">{note}</span>
            </div>
        }
    };
    match connection.run.get() {
        Run::Idle => submit("Collect", "The result takes the place of what is loaded.").into_any(),
        Run::Stopped(cause) => {
            (cause.map(|cause| ui::problem(words::capital(&cause))), submit("Resume", "Stopped. What was read so far is not asked for again.")).into_any()
        }
        Run::Running => view! {
            <div class="crawl">
                <div>
                    <p class="toolbar">
                        <strong>{move || Some(progress.get().stage).filter(|stage| !stage.is_empty()).unwrap_or("Starting".to_owned())}</strong>
                        <span class="muted push">{move || progress.with(|it| format!("{} of {} found so far", words::number(it.done), words::number(it.found)))}</span>
                    </p>
                    <progress aria-label="Collecting" max=move || progress.read().found.max(1) value=move || progress.read().done />
                </div>
                {ui::button(Icon::CLOSE, "Cancel", move || connection.cancel())}
            </div>
        }
        .into_any(),
    }
}
