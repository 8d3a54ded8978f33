//! What generated names are made of.

pub const LAYERS: &[&str] = &["bronze", "silver", "gold"];

#[rustfmt::skip]
pub const SUBJECTS: &[&str] = &[
    "orders", "events", "ledger", "claims", "visits", "rates", "stock", "leads", "refunds", "payroll", "invoices",
    "devices", "tickets", "routes", "prices", "assets", "quotes", "parcels", "budgets", "reviews",
];

/// Name and type, as CSV cells.
pub const COLUMNS: &[(&str, &str)] = &[
    ("id", "bigint"),
    ("customer_id", "bigint"),
    ("created_at", "timestamp"),
    ("updated_at", "timestamp"),
    ("amount", "\"decimal(10,2)\""),
    ("country", "string"),
    ("status", "string"),
    ("email", "string"),
    ("quantity", "int"),
    ("items", "\"array<struct<sku:string,qty:int>>\""),
    ("active", "boolean"),
    ("day", "date"),
    ("score", "double"),
    ("channel", "string"),
    ("currency", "string"),
    ("region", "string"),
    ("category", "string"),
    ("sku", "string"),
    ("source", "string"),
    ("labels", "\"map<string,string>\""),
];
