//! Builds a class and a bound method through the raw C API, and reads their fields: `cargo run --example embed`.

use ferropy::python::*;

/// `function(self)` doubles `self.x`.
unsafe fn make_function() -> PyResult {
    unsafe {
        let globals = PyDict_New().owned()?;
        PyRun_StringFlags(c"lambda self: 2 * self.x".as_ptr(), Py_eval_input, *globals, *globals, null_mut()).owned()
    }
}

unsafe fn show() -> PyResult<()> {
    unsafe {
        // class Point: double = function
        let (function, metaclass) = (make_function()?, (&raw mut PyType_Type).cast());
        let class =
            PyObject_CallFunction(metaclass, c"s(){sO}".as_ptr(), c"Point".as_ptr(), c"double".as_ptr(), *function)
                .owned()?;
        let PyTypeObject { tp_basicsize, tp_dictoffset, .. } = *class.cast();
        println!("Point: tp_basicsize {tp_basicsize}, tp_dictoffset {tp_dictoffset}");

        // point = Point(); point.x = 3; method = point.double
        let point = PyObject_CallObject(*class, null_mut()).owned()?;
        PyObject_SetAttrString(*point, c"x".as_ptr(), *PyLong_FromLong(3).owned()?).check()?;
        let method = PyObject_GetAttrString(*point, c"double".as_ptr()).owned()?;

        let PyMethodObject { im_func, im_self, .. } = *method.cast();
        println!(
            "method: im_func is the function: {}, im_self is the point: {}",
            im_func == *function,
            im_self == *point
        );
        println!("point: ob_refcnt {} while bound", Py_REFCNT(*point));
        println!("method() returns {}", PyLong_AsLong(*PyObject_CallObject(*method, null_mut()).owned()?));
        drop(method);
        println!("point: ob_refcnt {} afterwards", Py_REFCNT(*point));
        Ok(())
    }
}

fn main() {
    unsafe {
        Py_Initialize();
        let status = show().inspect_err(|_| PyErr_Print()).is_err();
        Py_Exit(status.into());
    }
}
