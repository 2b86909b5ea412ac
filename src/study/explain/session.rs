//! Listens to the probes, decides what to show, and hands it to a view.

use std::ops::RangeInclusive;

use super::bytecode::{Sources, instruction, line_at, named_object};
use super::counts::Watched;
use super::record::{Kind, Places, Position, Record, Sighting, Value, View};
use crate::probe::{self, Event, Seen, Site};
use crate::python::*;
use crate::study::output::{Output, printable};
use crate::study::source::cpython_entries;
use crate::study::summary::{c_name_text, name_text};
use crate::study::{Outcome, Problem, unknown_name};

const MAX_ARRAY_ITEMS: i64 = 16;

/// Which events to show.
#[derive(Default)]
pub struct Filter {
    /// In C functions.
    pub depth: Option<usize>,
    /// Every kind, if `None`.
    pub shown: Option<Vec<Kind>>,
    pub hidden: Vec<Kind>,
    pub function: Option<String>,
    pub lines: Option<RangeInclusive<usize>>,
    pub library: bool,
}

impl Filter {
    pub fn parse_lines(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        match (first.parse(), last.parse()) {
            (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
            _ => Err("expected a line number, or a range such as 10-12"),
        }
    }

    fn wants(&self, kind: Kind) -> bool {
        self.shown.as_ref().is_none_or(|shown| shown.contains(&kind)) && !self.hidden.contains(&kind)
    }
}

/// The stretch of the program to explain.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// The next frame that runs in `__main__` with no caller.
    MainModule,
    /// From now until this frame reaches this offset, or until [`end`].
    Block { frame: *mut PyFrameObject, end: usize },
}

/// What holds for the events directly inside one C function.
#[derive(Clone, Copy, Default)]
struct Context {
    /// The depth in the tree of its opcodes, and of its other events.
    opcode_depth: usize,
    depth: usize,
    in_library: bool,
    in_function: bool,
    in_lines: bool,
    /// The last line announced, if it runs a frame.
    line: Option<usize>,
}

/// A C function that has not returned.
struct Call {
    is_shown: bool,
    caller: Context,
}

struct Thread {
    id: c_ulong,
    calls: Vec<Call>,
    context: Context,
}

#[derive(PartialEq)]
enum Stage {
    Waiting,
    Running,
    Over,
}

struct Session {
    scope: Scope,
    stage: Stage,
    filter: Filter,
    view: Box<dyn View>,
    output: *mut Output,
    sources: Sources,
    places: Places,
    watched: Watched,
    /// The first is the one that began the session.
    threads: Vec<Thread>,
    current: usize,
    /// The file that `Filter::lines` counts in.
    home_file: String,
    library_folder: Option<String>,
    has_entered_function: bool,
}

static mut SESSION: Option<Session> = None;

/// Starts listening. `output` has to stay where it is until [`end`].
pub unsafe fn begin(
    scope: Scope,
    filter: Filter,
    sources: Sources,
    view: Box<dyn View>,
    output: *mut Output,
) -> Outcome {
    if !cfg!(feature = "probes") {
        return Err(Problem::Message("this ferropy was built without the feature 'probes'".into()));
    }
    if SESSION.is_some() {
        return Err(Problem::Message("something is already being explained".into()));
    }
    SESSION = Some(Session {
        scope,
        stage: Stage::Waiting,
        filter,
        view,
        output,
        sources,
        places: Places::default(),
        watched: Watched::default(),
        threads: vec![Thread { id: PyThread_get_thread_ident(), calls: Vec::new(), context: Context::default() }],
        current: 0,
        home_file: String::new(),
        library_folder: runtime_paths().library.as_ref().map(|library| printable(&library.folder().to_string_lossy())),
        has_entered_function: false,
    });
    probe::set_observer(Some(|event| SESSION.iter_mut().for_each(|session| session.observe(event))));
    Ok(())
}

/// Stops listening, and complains if the function to show never ran.
pub unsafe fn end() -> Outcome {
    let Some(mut session) = SESSION.take() else { return Ok(()) };
    session.stop();
    match session.filter.function {
        Some(name) if !session.has_entered_function => Err(unknown_name(
            "function that ran",
            &name,
            cpython_entries().map(|entry| entry.0).filter(|&known| known != name),
        )),
        _ => Ok(()),
    }
}

/// Ends the program when nobody reads its explanation any more, as a closed pipe ends other commands.
unsafe extern "C" fn raise_system_exit(_: *mut c_void) -> c_int {
    PyErr_SetNone(PyExc_SystemExit);
    -1
}

