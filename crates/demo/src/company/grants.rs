//! Who was given what: object, principal, privileges. The comments mark the problems worth finding.

pub const UNITY_GRANTS: &[(&str, &str, &str)] = &[
    ("shop", "account users", "USE_CATALOG BROWSE"),
    ("shop", "data-platform", "USE_SCHEMA SELECT MODIFY"),
    ("shop", "etl-prod", "USE_SCHEMA SELECT MODIFY READ_VOLUME WRITE_VOLUME"),
    ("shop.bronze", "data-engineers", "USE_SCHEMA SELECT MODIFY READ_VOLUME"),
    ("shop.bronze.uploads", "on-call", "WRITE_VOLUME"),
    ("shop.silver", "data-engineers", "USE_SCHEMA SELECT"),
    ("shop.silver", "pii_readers", "USE_SCHEMA SELECT"),
    ("shop.silver", "customer-support", "USE_SCHEMA"),
    ("shop.silver", "ml-training", "USE_SCHEMA"),
    ("shop.silver.orders", "customer-support", "SELECT"),
    ("shop.silver.orders", "ml-training", "SELECT"),
    ("shop.silver.returns", "customer-support", "SELECT"),
    ("shop.silver.support_tickets", "customer-support", "SELECT MODIFY"),
    ("shop.gold", "analysts", "USE_SCHEMA SELECT"),
    ("shop.gold", "report-readers", "USE_SCHEMA SELECT"),
    ("shop.gold", "engineering", "USE_SCHEMA SELECT"),
    ("shop.gold", "pii_readers", "USE_SCHEMA SELECT"),
    ("finance", "finance", "USE_CATALOG"),
    ("finance", "leadership", "USE_CATALOG"),
    ("finance", "internal-audit", "USE_CATALOG USE_SCHEMA SELECT READ_VOLUME"),
    ("finance", "etl-prod", "USE_CATALOG USE_SCHEMA SELECT MODIFY"),
    ("finance", "bi-dashboards", "USE_CATALOG"),
    ("finance.ledger", "finance", "USE_SCHEMA EXECUTE"),
    ("finance.ledger", "financial-planning", "SELECT"),
    ("finance.ledger.bank_accounts", "treasury", "SELECT MODIFY"),
    ("finance.ledger.bank_statements", "treasury", "SELECT"),
    ("finance.ledger.to_euros", "internal-audit", "EXECUTE"),
    ("finance.reporting", "finance", "USE_SCHEMA SELECT"),
    ("finance.reporting", "leadership", "USE_SCHEMA SELECT"),
    ("finance.reporting", "bi-dashboards", "USE_SCHEMA SELECT"),
    ("people", "hr", "USE_CATALOG"),
    ("people", "leadership", "USE_CATALOG"),
    ("people", "internal-audit", "USE_CATALOG"),
    ("people.core", "payroll-team", "USE_SCHEMA SELECT"),
    ("people.core", "internal-audit", "USE_SCHEMA SELECT"),
    ("people.reporting", "hr", "USE_SCHEMA SELECT"),
    ("people.reporting", "leadership", "USE_SCHEMA SELECT"),
    ("marketing", "account users", "USE_CATALOG"),
    ("marketing", "marketing", "USE_SCHEMA SELECT"),
    ("marketing.campaigns", "leadership", "USE_SCHEMA SELECT"),
    ("marketing.campaigns.artwork", "marketing", "READ_VOLUME"),
    ("marketing.audiences", "crm-sync", "USE_SCHEMA SELECT MODIFY"),
    ("logistics", "supply-chain", "USE_CATALOG"),
    ("logistics", "customer-support", "USE_CATALOG"),
    ("logistics", "data-engineers", "USE_CATALOG USE_SCHEMA SELECT"),
    ("logistics", "etl-prod", "USE_CATALOG USE_SCHEMA SELECT MODIFY"),
    ("logistics.operations", "supply-chain", "USE_SCHEMA SELECT"),
    ("logistics.operations", "customer-support", "USE_SCHEMA"),
    ("logistics.operations.late_parcels", "customer-support", "SELECT"),
    ("logistics.operations.stock_movements", "warehouse-ops", "MODIFY"),
    ("logistics.partners", "warehouse-ops", "USE_SCHEMA"),
    ("logistics.partners.carriers", "warehouse-ops", "SELECT"),
    ("science", "engineering", "USE_CATALOG"),
    ("science", "pipelines", "USE_CATALOG USE_SCHEMA"),
    ("science", "contractors", "USE_CATALOG"),
    ("science.features", "data-scientists", "SELECT"),
    // Personal data, open to everyone and to contractors.
    ("marketing.audiences", "account users", "USE_SCHEMA"),
    ("marketing.audiences.newsletter_subscribers", "account users", "SELECT"),
    ("science.scratch", "contractors", "USE_SCHEMA SELECT"),
    // SELECT without the schema's gate, and without the catalog's.
    ("shop.silver.customers", "growth-marketing", "SELECT"),
    ("finance.reporting", "amer-analysts", "USE_SCHEMA SELECT"),
    // MODIFY without SELECT.
    ("logistics.partners.supplier_audits", "blazej.krol", "MODIFY"),
    // Individuals who can do anything, or give themselves anything.
    ("finance", "grace.okafor", "ALL_PRIVILEGES"),
    ("shop.silver", "victor.moreau", "ALL_PRIVILEGES"),
    ("people", "mateo.alvarez", "MANAGE"),
    // People who have left: two deactivated, one deleted.
    ("people", "tom.becker", "USE_CATALOG"),
    ("people.payroll", "tom.becker", "USE_SCHEMA SELECT"),
    ("finance.ledger.bank_accounts", "lena.fischer", "SELECT MODIFY"),
    ("marketing.audiences.leads", "jonas.berg", "SELECT"),
    // A group that no list explains, so nobody can say who is in it.
    ("logistics.partners.carrier_rates", "freight-consultants", "SELECT"),
    // A group with no members.
    ("shop.gold", "summer-interns", "USE_SCHEMA SELECT"),
    // Grants that add nothing.
    ("shop.gold", "emea-analysts", "SELECT"),
    ("shop.gold.sales_daily", "yui.tanaka", "SELECT"),
    ("finance.reporting.cash_flow_daily", "treasury", "SELECT"),
    // A privilege that Grantmap does not know.
    ("science.features", "data-scientists", "PUBLISH_ONLINE"),
];

