//! Data that is well-formed NBT and makes no sense may be refused, but never panics.

use chunkproof::DataVersion;
use chunkproof::nbt::{Compound, Value};
use chunkproof::upgrade::Upgrader;

use super::OVERWORLD;
use crate::case;

/// Calls `visit` with each copy of `value` that has one part replaced, or one key removed.
fn each_variant(value: &Value, replacements: &[Value], visit: &mut dyn FnMut(Value)) {
    replacements.iter().cloned().for_each(&mut *visit);
    match value {
        Value::List(list) => {
            for (index, element) in list.iter().enumerate().take(2) {
                each_variant(element, replacements, &mut |variant| {
                    let mut list = list.clone();
                    list[index] = variant;
                    visit(list.into());
                });
            }
        }
        Value::Compound(compound) => {
            for (key, child) in compound {
                visit(compound.iter().filter(|entry| entry.0 != *key).cloned().collect::<Compound>().into());
                each_variant(child, replacements, &mut |variant| {
                    let mut compound = compound.clone();
                    compound.insert(key.clone(), variant);
                    visit(compound.into());
                });
            }
        }
        _ => {}
    }
}

#[test]
fn no_part_of_any_case_can_be_replaced_so_as_to_cause_a_panic() {
    let replacements = "[-2147483648, 2147483647, -1b, 1e30d, '', 'é:;*,(', [], [{}, 1], {}, [B; 1], [I; -1], [L; -1]]";
    let replacements: Value = replacements.parse().unwrap();
    let upgrader = Upgrader::to(DataVersion(2860)).unwrap().drop_unknown_ids(true);
    let mut upgraded = 0;
    for case in case::all().into_iter().filter(|case| case.from() < upgrader.target()) {
        each_variant(&case.input, replacements.as_list().unwrap(), &mut |variant| {
            upgraded += usize::from(upgrader.upgrade_value(case.kind, variant, case.from(), OVERWORLD).is_ok());
        });
    }
    assert!(upgraded > 10_000, "only {upgraded} variants were upgraded");
}
