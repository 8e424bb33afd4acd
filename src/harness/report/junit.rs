//! `junit.xml`: for each suite, one test for the cases that agreed and one for each cause of failure.

use std::path::Path;
use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::Run;
use crate::harness::{Failure, Outcome};
use crate::text::counted;
use crate::text::plain;
use crate::{Error, Result};

impl Run {
    pub(super) fn to_junit(&self, out: &Path) -> Result<String> {
        let test = |class: &str, name: &str, status| {
            let mut test = TestCase::new(plain(name), status);
            test.set_classname(plain(&format!("chunkproof.{class}")));
            test
        };
        let mut junit = quick_junit::Report::new("chunkproof");
        for suite in &self.report.suites {
            let mut tests = TestSuite::new(plain(&suite.name));
            tests.time = self.report.times.suites.get(&suite.name).and_then(|&it| Duration::try_from_secs_f64(it).ok());
            tests.add_property(("evidence", &*suite.evidence_text()));
            if suite.agreed > 0 {
                // The name stays the same from run to run, since CI systems follow a test by it.
                let mut agreed = test(&suite.name, "cases that agree", TestCaseStatus::success());
                agreed.set_assertions(suite.agreed as usize);
                tests.add_test_case(agreed);
            }
            for failure in self.failures.iter().filter(|failure| failure.group.suite == suite.name) {
                let name = format!("[{}] {}", failure.label(), failure.group.title());
                tests.add_test_case(test(&suite.name, &name, self.status(failure, out)));
            }
            junit.add_test_suite(tests);
        }
        if !self.report.problems.is_empty() {
            let mut tests = TestSuite::new("run");
            for problem in &self.report.problems {
                let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
                status.set_message(plain(problem));
                tests.add_test_case(test("run", problem, status));
            }
            junit.add_test_suite(tests);
        }
        junit.to_string().map_err(|error| Error::invalid(error.to_string()).at("junit.xml"))
    }

    fn status(&self, failure: &Failure, out: &Path) -> TestCaseStatus {
        let mut status = match failure.group.outcome {
            _ if !failure.group.fails => TestCaseStatus::skipped(),
            Outcome::Differed | Outcome::Unsupported => TestCaseStatus::non_success(NonSuccessKind::Failure),
            Outcome::Crashed | Outcome::TimedOut => TestCaseStatus::non_success(NonSuccessKind::Error),
        };
        status.set_type(failure.label());
        status.set_message(plain(&format!("{} ({})", failure.rule_text, counted(failure.group.count, "case"))));
        status.set_description(self.report.failure_text(failure, Some(out), false));
        status
    }
}
