#![cfg(test)]

mod format;
#[cfg(not(target_family = "wasm"))]
mod look_ups;
mod merging;

use grantmap_model::{
    AttributeKey, Binding, Builder, Column, ColumnFlags, ColumnMatch, Delegation, DelegationKind, Extent, GrantBasis,
    GroupScope, Guard, Identity, IdentityKind, Link, LinkKind, Membership, ObjectId, ObjectKind, Origin, Policy,
    PolicyKind, Snapshot, Source, Tag, Topic, Usage,
};

fn source(builder: &mut Builder, name: &str) -> Origin {
    Origin(builder.add_source(Source { name: name.to_owned(), ..Source::default() }), 2)
}

fn add_columns(builder: &mut Builder, table: ObjectId, origin: Origin, columns: &[(&str, &str)]) {
    for (&(name, data_type), position) in columns.iter().zip(0..) {
        let (name, data_type) = (builder.text(name), builder.text(data_type));
        builder.column(table, Column { name, data_type, position, origin, ..Column::default() });
    }
}

/// A snapshot with a fact of every kind.
fn one_of_everything() -> Snapshot {
    let mut builder = Builder::default();
    builder.set_name("Made-up estate");
    builder.taken_at("2026-03-01T09:30:00Z");
    let origin = source(&mut builder, "first.csv");
    let second = source(&mut builder, "second.csv");
    builder.source_mut(origin.0).skip(7, "no grantee");
    builder.source_mut(origin.0).note("may be cut short");

    let [ana, analysts, email, mask, pii, workspace, day] =
        ["ana@example.com", "analysts", "email", "shop.silver.mask", "pii", "9007199254740993", "2026-02-27"]
            .map(|text| builder.text(text));
    let display_name = builder.text("Ana Żółć 田中");
    builder.identities().extend([
        Identity {
            name: ana,
            display_name,
            id: workspace,
            from_provider: Some(true),
            active: Some(false),
            account_admin: true,
            all_groups_listed: true,
            origin,
            ..Identity::default()
        },
        Identity {
            name: analysts,
            kind: IdentityKind::Group,
            scope: GroupScope::Account,
            members: Some(Extent::Partial),
            origin,
            ..Identity::default()
        },
    ]);
    builder.memberships().push(Membership {
        group: analysts,
        group_scope: GroupScope::Account,
        member: ana,
        member_kind: Some(IdentityKind::User),
        indirect: true,
        origin,
        ..Membership::default()
    });
    builder.delegations().push(Delegation {
        holder: ana,
        kind: DelegationKind::GroupManager,
        target: analysts,
        origin,
    });

    let table = builder.leaf(ObjectKind::Table, ["shop", "silver", "customers"]);
    let source = builder.leaf(ObjectKind::Table, ["hive_metastore", "old", "customers"]);
    let catalog = builder.catalog("shop");
    builder.cover(ObjectId::METASTORE, Topic::TableGrants, Extent::Complete, origin);
    builder.attribute(table, AttributeKey::Owner, "analysts", origin);
    builder.attribute(table, AttributeKey::Owner, "ana@example.com", second);
    builder.grant(table, "analysts", "SELECT", GrantBasis::Stated, origin);
    builder.grant(source, "ana@example.com", "DENIED_SELECT", GrantBasis::GroupLost, second);
    let (data_type, flags) = (builder.text("string"), ColumnFlags::NOT_NULL.with(ColumnFlags::PARTITION, true));
    builder.column(table, Column { name: email, data_type, comment: pii, position: 1, flags, origin });

    let condition = builder.text("has_tag('pii')");
    let details = builder[catalog].details_mut();
    details.bindings.push(Binding { workspace, read_only: true, origin });
    details.policies.push(Policy {
        name: pii,
        kind: PolicyKind::ColumnMask,
        function: mask,
        to: vec![analysts],
        except: vec![ana],
        match_columns: vec![ColumnMatch { alias: email, condition }],
        on_column: email,
        origin,
        ..Policy::default()
    });
    let details = builder[table].details_mut();
    details.tags.push(Tag { column: email, key: pii, value: email, origin });
    details.guards.push(Guard { column: email, function: mask, arguments: vec![email], origin });
    details.links.push(Link { kind: LinkKind::Lineage, source, source_column: email, column: email, origin });
    details.usage.push(Usage { principal: ana, day, origin });
    builder.finish()
}
