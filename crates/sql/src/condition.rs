//! What a SQL condition asks about its reader (UC-53).

use std::{ops::Not, sync::Arc};

use grantmap_model::ObjectId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TestKind {
    /// `is_account_group_member`
    AccountGroup,
    /// `is_member`
    WorkspaceGroup,
    /// `current_user() = '…'`
    Login,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ReaderTest {
    pub kind: TestKind,
    pub name: String,
    /// The outermost function through which it was reached.
    pub function: Option<ObjectId>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Condition {
    #[default]
    Always,
    Never,
    /// It depends on the row and not on the reader.
    Data,
    /// It depends on the reader in a way that cannot be worked out.
    Unknown,
    Test(Arc<ReaderTest>),
    Not(Arc<Self>),
    /// Both parts, and the size of the whole.
    And(Arc<(Self, Self, usize)>),
}

/// A condition's value for one reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holds {
    Never,
    Unknown,
    ForSomeRows,
    Always,
}

/// Shared parts could otherwise double a condition at each step.
const MAX_SIZE: usize = 400;

impl Condition {
    pub(crate) fn constant(value: bool) -> Self {
        if value { Self::Always } else { Self::Never }
    }

    #[must_use]
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Never, _) | (_, Self::Never) => Self::Never,
            (Self::Always, only) | (only, Self::Always) => only,
            (left, right) if left == right => left,
            (left, right) => match left.size() + right.size() + 1 {
                size @ ..MAX_SIZE => Self::And(Arc::new((left, right, size))),
                _ => Self::Unknown,
            },
        }
    }

    #[must_use]
    pub fn or(self, other: Self) -> Self {
        !(!self).and(!other)
    }

    fn size(&self) -> usize {
        match self {
            Self::Not(inner) => inner.size(),
            Self::And(parts) => parts.2,
            _ => 1,
        }
    }

    pub fn depends_on_reader(&self) -> bool {
        !matches!(self, Self::Always | Self::Never | Self::Data)
    }

    /// `passes` says whether the reader passes a test, or `None` if that is not known.
    pub fn holds(&self, passes: &dyn Fn(&ReaderTest) -> Option<bool>) -> Holds {
        match self.outcomes(passes) {
            [Can::No, _] => Holds::Never,
            [_, Can::No] => Holds::Always,
            [Can::Yes, _] => Holds::ForSomeRows,
            [Can::Maybe, _] => Holds::Unknown,
        }
    }

    /// Whether it can be true, and whether it can be false.
    fn outcomes(&self, passes: &dyn Fn(&ReaderTest) -> Option<bool>) -> [Can; 2] {
        match self {
            Self::Always => [Can::Yes, Can::No],
            Self::Never => [Can::No, Can::Yes],
            Self::Data => [Can::Yes; 2],
            Self::Unknown => [Can::Maybe; 2],
            Self::Test(test) => passes(test).map_or(Self::Unknown, Self::constant).outcomes(passes),
            Self::Not(inner) => {
                let [can_hold, can_fail] = inner.outcomes(passes);
                [can_fail, can_hold]
            }
            Self::And(parts) => {
                let (left, right) = (parts.0.outcomes(passes), parts.1.outcomes(passes));
                [left[0].min(right[0]), left[1].max(right[1])]
            }
        }
    }

    /// Visits each test, with whether passing it helps the condition to hold.
    pub fn each_test<'a>(&'a self, visit: &mut dyn FnMut(&'a ReaderTest, bool)) {
        match self {
            Self::Test(test) => visit(test, true),
            Self::Not(inner) => inner.each_test(&mut |test, helps| visit(test, !helps)),
            Self::And(parts) => [&parts.0, &parts.1].into_iter().for_each(|part| part.each_test(visit)),
            _ => {}
        }
    }
}

impl Not for Condition {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Always => Self::Never,
            Self::Never => Self::Always,
            Self::Data | Self::Unknown => self,
            Self::Not(inner) => Arc::unwrap_or_clone(inner),
            Self::Test(_) | Self::And(_) => Self::Not(Arc::new(self)),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Can {
    No,
    Maybe,
    Yes,
}
