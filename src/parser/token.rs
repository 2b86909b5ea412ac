//! The kinds of token (Include/token.h).

use super::ast::{Location, Operator};

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    /// The token's bytes within the tokenizer's text.
    pub start: usize,
    pub end: usize,
    /// A string that spans lines has its last line, and column -1.
    pub location: Location,
}

macro_rules! kinds {
    (plain { $($(#[$doc:meta])* $plain:ident $(($payload:ty))?,)* } keywords { $($keyword:ident $spelling:literal)* }) => {
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub enum Kind {
            $($(#[$doc])* $plain $(($payload))?,)*
            $($keyword,)*
        }

        impl Kind {
            /// A keyword, or else `Name`.
            pub fn of_word(word: &[u8]) -> Self {
                match word {
                    $($spelling => Self::$keyword,)*
                    _ => Self::Name,
                }
            }
        }
    };
}

kinds! {
    plain {
        EndMarker, Name, Number, String, Newline, Indent, Dedent,
        LeftParen, RightParen, LeftBracket, RightBracket, LeftBrace, RightBrace,
        Colon, Comma, Semicolon, Dot, Ellipsis, Arrow, Equal, Tilde,
        Less, LessEqual, Greater, GreaterEqual, EqualEqual, NotEqual,
        /// A binary operator such as `+`, whatever it means where it stands.
        Operator(Operator),
        /// An augmented assignment such as `+=`.
        Augmented(Operator),
        /// A character that the language does not use.
        Stray,
    }
    keywords {
        False b"False" None b"None" True b"True" And b"and" As b"as" Assert b"assert" Async b"async" Await b"await"
        Break b"break" Class b"class" Continue b"continue" Def b"def" Del b"del" Elif b"elif" Else b"else"
        Except b"except" Finally b"finally" For b"for" From b"from" Global b"global" If b"if" Import b"import"
        In b"in" Is b"is" Lambda b"lambda" Nonlocal b"nonlocal" Not b"not" Or b"or" Pass b"pass" Raise b"raise"
        Return b"return" Try b"try" While b"while" With b"with" Yield b"yield"
    }
}

impl Kind {
    pub const STAR: Self = Self::Operator(Operator::Mult);
    pub const DOUBLE_STAR: Self = Self::Operator(Operator::Pow);
    pub const AT: Self = Self::Operator(Operator::MatMult);

    pub(super) fn of_character(character: u8) -> Self {
        match character {
            b'(' => Self::LeftParen,
            b')' => Self::RightParen,
            b'[' => Self::LeftBracket,
            b']' => Self::RightBracket,
            b'{' => Self::LeftBrace,
            b'}' => Self::RightBrace,
            b':' => Self::Colon,
            b',' => Self::Comma,
            b';' => Self::Semicolon,
            b'=' => Self::Equal,
            b'~' => Self::Tilde,
            b'<' => Self::Less,
            b'>' => Self::Greater,
            b'+' => Self::Operator(Operator::Add),
            b'-' => Self::Operator(Operator::Sub),
            b'*' => Self::STAR,
            b'@' => Self::AT,
            b'/' => Self::Operator(Operator::Div),
            b'%' => Self::Operator(Operator::Mod),
            b'|' => Self::Operator(Operator::BitOr),
            b'^' => Self::Operator(Operator::BitXor),
            b'&' => Self::Operator(Operator::BitAnd),
            _ => Self::Stray,
        }
    }

    /// The longer token that this one forms with the next character.
    pub(super) fn followed_by(self, next: u8) -> Option<Self> {
        Some(match (self, next) {
            (Self::Operator(operator), b'=') => Self::Augmented(operator),
            (Self::Equal, b'=') => Self::EqualEqual,
            (Self::Less, b'=') => Self::LessEqual,
            (Self::Greater, b'=') => Self::GreaterEqual,
            (Self::Less, b'>') => Self::NotEqual,
            (Self::Less, b'<') => Self::Operator(Operator::LShift),
            (Self::Greater, b'>') => Self::Operator(Operator::RShift),
            (Self::STAR, b'*') => Self::DOUBLE_STAR,
            (Self::Operator(Operator::Div), b'/') => Self::Operator(Operator::FloorDiv),
            (Self::Operator(Operator::Sub), b'>') => Self::Arrow,
            _ => return None,
        })
    }
}
