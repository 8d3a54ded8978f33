//! The live workspaces behind the proxy, and a crawl of them. It goes on while other pages are shown.

use std::{
    cell::RefCell,
    collections::{BTreeMap, HashMap},
    rc::Rc,
    sync::Arc,
};

use futures_util::future::{AbortHandle, abortable, try_join_all};
use grantmap_collect::{Call, Error, Plan, Progress, Request, Store, Survey, Transport};
use js_sys::{Array, JsString};
use leptos::{prelude::*, task::spawn_local};
use web_sys::File;

use crate::{
    address::Address,
    browser::{self, files::Given, proxy::Proxy},
    estate::{Estate, Inputs},
    router::Router,
};

#[derive(Clone)]
pub enum Link {
    NoProxy,
    Looking,
    Failed(String),
    Ready(Arc<Vec<Survey>>),
}

#[derive(Clone, PartialEq, Eq)]
pub enum Run {
    Idle,
    Running,
    /// With the cause, unless it was cancelled. The next run resumes it.
    Stopped(Option<String>),
}

#[derive(Clone, Copy)]
pub struct Connection {
    pub link: RwSignal<Link>,
    pub plan: RwSignal<Plan>,
    pub run: RwSignal<Run>,
    pub progress: RwSignal<Progress>,
    proxy: StoredValue<Option<Proxy>>,
    stop: StoredValue<Option<AbortHandle>>,
    /// Replies are held as JavaScript strings, since WebAssembly memory never shrinks.
    replies: StoredValue<Rc<RefCell<HashMap<String, JsString>>>, LocalStorage>,
    estate: Estate,
    router: Router,
}

impl Connection {
    pub fn install(router: Router, estate: Estate) {
        let connection = Self {
            link: RwSignal::new(Link::NoProxy),
            plan: RwSignal::default(),
            run: RwSignal::new(Run::Idle),
            progress: RwSignal::default(),
            proxy: StoredValue::new(Proxy::find("")),
            stop: StoredValue::new(None),
            replies: StoredValue::new_local(Rc::default()),
            estate,
            router,
        };
        provide_context(connection);
        let key = router.param("key");
        Effect::new(move || {
            let key = key.get();
            if !key.is_empty() {
                connection.proxy.set_value(Proxy::find(&key));
                router.amend("key", "");
                connection.look();
            }
        });
    }

    /// Signs in to each workspace, and learns what it offers.
    pub fn look(self) {
        let Some(proxy) = self.proxy.get_value() else { return };
        self.link.set(Link::Looking);
        spawn_local(async move {
            let surveys = async {
                let workspaces = proxy.workspaces().await?;
                try_join_all(workspaces.iter().map(|workspace| grantmap_collect::survey(&proxy, workspace))).await
            };
            self.link.set(
                surveys.await.map_or_else(|error| Link::Failed(error.to_string()), |all| Link::Ready(Arc::new(all))),
            );
        });
    }

    pub fn collect(self, surveys: Arc<Vec<Survey>>) {
        let Some(proxy) = self.proxy.get_value() else { return };
        let plan = self.plan.get_untracked();
        self.progress.set(Progress::default());
        self.run.set(Run::Running);
        spawn_local(async move {
            let store = Kept { connection: self, files: RefCell::default() };
            let (crawl, stop) = abortable(grantmap_collect::collect(&proxy, &store, &surveys, &plan));
            self.stop.set_value(Some(stop));
            match crawl.await.map(|outcome| outcome.and_then(|()| store.files())) {
                Ok(Ok(files)) => {
                    self.replies.set_value(Rc::default());
                    self.run.set(Run::Idle);
                    self.router.go(Address::to("overview"));
                    self.estate.load(Inputs { files, ..Inputs::default() });
                }
                outcome => {
                    for survey in surveys.iter() {
                        _ = proxy
                            .send(&Call { workspace: survey.workspace.name.clone(), request: Request::Cancel })
                            .await;
                    }
                    self.run.set(Run::Stopped(outcome.ok().and_then(Result::err).map(|error| error.to_string())));
                }
            }
        });
    }

    pub fn cancel(self) {
        self.stop.get_value().iter().for_each(AbortHandle::abort);
    }
}

struct Kept {
    connection: Connection,
    files: RefCell<BTreeMap<String, Array>>,
}

impl Kept {
    fn files(&self) -> Result<Vec<Given>, Error> {
        let file = |(name, lines): (String, Array)| File::new_with_str_sequence(&lines, &name).map(Given::from);
        self.files
            .take()
            .into_iter()
            .map(file)
            .collect::<Result<_, _>>()
            .map_err(|error| Error::Store(browser::describe(&error)))
    }
}

impl Store for Kept {
    fn append(&self, file: &str, line: &str) -> Result<(), Error> {
        self.files.borrow_mut().entry(file.to_owned()).or_default().push(&format!("{line}\n").into());
        Ok(())
    }

    fn remember(&self, key: &str, text: &str) -> Result<(), Error> {
        self.connection.replies.read_value().borrow_mut().insert(key.to_owned(), text.into());
        Ok(())
    }

    fn recall(&self, key: &str) -> Option<String> {
        self.connection.replies.read_value().borrow().get(key).map(String::from)
    }

    fn report(&self, progress: &Progress) {
        self.connection.progress.set(progress.clone());
    }
}
