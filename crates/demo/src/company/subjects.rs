//! What the tables are about: name, comment, columns.

use super::Subject;

#[rustfmt::skip]
pub const SHOP: &[Subject] = &[
    ("customers", "One row for each customer", "customer_id name email phone country region created_at"),
    ("orders", "One row for each order", "order_id customer_id order_date amount currency status channel items"),
    ("order_lines", "What each order holds", "order_id sku quantity unit_price discount_amount"),
    ("products", "The range, past and present", "sku title category brand list_price weight_kg attributes"),
    ("prices", "List prices by market", "sku country currency list_price start_date end_date"),
    ("payments", "Captures and authorisations", "payment_id order_id method amount currency paid_at"),
    ("refunds", "Money paid back", "refund_id order_id amount reason refunded_at"),
    ("returns", "Goods sent back", "return_id order_id sku quantity reason received_at"),
    ("carts", "Baskets, bought or not", "cart_id customer_id items updated_at"),
    ("reviews", "What customers say about products", "review_id sku customer_id rating body posted_at"),
    ("stores", "Physical shops", "store_id city country region opened_date"),
    ("promotions", "Discount codes", "promotion_id code discount_rate start_date end_date"),
    ("loyalty_accounts", "Members of the loyalty scheme", "customer_id tier point_count joined_date active"),
    ("gift_cards", "Cards issued and what is left on them", "card_id balance currency issued_at"),
    ("support_tickets", "Questions and complaints", "ticket_id customer_id order_id topic status opened_at"),
    ("page_views", "Visits to the web shop", "view_id customer_id url referrer device event_date"),
    ("delivery_points", "Where parcels go; 日本の配送先を含む", "customer_id address prefecture name_kana updated_at"),
];

#[rustfmt::skip]
pub const SHOP_FIGURES: &[Subject] = &[
    ("sales", "Revenue by market and channel", "region country channel order_count revenue margin"),
    ("product_sales", "Revenue by product", "sku category units revenue"),
    ("store_sales", "Revenue by physical shop", "store_id order_count revenue"),
    ("return_rates", "Share of units that come back", "category units return_rate"),
    ("conversion", "From visit to order", "channel device sessions conversion_rate"),
    ("retention", "Customers who order again", "cohort customer_count retention_rate"),
    ("promotion_uplift", "What each code earned", "promotion_id order_count revenue uplift_rate"),
    ("support_load", "Tickets and time to answer", "topic ticket_count wait_minutes"),
];

#[rustfmt::skip]
pub const FINANCE: &[Subject] = &[
    ("journal_entries", "The general ledger", "entry_id account_id cost_centre amount currency posting_date"),
    ("accounts", "The chart of accounts", "account_id title kind parent_id active"),
    ("invoices", "Invoices sent", "invoice_id customer_id amount currency issue_date due_date status"),
    ("supplier_invoices", "Invoices received", "invoice_id supplier_id amount currency due_date status"),
    ("bank_accounts", "The company's own accounts", "account_id bank iban currency balance"),
    ("bank_statements", "Lines of each statement", "line_id account_id amount counterparty value_date"),
    ("exchange_rates", "Daily rates against the euro", "currency rate rate_date"),
    ("expenses", "Claims by staff", "claim_id employee_id category amount currency filed_at"),
    ("fixed_assets", "Buildings, vehicles and machines", "asset_id category cost purchase_date"),
    ("tax_filings", "VAT and consumption tax; deklaracje podatkowe", "filing_id country period tax_amount filed_at"),
    ("budgets", "Plans by cost centre", "cost_centre year budget currency"),
];

#[rustfmt::skip]
pub const FINANCE_FIGURES: &[Subject] = &[
    ("profit_and_loss", "Result by line and region", "region line amount budget"),
    ("cash_flow", "Money in and out", "account_id inflow_amount outflow_amount balance"),
    ("receivables", "What is owed, by age", "region overdue_days amount"),
    ("forecast", "Expected revenue; not yet public", "region scenario revenue margin"),
    ("cost_centre_spend", "Spend against budget", "cost_centre spend budget"),
];

#[rustfmt::skip]
pub const STAFF: &[Subject] = &[
    ("employees", "Pracownicy: everyone on staff, past and present",
        "employee_id name email pesel date_of_birth department region salary hire_date"),
    ("positions", "Roles and grades", "position_id title level department"),
    ("absences", "Leave and sickness", "absence_id employee_id kind start_date days"),
    ("appraisals", "Yearly reviews", "employee_id year rating summary"),
    ("candidates", "Applicants for open roles", "candidate_id name email phone position_id stage"),
    ("trainings", "Courses taken", "employee_id course completed_date"),
    ("shifts", "Rotas for shops and warehouses", "shift_id employee_id site start_at hours"),
];

#[rustfmt::skip]
pub const PAYROLL: &[Subject] = &[
    ("payslips", "Wynagrodzenia: monthly pay", "payslip_id employee_id month gross_amount tax_amount net_amount"),
    ("pay_accounts", "Where wages are paid", "employee_id iban updated_at"),
    ("bonuses", "Awards by year", "employee_id year amount"),
    ("pensions", "Contributions by scheme", "employee_id scheme month amount"),
];

