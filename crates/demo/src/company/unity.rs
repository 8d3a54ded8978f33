//! What is in Unity Catalog.

use super::{AS_IS, Schema, Variant, subjects};

const RAW: &[Variant] = &[("_raw", "source_file ingest_date")];
const WITH_HISTORY: &[Variant] = &[("", ""), ("_history", "valid_from_at valid_to_at")];
const BY_PERIOD: &[Variant] = &[("_daily", "day"), ("_weekly", "week"), ("_monthly", "month")];

/// Name, owner, comment.
pub const CATALOGS: &[(&str, &str, &str)] = &[
    ("shop", "data-platform", "Customers, orders and products, from raw files to figures"),
    ("finance", "data-platform", "The ledger and what is reported from it"),
    ("people", "data-platform", "Staff and pay"),
    ("marketing", "data-platform", "Campaigns and audiences"),
    ("logistics", "data-platform", "Stock, shipping and suppliers"),
    ("science", "noor.haddad", "Features, scores and experiments"),
];

pub const SCHEMAS: &[Schema] = &[
    Schema {
        name: "shop.bronze",
        owner: "data-platform",
        comment: "Files as they landed",
        table_owner: "etl-prod",
        folder: "abfss://landing@larkspurlake.dfs.core.windows.net/shop",
        subjects: subjects::SHOP,
        variants: RAW,
    },
    Schema {
        name: "shop.silver",
        owner: "data-platform",
        comment: "Cleaned, and still personal",
        table_owner: "data-platform",
        folder: "",
        subjects: subjects::SHOP,
        variants: WITH_HISTORY,
    },
    Schema {
        name: "shop.gold",
        owner: "data-platform",
        comment: "Figures for analysts",
        table_owner: "data-platform",
        folder: "",
        subjects: subjects::SHOP_FIGURES,
        variants: BY_PERIOD,
    },
    Schema {
        name: "finance.landing",
        owner: "data-platform",
        comment: "Extracts from the accounting system",
        table_owner: "etl-prod",
        folder: "abfss://landing@larkspurlake.dfs.core.windows.net/finance",
        subjects: subjects::FINANCE,
        variants: RAW,
    },
    Schema {
        name: "finance.ledger",
        owner: "accounting",
        comment: "The books",
        table_owner: "accounting",
        folder: "",
        subjects: subjects::FINANCE,
        variants: WITH_HISTORY,
    },
    Schema {
        name: "finance.reporting",
        owner: "financial-planning",
        comment: "Management reports",
        table_owner: "financial-planning",
        folder: "",
        subjects: subjects::FINANCE_FIGURES,
        variants: BY_PERIOD,
    },
    Schema {
        name: "people.core",
        owner: "people-ops",
        comment: "Staff records",
        table_owner: "people-ops",
        folder: "",
        subjects: subjects::STAFF,
        variants: WITH_HISTORY,
    },
    Schema {
        name: "people.payroll",
        owner: "payroll-team",
        comment: "Pay",
        table_owner: "payroll-team",
        folder: "",
        subjects: subjects::PAYROLL,
        variants: WITH_HISTORY,
    },
    Schema {
        name: "people.reporting",
        owner: "people-ops",
        comment: "Figures that name nobody",
        table_owner: "people-ops",
        folder: "",
        subjects: subjects::STAFF_FIGURES,
        variants: BY_PERIOD,
    },
    Schema {
        name: "marketing.campaigns",
        owner: "growth-marketing",
        comment: "What was run and what it earned",
        table_owner: "growth-marketing",
        folder: "",
        subjects: subjects::CAMPAIGNS,
        variants: WITH_HISTORY,
    },
    Schema {
        name: "marketing.audiences",
        owner: "growth-marketing",
        comment: "Whom campaigns go to",
        table_owner: "growth-marketing",
        folder: "",
        subjects: subjects::AUDIENCES,
        variants: AS_IS,
    },
    Schema {
        name: "logistics.landing",
        owner: "data-platform",
        comment: "Extracts from the warehouse system",
        table_owner: "etl-prod",
        folder: "abfss://landing@larkspurlake.dfs.core.windows.net/logistics",
        subjects: subjects::LOGISTICS,
        variants: RAW,
    },
    Schema {
        name: "logistics.operations",
        owner: "supply-planning",
        comment: "Stock and parcels",
        table_owner: "supply-planning",
        folder: "",
        subjects: subjects::LOGISTICS,
        variants: WITH_HISTORY,
    },
    Schema {
        name: "logistics.partners",
        owner: "supply-planning",
        comment: "Suppliers and carriers",
        table_owner: "supply-planning",
        folder: "",
        subjects: subjects::PARTNERS,
        variants: AS_IS,
    },
    Schema {
        name: "science.features",
        owner: "data-scientists",
        comment: "Inputs and outputs of models",
        table_owner: "ml-training",
        folder: "",
        subjects: subjects::FEATURES,
        variants: WITH_HISTORY,
    },
    Schema {
        name: "science.scratch",
        owner: "data-scientists",
        comment: "Experiments; nothing here is kept up",
        table_owner: "data-scientists",
        folder: "",
        subjects: subjects::SCRATCH,
        variants: AS_IS,
    },
];

