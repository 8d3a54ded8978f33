//! The graphs' pictures can be read, and say what the answers say.

use std::assert_matches;

use grantmap_engine::{
    Action, Engine, Filter, Verdict,
    picture::{Centre, Ink, Picture, Subject},
};

use crate::{
    agreement::Finding,
    laws::{engine, on_random_estates},
};

fn is_tidy(picture: &Picture) -> Finding {
    for (at, card) in picture.cards.iter().enumerate() {
        let own = card.frame;
        if !(own.x > 0.0 && own.y > 0.0 && own.x + own.width < picture.width && own.y + own.height < picture.height) {
            return Err(format!("{} is outside the picture", card.key));
        }
        let apart =
            |start: f64, size: f64, other: f64, other_size: f64| start + size < other || other + other_size < start;
        for other in &picture.cards[..at] {
            let theirs = other.frame;
            if !apart(own.x, own.width, theirs.x, theirs.width) && !apart(own.y, own.height, theirs.y, theirs.height) {
                return Err(format!("{} covers {}", card.key, other.key));
            }
        }
    }
    // Each L of a path is a level stretch through a column, at the height of the point that follows it.
    for wire in &picture.wires {
        for stretch in wire.path.split('L').skip(1) {
            let point: Vec<f64> = stretch.split(['C', ' ']).take(2).map(|number| number.parse().unwrap()).collect();
            let is_crossed = |card: &&grantmap_engine::picture::Card| {
                let frame = card.frame;
                (frame.x..=frame.x + frame.width).contains(&point[0])
                    && (frame.y..frame.y + frame.height).contains(&point[1])
            };
            if let Some(card) = picture.cards.iter().find(is_crossed) {
                return Err(format!("a wire passes behind {}", card.key));
            }
        }
    }
    Ok(())
}

/// Whether wires of these inks lead from the first card to the second.
fn leads(picture: &Picture, [from, to]: [String; 2], inks: &[Ink]) -> bool {
    let place = |key: &str| picture.cards.iter().position(|card| card.key == key).unwrap();
    let mut reached = vec![place(&from)];
    while let Some(wire) = picture
        .wires
        .iter()
        .find(|wire| inks.contains(&wire.ink) && reached.contains(&wire.from.card) && !reached.contains(&wire.to.card))
    {
        reached.push(wire.to.card);
    }
    reached.contains(&place(&to))
}

fn with_all_open(draw: impl Fn(&[String]) -> Picture) -> Picture {
    let closed = draw(&[]);
    let handles = closed.cards.iter().flat_map(|card| &card.handles).filter(|handle| !handle.is_shown);
    draw(&handles.map(|handle| handle.key.clone()).collect::<Vec<_>>())
}

fn cells_agree(engine: &Engine) -> Finding {
    for answer in engine.access(&Filter::default()).step_by(7) {
        let picture = engine.access_picture(Centre::Cell(answer.principal, answer.object), answer.action, &[]);
        let ends = [format!("p{}", answer.principal.0), format!("o{}", answer.object.0)];
        let is_shown = match answer.verdict {
            Verdict::Allowed => leads(&picture, ends, &[Ink::Allowed, Ink::Detour]),
            Verdict::Blocked => {
                picture.cards.iter().flat_map(|card| &card.notes).any(|note| note.text.starts_with("Stops here"))
            }
            Verdict::Unknown => picture.wires.iter().any(|wire| wire.ink == Ink::Unknown),
        };
        if !is_shown {
            return Err(format!("{:?} is not in {picture:#?}", engine.describe(answer)).chars().take(400).collect());
        }
        is_tidy(&picture)?;
    }
    Ok(())
}

#[test]
fn a_cells_picture_shows_its_verdicts() {
    on_random_estates(12, |sentences| cells_agree(&engine(sentences)));
}

#[test]
fn no_card_is_covered_or_crossed() {
    on_random_estates(6, |sentences| {
        let engine = engine(sentences);
        let centres =
            engine.principal_ids().map(Centre::Principal).chain(engine.snapshot().object_ids().map(Centre::Object));
        centres.step_by(3).try_for_each(|centre| {
            is_tidy(&with_all_open(|opened| engine.access_picture(centre, Action::Read, opened)))
        })
    });
}

#[test]
fn a_big_group_folds_and_opens_in_batches_up_to_a_limit() {
    let mut sentences: Vec<String> = (0..5000).map(|at| format!("u{at}@example.com is in staff")).collect();
    sentences.extend(["ana owns c.s.t", "grant ALL_PRIVILEGES on c to staff"].map(str::to_owned));
    let engine = engine(&sentences);
    let (table, staff) = (engine.find_object("c.s.t").unwrap(), engine.find_principal("staff").unwrap().0);
    let draw = |batches: usize| {
        let opened = [vec![format!("p{staff}l")], vec![format!("of{staff}"); batches]].concat();
        let picture = engine.access_picture(Centre::Object(table), Action::Read, &opened);
        assert_eq!(picture, engine.access_picture(Centre::Object(table), Action::Read, &opened));
        let fold = picture.cards.iter().find(|card| card.subject == Subject::Fold && card.subtitle == "members");
        (fold.unwrap().title.clone(), picture.is_full, picture.cards.len())
    };
    assert_eq!([draw(0).0, draw(1).0], ["and 4,994 more", "and 4,974 more"]);
    assert_matches!(draw(1000), (_, true, 250..260));
}
