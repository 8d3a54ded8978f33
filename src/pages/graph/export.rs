//! The whole picture as a file, as it looks on screen.

use js_sys::{Array, Promise};
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, BlobPropertyBag, CanvasRenderingContext2d, Element, HtmlCanvasElement, HtmlImageElement, Url, XmlSerializer,
};

use crate::{
    browser::{self, files},
    estate::estate,
    router::router,
    ui::{self, Icon},
};

/// The id of the picture's `svg` element.
pub const PICTURE: &str = "picture";
/// A file has no style sheet, so these are written onto each element.
const PAINT: [&str; 12] = [
    "fill",
    "fill-rule",
    "opacity",
    "stroke",
    "stroke-dasharray",
    "stroke-linecap",
    "stroke-linejoin",
    "stroke-width",
    "font-family",
    "font-size",
    "font-weight",
    "text-anchor",
];
/// The longest side and the area that every browser allows a canvas.
const CANVAS_LIMITS: [f64; 2] = [16_000.0, 16_000_000.0];

pub fn buttons() -> AnyView {
    let (notices, router) = (estate().notices, router());
    let save = move |extension: &'static str| {
        let address = router.address();
        let parts = [
            if address.get("tab").is_empty() { "access" } else { "lineage" },
            address.get("principal"),
            address.get("object"),
        ];
        let name =
            format!("{}.{extension}", parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" "));
        spawn_local(async move {
            match write(&name, extension == "png").await {
                Ok(()) => notices.done(&format!("Downloaded {name}.")),
                Err(error) => notices.problem(&format!("{name} was not written"), browser::describe(&error)),
            }
        });
    };
    (ui::button(Icon::DOWNLOAD, "SVG", move || save("svg")), ui::button(Icon::DOWNLOAD, "PNG", move || save("png")))
        .into_any()
}

async fn write(name: &str, as_png: bool) -> Result<(), JsValue> {
    let shown = document().get_element_by_id(PICTURE).ok_or("there is no picture")?;
    let svg = standalone(&shown)?;
    files::download(&files::named(name, &if as_png { rasterize(&svg).await? } else { svg.into() })?)
}

fn standalone(shown: &Element) -> Result<Blob, JsValue> {
    let style = |element: &Element| window().get_computed_style(element)?.ok_or(JsValue::from("it has no style"));
    let copy: Element = shown.clone_node_with_deep(true)?.unchecked_into();
    let [originals, copies] = [shown, &copy].map(|root| root.query_selector_all("g, rect, circle, path, text"));
    let (originals, copies) = (originals?, copies?);
    for (original, copy) in (0..originals.length()).filter_map(|at| originals.get(at).zip(copies.get(at))) {
        let (style, copy) = (style(original.unchecked_ref())?, copy.unchecked_into::<Element>());
        for property in PAINT {
            // Drawing programs take a transparent colour for black.
            copy.set_attribute(property, &style.get_property_value(property)?.replace("rgba(0, 0, 0, 0)", "none"))?;
        }
    }
    let size = shown.get_attribute("data-size").unwrap_or_default();
    let paper = document().create_element_ns(shown.namespace_uri().as_deref(), "rect")?;
    paper.set_attribute("fill", &style(shown)?.get_property_value("background-color")?)?;
    for (attribute, length) in ["width", "height"].into_iter().zip(size.split(' ')) {
        paper.set_attribute(attribute, length)?;
        copy.set_attribute(attribute, length)?;
    }
    copy.set_attribute("viewBox", &format!("0 0 {size}"))?;
    copy.remove_attribute("aria-hidden")?;
    copy.prepend_with_node_1(&paper)?;
    let kind = BlobPropertyBag::new();
    kind.set_type("image/svg+xml");
    Blob::new_with_str_sequence_and_options(
        &Array::of1(&XmlSerializer::new()?.serialize_to_string(&copy)?.into()),
        &kind,
    )
}

async fn rasterize(svg: &Blob) -> Result<JsValue, JsValue> {
    let (image, url) = (HtmlImageElement::new()?, Url::create_object_url_with_blob(svg)?);
    image.set_src(&url);
    let decoded = JsFuture::from(image.decode()).await;
    Url::revoke_object_url(&url)?;
    decoded?;
    let (width, height) = (f64::from(image.width()), f64::from(image.height()));
    let scale = (CANVAS_LIMITS[0] / width.max(height)).min((CANVAS_LIMITS[1] / (width * height)).sqrt()).min(2.0);
    let canvas: HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
    canvas.set_width((width * scale) as u32);
    canvas.set_height((height * scale) as u32);
    let pen: CanvasRenderingContext2d = canvas.get_context("2d")?.ok_or("the browser cannot draw it")?.unchecked_into();
    pen.draw_image_with_html_image_element_and_dw_and_dh(&image, 0.0, 0.0, width * scale, height * scale)?;
    let png = Promise::new(&mut |done, failed| {
        if let Err(error) = canvas.to_blob(&done) {
            _ = failed.call1(&JsValue::NULL, &error);
        }
    });
    Some(JsFuture::from(png).await?).filter(|blob| !blob.is_null()).ok_or("the picture is too large".into())
}
