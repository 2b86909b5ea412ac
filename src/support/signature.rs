//! A built-in function's signature: read from its text at compile time, and used to bind arguments at run time
//! (the arity and keyword rules of Python/getargs.c).

use crate::python::*;

pub const MAX_PARAMETERS: usize = 16;

/// What a parameter holds when the caller leaves it out.
#[derive(Clone, Copy, PartialEq)]
pub enum Omitted {
    Required,
    /// An integer, `True` or `False`.
    Int(i16),
    MaxSize,
    None,
    /// Any other default, or a parameter in brackets.
    Absent,
}

#[derive(Clone, Copy)]
struct Parameter {
    start: u16,
    end: u16,
    omitted: Omitted,
}

bitflags::bitflags! {
    /// What a table entry may say in brackets after its function.
    #[derive(Clone, Copy)]
    pub struct ClinicOptions: c_int {
        const CLASS = MethodFlags::CLASS.bits();
        const STATIC = MethodFlags::STATIC.bits();
        const COEXIST = MethodFlags::COEXIST.bits();
        /// A wrong count reads "f expected 1 arguments, got 2", as from `PyArg_UnpackTuple`.
        const UNPACK = 0x100;
        /// A wrong count reads "f() takes exactly 1 argument (2 given)", as from `PyArg_ParseTuple`.
        const PARSE = 0x200;
        /// Errors say "function" in place of the name, as from a format with no ":name".
        const ANONYMOUS = 0x400;
        /// Gives `__text_signature__` although the signature has no `$` parameter.
        const PUBLISH = 0x800;
    }
}

pub struct Signature {
    text: &'static str,
    pub name_length: usize,
    parameters: [Parameter; MAX_PARAMETERS],
    /// How many arguments the Rust function takes after its receiver.
    pub arity: usize,
    /// How many of them have names, which `*args` and `**kwargs` do not.
    named: usize,
    pub required: usize,
    pub positional: usize,
    positional_only: usize,
    /// The places of `*args` and `**kwargs` among the Rust function's arguments.
    pub rest_at: Option<usize>,
    pub keywords_at: Option<usize>,
    pub options: ClinicOptions,
}

const fn starts_with(text: &[u8], at: usize, prefix: &[u8]) -> bool {
    let mut index = 0;
    while index < prefix.len() && at + index < text.len() && text[at + index] == prefix[index] {
        index += 1;
    }
    index == prefix.len()
}

const fn skip_name(text: &[u8], mut at: usize) -> usize {
    while matches!(text[at], b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_') {
        at += 1;
    }
    at
}

/// Reads the default value that starts at `start`, and says where it ends.
const fn parse_default(text: &[u8], start: usize) -> (Omitted, usize) {
    let (mut end, mut depth, mut quoted) = (start, 0, false);
    let (mut number, mut is_number) = (0_i64, true);
    while quoted || depth > 0 || !matches!(text[end], b',' | b')' | b']' | b'[') || end == start {
        match text[end] {
            b'\'' => quoted = !quoted,
            b'(' | b'[' if !quoted => depth += 1,
            b')' | b']' if !quoted => depth -= 1,
            _ => {}
        }
        match text[end] {
            digit @ b'0'..=b'9' if number <= i16::MAX as i64 => number = number * 10 + (digit - b'0') as i64,
            b'-' => {}
            _ => is_number = false,
        }
        end += 1;
    }
    let omitted = match text[start] {
        _ if is_number && number <= i16::MAX as i64 => {
            Omitted::Int(if text[start] == b'-' { -number } else { number } as i16)
        }
        b'N' if starts_with(text, start, b"None") => Omitted::None,
        b'T' if starts_with(text, start, b"True") => Omitted::Int(1),
        b'F' if starts_with(text, start, b"False") => Omitted::Int(0),
        b's' if starts_with(text, start, b"sys.maxsize") => Omitted::MaxSize,
        _ => Omitted::Absent,
    };
    (omitted, end)
}

