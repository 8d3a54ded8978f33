//! Ways to files, put into words.

use grantmap_model::{AttributeKey, ObjectKind, names};

use super::{Doubt, Opening, Way, WayKind, address};
use crate::{Engine, Phrase};

impl WayKind {
    pub fn title(self) -> &'static str {
        match self {
            Self::Mount => "Mount point",
            Self::GuardedMount => "Mount behind table ACLs",
            Self::ExternalTable => "External table",
            Self::ClusterCredential => "Cluster-scoped credential",
            Self::SessionCredential => "Session-scoped credential",
            Self::UnityCatalog => "Unity Catalog location, credential or volume",
            Self::CloudRole => "Own cloud role",
        }
    }

    pub fn rule(self) -> &'static str {
        match self {
            Self::Mount => "FA-1",
            Self::GuardedMount => "HM-15",
            Self::ExternalTable => "FA-13",
            Self::ClusterCredential => "FA-6",
            Self::SessionCredential => "FA-8",
            Self::UnityCatalog => "UC-63",
            Self::CloudRole => "UC-68",
        }
    }

    pub fn safer(self) -> &'static str {
        match self {
            Self::Mount => {
                "Unmount it, and register the path as a Unity Catalog external location or volume. Until then, allow only clusters in standard access mode."
            }
            Self::GuardedMount => "Revoke ANY FILE, and give those who need files a Unity Catalog volume.",
            Self::ExternalTable => "Register these files once, in Unity Catalog, and drop any Hive table on them.",
            Self::ClusterCredential => {
                "Take the credential off the compute, and reach the path through a Unity Catalog storage credential. Until then, narrow who can use it."
            }
            Self::SessionCredential => {
                "Move the identity into a Unity Catalog storage credential and rotate its secret. Until then, narrow the scope's permissions and the identity's roles."
            }
            Self::UnityCatalog => {
                "Grant on tables and volumes rather than on locations or credentials, and move Hive tables on this path into Unity Catalog."
            }
            Self::CloudRole => "Remove the role in the cloud, and grant on the tables instead.",
        }
    }
}

impl Doubt {
    /// The input that would decide it.
    pub fn missing(self) -> &'static str {
        match self {
            Self::MountsMissing => "The mounts were not loaded: add the result of dbutils.fs.mounts().",
            Self::ClusterCreationMissing => {
                "Not all clusters, or not who may create one, were loaded: add the cluster list, and SCIM users and groups with their entitlements."
            }
            Self::PolicyTerms => "Whether this cluster policy allows clusters without isolation is not known.",
            Self::IdentityMissing => "Which identity it holds was not loaded: add it to the storage identities table.",
            Self::RolesMissing => {
                "That identity's storage roles were not loaded: add the output of az role assignment list, or a row in the storage identities table."
            }
            Self::RoleTerms => {
                "A condition, a custom role, a signature's terms or a ban on account keys may narrow it, and those were not loaded."
            }
            Self::RoleScope => {
                "The role covers a subscription or resource group whose storage accounts were not loaded."
            }
        }
    }
}

impl Engine {
    /// "Secret scope etl holds identity 0b1…, which reaches abfss://raw@lake.dfs.core.windows.net"
    pub(crate) fn state_opening(&self, opening: &Opening) -> Phrase {
        let Way { kind, source, ref identity, .. } = self.storage.ways[opening.way];
        let place = address::display(&self.storage.places[opening.place.index()]);
        let reaches = if opening.doubt.is_some() { "may reach" } else { "reaches" };
        let named = self.named(source).capitalised();
        match (kind, self.snapshot[source].kind) {
            (WayKind::Mount, ObjectKind::Metastore) => {
                phrase![format!("Every workspace user {reaches} {place}, through DBFS")]
            }
            (WayKind::Mount, ObjectKind::Mount) => phrase![named, format!(" opens {place} to every workspace user")],
            (WayKind::Mount, ObjectKind::ClusterPolicy)
                if self.snapshot[self.snapshot[source].name].starts_with(names::UNRESTRICTED_POLICY) =>
            {
                phrase![format!("Whoever may create any cluster {reaches} {place}, through DBFS")]
            }
            (WayKind::Mount, _) => {
                phrase![named, format!(" is not bound by table ACLs, and {reaches} {place} through DBFS")]
            }
            (WayKind::GuardedMount, _) => {
                phrase![named, format!(" opens {place} through DBFS, on warehouses and standard clusters")]
            }
            (WayKind::CloudRole, _) => phrase![format!("{identity} {reaches} {place} by its own role in the cloud")],
            (_, ObjectKind::Table | ObjectKind::Volume | ObjectKind::ExternalLocation) => {
                phrase![named, format!(" is registered on {}", self.snapshot.attribute(source, AttributeKey::Location))]
            }
            _ if identity.is_empty() => phrase![named, format!(" may hold a credential for {place}")],
            _ => phrase![named, format!(" holds {identity}, which {reaches} {place}")],
        }
    }
}
