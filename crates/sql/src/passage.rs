//! How much of a value is left after an expression.

/// The forms of value on which an expression that cuts text is tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Email,
    NationalId,
    Card,
    Phone,
    Text,
}

pub(crate) const FORMS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kept {
    /// At most a few characters from either end.
    Little,
    Unclear,
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Passage {
    /// The value itself, apart from letter case, padding and type.
    Same,
    /// All of it, in another shape: joined, encoded, collected.
    Changed,
    /// Cut or overwritten. What is kept depends on the value's [`Form`].
    Cut([Kept; FORMS]),
    /// Hashed, measured or compared.
    Hidden,
    /// Only counted.
    Counted,
    Unknown,
}

impl Passage {
    /// This step and then the next.
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        let each = |kept: [Kept; FORMS], all: Kept| Self::Cut(kept.map(|it| if it == Kept::All { all } else { it }));
        match (self, next) {
            (Self::Counted, _) | (_, Self::Counted) => Self::Counted,
            (Self::Same, only) | (only, Self::Same) => only,
            (Self::Hidden, _) | (Self::Changed, Self::Hidden) => Self::Hidden,
            (Self::Changed | Self::Cut(_), Self::Changed) => self,
            // Hashing a short piece hides nothing, so only a whole value gains by it.
            (Self::Cut(kept), Self::Hidden) => each(kept, Kept::Little),
            (Self::Cut(kept), _) => each(kept, Kept::Unclear),
            // A cut was tried on the plain value, and says nothing about a rearranged one.
            (Self::Changed | Self::Unknown, _) => Self::Unknown,
        }
    }

    /// What is left of a value of this form. With no form, every form must agree.
    pub fn kept(self, form: Option<Form>) -> Kept {
        match (self, form) {
            (Self::Same | Self::Changed, _) => Kept::All,
            (Self::Hidden | Self::Counted, _) => Kept::Little,
            (Self::Cut(kept), Some(form)) => kept[form as usize],
            (Self::Cut(kept), None) if kept == [kept[0]; FORMS] => kept[0],
            (Self::Cut(_) | Self::Unknown, _) => Kept::Unclear,
        }
    }
}
