//! Sentences in which names stay apart from the words around them, so that a page can link them.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{ObjectRef, PrincipalRef};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Span {
    Text(String),
    Principal(PrincipalRef),
    Object(ObjectRef),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Phrase(pub Vec<Span>);

/// Joins words, names and other phrases.
macro_rules! phrase {
    ($($part:expr),* $(,)?) => {
        $crate::Phrase::default()$(.then($part))*
    };
}

impl Phrase {
    /// For the start of a sentence. A name keeps its own case.
    #[must_use]
    pub fn capitalised(mut self) -> Self {
        if let Some(Span::Text(text)) = self.0.first_mut() {
            text.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        }
        self
    }

    #[must_use]
    pub fn then(mut self, part: impl Into<Self>) -> Self {
        self.0.extend(part.into().0);
        self
    }
}

impl From<String> for Phrase {
    fn from(text: String) -> Self {
        Self(vec![Span::Text(text)])
    }
}

impl From<&str> for Phrase {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<PrincipalRef> for Phrase {
    fn from(principal: PrincipalRef) -> Self {
        Self(vec![Span::Principal(principal)])
    }
}

impl From<ObjectRef> for Phrase {
    fn from(object: ObjectRef) -> Self {
        Self(vec![Span::Object(object)])
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|span| match span {
            Span::Text(text) => formatter.write_str(text),
            Span::Principal(principal) => formatter.write_str(&principal.name),
            Span::Object(object) => formatter.write_str(&object.name),
        })
    }
}
