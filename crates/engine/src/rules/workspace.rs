//! Permission levels on the workspace's own objects (FA-6, FA-7, FA-9, FA-10).

use grantmap_model::ObjectKind::{self, SecretScope, WorkspaceItem};

use super::{ACTIVE, Held, Rights, Way, needs};
use crate::Action;

const ADMIN: Way = &[needs(Rights::WORKSPACE_ADMIN, "Workspace admin", "FA-6"), ACTIVE];
const SCOPE_ADMIN: Way = &[needs(Rights::WORKSPACE_ADMIN, "Workspace admin", "FA-10"), ACTIVE];

const USE: &[Way] = &[&[needs(Rights::EXECUTE, "Permission to use it", "FA-6"), ACTIVE], ADMIN];
const MANAGE: &[Way] = &[&[needs(Rights::MANAGE_LEAF, "CAN_MANAGE", "FA-6"), ACTIVE], ADMIN];
const READ_SECRETS: &[Way] = &[&[needs(Rights::SELECT, "READ", "FA-9"), ACTIVE], SCOPE_ADMIN];
const WRITE_SECRETS: &[Way] = &[&[needs(Rights::MODIFY, "WRITE", "FA-9"), ACTIVE], SCOPE_ADMIN];
const MANAGE_SECRETS: &[Way] = &[&[needs(Rights::MANAGE_LEAF, "MANAGE", "FA-9"), ACTIVE], SCOPE_ADMIN];

pub(super) fn direct(kind: ObjectKind, action: Action) -> &'static [Way] {
    match (action, kind) {
        _ if !kind.has_permissions() => &[],
        (Action::Read, SecretScope) => READ_SECRETS,
        (Action::Write, SecretScope) => WRITE_SECRETS,
        (Action::Manage, SecretScope) => MANAGE_SECRETS,
        (Action::Manage, _) => MANAGE,
        (Action::Execute, SecretScope | WorkspaceItem) | (Action::Read | Action::Write, _) => &[],
        (Action::Execute, _) => USE,
    }
}

pub(super) fn confers(level: &str) -> Held {
    let write = Rights::SELECT.or(Rights::MODIFY);
    Held::sure(match level {
        "READ" => Rights::SELECT,
        "WRITE" => write,
        "CAN_USE" | "CAN_ATTACH_TO" | "CAN_RESTART" | "CAN_MONITOR" | "CAN_RUN" | "CAN_MANAGE_RUN" => Rights::EXECUTE,
        "MANAGE" | "CAN_MANAGE" | "IS_OWNER" => write.or(Rights::EXECUTE).or(Rights::MANAGE_LEAF),
        _ => Rights::NONE,
    })
}