impl Signature {
    pub const fn parse(source: &'static str, options: ClinicOptions) -> Self {
        let text = source.as_bytes();
        let mut this = Signature {
            text: source,
            name_length: 0,
            parameters: [Parameter { start: 0, end: 0, omitted: Omitted::Required }; MAX_PARAMETERS],
            arity: 0,
            named: 0,
            required: 0,
            positional: 0,
            positional_only: 0,
            rest_at: None,
            keywords_at: None,
            options,
        };
        let (mut at, mut in_brackets, mut keyword_only) = (0, false, false);
        while text[at] != b'(' {
            at += 1;
        }
        this.name_length = at;
        while text[at] != b')' {
            let next = at + 1;
            at = match text[at] {
                b'(' | b',' | b' ' | b'\n' | b']' => next,
                b'[' => {
                    in_brackets = true;
                    next
                }
                b'/' => {
                    this.positional_only = this.named;
                    next
                }
                b'$' => {
                    this.options = this.options.union(ClinicOptions::PUBLISH);
                    if starts_with(text, next, b"type") {
                        this.options = this.options.union(ClinicOptions::CLASS);
                    }
                    skip_name(text, next)
                }
                b'*' if text[next] == b'*' => {
                    this.keywords_at = Some(this.arity);
                    this.arity += 1;
                    skip_name(text, next + 1)
                }
                b'*' => {
                    keyword_only = true;
                    if text[next] != b',' {
                        this.rest_at = Some(this.arity);
                        this.arity += 1;
                    }
                    skip_name(text, next)
                }
                _ => this.add_parameter(at, in_brackets, keyword_only),
            };
        }
        this
    }

    const fn add_parameter(&mut self, start: usize, in_brackets: bool, keyword_only: bool) -> usize {
        let text = self.text.as_bytes();
        let end = skip_name(text, start);
        assert!(end > start, "a parameter needs a name");
        let (omitted, after) = match text[end] {
            b'=' => parse_default(text, end + 1),
            _ => (if in_brackets { Omitted::Absent } else { Omitted::Required }, end),
        };
        self.parameters[self.named] = Parameter { start: start as u16, end: end as u16, omitted };
        self.named += 1;
        self.arity += 1;
        if matches!(omitted, Omitted::Required) {
            self.required = self.named;
        }
        if !keyword_only {
            self.positional = self.named;
        }
        after
    }

    pub const fn takes_keywords(&self) -> bool {
        self.positional_only < self.named || self.keywords_at.is_some()
    }

    /// The cheapest calling convention that fits.
    pub const fn convention(&self) -> MethodFlags {
        let counts_itself = self.options.intersects(ClinicOptions::UNPACK.union(ClinicOptions::PARSE));
        if self.takes_keywords() {
            MethodFlags::FASTCALL.union(MethodFlags::KEYWORDS)
        } else if self.arity == 0 && !counts_itself {
            MethodFlags::NOARGS
        } else if self.arity == 1 && self.required == 1 && !counts_itself {
            MethodFlags::O
        } else {
            MethodFlags::FASTCALL
        }
    }

    #[inline(always)]
    pub fn omitted(&self, index: usize) -> Omitted {
        self.parameters[index].omitted
    }

    #[inline(always)]
    pub fn accepts_count(&self, count: usize) -> bool {
        self.required <= count && (count <= self.positional || self.rest_at.is_some())
    }

    pub fn parameter_name(&self, index: usize) -> &str {
        &self.text[self.parameters[index].start.into()..self.parameters[index].end.into()]
    }

    pub fn bare_name(&self) -> &str {
        &self.text[..self.name_length]
    }

    /// The name and a NUL. It is a copy, so that a method table does not keep the whole signature in memory.
    pub const fn c_name<const SIZE: usize>(&self) -> [u8; SIZE] {
        let mut name = *self.text.as_bytes().first_chunk().unwrap();
        name[SIZE - 1] = 0;
        name
    }

    /// `name()`, or `anonymous` for a function whose errors do not name it.
    fn called(&self, anonymous: &str) -> String {
        if self.options.contains(ClinicOptions::ANONYMOUS) {
            anonymous.into()
        } else {
            format!("{}()", self.bare_name())
        }
    }

    /// `only_objects`: no parameter is converted, so Argument Clinic would have unpacked rather than parsed.
    #[cold]
    pub unsafe fn wrong_count(&self, given: usize, only_objects: bool) -> Raised {
        let too_few = given < self.required;
        let limit = if too_few { self.required } else { self.positional };
        let exact = self.required == self.positional && self.rest_at.is_none();
        let bound = if too_few { "at least " } else { "at most " };
        if self.options.contains(ClinicOptions::UNPACK) || only_objects && !self.options.contains(ClinicOptions::PARSE)
        {
            let bound = if exact { "" } else { bound };
            return raise!(PyExc_TypeError, "{} expected {bound}{limit} arguments, got {given}", self.bare_name());
        }
        let (name, bound) = (self.called("function"), if exact { "exactly " } else { bound });
        raise!(PyExc_TypeError, "{name} takes {bound}{limit} argument{} ({given} given)", plural(limit))
    }

    #[cold]
    pub unsafe fn no_keywords(&self) -> Raised {
        raise!(PyExc_TypeError, "{}() takes no keyword arguments", self.bare_name())
    }

