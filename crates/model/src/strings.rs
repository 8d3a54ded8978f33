//! Interned text: facts hold a [`Sym`], and each distinct string is stored once.

use std::{
    borrow::Cow,
    fmt,
    hash::{BuildHasher, Hasher},
    ops::Index,
};

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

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

/// `lasso` and `string-interner` take a third to a half longer over the cells of a column list.
#[derive(Clone, Debug)]
pub struct Strings {
    text: String,
    /// Where each string starts in `text`, and then where the last one ends.
    bounds: Vec<usize>,
    /// With its hash beside each symbol, neither growing nor a near miss has to fetch a string from memory.
    index: HashTable<(Sym, u32)>,
    hasher: RandomState,
}

impl Default for Strings {
    fn default() -> Self {
        Self { text: String::new(), bounds: vec![0, 0], index: HashTable::new(), hasher: RandomState::default() }
    }
}

impl Strings {
    #[inline]
    pub fn intern(&mut self, text: &str) -> Sym {
        if text.is_empty() {
            return Sym::EMPTY;
        }
        let hash = self.hash(text);
        self.look_up(text, hash).unwrap_or_else(|| self.add(text, hash))
    }

    pub fn find(&self, text: &str) -> Option<Sym> {
        if text.is_empty() { Some(Sym::EMPTY) } else { self.look_up(text, self.hash(text)) }
    }

    /// Whether the symbol stands for this text.
    #[inline(always)]
    pub fn is(&self, sym: Sym, text: &str) -> bool {
        same_bytes(&self.text.as_bytes()[self.bounds[sym.index()]..self.bounds[sym.index() + 1]], text.as_bytes())
    }

    pub fn count(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn iter(&self) -> impl Iterator<Item = (Sym, &str)> {
        (0..self.count() as u32).map(|index| (Sym(index), &self[Sym(index)]))
    }

    #[inline]
    fn hash(&self, text: &str) -> u32 {
        let mut hasher = self.hasher.build_hasher();
        hasher.write(text.as_bytes());
        hasher.finish() as u32
    }

    #[inline(always)]
    fn look_up(&self, text: &str, hash: u32) -> Option<Sym> {
        self.index.find(widen(hash), |&(sym, known)| known == hash && self.is(sym, text)).map(|&(sym, _)| sym)
    }

    fn add(&mut self, text: &str, hash: u32) -> Sym {
        let sym = Sym(self.count() as u32);
        self.text.push_str(text);
        self.bounds.push(self.text.len());
        self.index.insert_unique(widen(hash), (sym, hash), |&(_, hash)| widen(hash));
        sym
    }
}

/// The table takes bits from both ends of a hash.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

/// Names are short, and `==` calls `memcmp`, which WebAssembly runs a byte at a time.
#[inline(always)]
fn same_bytes(a: &[u8], b: &[u8]) -> bool {
    fn same_ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        a.first_chunk::<N>() == b.first_chunk() && a.last_chunk::<N>() == b.last_chunk()
    }
    a.len() == b.len()
        && match a.len() {
            0..4 => a.iter().zip(b).all(|(a, b)| a == b),
            4..8 => same_ends::<4>(a, b),
            8..=16 => same_ends::<8>(a, b),
            _ => same_ends::<8>(a, b) && a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0).all(|(a, b)| a == b),
        }
}

impl Index<Sym> for Strings {
    type Output = str;

    #[inline]
    fn index(&self, sym: Sym) -> &str {
        match self.bounds.get(sym.index()..) {
            Some(&[start, end, ..]) => &self.text[start..end],
            _ => "",
        }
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
