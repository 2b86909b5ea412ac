//! A description of every mirrored struct, for the check against C and for the study tools.

pub struct Field {
    pub name: &'static str,
    pub offset: usize,
    pub size: usize,
    pub rust_type: &'static str,
}

pub struct Layout {
    pub name: &'static str,
    pub size: usize,
    pub align: usize,
    pub fields: &'static [Field],
}

impl Layout {
    /// Whether the struct begins with an object header.
    pub fn is_object(&self) -> bool {
        matches!(self.fields[0].name, "ob_refcnt" | "ob_base" | "d_common" | "ht_type" | "_base")
    }
}

pub trait CStruct {
    const LAYOUT: Layout;
}

/// Declares a file's structs with C's layout and public fields, and records that layout.
macro_rules! c_structs {
    ($($(#[$meta:meta])* struct $name:ident { $($(#[$about:meta])* $field:ident: $ty:ty),* $(,)? })*) => {
        $(
            #[repr(C)]
            #[derive(Clone, Copy)]
            $(#[$meta])*
            pub struct $name { $($(#[$about])* pub $field: $ty),* }

            impl $name {
                /// All fields zero, as C initialises a static.
                pub const ZEROED: Self = unsafe { std::mem::zeroed() };
            }

            impl layout::CStruct for $name {
                const LAYOUT: layout::Layout = layout::Layout {
                    name: stringify!($name),
                    size: size_of::<$name>(),
                    align: align_of::<$name>(),
                    fields: &[$(layout::Field {
                        name: stringify!($field),
                        offset: memoffset::offset_of!($name, $field),
                        size: size_of::<$ty>(),
                        rust_type: stringify!($ty),
                    }),*],
                };
            }
        )*

        pub(super) const LAYOUTS: &[layout::Layout] = &[$(<$name as layout::CStruct>::LAYOUT),*];
    };
}

pub fn all() -> impl Iterator<Item = &'static Layout> {
    use super::*;
    [
        object::LAYOUTS,
        typeobject::LAYOUTS,
        numbers::LAYOUTS,
        strings::LAYOUTS,
        containers::LAYOUTS,
        descr::LAYOUTS,
        code::LAYOUTS,
        exceptions::LAYOUTS,
        module::LAYOUTS,
        state::LAYOUTS,
        memory::LAYOUTS,
    ]
    .into_iter()
    .flatten()
}