unsafe fn value_of(seen: Seen) -> Value {
    match seen {
        Seen::Object(object) => Value::Object(Sighting::of(object)),
        Seen::Int(number) => Value::Int(number),
        Seen::Text(text) => Value::Text(c_name_text(text)),
        Seen::Address(address) => Value::Address(address as usize),
        Seen::Nothing => Value::Nothing,
    }
}

/// An `args` pointer followed by a count is an array of objects.
unsafe fn arguments_of(site: &Site, arguments: &[Seen]) -> Vec<(&'static str, Value)> {
    let value = |at: usize| match (site.parameters[at], &arguments[at..]) {
        ("args", &[Seen::Address(start), Seen::Int(count @ 0..=MAX_ARRAY_ITEMS), ..]) => {
            Value::Objects(c_slice(start.cast(), count as Py_ssize_t).iter().map(|&item| Sighting::of(item)).collect())
        }
        _ => value_of(arguments[at]),
    };
    (0..arguments.len()).map(|at| (site.parameters[at], value(at))).collect()
}

impl Session {
    fn thread(&mut self) -> &mut Thread {
        &mut self.threads[self.current]
    }

    fn thread_index(&mut self, id: c_ulong) -> usize {
        self.threads.iter().position(|thread| thread.id == id).unwrap_or_else(|| {
            self.threads.push(Thread { id, calls: Vec::new(), context: Context::default() });
            self.threads.len() - 1
        })
    }

    /// Whether events of this kind are wanted where the current thread is.
    fn shows(&self, kind: Kind) -> bool {
        let (filter, Thread { calls, context, .. }) = (&self.filter, &self.threads[self.current]);
        filter.wants(kind)
            && (filter.library || !context.in_library)
            && (filter.function.is_none() || context.in_function)
            && (filter.lines.is_none() || context.in_lines)
            && filter.depth.is_none_or(|limit| calls.len() + usize::from(kind == Kind::Calls) <= limit)
    }

    unsafe fn emit(&mut self, record: Record) {
        if self.filter.wants(Kind::Refcounts) {
            record.sightings().into_iter().for_each(|sighting| self.watched.watch(sighting));
        }
        let position = Position { thread: self.current + 1, depth: self.thread().context.depth };
        self.view.show(&record, position, &mut *self.output);
    }

    unsafe fn emit_if(&mut self, kind: Kind, record: impl FnOnce() -> Record) {
        if self.shows(kind) {
            self.emit(record());
        }
    }

    unsafe fn stop(&mut self) {
        probe::set_observer(None);
        if std::mem::replace(&mut self.stage, Stage::Over) == Stage::Running {
            self.view.finish(&mut *self.output);
            (*self.output).flush();
        }
    }

    unsafe fn observe(&mut self, event: &Event) {
        self.current = self.thread_index(PyThread_get_thread_ident());
        if self.stage == Stage::Waiting && !self.starts_at(event) {
            return;
        }
        for change in self.watched.changes() {
            self.emit_if(Kind::Refcounts, || Record::Count(change));
        }
        match *event {
            Event::Opcode { frame, stack_top, opcode, argument } => self.opcode(frame, stack_top, opcode, argument),
            Event::Enter { site, arguments } => self.enter(site, arguments),
            Event::Leave { site, result } => self.leave(site, result),
            Event::Note { words, file, line } => self.emit_if(Kind::Notes, || Record::Note {
                words: printable(&words.to_string()),
                origin: Some((file, line)),
            }),
            Event::Allocate { address, size } => {
                self.emit_if(Kind::Memory, || Record::Allocate { address: address as usize, size })
            }
            Event::Free { address } => {
                self.watched.forget_block(address);
                self.emit_if(Kind::Memory, || Record::Free { address: address as usize });
            }
            Event::FreeListTake { list, object } | Event::FreeListGive { list, object } => {
                let taken = matches!(event, Event::FreeListTake { .. });
                self.emit_if(Kind::FreeLists, || Record::FreeList { list, address: object as usize, taken });
            }
            Event::TypeCache { ty, name, hit } => {
                self.emit_if(Kind::TypeCache, || Record::TypeCache {
                    class: c_name_text((*ty).tp_name),
                    name: name_text(name),
                    hit,
                });
            }
            Event::Collection { generation, collected, uncollectable } => {
                self.emit_if(Kind::Collections, || Record::Collection { generation, collected, uncollectable });
            }
            Event::GilHandOver { from, to } if self.filter.wants(Kind::Gil) => {
                let (from, to) = (self.thread_index(from) + 1, self.thread_index(to) + 1);
                self.emit(Record::Gil { from, to });
            }
            Event::GilHandOver { .. } => {}
        }
        if (*self.output).is_broken() && self.stage == Stage::Running {
            self.stop();
            Py_AddPendingCall(raise_system_exit, null_mut());
        } else if self.view.is_full() {
            self.stop();
        }
    }

