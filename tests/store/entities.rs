//! The binding table from UUIDs to entity handles.

use chunkproof::ErrorKind;
use chunkproof::nbt::{Document, Value, compound};
use chunkproof::store::entities::{Entities, EntityHandle, EntitySlots, LoadedEntities, Uuid, UuidTable};
use proptest::prelude::*;

use crate::build::{cow, entities, with};
use crate::engine::{LIMITS, key};
use crate::support::seeded;

const UUIDS: u128 = 12;

/// Handles are picked by their place among all that there have been, the latest first.
#[derive(Clone, Debug)]
enum Step {
    Spawn,
    Despawn(usize),
    Grow(usize),
    Activate(Vec<(u128, usize)>),
    Detach(usize),
    Resolve(u128),
}

fn step() -> impl Strategy<Value = Step> {
    let (handle, uuid) = (0..7usize, 0..UUIDS);
    prop_oneof![
        3 => Just(Step::Spawn),
        2 => handle.clone().prop_map(Step::Despawn),
        1 => (0..12usize).prop_map(Step::Grow),
        6 => prop::collection::vec((uuid.clone(), handle.clone()), 0..4).prop_map(Step::Activate),
        1 => handle.prop_map(Step::Detach),
        1 => uuid.prop_map(Step::Resolve),
    ]
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_table_is_a_plain_list_of_pairs(steps in prop::collection::vec(step(), 0..120)) {
        let (mut slots, foreign) = (EntitySlots::new(), EntitySlots::new().spawn().unwrap());
        let (mut table, mut handles, mut alive) = (UuidTable::new(slots.owner()), vec![foreign], Vec::new());
        let (mut bound, mut size, mut revision) = (Vec::<(Uuid, EntityHandle)>::new(), 0, 0);
        for step in steps {
            let pick = |at: usize| handles[handles.len() - 1 - at % handles.len()];
            match step {
                Step::Spawn => {
                    let handle = slots.spawn().unwrap();
                    prop_assert!(!handles.contains(&handle));
                    handles.push(handle);
                    alive.push(handle);
                }
                Step::Despawn(at) => {
                    prop_assert_eq!(slots.despawn(pick(at)), alive.contains(&pick(at)));
                    alive.retain(|&handle| handle != pick(at));
                }
                Step::Grow(slots) => {
                    table.grow(slots).unwrap();
                    size = size.max(slots);
                }
                Step::Activate(batch) => {
                    let batch: Vec<_> = batch.into_iter().map(|(uuid, at)| (Uuid::from_u128(uuid), pick(at))).collect();
                    let sound = batch.iter().enumerate().all(|(at, &(uuid, handle))| {
                        let mut others = bound.iter().filter(|(_, other)| alive.contains(other)).chain(&batch[..at]);
                        let free = others.all(|other| other.0 != uuid && other.1 != handle);
                        free && !uuid.is_nil() && alive.contains(&handle) && (handle.slot as usize) < size
                    });
                    let before = table.clone();
                    prop_assert_eq!(table.activate(&batch, &slots).is_ok(), sound);
                    if sound && !batch.is_empty() {
                        bound.retain(|old| batch.iter().all(|new| new.0 != old.0 && new.1.slot != old.1.slot));
                        bound.extend(batch);
                        revision += 1;
                    } else {
                        prop_assert_eq!(&table, &before);
                    }
                }
                Step::Detach(at) if pick(at) == foreign => prop_assert!(table.detach(foreign).is_err()),
                Step::Detach(at) => {
                    let found = bound.iter().position(|pair| pair.1 == pick(at)).map(|at| bound.remove(at).0);
                    prop_assert_eq!(table.detach(pick(at)).unwrap(), found);
                    revision += u64::from(found.is_some());
                }
                Step::Resolve(uuid) => {
                    let uuid = Uuid::from_u128(uuid);
                    let found = bound.iter().find(|pair| pair.0 == uuid).map(|pair| pair.1);
                    prop_assert_eq!(table.resolve(uuid, &slots), found.filter(|handle| alive.contains(handle)));
                    if found.is_some_and(|handle| !alive.contains(&handle)) {
                        bound.retain(|pair| pair.0 != uuid);
                        revision += 1;
                    }
                }
            }
            prop_assert_eq!((table.len(), table.revision()), (bound.len(), revision));
            for &handle in &handles {
                prop_assert_eq!(slots.is_alive(handle), alive.contains(&handle));
                prop_assert_eq!(table.uuid_of(handle), bound.iter().find(|pair| pair.1 == handle).map(|pair| pair.0));
            }
            for &(uuid, handle) in bound.iter().filter(|pair| alive.contains(&pair.1)) {
                prop_assert_eq!(table.resolve(uuid, &slots), Some(handle));
            }
        }
    }
}

#[test]
fn a_failed_allocation_is_reported_and_changes_nothing() {
    let mut table = UuidTable::new(1);
    table.grow(4).unwrap();
    let before = table.clone();
    // The first overflows the size of a vector; the second is refused by the allocator.
    for size in [usize::MAX, usize::MAX >> 8] {
        assert_eq!(table.grow(size).unwrap_err().kind(), ErrorKind::Limit);
        assert_eq!(table.reserve(size).unwrap_err().kind(), ErrorKind::Limit);
    }
    assert_eq!(table, before);
}

#[test]
fn bindings_follow_chunks_and_a_duplicate_takes_over() {
    let rider = with(cow(1), "Passengers", Value::list([cow(2), cow(0)]));
    let old = compound! { "Level": compound! { "Entities": Value::list([compound! { "UUIDMost": 0i64, "UUIDLeast": 2i64 }]) } };
    let [first, second] =
        [entities(0, 0, [rider]), old].map(|root| Document::named(root.to_bytes().unwrap(), LIMITS).unwrap());
    let (mut loaded, [one, two]) = (LoadedEntities::new(), [1, 2].map(Uuid::from_u128));

    let riders = loaded.load(&key(0), first.compound().unwrap()).unwrap().to_vec();
    let twin = loaded.load(&key(1), second.compound().unwrap()).unwrap()[0].1;
    assert!(loaded.load(&key(1), second.compound().unwrap()).is_err());
    assert_eq!((riders.len(), loaded.table().revision()), (3, 1));
    assert_eq!([loaded.resolve(one), loaded.resolve(two)], [Some(riders[0].1), Some(riders[1].1)]);

    loaded.unload(&key(0)).unwrap();
    assert_eq!([loaded.resolve(one), loaded.resolve(two)], [None, Some(twin)]);
    loaded.unload(&key(1)).unwrap();
    assert!(loaded.table().is_empty());
}
