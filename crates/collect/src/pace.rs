//! Holds calls to the rates that Databricks' own tools keep.

use std::collections::{BTreeMap, VecDeque};

use crate::Endpoint;

/// A number of calls, and the milliseconds in which they may be made. Endpoints with the same limit share it.
type Limit = (usize, u64);

fn limit(endpoint: Endpoint) -> Option<Limit> {
    use Endpoint::*;
    match endpoint {
        Users | ServicePrincipals | Groups | Group => Some((255, 60_000)),
        AccountUsers | AccountServicePrincipals | AccountGroups | AccountGroup | RuleSet | Jobs | Job => {
            Some((20, 1000))
        }
        Permissions => Some((30, 1000)),
        SecretAcls => Some((1100, 60_000)),
        _ => None,
    }
}

#[derive(Default)]
pub(crate) struct Pace {
    starts: BTreeMap<Limit, VecDeque<u64>>,
    /// One 429 holds back every call to the workspace, not only the one that met it.
    pub paused_until: u64,
}

impl Pace {
    /// Books the earliest time at which a call may start.
    pub fn book(&mut self, endpoint: Endpoint, now: u64) -> u64 {
        let Some(limit @ (calls, window)) = limit(endpoint) else { return now };
        let starts = self.starts.entry(limit).or_default();
        let oldest = if starts.len() == calls { starts.pop_front() } else { None };
        *starts.push_back_mut(oldest.map_or(now, |oldest| now.max(oldest + window)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limited_call_waits_for_its_window_and_others_do_not() {
        let mut pace = Pace::default();
        let starts: Vec<u64> = (0..61).map(|_| pace.book(Endpoint::Permissions, 5)).collect();
        assert_eq!([starts[29], starts[30], starts[59], starts[60]], [5, 1005, 1005, 2005]);
        assert_eq!(pace.book(Endpoint::Grants, 5), 5);
    }
}
