//! A column's type, comment and tag, all told from its name.

/// The type of a column whose name ends in one of these words. The rest are strings.
const TYPES: &[(&str, &str)] = &[
    ("bigint", "_id count clicks impressions sessions units"),
    ("timestamp", "_at"),
    ("date", "date date_of_birth day week month"),
    ("decimal(12,2)", "amount price cost salary revenue balance spend budget margin"),
    ("int", "quantity days hours year level rating minutes"),
    ("double", "rate score share weight_kg"),
    ("boolean", "active opted_in"),
    ("struct<street:string,city:string,postal_code:string,country:string>", "address"),
    ("array<struct<sku:string,quantity:int,discount:struct<code:string,percent:double>>>", "items"),
    ("map<string,string>", "attributes"),
    ("array<float>", "embedding"),
];

const COMMENTS: &[(&str, &str)] = &[
    ("customer_id", "Stable key of the customer, across shops"),
    ("email", "Contact address, as confirmed at sign-up"),
    ("phone", "With country code"),
    ("amount", "In the row's currency, tax included"),
    ("revenue", "Net of returns, in euros"),
    ("currency", "ISO 4217 code"),
    ("country", "ISO 3166 two-letter code"),
    ("region", "EMEA, APAC or AMER"),
    ("sku", "Stock-keeping unit"),
    ("items", "One entry for each line of the basket"),
    ("salary", "Yearly, before tax"),
    ("pesel", "Numer PESEL pracownika zatrudnionego w Łodzi"),
    ("name_kana", "氏名のフリガナ"),
    ("prefecture", "配送先の都道府県"),
    ("iban", "Account that payments go to"),
    ("ingest_date", "Day on which the file landed"),
    ("source_file", "File that the row was read from"),
];

/// The value of the `pii` tag. Phone numbers and addresses were never tagged.
const PERSONAL: &[(&str, &str)] =
    &[("email", "email"), ("pesel", "national_id"), ("salary", "pay"), ("iban", "bank_account")];

const PARTITIONS: [&str; 3] = ["ingest_date", "order_date", "event_date"];

pub struct Column<'a> {
    pub name: &'a str,
    pub data_type: &'static str,
    pub comment: &'static str,
    pub personal: Option<&'static str>,
    pub is_partition: bool,
}

/// Describes each of the names, which spaces divide.
pub fn described(names: &str) -> impl Iterator<Item = Column<'_>> {
    let partition = PARTITIONS.into_iter().find(|&partition| names.split_whitespace().any(|name| name == partition));
    names.split_whitespace().map(move |name| {
        let look_up = |table: &[(&str, &'static str)]| table.iter().find(|row| row.0 == name).map(|row| row.1);
        let typed = TYPES.iter().find(|(_, endings)| endings.split(' ').any(|ending| name.ends_with(ending)));
        Column {
            name,
            data_type: typed.map_or("string", |&(data_type, _)| data_type),
            comment: look_up(COMMENTS).unwrap_or_default(),
            personal: look_up(PERSONAL),
            is_partition: partition == Some(name),
        }
    })
}
