//! Finds a workspace and a way to sign in to it, as the Databricks SDKs do.

use std::{collections::HashMap, env, net::IpAddr, path::PathBuf};

use anyhow::{Context, anyhow, bail, ensure};
use clap::Args;
use grantmap_collect::Workspace;
use ini::{Ini, ParseOption};
use reqwest::Url;

use super::sign_in::Method;

#[derive(Args)]
pub struct Profiles {
    /// A profile of ~/.databrickscfg; repeat it for several workspaces [default: the DATABRICKS_* variables]
    #[arg(long = "profile", short = 'p', value_name = "NAME")]
    names: Vec<String>,
}

pub struct Profile {
    pub workspace: Workspace,
    /// For a host that several workspaces share.
    pub workspace_id: Option<String>,
    pub method: Method,
}

type Settings = HashMap<String, String>;

const KEYS: [&str; 8] =
    ["host", "token", "client_id", "client_secret", "account_id", "workspace_id", "warehouse_id", "auth_type"];

fn variable(key: &str) -> Option<String> {
    env::var(format!("DATABRICKS_{}", key.to_uppercase())).ok().filter(|value| !value.is_empty())
}

impl Profiles {
    /// None unless an option or a variable names one: a file alone does not open a proxy.
    pub fn asked_for(&self) -> anyhow::Result<Vec<Profile>> {
        let is_named = !self.names.is_empty() || variable("host").or(variable("config_profile")).is_some();
        if is_named { self.or_default() } else { Ok(Vec::new()) }
    }

    pub fn or_default(&self) -> anyhow::Result<Vec<Profile>> {
        if self.names.is_empty() {
            return Ok(vec![from_environment()?]);
        }
        // The variables are left out: one workspace's token must never go to another's host.
        let file = read_file()?;
        let mut profiles: Vec<Profile> = Vec::new();
        for name in &self.names {
            let profile = Profile::new(Some(name), section(&file, name)?)?;
            ensure!(
                profiles.iter().all(|it| it.workspace.name != profile.workspace.name),
                "the profile {name} is given twice"
            );
            profiles.push(profile);
        }
        Ok(profiles)
    }
}

fn from_environment() -> anyhow::Result<Profile> {
    let given: Settings = KEYS.iter().filter_map(|&key| Some((key.to_owned(), variable(key)?))).collect();
    let named = variable("config_profile");
    if named.is_none() && ["host", "token", "client_id"].iter().any(|&key| given.contains_key(key)) {
        return Profile::new(None, given);
    }
    let file = read_file()?;
    let name = named.as_deref().or(file.get_from(Some("__settings__"), "default_profile")).unwrap_or("DEFAULT");
    let mut settings = section(&file, name)?;
    settings.extend(given);
    Profile::new(Some(name), settings)
}

fn read_file() -> anyhow::Result<Ini> {
    let home = env::home_dir().unwrap_or_default();
    let path = variable("config_file").unwrap_or("~/.databrickscfg".to_owned());
    let path = path.strip_prefix("~/").map_or(PathBuf::from(&path), |rest| home.join(rest));
    let as_typed = ParseOption { enabled_quote: false, enabled_escape: false, ..ParseOption::default() };
    Ini::load_from_file_opt(&path, as_typed).map_err(|error| match error {
        ini::Error::Io(error) => anyhow!(
            "cannot read {}: {error}\nSign in with `databricks auth login`, or set DATABRICKS_HOST and DATABRICKS_TOKEN.",
            path.display()
        ),
        ini::Error::Parse(error) => anyhow!("{} is not a list of profiles: see line {}", path.display(), error.line),
    })
}

fn section(file: &Ini, name: &str) -> anyhow::Result<Settings> {
    let Some(section) = file.section(Some(name)).filter(|_| name != "__settings__") else {
        let known: Vec<_> = file.sections().flatten().filter(|&known| known != "__settings__").collect();
        bail!("there is no profile {name}; the profiles are: {}", known.join(", "));
    };
    Ok(section
        .iter()
        .filter(|(_, value)| !value.is_empty())
        .map(|(key, value)| (key.to_lowercase(), value.to_owned()))
        .collect())
}

pub fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

impl Profile {
    pub fn with_token(name: &str, host: &str, token: &str) -> anyhow::Result<Self> {
        Self::new(
            Some(name),
            [("host", host), ("token", token)].map(|(key, value)| (key.to_owned(), value.to_owned())).into(),
        )
    }

    fn new(name: Option<&str>, mut settings: Settings) -> anyhow::Result<Self> {
        let mut take = |key: &str| settings.remove(key);
        let typed = take("host").context("no workspace is named: set DATABRICKS_HOST, or `host` in the profile")?;
        let url = Url::parse(&if typed.contains("://") { typed } else { format!("https://{typed}") })
            .context("the host is not an address")?;
        let (host, host_name) = (url.origin().ascii_serialization(), url.host_str().unwrap_or_default());
        ensure!(
            url.scheme() == "https" || (url.scheme() == "http" && is_loopback(&url)),
            "{host_name} must be reached by https"
        );
        ensure!(!host_name.starts_with("accounts."), "{host_name} is an account; name one of its workspaces");

        let client = take("client_id").zip(take("client_secret"));
        let method = match (take("auth_type").as_deref(), take("token"), client) {
            (None, Some(_), Some(_)) => {
                bail!("both a token and a client secret are set; choose with auth_type = pat or oauth-m2m")
            }
            (None | Some("pat"), Some(token), _) => Method::Token(token),
            (None | Some("oauth-m2m"), _, Some((id, secret))) => Method::Client { id, secret },
            (None | Some("databricks-cli"), ..) => Method::Cli {
                program: variable("cli_path").unwrap_or("databricks".to_owned()),
                choice: name.map_or(["--host", &host], |name| ["--profile", name]).map(str::to_owned),
            },
            (Some(other), ..) => {
                bail!(
                    "cannot sign in by {other}: use pat with a token, oauth-m2m with a client id and secret, or databricks-cli"
                )
            }
        };
        let label = name.filter(|&name| name != "DEFAULT").unwrap_or(if is_loopback(&url) {
            "local"
        } else {
            host_name.split('.').next().unwrap_or_default()
        });
        let name = label.to_lowercase().replace(|char: char| !char.is_alphanumeric() && char != '_', "-");
        let workspace = Workspace { name, host, account_id: take("account_id"), warehouse_id: take("warehouse_id") };
        Ok(Self { workspace, workspace_id: take("workspace_id"), method })
    }
}