#[rustfmt::skip]
pub const STAFF_FIGURES: &[Subject] = &[
    ("headcount", "Staff by department", "department region employee_count"),
    ("attrition", "Leavers by department", "department leaver_count attrition_rate"),
    ("hiring", "Roles open and filled", "department open_count filled_count"),
];

#[rustfmt::skip]
pub const CAMPAIGNS: &[Subject] = &[
    ("campaigns", "Planned and running campaigns", "campaign_id title channel budget start_date end_date"),
    ("ad_spend", "Cost by network", "campaign_id network impressions clicks spend"),
    ("attribution", "Orders credited to campaigns", "campaign_id order_id credit_share"),
    ("mailings", "Newsletters sent", "mailing_id campaign_id subject sent_count open_rate"),
    ("experiments", "A/B tests", "experiment_id variant sessions conversion_rate"),
    ("social_posts", "Posts and their reach", "post_id network impressions posted_at"),
    ("search_terms", "What people search for", "term clicks impressions"),
];

#[rustfmt::skip]
pub const AUDIENCES: &[Subject] = &[
    ("newsletter_subscribers", "Everyone who gets the newsletter", "subscriber_id name email country opted_in"),
    ("leads", "Contacts from fairs and forms", "lead_id name email phone source created_at"),
    ("segments", "Named sets of customers", "segment_id title rule customer_count"),
    ("segment_members", "Who is in each segment", "segment_id customer_id added_at"),
    ("consents", "What each customer agreed to", "customer_id purpose opted_in recorded_at"),
    ("survey_answers", "顧客満足度調査: satisfaction survey", "answer_id customer_id rating body"),
];

#[rustfmt::skip]
pub const LOGISTICS: &[Subject] = &[
    ("stock_levels", "Units on hand", "sku warehouse_id quantity counted_at"),
    ("stock_movements", "Units in and out", "movement_id sku warehouse_id quantity reason moved_at"),
    ("warehouses", "Magazyny: Łódź, Osaka and Reno", "warehouse_id city country pallet_count"),
    ("shipments", "Parcels sent", "shipment_id order_id carrier weight_kg shipped_at"),
    ("deliveries", "Parcels received by customers", "shipment_id status attempt_count delivered_at"),
    ("purchase_orders", "Orders placed with suppliers", "purchase_id supplier_id items cost due_date"),
    ("pick_lists", "Work for each shift", "list_id warehouse_id items picked_at"),
    ("dock_slots", "Lorry bookings", "slot_id warehouse_id carrier start_at"),
    ("damages", "Goods written off", "report_id sku quantity cost reported_at"),
];

#[rustfmt::skip]
pub const PARTNERS: &[Subject] = &[
    ("suppliers", "Who makes the range", "supplier_id title country lead_days active"),
    ("supplier_contracts", "Terms agreed", "contract_id supplier_id start_date end_date minimum_amount"),
    ("supplier_audits", "Factory inspections", "audit_id supplier_id score audit_date"),
    ("carriers", "Who delivers", "carrier country on_time_rate"),
    ("carrier_rates", "Agreed prices for each parcel", "carrier zone weight_kg price"),
];

#[rustfmt::skip]
pub const FEATURES: &[Subject] = &[
    ("customer_features", "Inputs to the churn model", "customer_id order_count total_spend idle_days"),
    ("product_embeddings", "Vectors for recommendations", "sku embedding"),
    ("churn_scores", "Chance that a customer leaves", "customer_id churn_score"),
    ("demand_forecast", "Expected units", "sku warehouse_id week units"),
    ("fraud_scores", "Chance that an order is fraud", "order_id fraud_score"),
    ("recommendations", "Next best products", "customer_id sku score"),
];

#[rustfmt::skip]
pub const SCRATCH: &[Subject] = &[
    ("customers_copy", "Temporary copy for a churn study", "customer_id name email phone country"),
    ("black_friday_test", "Load test", "order_id amount created_at"),
    ("price_experiment", "Elasticity trial", "sku list_price units"),
    ("store_footfall", "Door counter trial", "store_id day visitor_count"),
    ("tmp_join", "Left over from a notebook", "order_id sku quantity"),
    ("weather", "Public weather history", "city day rain_rate"),
];

#[rustfmt::skip]
pub const OLD_SALES: &[Subject] = &[
    ("customers", "Customers of the old shop", "customer_id name email phone country"),
    ("orders", "Orders of the old shop", "order_id customer_id amount currency order_date"),
    ("order_lines", "Lines of those orders", "order_id sku quantity unit_price"),
    ("products", "The old range", "sku title category list_price"),
    ("card_payments", "Card captures", "payment_id order_id card_number amount paid_at"),
    ("vouchers", "Paper vouchers", "voucher_id amount issued_at"),
];

#[rustfmt::skip]
pub const OLD_FINANCE: &[Subject] = &[
    ("ledger", "The ledger before the move", "entry_id account_id amount posting_date"),
    ("payroll_export", "Wages as sent to the bank", "employee_id name iban salary"),
    ("vat_returns", "Tax filings", "filing_id country tax_amount filed_at"),
];

#[rustfmt::skip]
pub const CLICKSTREAM: &[Subject] = &[
    ("events", "Raw web events", "event_id customer_id url user_agent event_date"),
    ("sessions", "Events grouped by visit", "session_id customer_id device minutes event_date"),
    ("searches", "Searches in the shop", "search_id term result_count event_date"),
];