pub const HIVE_GRANTS: &[(&str, &str, &str)] = &[
    ("CATALOG$", "data-engineers", "USAGE READ_METADATA"),
    ("clickstream", "data-scientists", "USAGE SELECT"),
    ("clickstream", "growth-marketing", "USAGE SELECT"),
    ("old_finance", "finance", "USAGE"),
    ("old_finance", "internal-audit", "USAGE SELECT"),
    ("old_shop", "data-engineers", "SELECT MODIFY"),
    ("old_shop", "users", "USAGE"),
    ("old_shop", "analysts", "SELECT"),
    ("old_shop.products", "users", "SELECT"),
    // Denials, which the backup tables lack.
    ("old_shop.customers", "analysts", "DENIED_SELECT"),
    ("old_shop.card_payments", "analysts", "DENIED_SELECT"),
    // SELECT without USAGE.
    ("old_finance.ledger_2023", "zofia.zielinska", "SELECT"),
    // Reaches the files behind every table here.
    ("ANY_FILE", "data-scientists", "SELECT"),
];

/// Tables that belong to the person who made them.
pub const INDIVIDUAL_OWNERS: &[(&str, &str)] = &[
    ("marketing.audiences.leads", "owen.hughes"),
    ("marketing.audiences.survey_answers", "sakura.ito"),
    ("science.scratch.customers_copy", "noor.haddad"),
    ("science.scratch.tmp_join", "tom.becker"),
    ("people.payroll.bonuses", "malgorzata.dabrowska"),
];
