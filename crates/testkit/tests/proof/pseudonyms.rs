//! Pseudonyms leave no name behind, and change no answer.

use grantmap_engine::{Engine, PrincipalType};
use grantmap_import::{Input, Options, import};
use grantmap_review::Pseudonyms;

use crate::{Answers, answers, imported, saved};

#[test]
fn the_demo_keeps_every_answer_and_no_name() {
    let files = grantmap_demo::files().into_iter().map(|(name, bytes)| Input::from_bytes(name, bytes));
    let mut demo = import(files, &Options::default()).unwrap();
    let mut pseudonyms = Pseudonyms::new("key");
    let hidden = Engine::new(pseudonyms.hide_snapshot(demo.snapshot.clone(), &mut demo.rosters));
    let real = Engine::new(demo.snapshot);

    let text = (String::from_utf8(saved(hidden.snapshot())).unwrap() + &format!("{:?}", demo.rosters)).to_lowercase();
    for user in real.principal_ids().map(|id| real.principal_ref(id)).filter(|it| it.kind == PrincipalType::User) {
        let words = user.display_name.to_lowercase();
        for name in [&user.name, &words, &words.replace(' ', "_"), &words.replace(' ', ".")] {
            assert!(!text.contains(name), "{name}");
        }
        assert_eq!(pseudonyms.reveal(&Pseudonyms::new("key").hide(&user.name)), user.name);
    }
    let reworded = answers(&real).into_iter().map(|((who, on, action, route), verdict)| {
        ((pseudonyms.hide(&who), pseudonyms.hide(&on), action, route), verdict)
    });
    assert!(reworded.collect::<Answers>() == answers(&hidden));
}

#[test]
fn names_go_wherever_they_stand_and_other_text_stays() {
    let users = "user_name,display_name\nana.silva@example.com,Ana Silva\nyui@example.com,田中 結衣\nroot,Operator\n\
        jsmith@example.com,John Smith\nez@example.com,Émile Zola\nmax@example.com,Max Roy\n\
        account.users@example.com,\nde@example.com,Data Eng\n";
    let mut pseudonyms = Pseudonyms::new("key");
    pseudonyms.hide_snapshot(
        imported([("users.csv", users.into()), ("members.csv", "group,member\ndata_eng,root".into())]).unwrap(),
        &mut [],
    );
    let ana = pseudonyms.hide("Ana Silva");
    let handle = ana.to_lowercase().replace(' ', ".");
    assert_eq!(pseudonyms.hide("/Users/ANA.SILVA@example.com/x"), format!("/Users/{handle}@example.com/x"));
    assert_eq!(pseudonyms.hide("scratch.ana_silva_tmp"), format!("scratch.{}_tmp", handle.replace('.', "_")));
    assert_eq!(pseudonyms.hide(&format!("{handle}@example.com")), format!("{handle}@example.com"));
    for (text, name) in [
        ("田中結衣さんのクラスタ", "田中"),
        ("current_user() = 'root'", "root"),
        ("ask o'neil@example.org.", "neil"),
        ("Operator", "Operator"),
        ("asked by Silva, Ana", "Silva"),
        ("dev.jsmith", "smith"),
        ("dev.anasilva", "silva"),
        ("dev.emile_zola", "zola"),
    ] {
        assert!(!pseudonyms.hide(text).contains(name), "{text}");
    }
    for text in [
        "abfss://raw@lake.dfs.core.windows.net/x",
        "LIKE '%@example.com'",
        "diana silvan",
        "rooted",
        "Operator notes",
        "max(x)",
        "account users",
        "is_member('data_eng')",
    ] {
        assert_eq!(pseudonyms.hide(text), text);
    }
    assert_ne!(pseudonyms.hide("ana_silva"), pseudonyms.hide("silva_ana"));
    assert_ne!(Pseudonyms::new("another").hide("ana.silva@example.com"), format!("{handle}@example.com"));
}
