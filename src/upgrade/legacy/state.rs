//! Block states as trees spell them before 26.3: `{Name, Properties}`.

use crate::nbt::{Compound, Value, compound};
use crate::upgrade::edit::{Edit, namespaced};

/// The state of a vanilla block.
pub fn new(name: &str, properties: &[(&str, &str)]) -> Compound {
    let mut state = compound! { "Name": namespaced(name) };
    if !properties.is_empty() {
        state.insert("Properties", properties.iter().copied().collect::<Compound>());
    }
    state
}

/// The block's name, without `minecraft:`. It is empty if there is none.
pub fn name(state: &Value) -> &str {
    state.as_compound().and_then(|state| state.name("Name")).unwrap_or_default()
}

/// The value of a property. It is empty if there is none.
pub fn property<'a>(state: &'a Value, key: &str) -> &'a str {
    state.as_compound().and_then(|state| state.compound("Properties")?.str(key)).unwrap_or_default()
}
