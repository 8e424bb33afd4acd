//! `report.html`.

use std::path::Path;

use askama::Template;

use super::{Report, Run, SuiteReport};
use crate::harness::{Evidence, Failure, SUITES};
use crate::text::plain;
use crate::text::{counted, thousands};
use crate::verdict::{Page, Sealed, Standing};
use crate::{Error, Result};

/// This many of the failures that fail the run start open.
const OPEN: usize = 5;

#[derive(Template)]
#[template(path = "harness/report/body.html")]
struct Body<'a> {
    report: &'a Report,
    total: SuiteReport,
    sections: Vec<Section<'a>>,
    out: &'a Path,
}

struct Section<'a> {
    title: &'static str,
    about: &'static str,
    failures: Vec<&'a Failure>,
}

impl Body<'_> {
    /// A suite's figures, each with its heading and its class. A kind of failure that no suite has is left out.
    fn cells(&self, suite: &SuiteReport) -> Vec<(&'static str, String, &'static str)> {
        let columns = SuiteReport::COLUMNS.into_iter().zip(suite.columns()).zip(self.total.columns()).enumerate();
        let cell = |(column, ((heading, count), _))| {
            let class = match column {
                _ if count == 0 => "muted zero",
                0..3 => "",
                _ if heading == "quirk" || suite.failed == 0 => "warn",
                _ => "bad",
            };
            (heading, thousands(count), class)
        };
        columns.filter(|&(column, (_, total))| column < 3 || total > 0).map(cell).collect()
    }

    fn meaning(evidence: &Evidence) -> &'static str {
        match evidence {
            Evidence::Game => "The game: its reports, files that it wrote, tables dumped from it.",
            Evidence::Library => "Code that the game itself calls: the JDK's streams and zip, lz4-java.",
            Evidence::Peer => "Someone else's implementation.",
            Evidence::Model => {
                "A plain second implementation by chunkproof, written from the facts and not from its Rust."
            }
            Evidence::Own => {
                "chunkproof's own library: evidence about an outside candidate, and none about chunkproof."
            }
        }
    }

    /// How the run was made.
    fn facts(&self) -> Vec<(&'static str, String)> {
        let Report { settings, candidate, host, .. } = self.report;
        let not_run =
            SUITES.iter().map(|it| it.name()).filter(|name| self.report.suites.iter().all(|it| it.name != *name));
        let facts = [
            ("operations", Some(Vec::from_iter(candidate.ops.iter().cloned()).join(", "))),
            ("references", Some(self.report.references.join("; "))),
            ("suites not run", Some(not_run.collect::<Vec<_>>().join(", "))),
            ("tier that fails", Some(settings.tier.clone())),
            ("seed", settings.seed.clone()),
            ("seeded cases", settings.cases.map(thousands)),
            ("data version", settings.data_version.map(|version| version.to_string())),
            ("made by", Some(format!("chunkproof {} on {} {}", self.report.chunkproof, host.os, host.arch))),
            ("time", Some(format!("{:.1} s", self.report.times.seconds))),
        ];
        facts
            .into_iter()
            .filter_map(|(name, text)| Some((name, plain(&text.filter(|text| !text.is_empty())?))))
            .collect()
    }
}

impl Run {
    pub(super) fn to_html(&self, sealed: &Sealed, out: &Path) -> Result<String> {
        let section = |title, about, belongs: fn(&Failure) -> bool| Section {
            title,
            about,
            failures: self.failures.iter().filter(|failure| belongs(failure)).collect(),
        };
        let mut sections = vec![
            section("Failures", "Cases with one cause are shown once, by the smallest input that was found.", |it| {
                it.group.fails
            }),
            section(
                "Quirks",
                "The game does these things, but nothing is lost without them. They fail a run only under --tier all.",
                |it| !it.group.fails && it.group.standing != Standing::Known,
            ),
            section("Known differences", "The known-difference file accepts these.", |it| {
                it.group.standing == Standing::Known
            }),
        ];
        sections.retain(|section| !section.failures.is_empty());
        let body = Body { report: &self.report, total: self.report.total(), sections, out }.render();
        let (title, summary) = (plain(&self.report.candidate.to_string()), self.report.summary());
        let page =
            body.and_then(|body| Page { report: sealed, title: &title, summary: &summary, body: &body }.render());
        page.map_err(|error| Error::invalid(error.to_string()).at("report.html"))
    }
}