pub struct View {
    pub name: &'static str,
    pub owner: &'static str,
    pub comment: &'static str,
    pub columns: &'static str,
    pub query: &'static str,
}

pub const VIEWS: &[View] = &[
    View {
        name: "shop.gold.best_sellers",
        owner: "data-platform",
        comment: "Products by units sold",
        columns: "sku title units",
        query: "SELECT p.sku, p.title, sum(l.quantity) AS units FROM shop.silver.order_lines l \
                JOIN shop.silver.products p ON p.sku = l.sku GROUP BY p.sku, p.title",
    },
    View {
        name: "finance.reporting.open_invoices",
        owner: "accounting",
        comment: "Invoices not yet paid",
        columns: "invoice_id amount currency due_date",
        query: "SELECT invoice_id, amount, currency, due_date FROM finance.ledger.invoices WHERE status = 'open'",
    },
    View {
        name: "people.reporting.directory",
        owner: "people-ops",
        comment: "Who works where",
        columns: "employee_id name department region",
        query: "SELECT employee_id, name, department, region FROM people.core.employees",
    },
    View {
        name: "marketing.campaigns.return_on_spend",
        owner: "growth-marketing",
        comment: "Clicks and cost of each campaign",
        columns: "campaign_id title clicks spend",
        query: "SELECT c.campaign_id, c.title, sum(a.clicks) AS clicks, sum(a.spend) AS spend \
                FROM marketing.campaigns.campaigns c JOIN marketing.campaigns.ad_spend a USING (campaign_id) \
                GROUP BY c.campaign_id, c.title",
    },
    // Broken: its owner cannot read the orders.
    View {
        name: "marketing.campaigns.orders_by_day",
        owner: "growth-marketing",
        comment: "Orders to set against campaigns",
        columns: "order_id status",
        query: "SELECT order_id, status FROM shop.silver.orders",
    },
    View {
        name: "logistics.operations.late_parcels",
        owner: "supply-planning",
        comment: "Parcels that took more than one attempt",
        columns: "shipment_id carrier attempt_count",
        query: "SELECT s.shipment_id, s.carrier, d.attempt_count FROM logistics.operations.shipments s \
                JOIN logistics.operations.deliveries d ON d.shipment_id = s.shipment_id WHERE d.attempt_count > 1",
    },
];

/// Name, owner, comment.
pub const VOLUMES: &[(&str, &str, &str)] = &[
    ("shop.bronze.uploads", "data-platform", "Files waiting to be loaded"),
    ("finance.ledger.receipts", "accounting", "Scans of receipts"),
    ("people.core.contracts", "people-ops", "Signed employment contracts"),
    ("marketing.campaigns.artwork", "brand-marketing", "Pictures and video"),
];

pub struct Function {
    pub name: &'static str,
    pub owner: &'static str,
    pub comment: &'static str,
    pub parameters: &'static str,
    pub body: &'static str,
}

pub const FUNCTIONS: &[Function] = &[
    Function {
        name: "people.core.mask_salary",
        owner: "people-ops",
        comment: "Shows pay to the payroll team only",
        parameters: "salary",
        body: "CASE WHEN is_account_group_member('payroll-team') THEN salary ELSE NULL END",
    },
    Function {
        name: "people.core.mask_pesel",
        owner: "people-ops",
        comment: "Shows national ids to HR only",
        parameters: "pesel",
        body: "CASE WHEN is_account_group_member('hr') THEN pesel ELSE '***********' END",
    },
    Function {
        name: "finance.reporting.published_only",
        owner: "financial-planning",
        comment: "Hides draft scenarios outside finance",
        parameters: "scenario",
        body: "is_account_group_member('finance') OR scenario = 'published'",
    },
    Function {
        name: "finance.ledger.to_euros",
        owner: "accounting",
        comment: "Converts at the given rate",
        parameters: "amount rate",
        body: "round(amount / rate, 2)",
    },
];

/// Column and function. Nobody thought of `employees_history`.
pub const MASKS: &[(&str, &str)] = &[
    ("people.core.employees.salary", "people.core.mask_salary"),
    ("people.core.employees.pesel", "people.core.mask_pesel"),
];

/// Table, function, and the column passed to it.
pub const ROW_FILTERS: &[(&str, &str, &str)] =
    &[("finance.reporting.forecast_monthly", "finance.reporting.published_only", "scenario")];
