#![cfg(test)]

mod contents;
mod verifying;

use std::{
    collections::BTreeMap,
    io::{Cursor, Read},
};

use calamine::{Reader, Xlsx};
use grantmap_engine::Engine;
use grantmap_import::{Input, Options, Roster, import};
use grantmap_pack::{InputFile, Naming, Order, Pack, Statement, Verification, file, verify};
use grantmap_review::{AssignBy, Campaign, Choice, Context, ItemFilter, Plan, Review, Scope, Staff, Stamp, Step};

type Record = BTreeMap<String, String>;

struct Estate {
    inputs: Vec<Input>,
    engine: Engine,
    rosters: Vec<Roster>,
    earlier: Option<Engine>,
    policy: Option<&'static str>,
    review: Option<Review>,
}

impl Estate {
    fn of(files: Vec<(&str, Vec<u8>)>) -> Self {
        let inputs: Vec<_> = files.into_iter().map(|(name, bytes)| Input::from_bytes(name, bytes)).collect();
        let imported = import(inputs.clone(), &Options::default()).unwrap();
        Self {
            inputs,
            engine: Engine::new(imported.snapshot),
            rosters: imported.rosters,
            earlier: None,
            policy: None,
            review: None,
        }
    }

    /// With its previous quarter, its policy, and a signed review that keeps everything.
    fn demo() -> Self {
        let mut demo = Self::of(grantmap_demo::files());
        let stamp =
            |id: &str| Stamp { id: id.to_owned(), by: "An Auditor".to_owned(), at: format!("2027-01-02T09:00:0{id}Z") };
        let plan = Plan { name: "Fourth quarter".to_owned(), scope: Scope::default(), assign_by: AssignBy::Owner };
        let mut campaign = Campaign::start(
            Context { engine: &demo.engine, earlier: None, staff: &Staff::default() },
            plan,
            stamp("1"),
        );
        let items = campaign.matching(&demo.engine, &ItemFilter::default());
        let reason = "Needed, unlike finance.ledger.bank_accounts".to_owned();
        campaign
            .take(
                &demo.engine,
                stamp("2"),
                Step::Decide { choice: Choice::Keep, reason, ticket: String::new() },
                &items,
            )
            .unwrap();
        campaign.take(&demo.engine, stamp("3"), Step::SignOff, &[]).unwrap();
        demo.review = Some(campaign.review().clone());
        Self {
            earlier: Some(Self::of(grantmap_demo::previous_quarter()).engine),
            policy: Some(grantmap_demo::POLICY),
            ..demo
        }
    }

    fn pack(&mut self, scope: &[&str], naming: Naming) -> Pack {
        let order = Order {
            engine: &mut self.engine,
            earlier: self.earlier.as_ref(),
            policy: self.policy,
            review: self.review.as_ref(),
            rosters: &self.rosters,
            date_order: None,
            scope: &scope.iter().map(|&name| name.to_owned()).collect::<Vec<_>>(),
            naming,
            inputs: InputFile::all(&self.inputs).unwrap(),
            statement: Statement::of(grantmap_demo::COLLECTED_BY),
            made_at: "2027-01-04T12:00:00.5+01:00",
        };
        order.make(|_| Some("")).unwrap()
    }
}

fn bytes<'a>(pack: &'a Pack, name: &str) -> &'a [u8] {
    &pack.files.iter().find(|file| file.0 == name).unwrap().1
}

fn checked(pack: &Pack) -> Verification {
    let inputs: Vec<_> =
        pack.files.iter().map(|(name, bytes)| Input::from_bytes(format!("sent/{name}"), bytes.clone())).collect();
    verify(&inputs, None).unwrap()
}

fn workbook(pack: &Pack) -> Xlsx<Cursor<&[u8]>> {
    Xlsx::new(Cursor::new(bytes(pack, file::WORKBOOK))).unwrap()
}

fn sheet(pack: &Pack, name: &str) -> Vec<Record> {
    let cells = workbook(pack).worksheet_range(name).unwrap();
    let header = cells.headers().unwrap();
    cells.rows().skip(1).map(|row| header.iter().cloned().zip(row.iter().map(ToString::to_string)).collect()).collect()
}

fn summary(pack: &Pack, item: &str) -> String {
    sheet(pack, "Summary").into_iter().find(|row| row["item"] == item).unwrap()["value"].clone()
}

/// All that the bytes say, through every zip, gzip and base64.
fn decoded(bytes: &[u8]) -> String {
    let unpacked = |mut reader: Box<dyn Read + '_>| {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).unwrap();
        decoded(&bytes)
    };
    match bytes {
        [0x1f, 0x8b, ..] => unpacked(Box::new(flate2::read::GzDecoder::new(bytes))),
        [b'P', b'K', ..] => {
            let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
            (0..zip.len()).map(|at| unpacked(Box::new(zip.by_index(at).unwrap()))).collect()
        }
        _ => {
            let line = |line: &str| match line
                .strip_prefix("<script type=\"application/octet-stream\"")
                .and_then(|it| it.split(['>', '<']).nth(1))
            {
                Some(text) => decoded(&base64::Engine::decode(&base64::prelude::BASE64_STANDARD, text).unwrap()),
                None => format!("{line}\n"),
            };
            str::from_utf8(bytes).unwrap().lines().map(line).collect()
        }
    }
}
