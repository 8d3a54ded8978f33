//! What the review of the previous quarter decided.

pub const NAME: &str = "Third quarter 2026 (made-up demo)";
pub const AUDITOR: &str = "ingrid.larsen@example.com";
/// Decides the auditor's own access.
pub const SECOND: &str = "grace.okafor@example.com";

/// Words that find the items, the reason, and the ticket. Some were carried out, and one was not.
pub const REVOKED: &[(&str, &str, &str)] = &[
    ("brand-marketing leads MODIFY", "The campaign has ended", "SEC-412"),
    ("customer-support shop.gold SELECT", "Support has its own tables in silver", "SEC-413"),
    ("noor.haddad financial-planning", "Moving to data science", "SEC-415"),
    ("lena.fischer bank_accounts", "Left in June", "SEC-417"),
];
