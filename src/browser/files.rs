//! Files on their way in (dropped, picked or pasted) and out (downloaded).

use std::time::Duration;

use js_sys::{Array, Promise};
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    DataTransfer, File, FileList, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry, HtmlElement, Url,
};

use super::folder_handles;

/// A file, and its path from the top of what was dropped.
#[derive(Clone, PartialEq)]
pub struct Given {
    pub path: String,
    pub file: File,
}

impl From<File> for Given {
    fn from(file: File) -> Self {
        let in_folder =
            js_sys::Reflect::get(&file, &"webkitRelativePath".into()).ok().and_then(|path| path.as_string());
        Self { path: in_folder.filter(|path| !path.is_empty()).unwrap_or_else(|| file.name()), file }
    }
}

pub fn listed(list: Option<FileList>) -> Vec<Given> {
    list.iter().flat_map(|list| (0..list.length()).filter_map(|at| list.get(at))).map(Given::from).collect()
}

pub fn named(name: &str, content: &JsValue) -> Result<File, JsValue> {
    File::new_with_blob_sequence(&Array::of1(content), name)
}

/// Every file of a drop, through its folders. Call it within the event, after which the browser hides the items.
pub fn dropped(transfer: &DataTransfer) -> impl Future<Output = Result<Vec<Given>, JsValue>> + use<> {
    let (mut files, mut entries, mut folders) = (Vec::new(), Vec::new(), Vec::new());
    let items = transfer.items();
    for item in (0..items.length()).filter_map(|at| items.get(at)) {
        match item.webkit_get_as_entry() {
            Ok(Some(entry)) if entry.is_directory() => match folder_handles::of(&item) {
                Some(folder) => folders.push(folder),
                None => entries.push(entry),
            },
            _ => files.extend(item.get_as_file().ok().flatten().map(Given::from)),
        }
    }
    async move {
        for folder in folders {
            files.extend(folder_handles::files_in(folder).await?);
        }
        while let Some(entry) = entries.pop() {
            if entry.is_directory() {
                entries.extend(children(entry.unchecked_ref()).await?);
            } else {
                let entry: FileSystemFileEntry = entry.unchecked_into();
                let file = Promise::new(&mut |done, failed| entry.file_with_callback_and_callback(&done, &failed));
                let path = entry.full_path().trim_start_matches('/').to_owned();
                files.push(Given { path, file: JsFuture::from(file).await?.unchecked_into() });
            }
        }
        Ok(files)
    }
}

async fn children(folder: &FileSystemDirectoryEntry) -> Result<Vec<FileSystemEntry>, JsValue> {
    let reader = folder.create_reader();
    let mut children = Vec::new();
    // The browser hands over a hundred entries at a time.
    loop {
        let batch = Promise::new(&mut |done, failed| {
            if let Err(error) = reader.read_entries_with_callback_and_callback(&done, &failed) {
                _ = failed.call1(&JsValue::NULL, &error);
            }
        });
        let batch: Array = JsFuture::from(batch).await?.unchecked_into();
        if batch.length() == 0 {
            return Ok(children);
        }
        children.extend(batch.iter().map(JsCast::unchecked_into::<FileSystemEntry>));
    }
}

/// The whole text of a small file, or why not.
pub async fn text(file: &File, most_bytes: f64) -> Result<String, String> {
    if file.size() > most_bytes {
        return Err(format!("A file of this kind can be {} at most.", crate::ui::words::bytes(most_bytes as u64)));
    }
    Ok(JsFuture::from(file.text()).await.map_err(|error| super::describe(&error))?.as_string().unwrap_or_default())
}

pub fn download(file: &File) -> Result<(), JsValue> {
    let url = Url::create_object_url_with_blob(file)?;
    let link: HtmlElement = document().create_element("a")?.unchecked_into();
    link.set_attribute("href", &url)?;
    link.set_attribute("download", &file.name())?;
    link.click();
    set_timeout(move || _ = Url::revoke_object_url(&url), Duration::from_secs(60));
    Ok(())
}
