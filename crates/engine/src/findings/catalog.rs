//! The rules, by the names that scripts and policy files use.

keywords! {
    Severity {
        Info = "info",
        Low = "low",
        Medium = "medium",
        High = "high",
        Critical = "critical",
    }
}

keywords! {
    Rule {
        SensitiveOpenToEveryone = "sensitive-open-to-everyone",
        RawSensitiveColumn = "raw-sensitive-column",
        OpenMount = "open-mount",
        SecretInCluster = "secret-in-cluster",
        AnyFile = "any-file",
        RestrictedAccess = "restricted-access",
        ConflictingDuties = "conflicting-duties",
        AllPrivileges = "all-privileges",
        Manage = "manage-privilege",
        DeactivatedPrincipal = "deactivated-principal",
        UnresolvedPrincipal = "unresolved-principal",
        OutsideProvider = "outside-identity-provider",
        NonHuman = "non-human-access",
        IndividualOwner = "individual-owner",
        IndividualGrant = "individual-grant",
        UnusedAccess = "unused-access",
        BrokenView = "broken-view",
        BlockedGrant = "blocked-grant",
        RedundantGrant = "redundant-grant",
        EmptyGroup = "empty-group",
        MissingInput = "missing-input",
        UnknownName = "unknown-policy-name",
        ExpiredException = "expired-exception",
        UnusedException = "unused-exception",
    }
}

impl Rule {
    pub fn title(self) -> &'static str {
        self.words().0
    }

    /// What to do about it.
    pub fn advice(self) -> &'static str {
        self.words().1
    }

    /// It reports a fault in the policy file itself, so that file can neither excuse nor downgrade it.
    pub(super) fn is_about_policy(self) -> bool {
        matches!(self, Self::UnknownName | Self::ExpiredException | Self::UnusedException)
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::SensitiveOpenToEveryone => {
                ("Sensitive data open to everyone", "Grant it to the groups that need it instead, or mask the columns.")
            }
            Self::RawSensitiveColumn => (
                "Sensitive column readable raw",
                "Mask the column at its source, pass it through the mask function here, or leave it out.",
            ),
            Self::OpenMount => {
                ("Open mount", "Replace the mount with a Unity Catalog external location or volume, then unmount it.")
            }
            Self::SecretInCluster => (
                "Secret in cluster settings",
                "Rotate the secret, keep the new one in a secret scope, and refer to it as {{secrets/scope/key}}.",
            ),
            Self::AnyFile => (
                "ANY FILE granted",
                "Revoke it, and give access to the paths that are needed through external locations or volumes.",
            ),
            Self::RestrictedAccess => {
                ("Access that the policy forbids", "Remove the access, or record an exception with its reason.")
            }
            Self::ConflictingDuties => {
                ("Conflicting duties", "Take one of the two duties away, or record an exception with its reason.")
            }
            Self::AllPrivileges => ("ALL PRIVILEGES granted", "Grant only the privileges that are needed."),
            Self::Manage => ("MANAGE granted", "Keep MANAGE for a small group of administrators."),
            Self::DeactivatedPrincipal => (
                "Deactivated account with access",
                "Revoke its grants, take it out of its groups, and hand what it owns to a group.",
            ),
            Self::UnresolvedPrincipal => (
                "Unknown name with access",
                "Revoke the grants if the principal was deleted. If it exists, load the list that holds it.",
            ),
            Self::OutsideProvider => (
                "Outside the identity provider",
                "Provision it from the identity provider, so that leaving the company ends its access.",
            ),
            Self::NonHuman => {
                ("Service principal with access", "Confirm who answers for it, and that it still needs this access.")
            }
            Self::IndividualOwner => ("Owned by an individual", "Hand ownership to a group."),
            Self::IndividualGrant => ("Granted to an individual", "Grant to a group and put the person in it."),
            Self::UnusedAccess => {
                ("Unused access", "Revoke it, unless it is kept for rare work or for views that the holder owns.")
            }
            Self::BrokenView => ("Broken view", "Let the owner read the source, or hand the view to an owner who can."),
            Self::BlockedGrant => (
                "Grant that does not work",
                "Supply what is missing, or revoke the grant before someone opens the gate for another reason.",
            ),
            Self::RedundantGrant => {
                ("Redundant grant", "Revoke it: it changes nothing now, and would outlive the grant that covers it.")
            }
            Self::EmptyGroup => ("Empty group", "Revoke its grants and delete it, unless members are about to join."),
            Self::MissingInput => ("Missing input", "Load the input and check again."),
            Self::UnknownName => ("Unknown name in the policy", "Correct the name, or load the export that holds it."),
            Self::ExpiredException => {
                ("Expired exception", "Fix what it excused and delete it, or have it accepted again.")
            }
            Self::UnusedException => ("Unused exception", "Delete it, or correct what it names."),
        }
    }
}
