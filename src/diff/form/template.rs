//! Structure templates in canonical form: blocks in order of position, and states in order of first use.

use foldhash::{HashMap, HashMapExt};

use super::ROOMY;
use super::entries::{payload, spell_state};
use super::tree::{Tree, compounds};
use crate::diff::lists::listed_position;
use crate::error::Result;
use crate::nbt::{Compound, CompoundRef, Document, Value, ValueRef, Writer};
use crate::version::DataVersion;

pub(super) fn write(root: CompoundRef<'_>, version: DataVersion, out: &mut Vec<u8>) -> Result<()> {
    let mut template = root.to_compound();
    if let Some((blocks, mut palettes)) = renumbered(root, version) {
        template.insert("blocks", blocks);
        if template.contains("palettes") {
            template.insert("palettes", Value::list(palettes));
        } else {
            template.insert("palette", palettes.remove(0));
        }
    }
    let mut nbt = Vec::new();
    Writer::new(&mut nbt, &ROOMY).named(b"", &template)?;
    let document = Document::named(nbt, &ROOMY)?;
    Tree::new(&document, out).compound_with(document.compound()?, |tree, key, value| {
        tree.header(value.tag(), key);
        if key == "entities" { tree.unordered(value) } else { tree.value(value) }
    });
    Ok(())
}

/// The palettes of a template, of which the game picks one at random, each as a list of entries.
pub(in crate::diff) fn palettes(root: CompoundRef<'_>) -> Option<Vec<Vec<ValueRef<'_>>>> {
    let lists = match root.fields(["palette", "palettes"]) {
        [Some(palette), None] => vec![palette],
        [None, Some(palettes)] => palettes.as_list()?.loaded().collect(),
        _ => return None,
    };
    let palettes: Vec<Vec<_>> =
        lists.iter().map(|list| Some(list.as_list()?.loaded().collect())).collect::<Option<_>>()?;
    let len = palettes.first()?.len();
    palettes.iter().all(|palette| palette.len() == len).then_some(palettes)
}

/// The new `blocks` and palettes. `None` if any part of them is not as the game writes it.
fn renumbered(root: CompoundRef<'_>, version: DataVersion) -> Option<(Vec<Value>, Vec<Vec<Value>>)> {
    let palettes = palettes(root)?;
    // A state is a row across the palettes.
    let row =
        |state: usize| palettes.iter().map(|palette| Some(spell_state(palette[state], version)?.into())).collect();
    let rows: Vec<Vec<Value>> = (0..palettes[0].len()).map(row).collect::<Option<_>>()?;
    let spellings: Vec<_> = rows.iter().map(|row| payload(&Value::List(row.clone()))).collect::<Option<_>>()?;

    let mut blocks = Vec::new();
    for block in compounds(root.get("blocks")?)? {
        let [Some(pos), Some(ValueRef::Int(state))] = block.fields(["pos", "state"]) else { return None };
        let state = usize::try_from(state).ok().filter(|&state| state < rows.len())?;
        blocks.push((listed_position(pos)?, state, block));
    }
    blocks.sort_by_key(|&(pos, ..)| pos);

    let mut indexes = HashMap::new();
    let mut used = vec![Vec::new(); palettes.len()];
    let renumber = |(_, state, block): (_, usize, CompoundRef<'_>)| {
        let next = indexes.len() as i32;
        let index = *indexes.entry(&spellings[state]).or_insert(next);
        if index == next {
            used.iter_mut().zip(&rows[state]).for_each(|(palette, entry)| palette.push(entry.clone()));
        }
        let mut block: Compound = block.to_compound();
        block.insert("state", index);
        Value::from(block)
    };
    Some((blocks.into_iter().map(renumber).collect(), used))
}
