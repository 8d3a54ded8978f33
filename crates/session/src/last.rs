//! A cache of one value.

use std::{cell::RefCell, rc::Rc};

use crate::Refusal;

/// The last value made, and what it was made from.
pub(crate) struct Last<K, V>(RefCell<Option<(K, Rc<V>)>>);

impl<K, V> Default for Last<K, V> {
    fn default() -> Self {
        Self(RefCell::new(None))
    }
}

impl<K: Clone + PartialEq, V> Last<K, V> {
    pub fn get(&self, key: &K, make: impl FnOnce() -> Result<V, Refusal>) -> Result<Rc<V>, Refusal> {
        let value = match self.0.take().filter(|(known, _)| known == key) {
            Some((_, value)) => value,
            None => Rc::new(make()?),
        };
        self.0.replace(Some((key.clone(), value.clone())));
        Ok(value)
    }
}
