//! Finds the scope of a secret ACL reply, which never names it.

use grantmap_model::{Builder, ObjectId, ObjectKind, SourceId};

use crate::{Missing, Question};

pub fn settle(nameless: &[(SourceId, ObjectId)], builder: &mut Builder) -> Vec<Question> {
    if nameless.is_empty() {
        return Vec::new();
    }
    let lacks_permissions = |&id: &ObjectId| {
        builder[id].kind == ObjectKind::SecretScope && !builder[id].name.is_empty() && builder[id].grants.is_empty()
    };
    let scopes: Vec<ObjectId> = builder.object_ids().filter(lacks_permissions).collect();
    if let (&[(_, draft)], &[only]) = (nameless, &scopes[..]) {
        builder.merge(draft, only);
        return Vec::new();
    }
    let candidates: Vec<String> = scopes.iter().take(20).map(|&id| builder.full_name(id)).collect();
    let ask = |&(source, draft): &(SourceId, ObjectId)| {
        let file = builder.source_mut(source).name.clone();
        let stand_in = builder.object(ObjectId::METASTORE, ObjectKind::SecretScope, &format!("(the scope of {file})"));
        builder.merge(draft, stand_in);
        Question {
            file,
            missing: Missing::Object,
            text: "Which secret scope do these permissions belong to? The reply does not say.".to_owned(),
            candidates: candidates.clone(),
            kind: Some(ObjectKind::SecretScope),
            blocking: false,
        }
    };
    nameless.iter().map(ask).collect()
}
