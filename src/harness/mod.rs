//! The parity harness: suites of cases, put to a candidate and a reference, with every difference shrunk and reported.
//!
//! A Rust library puts itself under test from its own `cargo test` by implementing [`Implementation`]:
//!
//! ```
//! use chunkproof::harness::ops::{Operation, Written, nbt::{Root, Roundtrip}};
//! use chunkproof::harness::{Answer, Hello, Implementation, Options, Request, run};
//!
//! struct MyNbt(Hello);
//!
//! impl Implementation for MyNbt {
//!     fn hello(&self) -> &Hello {
//!         &self.0
//!     }
//!
//!     fn answer(&self, request: &Request) -> Answer {
//!         let Roundtrip { root, bytes } = request.parse().unwrap();
//!         Answer::of(load_and_save(&bytes.0, root == Root::Named).map(Written::from))
//!     }
//! }
//! # fn load_and_save(bytes: &[u8], named: bool) -> chunkproof::Result<Vec<u8>> {
//! #     let root = if named { Root::Named } else { Root::Nameless };
//! #     Ok(Roundtrip { root, bytes: chunkproof::harness::wire::Bytes(bytes.into()) }.answer()?.bytes.0)
//! # }
//!
//! let candidate = MyNbt(Hello::new("my-nbt", "1.2.0", [Roundtrip::NAME]));
//! run(&candidate, &Options::default())?.assert_passed();
//! # Ok::<(), chunkproof::Error>(())
//! ```

mod case;
mod child;
mod comparison;
mod difference;
mod failure;
mod game_report;
mod hashing;
mod implementation;
pub mod ops;
mod pairs;
mod protocol;
mod record;
mod recording;
mod references;
mod report;
mod runner;
mod schema;
mod serve;
mod shrink;
pub mod smaller;
mod suite;
mod suite_run;
mod suites;
mod tally;
pub mod tree;
pub mod wire;
mod workers;

pub use case::{Case, Cases, Plan, Random, Source, Sources};
pub use child::{Adapter, end_children};
pub use comparison::{Outcome, Side};
pub use difference::{Difference, Rule, Tier};
pub use failure::{Failure, Group};
pub use implementation::{Implementation, Own};
pub use protocol::{Answer, Evidence, Hello, PROTOCOL, Request};
pub use record::{Recorded, Recorder};
pub use recording::Recordings;
pub use references::open;
pub use report::{Hashes, Host, Report, Run, Settings, SuiteReport, Times};
pub use runner::{Options, Progress, run};
pub use schema::schemas;
pub use serve::serve;
pub use suite::{Smaller, Suite};
pub use suites::{SUITES, suite};
