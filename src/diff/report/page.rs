//! `report.html` for a comparison of two worlds.

use askama::Template;

use super::map::Map;
use crate::diff::outcome::{Story, Summary};
use crate::diff::text::counts_in_words;
use crate::diff::{Detail, Outcome};
use crate::error::{Error, Result};
use crate::text::{printable, thousands};
use crate::verdict::{Page, Sealed, Standing};

/// The differing files that the page lists.
const FILES: usize = 200;

#[derive(Template)]
#[template(path = "diff/report/page.html")]
struct Body<'a> {
    summary: &'a Summary,
    story: &'a Story,
    maps: Vec<Map>,
    /// The details, a kind at a time.
    kinds: Vec<&'a [Detail]>,
}

impl Body<'_> {
    const STYLE: &'static str = include_str!("page.css");

    fn number(&self, count: &u64) -> String {
        thousands(*count)
    }

    fn text(&self, foreign: &str) -> String {
        printable(foreign).into()
    }

    /// The name of each, what differs in it, and whether that is known.
    fn files(&self) -> Vec<(String, String, bool)> {
        let files = self.summary.differing_files.iter().take(FILES);
        files
            .map(|(name, file)| (self.text(name), counts_in_words(&file.counts), file.standing == Standing::Known))
            .collect()
    }
}

pub(super) fn render(Outcome { summary, story, .. }: &Outcome, report: &Sealed) -> Result<String> {
    let dimensions = summary.regions.chunk_by(|a, b| a.dimension == b.dimension);
    let maps = dimensions
        .map(|regions| Map::new(story.origin.as_ref().unwrap_or(&regions[0].dimension), regions, &story.notes));
    let kinds = story.details.chunk_by(|a, b| a.difference.kind == b.difference.kind).collect();
    let title = if story.a.is_empty() {
        "two worlds".into()
    } else {
        format!("{} → {}", printable(&story.a), printable(&story.b))
    };
    let body = Body { summary, story, maps: maps.collect(), kinds }.render();
    let page = body.and_then(|body| Page { report, title: &title, summary: &summary.sentence(), body: &body }.render());
    page.map_err(|error| Error::invalid(format!("cannot write report.html: {error}")))
}
