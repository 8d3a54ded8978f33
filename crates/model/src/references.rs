//! Reaches every string, object and source that a fact refers to: once written, it serves merging and checking.

use crate::{
    Attribute, Binding, CloudRole, Column, ColumnMatch, Covered, Delegation, Details, Disagreement, Grant, Guard,
    Identity, Link, Membership, Object, ObjectId, Origin, Policy, SourceId, Sym, Tag, Usage,
};

pub(crate) trait Visitor {
    fn sym(&mut self, sym: &mut Sym);
    fn object(&mut self, object: &mut ObjectId);
    fn source(&mut self, source: &mut SourceId);
}

pub(crate) trait References {
    fn visit(&mut self, visitor: &mut impl Visitor);
}

impl References for Sym {
    fn visit(&mut self, visitor: &mut impl Visitor) {
        visitor.sym(self);
    }
}

impl References for ObjectId {
    fn visit(&mut self, visitor: &mut impl Visitor) {
        visitor.object(self);
    }
}

impl References for Origin {
    fn visit(&mut self, visitor: &mut impl Visitor) {
        visitor.source(&mut self.0);
    }
}

impl<T: References> References for Vec<T> {
    fn visit(&mut self, visitor: &mut impl Visitor) {
        self.iter_mut().for_each(|item| item.visit(visitor));
    }
}

impl<T: References> References for Option<Box<T>> {
    fn visit(&mut self, visitor: &mut impl Visitor) {
        self.iter_mut().for_each(|item| item.visit(visitor));
    }
}

impl References for Disagreement {
    fn visit(&mut self, visitor: &mut impl Visitor) {
        self.values.iter_mut().for_each(|(_, origin)| origin.visit(visitor));
    }
}

/// Fields after the semicolon refer to nothing. Naming them makes a forgotten field a compile error.
macro_rules! references {
    ($($fact:ident { $($field:ident),* ; $($plain:ident),* })*) => {$(
        impl References for $fact {
            #[inline]
            fn visit(&mut self, visitor: &mut impl Visitor) {
                let Self { $($field,)* $($plain: _,)* } = self;
                $($field.visit(visitor);)*
            }
        }
    )*};
}

references! {
    Object { parent, name, attributes, grants, columns, details; kind }
    Attribute { value, origin; key }
    Grant { principal, privilege, origin; basis }
    Column { name, data_type, comment, origin; position, flags }
    Details { covered, bindings, tags, guards, policies, links, usage, cloud_roles; }
    CloudRole { place, origin; writes, certain }
    Covered { origin; topic, extent }
    Binding { workspace, origin; read_only }
    Tag { column, key, value, origin; }
    Guard { column, function, arguments, origin; }
    Policy { name, function, privileges, to, except, when, match_columns, on_column, arguments, origin; kind }
    ColumnMatch { alias, condition; }
    Link { source, source_column, column, origin; kind }
    Usage { principal, day, origin; }
    Identity { name, display_name, id, origin; kind, scope, from_provider, active, account_admin, members, all_groups_listed }
    Membership { group, member, origin; group_scope, member_kind, member_scope, indirect }
    Delegation { holder, target, origin; kind }
}
