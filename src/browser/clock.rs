//! The time, and ids that nobody else will make.

use leptos::prelude::window;

/// In RFC 3339 and UTC, to the millisecond.
pub fn now() -> String {
    js_sys::Date::new_0().to_iso_string().into()
}

/// `YYYY-MM-DD`, in UTC.
pub fn today() -> String {
    now().split('T').next().unwrap_or_default().to_owned()
}

/// 128 random bits, in hexadecimal.
pub fn random_id() -> String {
    let mut bytes = [0; 16];
    // It fails only for more than 64 kB.
    _ = window().crypto().and_then(|crypto| crypto.get_random_values_with_u8_array(&mut bytes));
    format!("{:032x}", u128::from_be_bytes(bytes))
}
