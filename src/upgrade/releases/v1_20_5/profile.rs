//! A head's owner becomes a profile.

use super::stack::into_compound;
use crate::nbt::{Compound, Value, compound};
use crate::upgrade::edit::Edit;

pub(super) fn of_skull(skull: &mut Compound) {
    let (owner, older) = (skull.remove("SkullOwner"), skull.remove("ExtraType"));
    skull.insert_some("profile", owner.or(older).map(of_owner));
}

/// From a name, or a compound with a name, a UUID and textures.
pub(super) fn of_owner(owner: Value) -> Compound {
    let mut owner = if let Value::String(name) = owner {
        compound! { "Name": name }
    } else {
        into_compound(owner)
    };
    let mut profile = owner.extract(&[("Id", "id")]);
    let name = owner.take_string("Name").unwrap_or_default();
    let is_valid = |name: &&str| name.len() <= 16 && name.bytes().all(|byte| byte.is_ascii_graphic());
    profile.insert_some("name", name.as_str().filter(is_valid));
    let properties = owner.take_compound("Properties").filter(|properties| !properties.is_empty());
    profile.insert_some("properties", properties.map(list_properties));
    profile
}

fn list_properties(by_name: Compound) -> Value {
    let mut properties = Vec::new();
    for (name, values) in by_name {
        let Value::List(values) = values else { continue };
        for mut old in values.into_iter().map(into_compound) {
            let mut property =
                compound! { "name": name.clone(), "value": old.take_string("Value").unwrap_or_default() };
            property.insert_some("signature", old.take_string("Signature"));
            properties.push(property);
        }
    }
    Value::list(properties)
}
