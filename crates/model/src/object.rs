//! Securable objects, and the facts that nearly all of them have.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Column, Details, Origin, Sym, Topic};

/// A position in the list of objects. A snapshot numbers them in tree order, so a catalog or schema is a range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct ObjectId(pub u32);

impl ObjectId {
    /// The root of the tree, and its own parent.
    pub const METASTORE: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Objects of different kinds may share a name. Siblings sort by kind, then name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ObjectKind {
    #[default]
    Metastore,
    Catalog,
    Schema,
    /// Views too: the `type` attribute tells them apart.
    Table,
    Volume,
    /// Procedures and registered models too (UC-1).
    Function,
    ExternalLocation,
    StorageCredential,
    ServiceCredential,
    Connection,
    Share,
    Recipient,
    Provider,
    CleanRoom,
    ExternalMetadata,
    AnyFile,
    AnonymousFunction,
    /// Named by its mount point, which `display_name` keeps in its own letter case.
    Mount,
    /// Clusters, warehouses, cluster policies, jobs and pipelines are named by id.
    Cluster,
    Warehouse,
    /// The entitlement to create any cluster is `CAN_USE` on the policy called `unrestricted`.
    ClusterPolicy,
    InstanceProfile,
    SecretScope,
    Job,
    Pipeline,
    /// Anything else with workspace permissions, named `type/id`.
    WorkspaceItem,
    /// A service principal, role, key or person as the cloud's storage knows it.
    CloudIdentity,
}

impl ObjectKind {
    /// The spelling in results.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Metastore => "METASTORE",
            Self::Catalog => "CATALOG",
            Self::Schema => "SCHEMA",
            Self::Table => "TABLE",
            Self::Volume => "VOLUME",
            Self::Function => "FUNCTION",
            Self::ExternalLocation => "EXTERNAL_LOCATION",
            Self::StorageCredential => "STORAGE_CREDENTIAL",
            Self::ServiceCredential => "SERVICE_CREDENTIAL",
            Self::Connection => "CONNECTION",
            Self::Share => "SHARE",
            Self::Recipient => "RECIPIENT",
            Self::Provider => "PROVIDER",
            Self::CleanRoom => "CLEAN_ROOM",
            Self::ExternalMetadata => "EXTERNAL_METADATA",
            Self::AnyFile => "ANY_FILE",
            Self::AnonymousFunction => "ANONYMOUS_FUNCTION",
            Self::Mount => "MOUNT",
            Self::Cluster => "CLUSTER",
            Self::Warehouse => "WAREHOUSE",
            Self::ClusterPolicy => "CLUSTER_POLICY",
            Self::InstanceProfile => "INSTANCE_PROFILE",
            Self::SecretScope => "SECRET_SCOPE",
            Self::Job => "JOB",
            Self::Pipeline => "PIPELINE",
            Self::WorkspaceItem => "WORKSPACE_ITEM",
            Self::CloudIdentity => "CLOUD_IDENTITY",
        }
    }

    /// SQL privileges govern it, in Unity Catalog or in Hive.
    pub fn is_securable(self) -> bool {
        self < Self::Mount
    }

    /// It has permission levels such as `CAN_MANAGE`, rather than privileges.
    pub fn has_permissions(self) -> bool {
        (Self::Cluster..=Self::WorkspaceItem).contains(&self)
    }

    /// It stands outside Unity Catalog and every catalog, and goes by the workspace's groups.
    pub fn is_of_workspace(self) -> bool {
        (Self::AnyFile..=Self::WorkspaceItem).contains(&self)
    }

    /// The kind of object that holds this kind (UC-1).
    pub fn container(self) -> Self {
        match self {
            Self::Schema => Self::Catalog,
            Self::Table | Self::Volume | Self::Function => Self::Schema,
            _ => Self::Metastore,
        }
    }

    /// The input that lists objects of this kind or, where there is none, their grants.
    pub fn list_topic(self) -> Topic {
        match self {
            Self::Catalog => Topic::Catalogs,
            Self::Schema => Topic::Schemas,
            Self::Table => Topic::Tables,
            Self::Mount => Topic::Mounts,
            Self::Cluster => Topic::Clusters,
            Self::SecretScope => Topic::SecretScopes,
            Self::Job => Topic::Jobs,
            kind => kind.grants_topic(),
        }
    }

    /// The input that lists grants on this kind.
    pub fn grants_topic(self) -> Topic {
        match self {
            Self::Metastore => Topic::MetastoreGrants,
            Self::Catalog => Topic::CatalogGrants,
            Self::Schema => Topic::SchemaGrants,
            Self::Table => Topic::TableGrants,
            Self::Volume => Topic::VolumeGrants,
            Self::Function => Topic::FunctionGrants,
            _ if self.has_permissions() => Topic::Permissions,
            _ => Topic::OtherGrants,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Object {
    pub parent: ObjectId,
    pub kind: ObjectKind,
    /// Empty for a catalog or schema that no source names, and for the metastore, `ANY FILE` and
    /// `ANONYMOUS FUNCTION`, of which there is one each.
    pub name: Sym,
    pub attributes: Vec<Attribute>,
    pub grants: Vec<Grant>,
    /// In table order.
    pub columns: Vec<Column>,
    /// Boxed, because most objects have none.
    pub(crate) details: Option<Box<Details>>,
}

impl Object {
    /// Every recorded value. More than one means that sources disagree, except where the key says otherwise.
    pub fn attributes_of(&self, key: AttributeKey) -> impl Iterator<Item = &Attribute> {
        self.attributes.iter().filter(move |attribute| attribute.key == key)
    }

    /// The first recorded value, or the empty string.
    pub fn attribute(&self, key: AttributeKey) -> Sym {
        self.attributes_of(key).next().map_or(Sym::EMPTY, |attribute| attribute.value)
    }

    /// Its definition, and the queries that loaded it.
    pub fn queries(&self) -> impl Iterator<Item = &Attribute> {
        self.attributes.iter().filter(|it| matches!(it.key, AttributeKey::Definition | AttributeKey::LoadedBy))
    }

    pub fn details(&self) -> &Details {
        self.details.as_deref().unwrap_or(Details::NONE)
    }

    pub fn details_mut(&mut self) -> &mut Details {
        self.details.get_or_insert_default()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum AttributeKey {
    /// A principal's name. In Hive, an `OWN` grant outranks it.
    Owner,
    /// As the API spells it: `MANAGED`, `VIEW`, `FOREIGN`, `DELTASHARING_CATALOG`, `MODEL`, ...
    Type,
    Comment,
    /// A storage address.
    Location,
    /// `DELTA`, `PARQUET`, ...
    Format,
    /// A view's query, a function's body, or the query that a table was created from.
    Definition,
    /// A query whose rows were put into the table, with its columns named as the table's. There may be several.
    LoadedBy,
    /// `catalog.schema`, against which short names in the definition resolve.
    DefinitionScope,
    /// A function's parameter names, joined by commas.
    Parameters,
    /// A function's language, when it is not SQL.
    Language,
    /// `OPEN` or `ISOLATED` (UC-45).
    Isolation,
    /// When the columns were read, in RFC 3339 and UTC, to the second.
    RefreshedAt,
    /// The name that people know, where the object's own is an id or empty.
    DisplayName,
    /// On the metastore: `privilege_model_version` (UC-6).
    PrivilegeModel,
    /// On the metastore: the id of a workspace that the snapshot speaks for. There may be several.
    Workspace,
    /// In a snapshot of several workspaces: the one that has this Hive catalog, cluster or the like for itself.
    LocalTo,
    /// The principal that a job or pipeline runs as, or the one user of a dedicated cluster.
    RunAs,
    /// A cloud identity that a cluster, warehouse, secret scope or credential holds. There may be several. `none`
    /// says that it holds none, and `scope:NAME` that it holds whichever that secret scope does.
    Credential,
    /// The name, never the value, of a setting that holds a secret in plain text. There may be several.
    PlainSecret,
    /// On the metastore: the resource id of an Azure storage account. There may be several.
    StorageAccount,
    /// On the metastore: an object that the snapshot was cut to. There may be several.
    Scope,
    /// The object is outside that scope, and is here under another name because answers inside depend on it.
    StandIn,
    /// On the metastore of a cut snapshot: a principal that no list holds. There may be several.
    NamedInAccount,
    /// The same, for a name that was met in the workspace rather than in Unity Catalog.
    NamedInWorkspace,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attribute {
    pub key: AttributeKey,
    pub value: Sym,
    pub origin: Origin,
}

/// A privilege as recorded. Hive's `OWN` and `DENIED_…` rows are grants too; the engine gives them their meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grant {
    pub principal: Sym,
    pub privilege: Sym,
    pub basis: GrantBasis,
    pub origin: Origin,
}

/// How plainly the source states a grant, plainest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum GrantBasis {
    Stated,
    /// Seen as an inherited row on something inside the object.
    Inherited,
    /// It holds here, but may have been granted on a parent.
    LevelUnknown,
    /// The source lists people one by one, so this may really be a grant to one of their groups.
    GroupLost,
}
