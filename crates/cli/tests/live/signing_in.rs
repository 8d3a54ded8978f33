use grantmap_stand_in::{CLIENT_ID, CLIENT_SECRET};

use super::*;

#[test]
fn variables_come_before_the_file_and_a_named_profile_before_both() {
    let (filed, given) = (serve(SHOP, Settings::default()), serve(SHOP, Settings::default()));
    let home = Home::new(&[("DEFAULT", &filed), ("prod", &filed)]);
    let host = format!("{}/?o=1#job/2", given.host());
    let variables = [("DATABRICKS_HOST", &*host), ("DATABRICKS_TOKEN", TOKEN)];
    for (options, is_given) in [("", true), ("--profile prod", false)] {
        assert_eq!(home.attempt(options, &variables).0, 0);
        assert_eq!([given.take_calls().is_empty(), filed.take_calls().is_empty()], [!is_given, is_given]);
    }
}

#[test]
fn the_default_profile_is_found_and_lends_nothing_to_others() {
    let stand_in = serve(SHOP, Settings::default());
    let host = stand_in.host();
    let text = format!(
        "; made up\r\n[DEFAULT]\r\ntoken = {TOKEN}\r\n[__settings__]\r\ndefault_profile = prod\r\n[prod]\r\nHost: {host}\r\nTOKEN={TOKEN}\r\n[bare]\r\nhost = {host}\r\n"
    );
    let home = Home::with_config(&text);
    assert_eq!(home.collect("").name, "prod");
    assert!(home.attempt("-p bare", &[("DATABRICKS_CLI_PATH", "./absent")]).1.contains("there is no token"));
    assert!(home.attempt("-p other", &[]).1.contains("the profiles are: DEFAULT, prod, bare"));
}

#[test]
fn a_client_renews_its_token_when_it_expires() {
    let stand_in = serve(SHOP, Settings { token_life: Some(30), ..Settings::default() });
    let config =
        |secret| format!("[DEFAULT]\nhost = {}\nclient_id = {CLIENT_ID}\nclient_secret = {secret}\n", stand_in.host());
    assert_same(&answers(Home::with_config(&config(CLIENT_SECRET)).collect("")), &answers(stand_in.snapshot()));
    assert!((2..6).contains(&stand_in.take_calls().iter().filter(|call| call.path == "/oidc/v1/token").count()));
    let (status, said) = Home::with_config(&config("mistyped-secret")).attempt("", &[]);
    assert!(status == 2 && said.contains("refused the client id") && !said.contains("mistyped"), "{said}");
}

#[cfg(unix)]
#[test]
fn the_databricks_cli_is_asked_once() {
    use std::os::unix::fs::PermissionsExt;
    let stand_in = serve(SHOP, Settings::default());
    let home = Home::with_config(&format!("[me]\nhost = {}\nauth_type = databricks-cli\n", stand_in.host()));
    let script = format!(
        "#!/bin/sh\necho \"$@\" >> asked\necho '{{\"access_token\": \"{TOKEN}\", \"expiry\": \"2999-01-01T01:00:00.5+01:00\"}}'\n"
    );
    fs::write(home.path("cli"), script).unwrap();
    fs::set_permissions(home.path("cli"), fs::Permissions::from_mode(0o700)).unwrap();
    let (status, said) = home.attempt("-p me", &[("DATABRICKS_CLI_PATH", "./cli")]);
    assert_eq!(status, 0, "{said}");
    assert_eq!(fs::read_to_string(home.path("asked")).unwrap(), "auth token --profile me\n");
}

/// The name is under `.invalid`, which never resolves; it is refused before any look-up.
#[test]
fn plain_http_is_refused_except_on_loopback() {
    let (status, said) = Home::with_config("[DEFAULT]\nhost = http://workspace.invalid\ntoken = t\n").attempt("", &[]);
    assert!(status == 2 && said.contains("must be reached by https"), "{said}");
}

#[test]
fn plain_http_works_on_a_machine_without_certificates() {
    let stand_in = serve(SHOP, Settings::default());
    let (status, said) = Home::of(&stand_in).attempt("", &[("SSL_CERT_FILE", "absent"), ("SSL_CERT_DIR", "absent")]);
    assert_eq!(status, 0, "{said}");
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = serve(SHOP, Settings::default());
    let stand_in =
        serve(SHOP, Settings { redirect_to: Some(format!("{}/login.html", elsewhere.host())), ..Settings::default() });
    let with_client =
        Home::with_config(&format!("[DEFAULT]\nhost = {}\nclient_id = a\nclient_secret = b\n", stand_in.host()));
    assert!(Home::of(&stand_in).attempt("", &[]).1.contains("redirects"));
    assert_eq!(with_client.attempt("", &[]).0, 2);
    assert!(elsewhere.take_calls().is_empty());
}

#[test]
fn a_result_link_gets_no_credential() {
    let storage = serve(SHOP, Settings::default());
    let stand_in = serve(SHOP, Settings { links_to: Some(storage.host().to_owned()), ..Settings::default() });
    // That stand-in has no such results, so REST makes up for them.
    assert_same(&answers(Home::of(&stand_in).collect("")), &answers(stand_in.snapshot()));
    let calls = storage.take_calls();
    assert!(!calls.is_empty() && calls.iter().all(|call| !call.had_credential));
}
