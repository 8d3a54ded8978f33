use grantmap_bundle::{Error, SITE_FILES, single_file};

fn site(name: &str) -> Option<String> {
    SITE_FILES.contains(&name).then(|| "abc".to_owned())
}

#[test]
fn the_policy_names_the_script_by_its_hash() {
    let html = single_file(site, &[]).unwrap();
    assert!(html.contains("script-src 'sha256-ungWv48Bz+pBQUDeXa4iI7ADYaOWF3qctBD/YfIAFa0=' 'wasm-unsafe-eval';"));
    assert!(html.contains(r#"data-site="page.js">abc</script>"#));
}

#[test]
fn embedded_names_and_bytes_add_no_markup() {
    let hostile = "\"></script><!--<script>alert(1)</script>";
    let [plain, marked] = ["a", hostile].map(|text| single_file(site, &[(text, text.as_bytes())]).unwrap());
    let marks = |html: &str| html.matches(['<', '>', '"']).collect::<String>();
    assert_eq!(marks(&marked), marks(&plain));
    assert!(plain.contains(r#"data-embedded="a">YQ==</script>"#));
}

#[test]
fn a_missing_site_file_is_named() {
    for missing in SITE_FILES {
        assert_eq!(single_file(|name| site(name).filter(|_| name != *missing), &[]), Err(Error::Missing(missing)));
    }
}

#[test]
fn a_script_that_would_end_its_element_is_refused() {
    let site = |name: &str| Some(if name == "page.js" { "'</SCRIPT>'" } else { "" });
    assert_eq!(single_file(site, &[]), Err(Error::NotInlinable("page.js")));
}
