//! The one list of opcodes, for the compiler, the dispatch table and the study tools (Include/opcode.h).

/// Calls `$then!` with every opcode as `NAME = number, stack effect;`. The effect may depend on the argument, and on
/// whether the jump is taken (`None`: whichever leaves more).
macro_rules! for_each_opcode {
    ($then:ident) => {
        $then! {
            |arg, jump|
            POP_TOP = 1, -1;
            ROT_TWO = 2, 0;
            ROT_THREE = 3, 0;
            DUP_TOP = 4, 1;
            DUP_TOP_TWO = 5, 2;
            NOP = 9, 0;
            UNARY_POSITIVE = 10, 0;
            UNARY_NEGATIVE = 11, 0;
            UNARY_NOT = 12, 0;
            UNARY_INVERT = 15, 0;
            BINARY_MATRIX_MULTIPLY = 16, -1;
            INPLACE_MATRIX_MULTIPLY = 17, -1;
            BINARY_POWER = 19, -1;
            BINARY_MULTIPLY = 20, -1;
            BINARY_MODULO = 22, -1;
            BINARY_ADD = 23, -1;
            BINARY_SUBTRACT = 24, -1;
            BINARY_SUBSCR = 25, -1;
            BINARY_FLOOR_DIVIDE = 26, -1;
            BINARY_TRUE_DIVIDE = 27, -1;
            INPLACE_FLOOR_DIVIDE = 28, -1;
            INPLACE_TRUE_DIVIDE = 29, -1;
            GET_AITER = 50, 0;
            GET_ANEXT = 51, 1;
            BEFORE_ASYNC_WITH = 52, 1;
            INPLACE_ADD = 55, -1;
            INPLACE_SUBTRACT = 56, -1;
            INPLACE_MULTIPLY = 57, -1;
            INPLACE_MODULO = 59, -1;
            STORE_SUBSCR = 60, -3;
            DELETE_SUBSCR = 61, -2;
            BINARY_LSHIFT = 62, -1;
            BINARY_RSHIFT = 63, -1;
            BINARY_AND = 64, -1;
            BINARY_XOR = 65, -1;
            BINARY_OR = 66, -1;
            INPLACE_POWER = 67, -1;
            GET_ITER = 68, 0;
            GET_YIELD_FROM_ITER = 69, 0;
            PRINT_EXPR = 70, -1;
            LOAD_BUILD_CLASS = 71, 1;
            YIELD_FROM = 72, -1;
            GET_AWAITABLE = 73, 0;
            INPLACE_LSHIFT = 75, -1;
            INPLACE_RSHIFT = 76, -1;
            INPLACE_AND = 77, -1;
            INPLACE_XOR = 78, -1;
            INPLACE_OR = 79, -1;
            BREAK_LOOP = 80, 0;
            WITH_CLEANUP_START = 81, 2;
            WITH_CLEANUP_FINISH = 82, -3;
            RETURN_VALUE = 83, -1;
            IMPORT_STAR = 84, -1;
            SETUP_ANNOTATIONS = 85, 0;
            YIELD_VALUE = 86, 0;
            POP_BLOCK = 87, 0;
            END_FINALLY = 88, -6;
            POP_EXCEPT = 89, -3;
            STORE_NAME = 90, -1;
            DELETE_NAME = 91, 0;
            UNPACK_SEQUENCE = 92, arg - 1;
            FOR_ITER = 93, if jump == Some(true) { -1 } else { 1 };
            UNPACK_EX = 94, (arg & 0xff) + (arg >> 8);
            STORE_ATTR = 95, -2;
            DELETE_ATTR = 96, -1;
            STORE_GLOBAL = 97, -1;
            DELETE_GLOBAL = 98, 0;
            LOAD_CONST = 100, 1;
            LOAD_NAME = 101, 1;
            BUILD_TUPLE = 102, 1 - arg;
            BUILD_LIST = 103, 1 - arg;
            BUILD_SET = 104, 1 - arg;
            BUILD_MAP = 105, 1 - 2 * arg;
            LOAD_ATTR = 106, 0;
            COMPARE_OP = 107, -1;
            IMPORT_NAME = 108, -1;
            IMPORT_FROM = 109, 1;
            JUMP_FORWARD = 110, 0;
            JUMP_IF_FALSE_OR_POP = 111, if jump == Some(false) { -1 } else { 0 };
            JUMP_IF_TRUE_OR_POP = 112, if jump == Some(false) { -1 } else { 0 };
            JUMP_ABSOLUTE = 113, 0;
            POP_JUMP_IF_FALSE = 114, -1;
            POP_JUMP_IF_TRUE = 115, -1;
            LOAD_GLOBAL = 116, 1;
            CONTINUE_LOOP = 119, 0;
            SETUP_LOOP = 120, 0;
            SETUP_EXCEPT = 121, if jump == Some(false) { 0 } else { 6 };
            SETUP_FINALLY = 122, if jump == Some(false) { 0 } else { 6 };
            LOAD_FAST = 124, 1;
            STORE_FAST = 125, -1;
            DELETE_FAST = 126, 0;
            RAISE_VARARGS = 130, -arg;
            CALL_FUNCTION = 131, -arg;
            MAKE_FUNCTION = 132, -1 - (arg & 0xf).count_ones() as i32;
            BUILD_SLICE = 133, if arg == 3 { -2 } else { -1 };
            LOAD_CLOSURE = 135, 1;
            LOAD_DEREF = 136, 1;
            STORE_DEREF = 137, -1;
            DELETE_DEREF = 138, 0;
            CALL_FUNCTION_KW = 141, -arg - 1;
            CALL_FUNCTION_EX = 142, -1 - (arg & 1);
            SETUP_WITH = 143, if jump == Some(false) { 1 } else { 6 };
            EXTENDED_ARG = 144, 0;
            LIST_APPEND = 145, -1;
            SET_ADD = 146, -1;
            MAP_ADD = 147, -2;
            LOAD_CLASSDEREF = 148, 1;
            BUILD_LIST_UNPACK = 149, 1 - arg;
            BUILD_MAP_UNPACK = 150, 1 - arg;
            BUILD_MAP_UNPACK_WITH_CALL = 151, 1 - arg;
            BUILD_TUPLE_UNPACK = 152, 1 - arg;
            BUILD_SET_UNPACK = 153, 1 - arg;
            SETUP_ASYNC_WITH = 154, if jump == Some(false) { 0 } else { 5 };
            FORMAT_VALUE = 155, if arg & FVS_HAVE_SPEC != 0 { -1 } else { 0 };
            BUILD_CONST_KEY_MAP = 156, -arg;
            BUILD_STRING = 157, 1 - arg;
            BUILD_TUPLE_UNPACK_WITH_CALL = 158, 1 - arg;
            LOAD_METHOD = 160, 1;
            CALL_METHOD = 161, -arg - 1;
        }
    };
}
pub(crate) use for_each_opcode;

