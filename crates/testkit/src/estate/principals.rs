//! Users and nested groups.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::{Estate, Shape, Sheet, words::SUBJECTS};
use crate::dice::{percent, pick, skewed};

const CHAIN_LENGTH: usize = 50;

pub struct Principals {
    pub users: Vec<String>,
    groups: Vec<String>,
    shape: Shape,
}

impl Principals {
    pub fn new(Estate { size, shape, .. }: Estate, rng: &mut Rng) -> Self {
        let fewest_groups = if shape == Shape::DeepGroups { CHAIN_LENGTH } else { 10 };
        let groups = 0..fewest_groups.max(size.users() / 10);
        Self {
            users: (0..size.users()).map(|number| format!("user{number}@example.com")).collect(),
            groups: groups.map(|number| format!("{}-team-{number}", pick(rng, SUBJECTS))).collect(),
            shape,
        }
    }

    pub fn group(&self, rng: &mut Rng) -> &str {
        &self.groups[skewed(rng, self.groups.len())]
    }

    /// Mostly a group, sometimes a person.
    pub fn anyone(&self, rng: &mut Rng) -> &str {
        if percent(rng, 20) { &self.users[skewed(rng, self.users.len())] } else { self.group(rng) }
    }

    pub fn sheets(&self, rng: &mut Rng) -> [Sheet; 2] {
        let mut users = Sheet::new("users.csv", "userName,displayName,active");
        let mut members = Sheet::new("group_members.csv", "group_name,member_name,member_type");
        for (number, group) in self.groups.iter().enumerate().skip(1) {
            let holder = match self.shape {
                Shape::DeepGroups => (number % CHAIN_LENGTH != 0).then(|| number - 1),
                _ => percent(rng, 60).then(|| skewed(rng, number)),
            };
            if let Some(holder) = holder {
                writeln!(members, "{},{group},GROUP", self.groups[holder]);
            }
        }
        for (number, user) in self.users.iter().enumerate() {
            writeln!(users, "{user},User {number},true");
            // Dealing users out in turn leaves no group without members, which would count as unknown.
            let mut groups = BTreeSet::from([&*self.groups[number % self.groups.len()]]);
            groups.extend((0..skewed(rng, 7)).map(|_| self.group(rng)));
            for group in groups {
                writeln!(members, "{group},{user},USER");
            }
        }
        [users, members]
    }
}
