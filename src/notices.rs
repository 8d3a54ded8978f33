//! One message at the foot of the screen, for what went wrong or has just been done.

use std::time::Duration;

use leptos::prelude::*;

#[derive(Clone, PartialEq, Eq)]
pub enum Notice {
    /// Stays until it is dismissed.
    Problem {
        title: String,
        detail: String,
    },
    Done(String),
}

#[derive(Clone, Copy, Default)]
pub struct Notices(pub RwSignal<Option<Notice>>);

impl Notices {
    pub fn problem(self, title: &str, detail: impl ToString) {
        self.0.set(Some(Notice::Problem { title: title.to_owned(), detail: detail.to_string() }));
    }

    pub fn done(self, text: &str) {
        let notice = Some(Notice::Done(text.to_owned()));
        self.0.set(notice.clone());
        let expire = move || {
            if self.0.get_untracked() == notice {
                self.clear();
            }
        };
        set_timeout(expire, Duration::from_secs(5));
    }

    pub fn clear(self) {
        self.0.set(None);
    }
}