macro_rules! define_opcodes {
    (|$arg:ident, $jump:ident| $($name:ident = $number:literal, $effect:expr;)*) => {
        $(pub const $name: u8 = $number;)*

        pub fn opcode_name(opcode: u8) -> Option<&'static str> {
            match opcode {
                $($name => Some(stringify!($name)),)*
                _ => None,
            }
        }

        pub fn stack_effect(opcode: u8, $arg: i32, $jump: Option<bool>) -> Option<i32> {
            match opcode {
                $($name => Some($effect),)*
                _ => None,
            }
        }
    };
}

for_each_opcode!(define_opcodes);

pub const HAVE_ARGUMENT: u8 = 90;
/// The kind of block that is open while an `except` or `finally` clause handles an exception.
pub const EXCEPT_HANDLER: i32 = 257;

// The arguments of COMPARE_OP that follow the six rich comparisons.
pub const PyCmp_IN: u32 = 6;
pub const PyCmp_NOT_IN: u32 = 7;
pub const PyCmp_IS: u32 = 8;
pub const PyCmp_IS_NOT: u32 = 9;
pub const PyCmp_EXC_MATCH: u32 = 10;

// The argument of FORMAT_VALUE.
pub const FVC_MASK: i32 = 0x3;
pub const FVC_NONE: i32 = 0;
pub const FVC_STR: i32 = 1;
pub const FVC_REPR: i32 = 2;
pub const FVC_ASCII: i32 = 3;
pub const FVS_HAVE_SPEC: i32 = 0x4;
