//! The address of a view, as it stands in the URL fragment: `#/matrix?rows=groups`.

use std::{collections::BTreeMap, fmt};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Address {
    pub page: String,
    params: BTreeMap<String, String>,
}

impl Address {
    pub fn to(page: &str) -> Self {
        Self { page: page.to_owned(), params: BTreeMap::new() }
    }

    pub fn parse(fragment: &str) -> Self {
        let fragment = fragment.trim_start_matches(['#', '/']);
        let (page, query) = fragment.split_once('?').unwrap_or((fragment, ""));
        Self { page: page.to_owned(), params: form_urlencoded::parse(query.as_bytes()).into_owned().collect() }
    }

    /// Empty if the parameter is absent.
    pub fn get(&self, key: &str) -> &str {
        self.params.get(key).map_or("", String::as_str)
    }

    pub fn params(&self) -> impl Iterator<Item = (&str, &str)> {
        self.params.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// An empty value removes the parameter.
    #[must_use]
    pub fn with(mut self, key: &str, value: &str) -> Self {
        if value.is_empty() {
            self.params.remove(key);
        } else {
            self.params.insert(key.to_owned(), value.to_owned());
        }
        self
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.params).finish();
        write!(formatter, "#/{}{}{query}", self.page, if query.is_empty() { "" } else { "?" })
    }
}
