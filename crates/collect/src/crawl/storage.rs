//! What stands outside any catalog: locations, credentials, connections, shares and recipients.

use grantmap_model::{ObjectKind, Topic};

use super::{Crawl, record::File};
use crate::{Endpoint, Error, Transport, client::Ending};

const LISTS: [(Endpoint, &str, ObjectKind); 6] = [
    (Endpoint::ExternalLocations, "external_locations", ObjectKind::ExternalLocation),
    (Endpoint::StorageCredentials, "storage_credentials", ObjectKind::StorageCredential),
    (Endpoint::ServiceCredentials, "credentials", ObjectKind::ServiceCredential),
    (Endpoint::Connections, "connections", ObjectKind::Connection),
    (Endpoint::Shares, "shares", ObjectKind::Share),
    (Endpoint::Recipients, "recipients", ObjectKind::Recipient),
];

impl<T: Transport> Crawl<'_, T> {
    pub(super) async fn storage(&self) -> Result<(), Error> {
        let root = self.root();
        self.each("Reading locations and shares", LISTS.into(), async |(endpoint, key, kind)| {
            let (all, ending) = self.list(endpoint, &[], key, (&root, &[])).await?;
            if ending != Ending::Whole || !root.sees_all {
                self.conclude(File::Api(endpoint), std::slice::from_ref(&root), &[Topic::OtherGrants], &ending)?;
            }
            self.each("Reading locations and shares", all, async |listed| {
                let scope = self.scope_of(&root, kind, &listed);
                match kind {
                    // A recipient has an owner and takes no grants.
                    ObjectKind::Recipient => {
                        self.conclude(File::Api(endpoint), &[scope], &[Topic::OtherGrants], &Ending::Whole)
                    }
                    ObjectKind::Share => {
                        self.get_about(Endpoint::Share, &[&scope.name], &scope, &[]).await?;
                        self.get_about(Endpoint::ShareGrants, &[&scope.name], &scope, &[Topic::OtherGrants])
                            .await
                            .map(drop)
                    }
                    _ => {
                        self.bindings(&scope, &listed).await?;
                        self.grants(&scope).await
                    }
                }
            })
            .await
        })
        .await
    }
}
