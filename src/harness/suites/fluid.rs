//! The `fluid` suite: the fluid of every block state, the 37 fluid states, and heights.

use serde_json::Value;

use super::registry::{batch_len, id_batches, is_current, missing_ids};
use crate::Result;
use crate::block::Registry;
use crate::fluid::{Fluid, FluidState};
use crate::harness::ops::Operation;
use crate::harness::ops::fluid::{HeightKind, Heights, OfBlocks, OrFail, Place, Query, Same, States};
use crate::harness::{Case, Difference, Plan, Random, Request, Rule, Source, Sources, Suite};

const HELD: Rule = Rule::required(
    "fluid-of-block",
    "Liquids hold fluid by their level; kelp, seagrass, bubble columns and waterlogged states hold still source water, \
     except copper grates, whose source is falling.",
);
const STATE: Rule =
    Rule::required("fluid-state", "A fluid state must have the game's amount, height, flags and block.");
const FAMILY: Rule = Rule::required("fluid-family", "A source and its flowing form are the same, and no others are.");
const HEIGHT: Rule = Rule::required(
    "fluid-height",
    "Height is 1 under the same fluid, and for the camera also for a source under a sturdy face, which is asked first.",
);
const QUESTIONS: Rule = Rule::quirk(
    "fluid-questions",
    "The game asks only about the block above, its y wrapping, and asks nothing for the empty fluid.",
);

const STATES: u8 = FluidState::COUNT as u8;
const KINDS: [HeightKind; 2] = [HeightKind::Height, HeightKind::Camera];
const STURDY: [OrFail<bool>; 3] = [OrFail::Is(false), OrFail::Is(true), OrFail::Fail];

/// Where the sweep is made: the ends of `int`, of a packed position's fields, of the world and of a section.
const POSITIONS: [[i32; 3]; 12] = [
    [0, 0, 0],
    [0, i32::MAX, 0],
    [-1, -1, -1],
    [15, 15, 16],
    [7, -64, -9],
    [-7, 319, 9],
    [1, 2047, 2],
    [2, -2049, 1],
    [33_554_431, 64, -33_554_433],
    [i32::MAX, i32::MAX - 1, i32::MIN],
    [i32::MIN, i32::MIN, i32::MAX],
    [i32::MAX, i32::MAX, i32::MAX],
];

pub(super) struct FluidSuite;

impl Suite for FluidSuite {
    fn name(&self) -> &'static str {
        "fluid"
    }

    fn about(&self) -> &'static str {
        "The fluid of every block state, fluid states and heights"
    }

    fn ops(&self) -> &'static [&'static str] {
        &[OfBlocks::NAME, Same::NAME, States::NAME, Heights::NAME]
    }

    fn fixed(&self) -> Sources<'_> {
        let (blocks, fluids) = (Registry::embedded().state_count(), 0..Fluid::ALL.len() as u8);
        let pairs = fluids.clone().flat_map(|a| fluids.clone().map(move |b| [a, b])).collect();
        let named = [
            Case::new("states", &States { ids: (0..STATES.into()).collect() }),
            Case::new("missing-states", &States { ids: vec![STATES.into(), 256, 257, -1] }),
            Case::new("family-pairs", &Same { pairs }),
            Case::new("missing-blocks", &OfBlocks { ids: missing_ids(blocks) }),
        ];
        let of_blocks = id_batches(blocks).map(|ids| {
            Source::lazy(format!("blocks/{}", ids.start), || Request::new(&OfBlocks { ids: ids.collect() }))
        });
        Box::new(named.into_iter().map(Source::from).chain(of_blocks).chain(POSITIONS.into_iter().flat_map(sweep)))
    }

    fn seeded_count(&self) -> u64 {
        200
    }

    fn seeded(&self, random: &mut Random, _: &Plan) -> Option<Request> {
        let [x, y, z] =
            if random.one_in(2) { *random.pick(&POSITIONS) } else { [(); 3].map(|()| random.draw(i32::MIN..)) };
        let near = |n: i32| [x.wrapping_add(n / 4), y.wrapping_add(n % 4 - 1), z];
        let state = |random: &mut Random| {
            if random.one_in(3) { *random.pick(&[0, 17, 18, 35, 36]) } else { random.draw(0..STATES) }
        };
        let mut world = Vec::new();
        for pos in (0..8).map(near) {
            let fluid = if random.one_in(8) { OrFail::Fail } else { OrFail::Is(state(random)) };
            let sturdy = *random.pick(&STURDY);
            world.extend((!random.one_in(4)).then_some(Place { pos, fluid, sturdy }));
        }
        let query = |_| Query { kind: *random.pick(&KINDS), state: state(random), pos: near(random.draw(0..8)) };
        Some(Request::new(&Heights { world, queries: (0..16).map(query).collect() }))
    }

    fn applies(&self, request: &Request, plan: &Plan) -> bool {
        !request.is::<OfBlocks>() || is_current(plan)
    }

    fn judge(&self, request: &Request, expected: &Value, found: &Value) -> Result<Option<Difference>> {
        let rule = match request.op() {
            OfBlocks::NAME => HELD,
            Same::NAME => FAMILY,
            States::NAME => STATE,
            _ if expected == found => return Ok(None),
            _ => {
                return Ok(HEIGHT
                    .compare_at("heights", &heights(expected)?, &heights(found)?)
                    .or_else(|| QUESTIONS.compare(expected, found)));
            }
        };
        Ok(rule.compare(expected, found))
    }

    fn values(&self, request: &Request, expected: &Value) -> u64 {
        expected["results"].as_array().map_or_else(|| batch_len(request), |results| results.len() as u64)
    }
}

fn heights(result: &Value) -> Result<Value> {
    Ok(serde_json::to_value(Vec::from_iter(Heights::output(result)?.results.iter().map(|result| result.height)))?)
}

/// Both heights of every fluid state at `pos`, under each thing that can be above it.
fn sweep<'a>(pos: [i32; 3]) -> impl Iterator<Item = Source<'a>> + Send {
    let [x, y, z] = pos;
    let fluids = (0..STATES).map(OrFail::Is).chain([OrFail::Fail]);
    fluids.flat_map(|fluid| STURDY.map(|sturdy| (fluid, sturdy))).enumerate().map(move |(index, (fluid, sturdy))| {
        Source::lazy(format!("heights/{x},{y},{z}/{index}"), move || {
            // Asking about any other block of the column fails, so a wrong position shows in the height.
            let trap = |y| Place { pos: [x, y, z], fluid: OrFail::Fail, sturdy: OrFail::Fail };
            let world = vec![Place { pos: [x, y.wrapping_add(1), z], fluid, sturdy }, trap(y), trap(y.wrapping_sub(1))];
            let queries = KINDS.into_iter().flat_map(|kind| (0..STATES).map(move |state| Query { kind, state, pos }));
            Request::new(&Heights { world, queries: queries.collect() })
        })
    })
}
