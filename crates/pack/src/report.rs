//! The printable report: one HTML file with no script.

use grantmap_engine::{
    Truth,
    findings::{Finding, Rule},
};
use grantmap_review::Standing;
use quick_xml::escape::escape;

use grantmap_engine::words::{capital, number, sentence};

use crate::{
    InputLine,
    contents::Answers,
    summary::{CHANGES, COLLECTION, COVER, FINDINGS, PEOPLE, SIGN_OFF, Section},
};

/// Of a longer list, the report has the start and says so.
const MOST_INPUTS: usize = 60;
const MOST_FINDINGS: usize = 40;
const MOST_CAUSES: usize = 15;

pub(crate) fn html(answers: &Answers, sections: &[Section]) -> String {
    let name = escape(answers.estate_name());
    let section = |Section { title, lines }: &Section| {
        let line = |[label, value]: &[String; 2]| {
            format!("<tr><th scope=\"row\">{}</th>{}</tr>\n", escape(label), cell("", value))
        };
        let lines = format!("<table>\n{}</table>\n", lines.iter().map(line).collect::<String>());
        let (class, more) = match *title {
            COVER => return format!("<header class=\"cover\"><h1>Access review</h1><p>{name}</p>\n{lines}</header>\n"),
            COLLECTION => ("", coverage(answers) + &inputs(answers)),
            FINDINGS => ("", findings(answers)),
            PEOPLE => ("", leavers(answers)),
            CHANGES => ("", causes(answers)),
            SIGN_OFF => (
                "whole",
                "<div class=\"signatures\"><span>Name</span><span>Signature</span><span>Date</span></div>".to_owned(),
            ),
            _ => ("whole", String::new()),
        };
        format!("<section class=\"{class}\"><h2>{title}</h2>\n{lines}{more}</section>\n")
    };
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>Access review: {name}</title>\n<style>\n{}</style>\n<main>\n{}</main>\n</html>\n",
        include_str!("report.css"),
        sections.iter().map(section).collect::<String>()
    )
}

fn cell(class: &str, text: &str) -> String {
    format!("<td class=\"{class}\">{}</td>", escape(text))
}

fn count(value: u64) -> String {
    cell("count", &number(value))
}

/// A header that starts with `#` is over counts. `rest` names the sheet that has the rows past `most`.
fn table(title: &str, header: &[&str], rows: impl ExactSizeIterator<Item = String>, most: usize, rest: &str) -> String {
    let all = rows.len();
    if all == 0 {
        return String::new();
    }
    let heading = |name: &&str| {
        name.strip_prefix('#')
            .map_or_else(|| format!("<th>{name}</th>"), |name| format!("<th class=\"count\">{name}</th>"))
    };
    let header: String = header.iter().map(heading).collect();
    let rows: String = rows.take(most).map(|cells| format!("<tr>{cells}</tr>\n")).collect();
    let note = (all > most).then(|| {
        format!("<p class=\"muted\">The first {most} of {}. The sheet {rest} has them all.</p>\n", number(all as u64))
    });
    format!(
        "<h3>{title}</h3>\n<table><thead><tr>{header}</tr></thead><tbody>\n{rows}</tbody></table>\n{}",
        note.unwrap_or_default()
    )
}

fn coverage(answers: &Answers) -> String {
    let rows = answers.coverage.items.iter().map(|item| {
        let state = item.state.keyword();
        cell("word", &item.title)
            + &cell(&format!("word {state}"), &sentence(state))
            + &cell("muted", &capital(&item.detail))
    });
    table("Coverage", &["Input", "State", "What is missing"], rows, usize::MAX, "")
}

fn inputs(answers: &Answers) -> String {
    let rows = answers.completeness.lines.iter().map(|InputLine { name, taken_for, rows, file, remarks }| {
        let hash = file.iter().map(|file| format!("<small><code>{}</code></small>", escape(&file.sha256)));
        let small: String =
            hash.chain(remarks.iter().map(|remark| format!("<small>{}</small>", escape(remark)))).collect();
        let counts = rows.map_or_else(|| cell("", "").repeat(2), |rows| rows.map(count).concat());
        format!("<td>{}{small}</td>{}{counts}", escape(name), cell("", &capital(taken_for)))
    });
    table(
        "Inputs",
        &["File or query, with SHA-256", "Taken for", "#Rows", "#Skipped"],
        rows,
        MOST_INPUTS,
        "Completeness",
    )
}

fn findings(answers: &Answers) -> String {
    let (engine, findings) = (answers.evidence.engine, &answers.findings);
    let mut counts = [[0; 2]; Rule::ALL.len()];
    findings.ranked.iter().for_each(|it| counts[it.rule as usize][usize::from(it.is_accepted())] += 1);
    let found: Vec<_> = Rule::ALL.iter().zip(counts).filter(|(_, counts)| *counts != [0; 2]).collect();
    let by_rule = found
        .into_iter()
        .map(|(rule, counts)| cell("rule", rule.title()) + &cell("muted", rule.advice()) + &counts.map(count).concat());
    let row = |finding: &Finding| {
        let excuse = findings.exception(finding).map(|it| {
            let by = if it.approved_by.is_empty() { String::new() } else { format!(" by {}", it.approved_by) };
            format!("<small>{}</small>", escape(format!("Accepted{by} until {}: {}", it.expires, it.reason)))
        });
        let (severity, message) = (finding.severity.keyword(), findings.plain_message(engine, finding));
        let severity = cell(&format!("word {severity}"), &sentence(severity));
        format!("{severity}<td>{}.{}</td>", escape(message), excuse.unwrap_or_default())
    };
    let [open, accepted] =
        [false, true].map(|wanted| findings.ranked.iter().filter(|it| it.is_accepted() == wanted).collect::<Vec<_>>());
    table("By rule", &["Rule", "What to do", "#Open", "#Accepted"], by_rule, usize::MAX, "")
        + &table("Open, gravest first", &["Severity", "Finding"], open.into_iter().map(row), MOST_FINDINGS, "Findings")
        + &table("Accepted", &["Severity", "Finding"], accepted.into_iter().map(row), MOST_FINDINGS, "Findings")
}

fn leavers(answers: &Answers) -> String {
    let concerns = &answers.staff.concerns;
    let rows = concerns[..concerns.partition_point(|it| it.standing <= Standing::Unclear)].iter().map(|concern| {
        let row = concern.row(answers.evidence.engine);
        let last_day = if row.standing == Standing::Unclear { "Unclear" } else { &row.last_day };
        let words = [last_day, Truth::from(row.principal.active).word(), row.used_after_last_day.word()];
        cell("", &row.principal.name)
            + &words.map(|word| cell("word", &capital(word))).concat()
            + &[row.reads[0], row.reads[1], row.owns].map(count).concat()
    });
    let header = ["Account", "Last day", "Still active", "Used since", "#Can read", "#Might read", "#Owns"];
    table("Leavers with access, by any route", &header, rows, MOST_FINDINGS, "Leavers")
}

fn causes(answers: &Answers) -> String {
    let Some((view, summary)) = &answers.changes else { return String::new() };
    let mut causes = view.causes();
    let rows = (0..summary.causes as usize).map(|_| {
        let each = causes.next().map(|it| {
            cell("", &it.text.to_string())
                + &[it.impact.gained, it.impact.lost, it.impact.changed].map(|it| count(it.rows)).concat()
        });
        each.unwrap_or_default()
    });
    table("By cause, widest first", &["Cause", "#Gained", "#Lost", "#Changed"], rows, MOST_CAUSES, "Changes")
}
