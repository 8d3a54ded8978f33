//! Text that the page holds, such as an address or a note, with or without people's names.

use serde::{Deserialize, Serialize};

use crate::{Answer, Refusal, Session};

impl Session {
    /// The text as it may be shown.
    pub(crate) fn shown(&self, text: &str) -> String {
        self.pseudonyms.as_ref().map_or_else(|| text.to_owned(), |pseudonyms| pseudonyms.borrow_mut().hide(text))
    }

    pub(crate) fn refuse_under_pseudonyms(&self) -> Result<(), Refusal> {
        if self.pseudonyms.is_some() { Err(Refusal::Pseudonymous) } else { Ok(()) }
    }
}

/// Without pseudonyms, the texts come back as they are.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Reword {
    Hide(Vec<String>),
    Reveal(Vec<String>),
}

impl Answer for Reword {
    type Reply = Vec<String>;

    fn answer(self, session: &mut Session) -> Result<Vec<String>, Refusal> {
        Ok(match (self, &session.pseudonyms) {
            (Self::Hide(texts), _) => texts.iter().map(|text| session.shown(text)).collect(),
            (Self::Reveal(texts), Some(pseudonyms)) => {
                texts.iter().map(|text| pseudonyms.borrow().reveal(text)).collect()
            }
            (Self::Reveal(texts), None) => texts,
        })
    }
}
