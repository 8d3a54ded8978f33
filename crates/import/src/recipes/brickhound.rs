//! The `brickhound_vertices` and `brickhound_edges` tables of Databricks' Security Analysis Tool.
//!
//! They hold every run, and edges refer to vertices by id, so their rows are kept until all files are read.

use grantmap_model::ObjectKind;

use super::{Recipe, Role, optional, required};
use crate::{
    facts::Skip,
    settle::{Edge, Node, Vertex},
    spelling::{flag, identity_kind, is_word, object_kind},
};

pub const VERTICES: Recipe = Recipe {
    title: "BrickHound vertices",
    fields: &[
        required("id", &[]),
        required("node_type", &[]).telling(),
        required("name", &[]).role(Role::Present),
        optional("display_name", &[]),
        optional("application_id", &[]),
        optional("active", &[]),
        optional("owner", &[]),
        optional("run_id", &[]),
    ],
    read: |rows, facts| {
        rows.each(facts, |facts, [id, kind, name, display_name, application_id, active, owner, run]| {
            let node = match (identity_kind(kind.trim_start_matches("Account")), object_kind(kind)) {
                (Some(identity), _) => Node::Principal { kind: identity, is_in_account: kind.starts_with("Account") },
                // Jobs, clusters and the like sort after the kinds that hold data.
                (_, Some(object)) if object <= ObjectKind::Connection => {
                    Node::Object { kind: object, is_view: is_word(kind, "view") }
                }
                _ => return Err(Skip::Needless("neither a principal nor a data object")),
            };
            let name = if application_id.is_empty() { name } else { application_id };
            let [id, name, display_name, owner, run] = [id, name, display_name, owner, run].map(str::to_owned);
            let vertex = Vertex { id, node, name, display_name, owner, active: flag(active), origin: facts.origin };
            facts.unsettled.graph.runs.entry(run).or_default().0.push(vertex);
            Ok(())
        })
    },
};

pub const EDGES: Recipe = Recipe {
    title: "BrickHound edges",
    fields: &[
        required("src", &[]),
        required("dst", &[]),
        required("relationship", &[]).telling(),
        optional("permission_level", &[]),
        optional("inherited", &[]),
        optional("run_id", &[]),
    ],
    read: |rows, facts| {
        rows.each(facts, |facts, [source, target, relationship, level, inherited, run]| {
            let is_membership = is_word(relationship, "MemberOf");
            if !is_membership && level.is_empty() {
                return Err(Skip::Needless("neither a membership nor a privilege"));
            }
            let [source, target, run] = [source, target, run].map(str::to_owned);
            let privilege = (!is_membership).then(|| level.trim_start_matches("Privilege.").to_owned());
            let edge =
                Edge { source, target, privilege, is_inherited: flag(inherited) == Some(true), origin: facts.origin };
            facts.unsettled.graph.runs.entry(run).or_default().1.push(edge);
            Ok(())
        })
    },
};
