//! The shell and style of `report.html`.

use askama::Template;

use super::Sealed;

/// One self-contained page, with no script and nothing fetched.
///
/// `page.css` styles these classes for the body: `tiles` (a `dl` of `div`s), `scroll` (around a `table`), `num`, `card` (a
/// `details` with a `summary`), `badge` with `good`, `bad` or `warn`, `facts` (a `dl`), `diff` (a `pre` of `del` and `ins`
/// lines, with `mark`s) and `muted`.
#[derive(Template)]
#[template(path = "verdict/page.html")]
pub(crate) struct Page<'a> {
    pub report: &'a Sealed,
    /// What was compared.
    pub title: &'a str,
    /// The result, in a sentence.
    pub summary: &'a str,
    /// Markup that an escaping template has rendered.
    pub body: &'a str,
}

impl Page<'_> {
    const STYLE: &'static str = include_str!("page.css");
}
