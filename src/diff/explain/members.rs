//! Lists whose elements are matched by what they are: entities, block entities, ticks and points of interest.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::{Both, Explainer, show};
use crate::diff::Kind;
use crate::diff::form::compounds;
use crate::diff::lists::{block_entity_position, listed_position};
use crate::nbt::{CompoundRef, ValueRef};
use crate::pos::BlockPos;

/// How an element is named, and found on the other side.
struct Identity {
    /// Its type, such as `cow`.
    name: String,
    pos: Option<BlockPos>,
    uuid: Option<String>,
}

impl Identity {
    fn of(kind: Kind, member: CompoundRef<'_>) -> Self {
        let position = |compound: CompoundRef<'_>, key| compound.get(key).and_then(listed_position);
        let (name, pos, uuid) = match kind {
            Kind::BlockEntity => (show::id_at(member, "id", "block entity"), Some(block_entity_position(member)), None),
            Kind::Tick => {
                (format!("{} tick", show::id_at(member, "i", "block")), Some(block_entity_position(member)), None)
            }
            Kind::Poi => (show::id_at(member, "type", "point of interest"), position(member, "pos"), None),
            _ => {
                // A template keeps an entity's position beside its data.
                let entity = member.compound("nbt").filter(|_| member.get("id").is_none()).unwrap_or(member);
                let pos = position(member, "pos").or_else(|| position(entity, "Pos"));
                (show::id_at(entity, "id", "entity"), pos, show::uuid(entity))
            }
        };
        Self { name, pos, uuid }
    }

    /// Elements with equal keys are the same thing.
    fn key(&self, kind: Kind) -> (Option<BlockPos>, String) {
        match (&self.uuid, kind) {
            (Some(uuid), _) => (None, uuid.clone()),
            (None, Kind::BlockEntity | Kind::Poi) => (self.pos, String::new()),
            (None, _) => (self.pos, self.name.clone()),
        }
    }

    fn title(&self) -> String {
        self.uuid.as_ref().map_or_else(|| self.name.clone(), |uuid| format!("{} {uuid}", self.name))
    }
}

impl<'a> Explainer<'a, '_> {
    pub(super) fn members(&mut self, kind: Kind, lists: Both<Option<ValueRef<'a>>>) {
        let members = lists.map(|list| list.map_or(Some(Vec::new()), compounds));
        let [Some(a), Some(b)] = members else { return self.as_kind(kind, |this| this.values(lists)) };
        let fallback = |this: &mut Self| match lists {
            [Some(a), Some(b)] => this.reordered([a, b]),
            _ => this.leaves(lists),
        };
        let ([twins_a, twins_b], rest) = split_twins([a, b]);
        let walk = |this: &mut Self| {
            this.matched(kind, rest);
            this.order([twins_a, twins_b].map(|twins| twins.into_iter().map(CompoundRef::bytes).collect()));
        };
        self.as_kind(kind, |this| this.or_else(walk, fallback));
    }

    fn matched(&mut self, kind: Kind, members: Members<'a>) {
        let mut groups = BTreeMap::<_, Both<Vec<_>>>::new();
        for (side, members) in members.into_iter().enumerate() {
            for member in members {
                let identity = Identity::of(kind, member);
                groups.entry(identity.key(kind)).or_default()[side].push((identity, member));
            }
        }
        for [a, b] in groups.into_values() {
            for index in 0..a.len().max(b.len()) {
                let sides = [a.get(index), b.get(index)];
                let Some((identity, _)) = sides[0].or(sides[1]) else { continue };
                match sides.map(|side| side.map(|&(_, member)| member)) {
                    [Some(a), Some(b)] => {
                        self.member(kind, identity.title(), identity.pos, |this| this.compounds([a, b]))
                    }
                    one => self.member(kind, String::new(), identity.pos, |this| {
                        let values = one.map(|member| member.map(ValueRef::Compound));
                        this.report(Some(identity.name.clone()), values, || {
                            one.map(|member| member.map(|_| identity.title()))
                        });
                    }),
                }
            }
        }
    }
}

type Members<'a> = Both<Vec<CompoundRef<'a>>>;

/// The elements that have an identical one on the other side, one for one, and the rest.
fn split_twins(mut members: Members<'_>) -> (Members<'_>, Members<'_>) {
    let mut counts = HashMap::<&[u8], Both<usize>>::default();
    for (side, members) in members.iter().enumerate() {
        members.iter().for_each(|member| counts.entry(member.bytes()).or_default()[side] += 1);
    }
    // Each side gives up as many as the other has.
    let twins = [0, 1].map(|side| {
        let has_twin = |member: &mut CompoundRef<'_>| {
            let others = &mut counts.get_mut(member.bytes()).expect("every element was counted")[1 - side];
            others.checked_sub(1).map(|left| *others = left).is_some()
        };
        members[side].extract_if(.., has_twin).collect()
    });
    (twins, members)
}
