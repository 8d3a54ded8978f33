//! Line icons, each one path on a 16-unit square.

use leptos::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Icon(pub &'static str);

impl Icon {
    pub const OVERVIEW: Self = Self("M2.5 13.5h11M4 11V7.5M8 11V3M12 11V5.5");
    pub const MATRIX: Self = Self("M2.5 2.5h11v11h-11zM2.5 6.2h11M2.5 9.8h11M6.2 2.5v11M9.8 2.5v11");
    pub const USER: Self =
        Self("M8 7.5a2.5 2.5 0 1 0 0-5 2.5 2.5 0 0 0 0 5zM3 13.5c.4-2.4 2.3-3.7 5-3.7s4.6 1.3 5 3.7");
    pub const GROUP: Self = Self(
        "M6 7.5a2.2 2.2 0 1 0 0-4.4 2.2 2.2 0 0 0 0 4.4zM1.5 13c.4-2.2 2-3.3 4.5-3.3s4.1 1.1 4.5 3.3M10.5 3.3a2.2 2.2 0 0 1 0 4M12 9.9c1.4.4 2.2 1.4 2.5 3.1",
    );
    pub const ROBOT: Self = Self("M3 5.5h10v7.5H3zM8 5.5V2.5M6 8.5v1.3M10 8.5v1.3M1 8v2.5M15 8v2.5");
    pub const QUESTION: Self =
        Self("M8 14A6 6 0 1 0 8 2a6 6 0 0 0 0 12zM6.3 6.5a1.7 1.7 0 1 1 2.6 1.4c-.6.4-.9.6-.9 1.2M8 11.2v.1");
    pub const CATALOG: Self = Self("M3 4c0-2.4 10-2.4 10 0S3 6.4 3 4zM3 4v8c0 2.4 10 2.4 10 0V4M3 8c0 2.4 10 2.4 10 0");
    pub const FOLDER: Self = Self("M2 3.5h4l1.5 2H14v7H2z");
    pub const TABLE: Self = Self("M2.5 3h11v10h-11zM2.5 6.3h11M6.5 6.3V13");
    pub const COLUMNS: Self = Self("M2.5 3h11v10h-11zM6.2 3v10M9.8 3v10");
    pub const FUNCTION: Self = Self("M11.5 2.5C7 2 9 14 4.5 13.5M5.5 7h5.5");
    pub const EYE: Self = Self("M1.5 8C4.5 2.5 11.5 2.5 14.5 8c-3 5.5-10 5.5-13 0zM8 10a2 2 0 1 0 0-4 2 2 0 0 0 0 4z");
    pub const UNFOLD: Self = Self("M2 2h12v12H2zM8 5v6M5 8h6");
    pub const BOX: Self = Self("M8 2l5.5 3v6L8 14l-5.5-3V5zM2.5 5L8 8l5.5-3M8 8v6");
    pub const CHANGES: Self = Self("M2.5 5h10M10 2.5L12.5 5 10 7.5M13.5 11h-10M6 8.5L3.5 11 6 13.5");
    pub const FLASK: Self = Self("M5.5 2.5h5M6.5 2.5v4L3 13.5h10l-3.5-7v-4M4.7 10h6.6");
    pub const COPY: Self = Self("M5.5 5.5h8v8h-8zM10.5 5.5v-3h-8v8h3");
    pub const FILE: Self = Self("M4 2h5l3.5 3.5V14H4zM9 2v3.5h3.5");
    pub const SEARCH: Self = Self("M7 11.5a4.5 4.5 0 1 0 0-9 4.5 4.5 0 0 0 0 9zM10.3 10.3L14 14");
    pub const CLOSE: Self = Self("M4 4l8 8M12 4l-8 8");
    pub const CHEVRON: Self = Self("M6 3.5L10.5 8 6 12.5");
    pub const BACK: Self = Self("M10 3.5L5.5 8 10 12.5");
    pub const UP: Self = Self("M3.5 10L8 5.5 12.5 10");
    pub const SCREEN: Self = Self("M2 3h12v8H2zM8 11v2.5M5.5 13.5h5M7 5.5v3L9.5 7z");
    pub const TICKED: Self = Self("M3 2.5h10v11H3zM5.5 8.2l1.8 1.8 3.2-3.7");
    pub const EXIT: Self = Self("M8.5 2.5H3v11h5.5M6.5 8H14M11.5 5.5L14 8l-2.5 2.5");
    pub const DOWNLOAD: Self = Self("M8 2.5v8M4.5 7L8 10.5 11.5 7M3 13.5h10");
    pub const UPLOAD: Self = Self("M8 10.5v-8M4.5 6L8 2.5 11.5 6M3 13.5h10");
    pub const PLUS: Self = Self("M8 3v10M3 8h10");
    pub const WARNING: Self = Self("M8 2.2l6.3 11.3H1.7zM8 6.5v3.2M8 11.6v.1");
    pub const CHECK: Self = Self("M3 8.5l3.3 3.3L13 4.5");
    pub const THEME: Self = Self("M13.5 9.5A5.8 5.8 0 0 1 6.5 2.5a5.8 5.8 0 1 0 7 7z");
    pub const PLUG: Self = Self("M5.5 2v3M10.5 2v3M3.5 5h9v2.5a4.5 4 0 0 1-9 0zM8 11.5V14");
    pub const LOCK: Self = Self("M3.5 7h9v6.5h-9zM5.5 7V5a2.5 2.5 0 0 1 5 0v2");
    pub const GRAPH: Self = Self(
        "M1.5 6.3h4v3.4h-4zM10.5 2h4v3.4h-4zM10.5 10.6h4V14h-4zM5.5 8C8.5 8 7.5 3.7 10.5 3.7M5.5 8c3 0 2 4.3 5 4.3",
    );
    pub const KEY: Self = Self("M5.2 13.5a2.7 2.7 0 1 0 0-5.4 2.7 2.7 0 0 0 0 5.4zM7.2 8.8L13 3M11 5l2 2");
    pub const MINUS: Self = Self("M3 8h10");
    pub const FIT: Self = Self("M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10");
    pub const SEAL: Self = Self("M8 10a4 4 0 1 0 0-8 4 4 0 0 0 0 8zM5.6 9.3L4.8 14 8 12.4l3.2 1.6-.8-4.7");
    pub const SHIELD: Self = Self("M8 2l5 1.8V8c0 3-2.2 5-5 6-2.8-1-5-3-5-6V3.8z");

    pub fn view(self) -> AnyView {
        view! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=self.0 /></svg> }.into_any()
    }
}
