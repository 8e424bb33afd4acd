//! The game's rules for reading any numeric tag as any number.

/// A numeric tag's value.
///
/// The game has two paths. Its accessors, used for a chunk's own fields, round down. Its codecs, used
/// for saved ticks among others, round toward zero. Integers narrow to their low bits; floats
/// saturate, and NaN gives 0.
///
/// ```
/// use chunkproof::nbt::Number;
///
/// assert_eq!(Number::Double(-2.9).int(), -3);
/// assert_eq!(Number::Double(-2.9).codec_int(), -2);
/// assert!(!Number::Integer(256).boolean());
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// A Byte, Short, Int or Long.
    Integer(i64),
    /// A Float.
    Float(f32),
    /// A Double.
    Double(f64),
}

impl Number {
    /// As the `byte` accessor gives it.
    pub fn byte(self) -> i8 {
        self.int() as i8
    }

    /// As the `short` accessor gives it.
    pub fn short(self) -> i16 {
        self.int() as i16
    }

    /// As the `int` accessor gives it.
    #[inline]
    pub fn int(self) -> i32 {
        match self {
            Self::Integer(n) => n as i32,
            _ => self.double().floor() as i32,
        }
    }

    /// As the `long` accessor gives it. It rounds a Double down but, alone among accessors, a Float toward zero.
    pub fn long(self) -> i64 {
        match self {
            Self::Double(x) => x.floor() as i64,
            _ => self.codec_long(),
        }
    }

    /// As a `float`.
    pub fn float(self) -> f32 {
        match self {
            Self::Integer(n) => n as f32,
            Self::Float(x) => x,
            Self::Double(x) => x as f32,
        }
    }

    /// As a `double`.
    pub fn double(self) -> f64 {
        match self {
            Self::Integer(n) => n as f64,
            Self::Float(x) => x.into(),
            Self::Double(x) => x,
        }
    }

    /// As the `boolean` accessor gives it: whether [`Number::byte`] is not 0.
    pub fn boolean(self) -> bool {
        self.byte() != 0
    }

    /// As the `int` codec gives it.
    pub fn codec_int(self) -> i32 {
        match self {
            Self::Integer(n) => n as i32,
            _ => self.double() as i32,
        }
    }

    /// As the `long` codec gives it.
    pub fn codec_long(self) -> i64 {
        match self {
            Self::Integer(n) => n,
            _ => self.double() as i64,
        }
    }
}
