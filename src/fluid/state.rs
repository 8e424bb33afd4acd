//! The 5 fluids and their 37 states.

use std::fmt;

use crate::block::{qualify, write_state};

/// A fluid type. `fluid as u8` is its registry id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum Fluid {
    /// No fluid.
    #[default]
    Empty,
    /// Water that is not a source.
    FlowingWater,
    /// A water source.
    Water,
    /// Lava that is not a source.
    FlowingLava,
    /// A lava source.
    Lava,
}

impl Fluid {
    /// Every fluid, in the order of their ids.
    pub const ALL: [Fluid; 5] = [Self::Empty, Self::FlowingWater, Self::Water, Self::FlowingLava, Self::Lava];

    /// The fluid of this name. A missing namespace is `minecraft`.
    pub fn named(name: &str) -> Option<Fluid> {
        let name = qualify(name);
        Self::ALL.into_iter().find(|fluid| fluid.name() == name)
    }

    /// The name with its namespace, such as `minecraft:flowing_water`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Empty => "minecraft:empty",
            Self::FlowingWater => "minecraft:flowing_water",
            Self::Water => "minecraft:water",
            Self::FlowingLava => "minecraft:flowing_lava",
            Self::Lava => "minecraft:lava",
        }
    }

    /// The source form of this fluid's family.
    pub const fn source(self) -> Fluid {
        match self {
            Self::Empty => Self::Empty,
            Self::FlowingWater | Self::Water => Self::Water,
            Self::FlowingLava | Self::Lava => Self::Lava,
        }
    }

    /// The flowing form of this fluid's family.
    pub const fn flowing(self) -> Fluid {
        match self {
            Self::Empty => Self::Empty,
            Self::FlowingWater | Self::Water => Self::FlowingWater,
            Self::FlowingLava | Self::Lava => Self::FlowingLava,
        }
    }

    /// Whether both are water, both are lava, or both are empty.
    pub const fn is_same(self, other: Fluid) -> bool {
        self.source() as u8 == other.source() as u8
    }

    /// The state that a bare name stands for: falling, and at level 1 if flowing.
    /// The sources found in a world are not falling.
    pub const fn default_state(self) -> FluidState {
        FluidState(match self {
            Self::Empty => 0,
            Self::FlowingWater => 1,
            Self::Water => 17,
            Self::FlowingLava => 19,
            Self::Lava => 35,
        })
    }

    /// The state with this amount, if there is one: 1 to 8 when flowing, 8 for a source, and 0
    /// (not falling) when empty.
    pub const fn state(self, amount: u8, falling: bool) -> Option<FluidState> {
        let still = !falling as u8;
        let offset = match (self, amount) {
            (Self::Empty, 0) if !falling => 0,
            (Self::Water | Self::Lava, 8) => still,
            (Self::FlowingWater | Self::FlowingLava, 1..=8) => still * 8 + amount - 1,
            _ => return None,
        };
        Some(FluidState(self.default_state().0 + offset))
    }
}

/// One of the 37 fluid states. It prints as `minecraft:flowing_water[falling=false,level=7]`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FluidState(u8);

impl FluidState {
    /// No fluid.
    pub const EMPTY: FluidState = FluidState(0);
    /// How many states there are.
    pub const COUNT: usize = 37;

    /// The state with this id in the game's registry.
    pub const fn from_id(id: u8) -> Option<FluidState> {
        if (id as usize) < Self::COUNT { Some(Self(id)) } else { None }
    }

    /// Every state, in the order of their ids.
    pub fn all() -> impl ExactSizeIterator<Item = FluidState> + Clone {
        (0..Self::COUNT as u8).map(Self)
    }

    /// The state's id in the game's registry.
    pub const fn id(self) -> u8 {
        self.0
    }

    /// The fluid that this is a state of.
    pub const fn fluid(self) -> Fluid {
        match self.0 {
            0 => Fluid::Empty,
            1..=16 => Fluid::FlowingWater,
            17..=18 => Fluid::Water,
            19..=34 => Fluid::FlowingLava,
            _ => Fluid::Lava,
        }
    }

    /// The state's place among those of its fluid, whose default comes first.
    const fn offset(self) -> u8 {
        self.0 - self.fluid().default_state().0
    }

    /// Whether this is its fluid's default state.
    pub const fn is_default(self) -> bool {
        self.offset() == 0
    }

    /// Whether there is no fluid.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether this is `water` or `lava`, falling or not.
    pub const fn is_source(self) -> bool {
        matches!(self.fluid(), Fluid::Water | Fluid::Lava)
    }

    /// The `falling` property. The empty fluid has none, and is not falling.
    pub const fn is_falling(self) -> bool {
        !self.is_empty() && self.offset() < if self.is_source() { 1 } else { 8 }
    }

    /// 0 when empty, the level when flowing, and 8 for a source.
    pub const fn amount(self) -> u8 {
        match self.fluid() {
            Fluid::Empty => 0,
            Fluid::Water | Fluid::Lava => 8,
            Fluid::FlowingWater | Fluid::FlowingLava => self.offset() % 8 + 1,
        }
    }

    /// Whether the amount is 8.
    pub const fn is_full(self) -> bool {
        self.amount() == 8
    }

    /// The height with nothing above: a ninth of the amount.
    pub const fn own_height(self) -> f32 {
        self.amount() as f32 / 9.0
    }

    /// The `level` of the liquid block that stands for this state, or `None` when empty.
    ///
    /// The game reads all of levels 8 to 15 back as falling and full, and 0 as a still source, so
    /// not every state survives the round trip.
    pub const fn block_level(self) -> Option<u8> {
        match (self.is_empty(), self.is_source()) {
            (true, _) => None,
            (_, true) => Some(0),
            _ => Some(8 - self.amount() + 8 * self.is_falling() as u8),
        }
    }

    /// Every property with its value, sorted by name: `falling`, and `level` when flowing.
    pub fn properties(self) -> impl Iterator<Item = (&'static str, &'static str)> + Clone {
        const LEVELS: [&str; 9] = ["0", "1", "2", "3", "4", "5", "6", "7", "8"];
        let falling = if self.is_falling() { "true" } else { "false" };
        let count = match self.fluid() {
            Fluid::Empty => 0,
            Fluid::Water | Fluid::Lava => 1,
            Fluid::FlowingWater | Fluid::FlowingLava => 2,
        };
        let level = LEVELS[usize::from(self.amount())];
        [("falling", falling), ("level", level)].into_iter().take(count)
    }

    /// This state with one property changed, if the fluid has that property and that value.
    pub fn with(self, key: &str, value: &str) -> Option<FluidState> {
        self.properties().find(|&(name, _)| name == key)?;
        match (key, value.as_bytes()) {
            ("falling", _) => self.fluid().state(self.amount(), value.parse().ok()?),
            (_, &[digit @ b'1'..=b'8']) => self.fluid().state(digit - b'0', self.is_falling()),
            _ => None,
        }
    }
}

impl fmt::Display for FluidState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_state(f, self.fluid().name(), self.properties())
    }
}

impl fmt::Debug for FluidState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
