//! Interned text: facts hold a [`Sym`], and each distinct string is stored once.

use std::{borrow::Cow, fmt, ops::Index};

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use string_interner::{StringInterner, Symbol, backend::StringBackend};

/// A position in the snapshot's list of strings. 0 is the empty string, which also stands for "not recorded".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Sym(u32);

impl Sym {
    pub const EMPTY: Self = Self(0);

    pub fn is_empty(&self) -> bool {
        *self == Self::EMPTY
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Symbol for Sym {
    fn try_from_usize(index: usize) -> Option<Self> {
        u32::try_from(index).ok().map(Self)
    }

    fn to_usize(self) -> usize {
        self.index()
    }
}

#[derive(Clone, Debug)]
pub struct Strings(StringInterner<StringBackend<Sym>, foldhash::fast::RandomState>);

impl Default for Strings {
    fn default() -> Self {
        let mut interner = StringInterner::new();
        interner.get_or_intern("");
        Self(interner)
    }
}

impl Strings {
    #[inline]
    pub fn intern(&mut self, text: &str) -> Sym {
        if text.is_empty() { Sym::EMPTY } else { self.0.get_or_intern(text) }
    }

    pub fn find(&self, text: &str) -> Option<Sym> {
        self.0.get(text)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Sym, &str)> {
        self.0.iter()
    }
}

impl Index<Sym> for Strings {
    type Output = str;

    #[inline]
    fn index(&self, sym: Sym) -> &str {
        self.0.resolve(sym).unwrap_or_default()
    }
}

impl Serialize for Strings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter().map(|(_, text)| text))
    }
}

impl<'de> Deserialize<'de> for Strings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(StringsVisitor)
    }
}

struct StringsVisitor;

#[derive(Deserialize)]
struct Borrowed<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> de::Visitor<'de> for StringsVisitor {
    type Value = Strings;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list of distinct strings that starts with the empty string")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<Strings, A::Error> {
        let mut strings = Strings::default();
        let mut position = 0;
        while let Some(Borrowed(text)) = items.next_element()? {
            if strings.intern(&text).index() != position {
                return Err(de::Error::invalid_value(de::Unexpected::Str(&text), &self));
            }
            position += 1;
        }
        Ok(strings)
    }
}