    #[cold]
    pub unsafe fn wrong_type(&self, index: usize, expected: &str, argument: *mut PyObject) -> Raised {
        let name = self.called("");
        let space = if name.is_empty() { "" } else { " " };
        let number = if self.convention() == MethodFlags::O { String::new() } else { format!(" {}", index + 1) };
        let actual = if argument == Py_None() { CText(c"None".as_ptr()) } else { type_name(argument) };
        raise!(PyExc_TypeError, "{name}{space}argument{number} must be {expected}, not {actual:.50}")
    }

    unsafe fn index_of_keyword(&self, keyword: *mut PyObject) -> Option<usize> {
        let keyword = (PyUnicode_Check(keyword) && PyUnicode_READY(keyword) == 0).then(|| ascii_str(keyword))??;
        (self.positional_only..self.named).find(|&index| self.parameter_name(index) == keyword)
    }

    /// Puts each argument in its parameter's place in `values`, and returns the dict for `**kwargs`, if any is left.
    pub unsafe fn bind(
        &self,
        positional: &[*mut PyObject],
        keywords: &mut dyn Iterator<Item = (*mut PyObject, *mut PyObject)>,
        keyword_count: usize,
        values: &mut [*mut PyObject; MAX_PARAMETERS],
    ) -> PyResult<Option<Owned>> {
        let given = positional.len();
        if self.rest_at.is_none()
            && (given > self.positional || self.keywords_at.is_none() && given + keyword_count > self.named)
        {
            return Err(self.too_many(given, keyword_count));
        }
        if self.rest_at == Some(0) && self.keywords_at.is_none() && keyword_count > self.named {
            return Err(self.too_many(0, keyword_count));
        }
        let by_position = given.min(self.positional);
        values[..by_position].copy_from_slice(&positional[..by_position]);

        let (mut extra, mut unknown, mut repeated) = (None::<Owned>, None, None);
        for (keyword, value) in keywords {
            match self.index_of_keyword(keyword) {
                Some(index) if index < by_position => repeated = repeated.or(Some(index)),
                Some(index) => values[index] = value,
                None if self.keywords_at.is_some() => {
                    let dict = extra.take().map_or_else(|| PyDict_New().owned(), Ok)?;
                    PyDict_SetItem(**extra.insert(dict), keyword, value).check()?;
                }
                None => unknown = unknown.or(Some(keyword)),
            }
        }
        if let Some(index) = values[..self.required].iter().position(|value| value.is_null()) {
            return Err(self.missing(index, given));
        }
        if let Some(index) = repeated {
            let (name, parameter) = (self.called("function"), self.parameter_name(index));
            return raise!(
                PyExc_TypeError,
                "argument for {name} given by name ('{parameter}') and position ({})",
                index + 1
            );
        }
        match unknown {
            None => Ok(extra),
            Some(keyword) if !PyUnicode_Check(keyword) => raise!(PyExc_TypeError, "keywords must be strings"),
            Some(keyword) => {
                raise!(
                    PyExc_TypeError,
                    "'{}' is an invalid keyword argument for {}",
                    Chars(keyword),
                    self.called("this function")
                )
            }
        }
    }

    #[cold]
    unsafe fn too_many(&self, given: usize, keyword_count: usize) -> Raised {
        let (name, total, named) = (self.called("function"), given + keyword_count, self.named);
        if total > named && self.keywords_at.is_none() {
            let kind = if given == 0 { "keyword " } else { "" };
            return raise!(
                PyExc_TypeError,
                "{name} takes at most {named} {kind}argument{} ({total} given)",
                plural(named)
            );
        }
        if self.positional == 0 {
            return raise!(PyExc_TypeError, "{name} takes no positional arguments");
        }
        let bound = if self.required < named { "at most" } else { "exactly" };
        raise!(PyExc_TypeError, "{name} takes {bound} {} positional arguments ({given} given)", self.positional)
    }

    #[cold]
    unsafe fn missing(&self, index: usize, given: usize) -> Raised {
        let name = self.called("function");
        if index >= self.positional_only {
            let parameter = self.parameter_name(index);
            return raise!(PyExc_TypeError, "{name} missing required argument '{parameter}' (pos {})", index + 1);
        }
        let least = self.required.min(self.positional_only);
        let bound = if least < self.positional { "at least" } else { "exactly" };
        raise!(PyExc_TypeError, "{name} takes {bound} {least} positional arguments ({given} given)")
    }
}

/// The ending of an English plural.
pub fn plural(count: usize) -> &'static str {
    if count == 1 { "" } else { "s" }
}
