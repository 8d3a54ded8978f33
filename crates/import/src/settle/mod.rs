//! What can be decided only once every file has been read.

mod directory;
mod draft;
mod graph;
mod nameless;
mod places;
mod secret_scopes;

use grantmap_model::{Builder, Column, Extent, ObjectId, Origin, SourceId, Topic};

use crate::{Employee, Question, input};
pub use directory::{Directory, Page, Reference};
pub use draft::Draft;
pub use graph::{Edge, Graph, Node, Vertex};

#[derive(Default)]
pub struct Unsettled {
    pub directory: Directory,
    pub graph: Graph,
    /// The rows of the roster that is being read.
    pub employees: Vec<Employee>,
    drafts: Vec<Draft>,
    nameless_tables: Vec<(Origin, Vec<Column>)>,
    /// Each list of a secret scope's permissions that does not name its scope.
    pub nameless_scopes: Vec<(SourceId, ObjectId)>,
    /// The recipe and topic of each list of the whole metastore that was cut short.
    pub cut_lists: Vec<(String, Topic)>,
    questions: Vec<Question>,
}

impl Unsettled {
    pub fn add_draft(&mut self, draft: Draft, builder: &Builder) {
        self.drafts.extend(draft.closed(builder));
    }

    /// The result of a plain `DESCRIBE`.
    pub fn add_nameless_table(&mut self, origin: Origin, columns: Vec<Column>) {
        self.nameless_tables.push((origin, columns));
    }

    pub fn has_nameless_tables(&self) -> bool {
        !self.nameless_tables.is_empty()
    }

    /// The parts of a Spark output folder are one file to the user.
    pub fn ask(&mut self, mut question: Question) {
        if let Some((folder, _)) = question.file.rsplit_once('/').filter(|_| input::is_spark_part(&question.file)) {
            question.file = folder.to_owned();
        }
        if self.questions.last().is_none_or(|last| (&last.file, last.missing) != (&question.file, question.missing)) {
            self.questions.push(question);
        }
    }

    /// Several files of one kind are parts of one list, so a whole part does not make up for a cut one.
    fn doubt_other_parts(&self, builder: &mut Builder) {
        for (recipe, topic) in &self.cut_lists {
            let mut claims = std::mem::take(&mut builder[ObjectId::METASTORE].details_mut().covered);
            claims.retain(|claim| {
                (claim.topic, claim.extent) != (*topic, Extent::Complete)
                    || builder.source_mut(claim.origin.0).recipe != *recipe
            });
            builder[ObjectId::METASTORE].details_mut().covered = claims;
        }
    }

    /// Gives the questions that are still open.
    pub fn settle(mut self, builder: &mut Builder) -> Vec<Question> {
        self.doubt_other_parts(builder);
        std::mem::take(&mut self.graph).join(builder);
        std::mem::take(&mut self.directory).join(builder);
        let mut questions = secret_scopes::settle(&self.nameless_scopes, builder);
        questions.extend(places::settle(&self.drafts, builder));
        questions.extend(nameless::settle(std::mem::take(&mut self.nameless_tables), builder));
        questions.into_iter().for_each(|question| self.ask(question));
        self.questions.sort_by(|a, b| a.file.cmp(&b.file));
        self.questions
    }
}
