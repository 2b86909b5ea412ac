//! The built-in module `ferropy`: the study tools, for use inside a program or at the prompt.

use super::explain::{self, Filter, Kind, Scope};
use super::graph::{self, Relation};
use super::output::Output;
use super::source::{self, Checkout};
use super::{Outcome, Problem, compile, layout, unknown_name};
use crate::include::opcode::SETUP_WITH;
use crate::memory::gc::COLLECTOR;
use crate::python::*;

const TEXT_OR_JSON: &[&str] = &["text", "json"];

unsafe fn to_exception(problem: Problem) -> Raised {
    match problem {
        Problem::Python | Problem::Reported(_) => Raised,
        Problem::Message(message) => raise!(PyExc_ValueError, "{message}"),
        Problem::Io(error) => raise!(PyExc_OSError, "{error}"),
    }
}

/// The first of `known` if there is no choice.
fn one_of(what: &str, choice: Option<&str>, known: &[&'static str]) -> Outcome<&'static str> {
    let choice = choice.unwrap_or(known[0]);
    known.iter().copied().find(|&name| name == choice).ok_or_else(|| unknown_name(what, choice, known.iter().copied()))
}

/// The text reaches `sys.stdout` only when the looking is over, since writing runs Python code.
unsafe fn print(output: Output) -> PyResult<()> {
    let stdout = required_sys_attr(id!("stdout"))?;
    PyFile_WriteObject(*new_str(&output.into_text())?, *stdout, Py_PRINT_RAW).status()
}

unsafe fn printed(
    format: Option<&str>,
    formats: &[&'static str],
    show: impl FnOnce(&str, &mut Output) -> Outcome,
) -> PyResult<()> {
    let mut output = Output::in_memory();
    one_of("format", format, formats)
        .and_then(|format| show(format, &mut output))
        .map_err(|problem| to_exception(problem))?;
    print(output)
}

unsafe fn show_layout(_: *mut PyObject, object: *mut PyObject, format: Option<&str>) -> PyResult<()> {
    printed(format, TEXT_OR_JSON, |format, output| {
        layout::show(object, format, output);
        Ok(())
    })
}

unsafe fn show_graph(
    _: *mut PyObject,
    object: *mut PyObject,
    to: bool,
    mro: bool,
    depth: c_uint,
    format: Option<&str>,
) -> PyResult<()> {
    let relation = match (to, mro) {
        (_, true) => Relation::Mro,
        (true, _) => Relation::Referrers,
        _ => Relation::References,
    };
    let options = graph::Options { relation, depth: depth as usize, ..graph::Options::default() };
    printed(format, &["text", "json", "dot", "svg"], |format, output| graph::show(object, &options, format, output))
}

unsafe fn show_compilation(_: *mut PyObject, text: &str, format: Option<&str>) -> PyResult<()> {
    printed(format, TEXT_OR_JSON, |format, output| compile::show(text.as_bytes(), format, output))
}

unsafe fn show_source(_: *mut PyObject, name: &str, format: Option<&str>) -> PyResult<()> {
    printed(format, TEXT_OR_JSON, |format, output| source::show(name, Checkout::find(None)?.as_ref(), format, output))
}

unsafe fn dict_of<T: IntoPy>(entries: impl IntoIterator<Item = (&'static str, T)>) -> PyResult {
    let dict = PyDict_New().owned()?;
    entries.into_iter().try_for_each(|(key, value)| dict_put(*dict, key, value))?;
    Ok(dict)
}

/// Everything is read before the dict for the answer is made.
unsafe fn free_lists(_: *mut PyObject) -> PyResult {
    macro_rules! lengths {
        ($($list:ident),*) => { [$(($list.name, $list.length),)* ("tuple", TUPLE_FREE_LISTS.iter().map(|list| list.length).sum())] };
    }
    dict_of(lengths![
        METHOD_FREE_LIST,
        CFUNCTION_FREE_LIST,
        FRAME_FREE_LIST,
        FLOAT_FREE_LIST,
        LIST_FREE_LIST,
        DICT_FREE_LIST,
        DICT_KEYS_FREE_LIST
    ])
}

unsafe fn generations(_: *mut PyObject) -> PyResult {
    let states = COLLECTOR.generations.each_ref().map(|generation| {
        [
            ("objects", generation.objects.iter().count() as Py_ssize_t),
            ("count", generation.count as Py_ssize_t),
            ("threshold", generation.threshold as Py_ssize_t),
            ("collections", generation.collections),
        ]
    });
    Vec::from(states.map(|state| dict_of(state))).into_py()
}

/// What `with ferropy.explain():` enters.
#[repr(C)]
struct Explanation {
    ob_base: PyObject,
    format: &'static str,
    /// Until the block starts.
    filter: Option<Box<Filter>>,
    output: Box<Output>,
    is_running: bool,
}

fn kinds_named(names: Option<&str>) -> Outcome<Option<Vec<Kind>>> {
    let kind = |name: &str| Kind::named(name.trim()).ok_or_else(|| unknown_name("kind of event", name, Kind::NAMES));
    names.map(|names| names.split(',').map(kind).collect()).transpose()
}

unsafe fn explanation_new(
    ty: *mut PyTypeObject,
    format: Option<&str>,
    path: Option<&str>,
    depth: Option<c_uint>,
    shown: Option<&str>,
    hidden: Option<&str>,
    function: Option<&str>,
    library: bool,
) -> PyResult {
    let settings = || -> Outcome<_> {
        let (shown, hidden) = (kinds_named(shown)?, kinds_named(hidden)?.unwrap_or_default());
        let (depth, function) = (depth.map(|depth| depth as usize), function.map(String::from));
        let format = one_of("format", format, explain::FORMATS)?;
        let output =
            path.map_or_else(|| Ok(Output::in_memory()), |path| std::fs::File::create(path).map(Output::to_file))?;
        Ok((format, Filter { depth, shown, hidden, function, lines: None, library }, output))
    };
    let (format, filter, output) = settings().map_err(|problem| to_exception(problem))?;
    let explanation = _PyObject_New(ty).cast::<Explanation>().check()?;
    let (ob_base, filter, output) = ((*explanation).ob_base, Some(Box::new(filter)), Box::new(output));
    explanation.write(Explanation { ob_base, format, filter, output, is_running: false });
    Ok(Owned::steal(explanation))
}

/// The block of the `with` statement that is calling `__enter__`.
unsafe fn calling_block() -> Scope {
    let frame = (*PyThreadState_GET()).frame;
    let end = frame.as_ref().and_then(|frame| explain::jump_target(frame.f_code, frame.f_lasti as usize, SETUP_WITH));
    Scope::Block { frame, end: end.unwrap_or(usize::MAX) }
}

unsafe fn explanation_enter(explanation: *mut Explanation) -> PyResult<()> {
    let Some(filter) = (*explanation).filter.take() else {
        return raise!(PyExc_RuntimeError, "this explanation has been used already");
    };
    let checkout = Checkout::find(None).map_err(|message| to_exception(message.into()))?;
    let view = explain::view_for((*explanation).format, "with ferropy.explain()", checkout);
    explain::begin(calling_block(), *filter, Default::default(), view, &raw mut *(*explanation).output)
        .map_err(|problem| to_exception(problem))?;
    (*explanation).is_running = true;
    Ok(())
}

unsafe fn stop(explanation: *mut Explanation) -> Outcome {
    if std::mem::take(&mut (*explanation).is_running) { explain::end() } else { Ok(()) }
}

unsafe fn explanation_exit(explanation: *mut Explanation, _exception: &[*mut PyObject]) -> PyResult<()> {
    let outcome = stop(explanation);
    let mut output = std::mem::take(&mut *(*explanation).output);
    outcome.and(output.finish().map_err(Problem::from)).map_err(|problem| to_exception(problem))?;
    print(output)
}

unsafe fn explanation_dealloc(explanation: *mut Explanation) {
    stop(explanation).ok();
    explanation.drop_in_place();
    PyObject_Free(explanation.cast());
}

static mut Explanation_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(explanation_dealloc),
    tp_doc: c"explain(format='text', *, output=None, depth=None, show=None, hide=None, function=None, library=False)\n--\n\n\
        Explain the block of a with statement: on sys.stdout when it ends, or in the file named by output as it runs."
        .as_ptr(),
    tp_methods: methods![
        explanation_enter: "__enter__($self, /)", "Start watching.";
        explanation_exit: "__exit__($self, /, *exception)", "Stop watching, and print what was seen.";
    ],
    tp_new: newfunc!(explanation_new:
        "explain(format='text', *, output=None, depth=None, show=None, hide=None, function=None, library=False)"),
    ..PyTypeObject::new::<Explanation>(c"ferropy.explain")
};

static mut MODULE: PyModuleDef = PyModuleDef::new(
    c"ferropy",
    c"The views of `ferropy study`, from inside a program.",
    methods![
        show_layout: "layout($module, object, /, format='text')", "Print the fields and bytes of an object.";
        show_graph: "graph($module, object, /, to=False, mro=False, depth=2, format='text')",
            "Print the references from or to an object, or the MRO of a class.";
        show_compilation: "compile($module, source, /, format='text')", "Print each stage of compiling source.";
        show_source: "source($module, name, /, format='text')", "Print the definition of one of CPython's names.";
        free_lists: "free_lists($module, /)", "Return how many dead objects wait in each free list.";
        generations: "generations($module, /)", "Return the state of each generation of the collector.";
    ],
);

pub unsafe extern "C" fn PyInit_ferropy() -> *mut PyObject {
    c_result(|| {
        let module = PyModule_Create(&raw mut MODULE).owned()?;
        module_add_type(*module, &raw mut Explanation_Type)?;
        Ok(module)
    })
}
