//! Differences between two structure templates, by position.

use std::collections::BTreeMap;

use super::values::differing;
use super::{Both, Explainer, Step, show};
use crate::diff::Kind;
use crate::diff::form::{compounds, palettes};
use crate::diff::lists::listed_position;
use crate::nbt::{CompoundRef, NbtStr, ValueRef};
use crate::pos::BlockPos;
use crate::version::DataVersion;

/// A block of a template, with its state in each palette.
type Placed<'a> = (BlockPos, String, CompoundRef<'a>);

impl<'a> Explainer<'a, '_> {
    pub(super) fn template(&mut self, roots: Both<CompoundRef<'a>>) {
        let blocks = [0, 1].map(|side| placed(roots[side], self.versions[side]));
        let by_position = blocks.iter().all(Option::is_some);
        if let [Some(a), Some(b)] = blocks {
            self.under(Step::Key(NbtStr::new(b"blocks").expect("it is ASCII")), |this| this.template_blocks([a, b]));
        }
        for (key, values) in differing(roots.map(Some)) {
            if key == "entities" {
                self.under(Step::Key(key), |this| this.members(Kind::Entity, values));
            } else if !by_position || ["blocks", "palette", "palettes"].iter().all(|&name| key != name) {
                self.field(key, values);
            }
        }
    }

    fn template_blocks(&mut self, blocks: Both<Vec<Placed<'a>>>) {
        let mut positions = BTreeMap::<_, Both<Vec<_>>>::new();
        for (side, blocks) in blocks.into_iter().enumerate() {
            blocks
                .into_iter()
                .for_each(|(pos, state, block)| positions.entry(pos).or_default()[side].push((state, block)));
        }
        for (pos, [a, b]) in positions {
            for index in 0..a.len().max(b.len()) {
                self.template_block(pos, [a.get(index), b.get(index)]);
            }
        }
    }

    fn template_block(&mut self, pos: BlockPos, blocks: Both<Option<&(String, CompoundRef<'a>)>>) {
        let states = blocks.map(|block| block.map(|(state, _)| state.as_str()));
        if states[0] != states[1] {
            let change = states.into_iter().flatten().collect::<Vec<_>>().join(" -> ");
            let values = states.map(|state| Some(ValueRef::ByteArray(state?.as_bytes())));
            let show = || states.map(|state| state.map(String::from));
            self.member(Kind::Block, String::new(), Some(pos), |this| this.report(Some(change), values, show));
        }
        let compounds = blocks.map(|block| block.map(|&(_, block)| block));
        let both = compounds.iter().all(Option::is_some);
        for (key, values) in differing(compounds) {
            if key != "state" && (both || key != "pos") {
                let id = compounds.iter().flatten().find_map(|block| block.compound("nbt")?.string("id"));
                self.member(Kind::BlockEntity, id.map(show::id).unwrap_or_default(), Some(pos), |this| {
                    this.field(key, values)
                });
            }
        }
    }
}

fn placed<'a>(root: CompoundRef<'a>, version: DataVersion) -> Option<Vec<Placed<'a>>> {
    let palettes = palettes(root)?;
    let row =
        |state: usize| palettes.iter().map(|palette| show::state(palette[state], version)).collect::<Option<Vec<_>>>();
    let states: Vec<_> = (0..palettes[0].len()).map(|state| Some(row(state)?.join(" or "))).collect::<Option<_>>()?;
    let place = |block: CompoundRef<'a>| {
        let state = states.get(usize::try_from(block.int("state")?).ok()?)?;
        Some((listed_position(block.get("pos")?)?, state.clone(), block))
    };
    compounds(root.get("blocks")?)?.into_iter().map(place).collect()
}
