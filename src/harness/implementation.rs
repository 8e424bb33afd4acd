//! The one trait for whatever answers requests.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

use super::{Answer, Evidence, Hello, Plan, Request, Sources, ops};

/// Something that answers requests: our library, a child process, a recording, an export of the game's, or your code.
///
/// Any can be the candidate or a reference. It is called from several threads at once.
pub trait Implementation: Sync {
    /// Who it is, and which operations it has.
    fn hello(&self) -> &Hello;

    /// Answers one request for an operation that it has. A panic counts as a crash on that request.
    fn answer(&self, request: &Request) -> Answer;

    /// Answers several, in order. Override it if that is quicker than one by one.
    fn answer_all(&self, requests: &[&Request]) -> Vec<Answer> {
        let guarded = |request| {
            catch_unwind(AssertUnwindSafe(|| self.answer(request))).unwrap_or_else(|panic| {
                let message = panic.downcast_ref::<String>().map(String::as_str);
                let message = message.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or_default();
                Answer::Crashed(format!("panicked: {message}"))
            })
        };
        requests.iter().copied().map(guarded).collect()
    }

    /// Whether it works its answers out. A recording or an export does not, and has only some.
    fn is_live(&self) -> bool {
        true
    }

    /// Whether a reference has an answer to this request. Where none has, our library stands in, as `self` evidence.
    fn can_answer(&self, _request: &Request) -> bool {
        true
    }

    /// The cases that a reference brings for `suite`, in place of the suite's fixed and seeded ones.
    fn cases<'a>(&'a self, _suite: &str, _plan: &'a Plan) -> Option<Sources<'a>> {
        None
    }
}

/// Our own library, in this process.
#[derive(Clone, Copy, Debug)]
pub struct Own;

impl Own {
    /// Whether `hello` is that of our library, in this process or behind `chunkproof adapter`.
    pub(super) fn is(hello: &Hello) -> bool {
        hello.name == Own.hello().name
    }
}

impl Implementation for Own {
    fn hello(&self) -> &Hello {
        static HELLO: LazyLock<Hello> = LazyLock::new(|| {
            Hello::new("chunkproof", env!("CARGO_PKG_VERSION"), ops::all().map(|op| op.name)).resting_on(Evidence::Own)
        });
        &HELLO
    }

    fn answer(&self, request: &Request) -> Answer {
        match ops::all().find(|op| op.name == request.op()) {
            Some(op) => (op.answer)(request),
            None => Answer::Unsupported(format!("there is no operation {:?}", request.op())),
        }
    }
}

/// The answer to one request, with a panic caught.
pub(super) fn ask(implementation: &dyn Implementation, request: &Request) -> Answer {
    ask_all(implementation, &[request]).remove(0)
}

/// Exactly one answer for each request, whatever the implementation gives.
pub(super) fn ask_all(implementation: &dyn Implementation, requests: &[&Request]) -> Vec<Answer> {
    let mut answers = if requests.is_empty() { Vec::new() } else { implementation.answer_all(requests) };
    answers.resize_with(requests.len(), || Answer::Crashed("gave fewer answers than there were requests".into()));
    answers
}