    unsafe fn starts_at(&mut self, event: &Event) -> bool {
        let &Event::Opcode { frame, .. } = event else { return false };
        let is_main = |(key, value)| name_text(key) == "__name__" && name_text(value) == "__main__";
        let is_first =
            self.scope != Scope::MainModule || (*frame).f_back.is_null() && dict_pairs((*frame).f_globals).any(is_main);
        if is_first && self.current == 0 {
            (self.stage, self.home_file) = (Stage::Running, name_text((*(*frame).f_code).co_filename));
        }
        self.stage == Stage::Running
    }

    fn is_library(&self, file: &str) -> bool {
        let in_folder = self.library_folder.as_ref().is_some_and(|folder| file.starts_with(folder));
        file != self.home_file && (in_folder || file.starts_with("<frozen ") || file.contains("/site-packages/"))
    }

    fn is_chosen_function(&mut self, name: &str) -> bool {
        let is_chosen = self.filter.function.as_deref() == Some(name);
        self.has_entered_function |= is_chosen;
        is_chosen
    }

    unsafe fn opcode(&mut self, frame: *mut PyFrameObject, stack_top: *mut *mut PyObject, opcode: u8, argument: u32) {
        let (code, offset) = ((*frame).f_code, (*frame).f_lasti as usize);
        if self.scope == (Scope::Block { frame, end: offset }) {
            return self.stop();
        }
        let (name, file, line) = (name_text((*code).co_name), name_text((*code).co_filename), line_at(code, offset));
        let caller = self.thread().calls.last().map(|call| call.caller).unwrap_or_default();
        let Context { opcode_depth, line: announced, .. } = self.thread().context;
        let in_library = self.is_library(&file);
        if in_library && !self.filter.library && !self.thread().context.in_library {
            self.emit_if(Kind::Notes, || Record::Note {
                words: format!("{name} is library code; --library follows it"),
                origin: None,
            });
        }
        self.thread().context = Context {
            opcode_depth,
            depth: opcode_depth,
            in_library,
            in_function: caller.in_function | self.is_chosen_function(&name),
            in_lines: caller.in_lines
                || file == self.home_file && self.filter.lines.as_ref().is_some_and(|it| it.contains(&line)),
            line: Some(line),
        };
        if let Some(object) = self.shows(Kind::Refcounts).then(|| named_object(frame, opcode, argument)).flatten() {
            self.watched.watch(&Sighting::of(object));
        }
        if !self.shows(Kind::Opcodes) {
            return;
        }
        if announced != Some(line) {
            let text = self.sources.line(&file, line);
            self.emit(Record::Line { code: name, file, line, text });
        }
        let stack = c_slice((*frame).f_valuestack, stack_top.offset_from((*frame).f_valuestack));
        let stack = self.filter.wants(Kind::Stack).then(|| stack.iter().map(|&item| Sighting::of(item)).collect());
        let instruction = instruction(code, offset, opcode, argument);
        let place = self.places.of_opcode(instruction.name);
        self.emit(Record::Opcode { instruction, frame, stack, place });
        self.thread().context.depth += 1;
    }

    unsafe fn enter(&mut self, site: &'static Site, arguments: &[Seen]) {
        let caller = self.thread().context;
        self.thread().context.in_function |= self.is_chosen_function(site.function);
        let is_shown = self.shows(Kind::Calls);
        if is_shown {
            let place = self.places.of_function(site);
            self.emit(Record::Enter { function: site.function, arguments: arguments_of(site, arguments), place });
        }
        let (thread, depth) = (self.thread(), caller.depth + usize::from(is_shown));
        thread.calls.push(Call { is_shown, caller });
        thread.context = Context { opcode_depth: depth, depth, line: None, ..thread.context };
    }

    unsafe fn leave(&mut self, site: &'static Site, result: Seen) {
        let raised = || (*PyThreadState_GET()).curexc_type.cast::<PyTypeObject>().as_ref();
        let has_failed = matches!(result, Seen::Int(-1)) || matches!(result, Seen::Object(object) if object.is_null());
        let error = has_failed.then(raised).flatten().map(|class| c_name_text(class.tp_name));
        let Some(Call { is_shown, caller }) = self.thread().calls.pop() else {
            // Only the frame that is being explained was entered before the session started.
            return if self.current == 0 && self.scope == Scope::MainModule {
                self.stop()
            };
        };
        self.thread().context = caller;
        if is_shown {
            self.emit(Record::Leave { function: site.function, result: value_of(result), error });
        }
    }
}
