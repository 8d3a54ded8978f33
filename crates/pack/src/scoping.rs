//! Cuts all that goes into a pack to its scope.

use std::collections::BTreeSet;

use grantmap_engine::{
    Cut, Engine,
    findings::{Finding, PolicyError, Scope},
};
use grantmap_model::ObjectId;
use grantmap_review::{Act, Review};

use crate::{
    About, Error, Facts,
    facts::{Evidence, follow},
    policy::Scoped,
};

impl Evidence<'_> {
    pub fn cut(&self) -> Result<Facts, Error> {
        let (mut about, mut rosters) = (self.about.clone(), self.rosters.to_vec());
        let cut = Cut::new(self.engine, self.earlier, &about.scope.ids(self.engine));
        let (snapshot, earlier) = (cut.snapshot(), cut.earlier_snapshot());
        let mut scoped = Scoped { engine: self.engine, cut: &cut, narrowed: 0 };
        let policy = self.policy.map(|text| scoped.policy(text)).transpose().map_err(PolicyError::from)?;
        about.rules_narrowed = scoped.narrowed;
        let mut part = Engine::new(snapshot.clone());
        follow(&mut part, policy.as_deref())?;
        let lost =
            &found_in_scope(self.engine, self.policy, &about)? - &found_in_scope(&part, policy.as_deref(), &about)?;
        about.findings_from_outside = lost.into_iter().collect();
        let names =
            about.inputs.iter_mut().map(|it| &mut it.name).chain(rosters.iter_mut().map(|it| &mut it.source.name));
        names.for_each(|name| *name = cut.label(name));

        let within =
            |review: &Review| review.within(&about.scope).ok_or_else(|| Error::OtherReview(review.scope.to_string()));
        let mut review = self.review.map(within).transpose()?;
        let mut texts = vec![&mut about.statement.rights];
        if let Some(Review { name, entries, .. }) = &mut review {
            texts.push(name);
            for entry in entries {
                if let Act::Decide { reason, ticket, .. } = &mut entry.act {
                    texts.extend([reason, ticket]);
                }
                texts.extend(entry.items.iter_mut().map(|item| &mut item.what));
            }
        }
        texts.into_iter().for_each(|text| *text = cut.prose(text));
        Ok(Facts { about, snapshot, earlier, policy, review, rosters })
    }
}

/// Each open finding on an object or column in scope, as "Broken view: shop.gold.sales".
fn found_in_scope(engine: &Engine, policy: Option<&str>, about: &About) -> Result<BTreeSet<String>, Error> {
    let findings = engine.findings(&policy.unwrap_or_default().parse()?, Scope::Everything, about.today()?);
    let inside: Vec<_> = about.scope.ids(engine).into_iter().map(|root| engine.snapshot().subtree(root)).collect();
    let told = |finding: &Finding, id: ObjectId| {
        let name = if finding.object == Some(id) {
            findings.object_name(engine, finding)
        } else {
            engine.snapshot().full_name(id)
        };
        format!("{}: {name}", finding.rule.title())
    };
    let cases = findings.open().flat_map(|finding| finding.cases().filter_map(move |(_, id)| Some((finding, id?))));
    Ok(cases
        .filter(|(_, id)| inside.iter().any(|ids| ids.contains(&id.0)))
        .map(|(finding, id)| told(finding, id))
        .collect())
}
