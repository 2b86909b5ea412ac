/* What the C compiler makes of each struct and constant, for tests/layout.rs to compare with Rust's. */
#include "python37.h"

typedef struct wrapperbase wrapperbase;
typedef struct _inittab _inittab;
typedef struct _frozen _frozen;
typedef struct _PyArg_Parser _PyArg_Parser;

/* A size and an alignment, an offset and a size, or a value and zero. */
typedef struct {
    const char *name;
    long long first, second;
} Measurement;

#define STRUCT(type) {#type, sizeof(type), _Alignof(type)},
#define PATH(type, field, path) {#type "." #field, offsetof(type, path), sizeof(((type *)0)->path)},
#define FIELD(type, field) PATH(type, field, field)
#define VALUE(name) {#name, (long long)(name), 0},

const Measurement measurements[] = {
#define F(field) FIELD(PyObject, field)
    STRUCT(PyObject) F(ob_refcnt) F(ob_type)
#undef F
#define F(field) FIELD(PyVarObject, field)
    STRUCT(PyVarObject) F(ob_base) F(ob_size)
#undef F
#define F(field) FIELD(_Py_Identifier, field)
    STRUCT(_Py_Identifier) F(next) F(string) F(object)
#undef F
#define F(field) FIELD(PyWeakReference, field)
    STRUCT(PyWeakReference) F(ob_base) F(wr_object) F(wr_callback) F(hash) F(wr_prev) F(wr_next)
#undef F
#define F(field) FIELD(PyTypeObject, field)
    STRUCT(PyTypeObject) F(ob_base) F(tp_name) F(tp_basicsize) F(tp_itemsize) F(tp_dealloc) F(tp_print)
    F(tp_getattr) F(tp_setattr) F(tp_as_async) F(tp_repr) F(tp_as_number) F(tp_as_sequence) F(tp_as_mapping)
    F(tp_hash) F(tp_call) F(tp_str) F(tp_getattro) F(tp_setattro) F(tp_as_buffer) F(tp_flags) F(tp_doc)
    F(tp_traverse) F(tp_clear) F(tp_richcompare) F(tp_weaklistoffset) F(tp_iter) F(tp_iternext) F(tp_methods)
    F(tp_members) F(tp_getset) F(tp_base) F(tp_dict) F(tp_descr_get) F(tp_descr_set) F(tp_dictoffset) F(tp_init)
    F(tp_alloc) F(tp_new) F(tp_free) F(tp_is_gc) F(tp_bases) F(tp_mro) F(tp_cache) F(tp_subclasses) F(tp_weaklist)
    F(tp_del) F(tp_version_tag) F(tp_finalize)
#undef F
#define F(field) FIELD(PyHeapTypeObject, field)
    STRUCT(PyHeapTypeObject) F(ht_type) F(as_async) F(as_number) F(as_mapping) F(as_sequence) F(as_buffer)
    F(ht_name) F(ht_slots) F(ht_qualname) F(ht_cached_keys)
#undef F
#define F(field) FIELD(PyNumberMethods, field)
    STRUCT(PyNumberMethods) F(nb_add) F(nb_subtract) F(nb_multiply) F(nb_remainder) F(nb_divmod) F(nb_power)
    F(nb_negative) F(nb_positive) F(nb_absolute) F(nb_bool) F(nb_invert) F(nb_lshift) F(nb_rshift) F(nb_and)
    F(nb_xor) F(nb_or) F(nb_int) F(nb_reserved) F(nb_float) F(nb_inplace_add) F(nb_inplace_subtract)
    F(nb_inplace_multiply) F(nb_inplace_remainder) F(nb_inplace_power) F(nb_inplace_lshift) F(nb_inplace_rshift)
    F(nb_inplace_and) F(nb_inplace_xor) F(nb_inplace_or) F(nb_floor_divide) F(nb_true_divide)
    F(nb_inplace_floor_divide) F(nb_inplace_true_divide) F(nb_index) F(nb_matrix_multiply)
    F(nb_inplace_matrix_multiply)
#undef F
#define F(field) FIELD(PySequenceMethods, field)
    STRUCT(PySequenceMethods) F(sq_length) F(sq_concat) F(sq_repeat) F(sq_item) F(was_sq_slice) F(sq_ass_item)
    F(was_sq_ass_slice) F(sq_contains) F(sq_inplace_concat) F(sq_inplace_repeat)
#undef F
#define F(field) FIELD(PyMappingMethods, field)
    STRUCT(PyMappingMethods) F(mp_length) F(mp_subscript) F(mp_ass_subscript)
#undef F
#define F(field) FIELD(PyAsyncMethods, field)
    STRUCT(PyAsyncMethods) F(am_await) F(am_aiter) F(am_anext)
#undef F
#define F(field) FIELD(PyBufferProcs, field)
    STRUCT(PyBufferProcs) F(bf_getbuffer) F(bf_releasebuffer)
#undef F
#define F(field) FIELD(PyType_Slot, field)
    STRUCT(PyType_Slot) F(slot) F(pfunc)
#undef F
#define F(field) FIELD(PyType_Spec, field)
    STRUCT(PyType_Spec) F(name) F(basicsize) F(itemsize) F(flags) F(slots)
#undef F
#define F(field) FIELD(PyLongObject, field)
    STRUCT(PyLongObject) F(ob_base) F(ob_digit)
#undef F
#define F(field) FIELD(PyFloatObject, field)
    STRUCT(PyFloatObject) F(ob_base) F(ob_fval)
#undef F
#define F(field) FIELD(Py_complex, field)
    STRUCT(Py_complex) F(real) F(imag)
#undef F
#define F(field) FIELD(PyComplexObject, field)
    STRUCT(PyComplexObject) F(ob_base) F(cval)
#undef F
#define F(field) FIELD(PyHash_FuncDef, field)
    STRUCT(PyHash_FuncDef) F(hash) F(name) F(hash_bits) F(seed_bits)
#undef F
#define F(field) FIELD(_Py_HashSecret_t, field)
    STRUCT(_Py_HashSecret_t) F(uc)
#undef F
#define F(field) FIELD(_Py_clock_info_t, field)
    STRUCT(_Py_clock_info_t) F(implementation) F(monotonic) F(adjustable) F(resolution)
#undef F
#define F(field) FIELD(PyASCIIObject, field)
    STRUCT(PyASCIIObject) F(ob_base) F(length) F(hash) F(state) F(wstr)
#undef F
#define F(field) FIELD(PyCompactUnicodeObject, field)
    STRUCT(PyCompactUnicodeObject) F(_base) F(utf8_length) F(utf8) F(wstr_length)
#undef F
#define F(field) FIELD(PyUnicodeObject, field)
    STRUCT(PyUnicodeObject) F(_base) F(data)
#undef F
#define F(field) FIELD(_PyUnicodeWriter, field)
    STRUCT(_PyUnicodeWriter) F(buffer) F(data) F(kind) F(maxchar) F(size) F(pos) F(min_length) F(min_char)
    F(overallocate) F(readonly)
#undef F
#define F(field) FIELD(_PyAccu, field)
    STRUCT(_PyAccu) F(large) F(small)
#undef F
#define F(field) FIELD(PyBytesObject, field)
    STRUCT(PyBytesObject) F(ob_base) F(ob_shash) F(ob_sval)
#undef F
#define F(field) FIELD(_PyBytesWriter, field)
    STRUCT(_PyBytesWriter) F(buffer) F(allocated) F(min_size) F(use_bytearray) F(overallocate) F(use_small_buffer)
    F(small_buffer)
#undef F
#define F(field) FIELD(PyByteArrayObject, field)
    STRUCT(PyByteArrayObject) F(ob_base) F(ob_alloc) F(ob_bytes) F(ob_start) F(ob_exports)
#undef F
#define F(field) FIELD(Py_buffer, field)
    STRUCT(Py_buffer) F(buf) F(obj) F(len) F(itemsize) F(readonly) F(ndim) F(format) F(shape) F(strides)
    F(suboffsets) F(internal)
#undef F
#define F(field) FIELD(_PyManagedBufferObject, field)
    STRUCT(_PyManagedBufferObject) F(ob_base) F(flags) F(exports) F(master)
#undef F
#define F(field) FIELD(PyMemoryViewObject, field)
    STRUCT(PyMemoryViewObject) F(ob_base) F(mbuf) F(hash) F(flags) F(exports) F(view) F(weakreflist) F(ob_array)
#undef F
#define F(field) FIELD(PyTupleObject, field)
    STRUCT(PyTupleObject) F(ob_base) F(ob_item)
#undef F
#define F(field) FIELD(PyListObject, field)
    STRUCT(PyListObject) F(ob_base) F(ob_item) F(allocated)
#undef F
#define F(field) FIELD(PyDictObject, field)
    STRUCT(PyDictObject) F(ob_base) F(ma_used) F(ma_version_tag) F(ma_keys) F(ma_values)
#undef F
#define F(field) FIELD(PyDictKeysObject, field)
    STRUCT(PyDictKeysObject) F(dk_refcnt) F(dk_size) F(dk_lookup) F(dk_usable) F(dk_nentries) F(dk_indices)
#undef F
#define F(field) FIELD(PyDictKeyEntry, field)
    STRUCT(PyDictKeyEntry) F(me_hash) F(me_key) F(me_value)
#undef F
#define F(field) FIELD(_PyDictViewObject, field)
    STRUCT(_PyDictViewObject) F(ob_base) F(dv_dict)
#undef F
#define F(field) FIELD(setentry, field)
    STRUCT(setentry) F(key) F(hash)
#undef F
#define F(field) FIELD(PySetObject, field)
    STRUCT(PySetObject) F(ob_base) F(fill) F(used) F(mask) F(table) F(hash) F(finger) F(smalltable) F(weakreflist)
#undef F
#define F(field) FIELD(PySliceObject, field)
    STRUCT(PySliceObject) F(ob_base) F(start) F(stop) F(step)
#undef F
#define F(field) FIELD(PyStructSequence_Field, field)
    STRUCT(PyStructSequence_Field) F(name) F(doc)
#undef F
#define F(field) FIELD(PyStructSequence_Desc, field)
    STRUCT(PyStructSequence_Desc) F(name) F(doc) F(fields) F(n_in_sequence)
#undef F
#define F(field) FIELD(PyMethodDef, field)
    STRUCT(PyMethodDef) F(ml_name) F(ml_meth) F(ml_flags) F(ml_doc)
#undef F
#define F(field) FIELD(PyMemberDef, field)
    STRUCT(PyMemberDef) F(name) F(type) F(offset) F(flags) F(doc)
#undef F
#define F(field) FIELD(PyGetSetDef, field)
    STRUCT(PyGetSetDef) F(name) F(get) F(set) F(doc) F(closure)
#undef F
#define F(field) FIELD(wrapperbase, field)
    STRUCT(wrapperbase) F(name) F(offset) F(function) F(wrapper) F(doc) F(flags) F(name_strobj)
#undef F
#define F(field) FIELD(PyDescrObject, field)
    STRUCT(PyDescrObject) F(ob_base) F(d_type) F(d_name) F(d_qualname)
#undef F
#define F(field) FIELD(PyMethodDescrObject, field)
    STRUCT(PyMethodDescrObject) F(d_common) F(d_method)
#undef F
#define F(field) FIELD(PyMemberDescrObject, field)
    STRUCT(PyMemberDescrObject) F(d_common) F(d_member)
#undef F
#define F(field) FIELD(PyGetSetDescrObject, field)
    STRUCT(PyGetSetDescrObject) F(d_common) F(d_getset)
#undef F
#define F(field) FIELD(PyWrapperDescrObject, field)
    STRUCT(PyWrapperDescrObject) F(d_common) F(d_base) F(d_wrapped)
#undef F
#define F(field) FIELD(PyCFunctionObject, field)
    STRUCT(PyCFunctionObject) F(ob_base) F(m_ml) F(m_self) F(m_module) F(m_weakreflist)
#undef F
#define F(field) FIELD(PyFunctionObject, field)
    STRUCT(PyFunctionObject) F(ob_base) F(func_code) F(func_globals) F(func_defaults) F(func_kwdefaults)
    F(func_closure) F(func_doc) F(func_name) F(func_dict) F(func_weakreflist) F(func_module) F(func_annotations)
    F(func_qualname)
#undef F
#define F(field) FIELD(PyMethodObject, field)
    STRUCT(PyMethodObject) F(ob_base) F(im_func) F(im_self) F(im_weakreflist)
#undef F
#define F(field) FIELD(PyInstanceMethodObject, field)
    STRUCT(PyInstanceMethodObject) F(ob_base) F(func)
#undef F
#define F(field) FIELD(PyCompilerFlags, field)
    STRUCT(PyCompilerFlags) F(cf_flags)
#undef F
#define F(field) FIELD(PyCodeObject, field)
    STRUCT(PyCodeObject) F(ob_base) F(co_argcount) F(co_kwonlyargcount) F(co_nlocals) F(co_stacksize) F(co_flags)
    F(co_firstlineno) F(co_code) F(co_consts) F(co_names) F(co_varnames) F(co_freevars) F(co_cellvars)
    F(co_cell2arg) F(co_filename) F(co_name) F(co_lnotab) F(co_zombieframe) F(co_weakreflist) F(co_extra)
#undef F
#define F(field) FIELD(PyAddrPair, field)
    STRUCT(PyAddrPair) F(ap_lower) F(ap_upper)
#undef F
#define F(field) FIELD(PyTryBlock, field)
    STRUCT(PyTryBlock) F(b_type) F(b_handler) F(b_level)
#undef F
#define F(field) FIELD(PyFrameObject, field)
    STRUCT(PyFrameObject) F(ob_base) F(f_back) F(f_code) F(f_builtins) F(f_globals) F(f_locals) F(f_valuestack)
    F(f_stacktop) F(f_trace) F(f_trace_lines) F(f_trace_opcodes) F(f_gen) F(f_lasti) F(f_lineno) F(f_iblock)
    F(f_executing) F(f_blockstack) F(f_localsplus)
#undef F
#define F(field) FIELD(PyCellObject, field)
    STRUCT(PyCellObject) F(ob_base) F(ob_ref)
#undef F
#define F(field) FIELD(PyGenObject, field)
    STRUCT(PyGenObject) F(ob_base) F(gi_frame) F(gi_running) F(gi_code) F(gi_weakreflist) F(gi_name) F(gi_qualname)
    F(gi_exc_state)
#undef F
#define F(field) FIELD(PyCoroObject, field)
    STRUCT(PyCoroObject) F(ob_base) F(cr_frame) F(cr_running) F(cr_code) F(cr_weakreflist) F(cr_name) F(cr_qualname)
    F(cr_exc_state) F(cr_origin)
#undef F
#define F(field) FIELD(PyAsyncGenObject, field)
    STRUCT(PyAsyncGenObject) F(ob_base) F(ag_frame) F(ag_running) F(ag_code) F(ag_weakreflist) F(ag_name)
    F(ag_qualname) F(ag_exc_state) F(ag_finalizer) F(ag_hooks_inited) F(ag_closed)
#undef F
#define F(field) FIELD(PyBaseExceptionObject, field)
    STRUCT(PyBaseExceptionObject) F(ob_base) F(dict) F(args) F(traceback) F(context) F(cause) F(suppress_context)
#undef F
#define F(field) FIELD(PySyntaxErrorObject, field)
    STRUCT(PySyntaxErrorObject) F(ob_base) F(dict) F(args) F(traceback) F(context) F(cause) F(suppress_context)
    F(msg) F(filename) F(lineno) F(offset) F(text) F(print_file_and_line)
#undef F
#define F(field) FIELD(PyImportErrorObject, field)
    STRUCT(PyImportErrorObject) F(ob_base) F(dict) F(args) F(traceback) F(context) F(cause) F(suppress_context)
    F(msg) F(name) F(path)
#undef F
#define F(field) FIELD(PyUnicodeErrorObject, field)
    STRUCT(PyUnicodeErrorObject) F(ob_base) F(dict) F(args) F(traceback) F(context) F(cause) F(suppress_context)
    F(encoding) F(object) F(start) F(end) F(reason)
#undef F
#define F(field) FIELD(PySystemExitObject, field)
    STRUCT(PySystemExitObject) F(ob_base) F(dict) F(args) F(traceback) F(context) F(cause) F(suppress_context)
    F(code)
#undef F
#define F(field) FIELD(PyOSErrorObject, field)
    STRUCT(PyOSErrorObject) F(ob_base) F(dict) F(args) F(traceback) F(context) F(cause) F(suppress_context)
    F(myerrno) F(strerror) F(filename) F(filename2) F(written)
#undef F
#define F(field) FIELD(PyStopIterationObject, field)
    STRUCT(PyStopIterationObject) F(ob_base) F(dict) F(args) F(traceback) F(context) F(cause) F(suppress_context)
    F(value)
#undef F
#define F(field) FIELD(PyTracebackObject, field)
    STRUCT(PyTracebackObject) F(ob_base) F(tb_next) F(tb_frame) F(tb_lasti) F(tb_lineno)
#undef F
#define F(field) FIELD(PyModuleObject, field)
    STRUCT(PyModuleObject) F(ob_base) F(md_dict) F(md_def) F(md_state) F(md_weaklist) F(md_name)
#undef F
#define F(field) FIELD(PyModuleDef_Base, field)
    STRUCT(PyModuleDef_Base) F(ob_base) F(m_init) F(m_index) F(m_copy)
#undef F
#define F(field) FIELD(PyModuleDef_Slot, field)
    STRUCT(PyModuleDef_Slot) F(slot) F(value)
#undef F
#define F(field) FIELD(PyModuleDef, field)
    STRUCT(PyModuleDef) F(m_base) F(m_name) F(m_doc) F(m_size) F(m_methods) F(m_slots) F(m_traverse) F(m_clear)
    F(m_free)
#undef F
#define F(field) FIELD(_inittab, field)
    STRUCT(_inittab) F(name) F(initfunc)
#undef F
#define F(field) FIELD(_frozen, field)
    STRUCT(_frozen) F(name) F(code) F(size)
#undef F
#define F(field) FIELD(_PyArg_Parser, field)
    STRUCT(_PyArg_Parser) F(format) F(keywords) F(fname) F(custom_msg) F(pos) F(min) F(max) F(kwtuple) F(next)
#undef F
#define F(field) FIELD(_PyErr_StackItem, field)
    STRUCT(_PyErr_StackItem) F(exc_type) F(exc_value) F(exc_traceback) F(previous_item)
#undef F
#define F(field) FIELD(PyThreadState, field)
    STRUCT(PyThreadState) F(prev) F(next) F(interp) F(frame) F(recursion_depth) F(overflowed) F(recursion_critical)
    F(stackcheck_counter) F(tracing) F(use_tracing) F(c_profilefunc) F(c_tracefunc) F(c_profileobj) F(c_traceobj)
    F(curexc_type) F(curexc_value) F(curexc_traceback) F(exc_state) F(exc_info) F(dict) F(gilstate_counter)
    F(async_exc) F(thread_id) F(trash_delete_nesting) F(trash_delete_later) F(on_delete) F(on_delete_data)
    F(coroutine_origin_tracking_depth) F(coroutine_wrapper) F(in_coroutine_wrapper) F(async_gen_firstiter)
    F(async_gen_finalizer) F(context) F(context_ver) F(id)
#undef F
#define F(field) FIELD(PyInterpreterState, field)
    STRUCT(PyInterpreterState) F(next) F(tstate_head) F(id) F(id_refcount) F(id_mutex) F(modules)
    F(modules_by_index) F(sysdict) F(builtins) F(importlib) F(check_interval) F(num_threads) F(pythread_stacksize)
    F(codec_search_path) F(codec_search_cache) F(codec_error_registry) F(codecs_initialized) F(fscodec_initialized)
    F(core_config) F(config) F(dlopenflags) F(builtins_copy) F(import_func) F(eval_frame) F(co_extra_user_count)
    F(co_extra_freefuncs) F(before_forkers) F(after_forkers_parent) F(after_forkers_child) F(pyexitfunc)
    F(pyexitmodule) F(tstate_next_unique_id)
#undef F
#define F(field) FIELD(_PyCoreConfig, field)
    STRUCT(_PyCoreConfig) F(install_signal_handlers) F(ignore_environment) F(use_hash_seed) F(hash_seed)
    F(allocator) F(dev_mode) F(faulthandler) F(tracemalloc) F(import_time) F(show_ref_count) F(show_alloc_count)
    F(dump_refs) F(malloc_stats) F(coerce_c_locale) F(coerce_c_locale_warn) F(utf8_mode) F(program_name) F(argc)
    F(argv) F(program) F(nxoption) F(xoptions) F(nwarnoption) F(warnoptions) F(module_search_path_env) F(home)
    F(nmodule_search_path) F(module_search_paths) F(executable) F(prefix) F(base_prefix) F(exec_prefix)
    F(base_exec_prefix) F(_disable_importlib)
#undef F
#define F(field) FIELD(_PyMainInterpreterConfig, field)
    STRUCT(_PyMainInterpreterConfig) F(install_signal_handlers) F(argv) F(executable) F(prefix) F(base_prefix)
    F(exec_prefix) F(base_exec_prefix) F(warnoptions) F(xoptions) F(module_search_path)
#undef F
#define F(field) FIELD(Py_tss_t, field)
    STRUCT(Py_tss_t) F(_is_initialized) F(_key)
#undef F
#define F(field) PATH(PyGC_Head, field, gc.field)
    STRUCT(PyGC_Head) F(gc_next) F(gc_prev) F(gc_refs)
#undef F
#define F(field) FIELD(PyMemAllocatorEx, field)
    STRUCT(PyMemAllocatorEx) F(ctx) F(malloc) F(calloc) F(realloc) F(free)
#undef F
#define F(field) FIELD(PyObjectArenaAllocator, field)
    STRUCT(PyObjectArenaAllocator) F(ctx) F(alloc) F(free)
#undef F

    VALUE(Py_LT) VALUE(Py_LE) VALUE(Py_EQ) VALUE(Py_NE) VALUE(Py_GT) VALUE(Py_GE) VALUE(Py_PRINT_RAW)
    VALUE(PyTrash_UNWIND_LEVEL) VALUE(PyLong_SHIFT) VALUE(PyLong_BASE) VALUE(PyLong_MASK) VALUE(_PyHASH_MULTIPLIER)
    VALUE(_PyHASH_BITS) VALUE(_PyHASH_MODULUS) VALUE(_PyHASH_INF) VALUE(_PyTime_ROUND_FLOOR)
    VALUE(_PyTime_ROUND_CEILING) VALUE(_PyTime_ROUND_HALF_EVEN) VALUE(_PyTime_ROUND_UP) VALUE(_PyTime_ROUND_TIMEOUT)
    VALUE(SSTATE_NOT_INTERNED) VALUE(SSTATE_INTERNED_MORTAL) VALUE(SSTATE_INTERNED_IMMORTAL)
    VALUE(PyUnicode_WCHAR_KIND) VALUE(PyUnicode_1BYTE_KIND) VALUE(PyUnicode_2BYTE_KIND) VALUE(PyUnicode_4BYTE_KIND)
    VALUE(PyBUF_MAX_NDIM) VALUE(PyBUF_SIMPLE) VALUE(PyBUF_WRITABLE) VALUE(PyBUF_FORMAT) VALUE(PyBUF_ND)
    VALUE(PyBUF_STRIDES) VALUE(PyBUF_C_CONTIGUOUS) VALUE(PyBUF_F_CONTIGUOUS) VALUE(PyBUF_ANY_CONTIGUOUS)
    VALUE(PyBUF_INDIRECT) VALUE(PyBUF_CONTIG_RO) VALUE(PyBUF_CONTIG) VALUE(PyBUF_FULL_RO) VALUE(PyBUF_FULL)
    VALUE(PyBUF_READ) VALUE(PyBUF_WRITE) VALUE(PySet_MINSIZE) VALUE(PyWrapperFlag_KEYWORDS) VALUE(T_SHORT)
    VALUE(T_INT) VALUE(T_LONG) VALUE(T_FLOAT) VALUE(T_DOUBLE) VALUE(T_STRING) VALUE(T_OBJECT) VALUE(T_CHAR)
    VALUE(T_BYTE) VALUE(T_UBYTE) VALUE(T_USHORT) VALUE(T_UINT) VALUE(T_ULONG) VALUE(T_STRING_INPLACE) VALUE(T_BOOL)
    VALUE(T_OBJECT_EX) VALUE(T_LONGLONG) VALUE(T_ULONGLONG) VALUE(T_PYSSIZET) VALUE(T_NONE) VALUE(READONLY)
    VALUE(CO_MAXBLOCKS) VALUE(CO_CELL_NOT_AN_ARG) VALUE(PyCF_MASK) VALUE(PyCF_MASK_OBSOLETE)
    VALUE(PyCF_SOURCE_IS_UTF8) VALUE(PyCF_DONT_IMPLY_DEDENT) VALUE(PyCF_ONLY_AST) VALUE(PyCF_IGNORE_COOKIE)
    VALUE(Py_single_input) VALUE(Py_file_input) VALUE(Py_eval_input) VALUE(PYTHON_API_VERSION)
    VALUE(PYTHON_ABI_VERSION) VALUE(Py_mod_create) VALUE(Py_mod_exec) VALUE(Py_CLEANUP_SUPPORTED)
    VALUE(MAX_CO_EXTRA_USERS) VALUE(PyTrace_CALL) VALUE(PyTrace_EXCEPTION) VALUE(PyTrace_LINE) VALUE(PyTrace_RETURN)
    VALUE(PyTrace_C_CALL) VALUE(PyTrace_C_EXCEPTION) VALUE(PyTrace_C_RETURN) VALUE(PyTrace_OPCODE)
    VALUE(PyGILState_LOCKED) VALUE(PyGILState_UNLOCKED) VALUE(PY_LOCK_FAILURE) VALUE(PY_LOCK_ACQUIRED)
    VALUE(PY_LOCK_INTR) VALUE(WAIT_LOCK) VALUE(NOWAIT_LOCK) VALUE(PY_TIMEOUT_MAX) VALUE(PYTHREAD_INVALID_THREAD_ID)
    VALUE(PYMEM_DOMAIN_RAW) VALUE(PYMEM_DOMAIN_MEM) VALUE(PYMEM_DOMAIN_OBJ) VALUE(Py_TPFLAGS_HAVE_FINALIZE)
    VALUE(Py_TPFLAGS_HEAPTYPE) VALUE(Py_TPFLAGS_BASETYPE) VALUE(Py_TPFLAGS_READY) VALUE(Py_TPFLAGS_READYING)
    VALUE(Py_TPFLAGS_HAVE_GC) VALUE(Py_TPFLAGS_HAVE_VERSION_TAG) VALUE(Py_TPFLAGS_VALID_VERSION_TAG)
    VALUE(Py_TPFLAGS_IS_ABSTRACT) VALUE(Py_TPFLAGS_LONG_SUBCLASS) VALUE(Py_TPFLAGS_LIST_SUBCLASS)
    VALUE(Py_TPFLAGS_TUPLE_SUBCLASS) VALUE(Py_TPFLAGS_BYTES_SUBCLASS) VALUE(Py_TPFLAGS_UNICODE_SUBCLASS)
    VALUE(Py_TPFLAGS_DICT_SUBCLASS) VALUE(Py_TPFLAGS_BASE_EXC_SUBCLASS) VALUE(Py_TPFLAGS_TYPE_SUBCLASS)
    VALUE(Py_TPFLAGS_DEFAULT) VALUE(CO_OPTIMIZED) VALUE(CO_NEWLOCALS) VALUE(CO_VARARGS) VALUE(CO_VARKEYWORDS)
    VALUE(CO_NESTED) VALUE(CO_GENERATOR) VALUE(CO_NOFREE) VALUE(CO_COROUTINE) VALUE(CO_ITERABLE_COROUTINE)
    VALUE(CO_ASYNC_GENERATOR) VALUE(CO_FUTURE_DIVISION) VALUE(CO_FUTURE_ABSOLUTE_IMPORT)
    VALUE(CO_FUTURE_WITH_STATEMENT) VALUE(CO_FUTURE_PRINT_FUNCTION) VALUE(CO_FUTURE_UNICODE_LITERALS)
    VALUE(CO_FUTURE_BARRY_AS_BDFL) VALUE(CO_FUTURE_GENERATOR_STOP) VALUE(CO_FUTURE_ANNOTATIONS) VALUE(METH_VARARGS)
    VALUE(METH_KEYWORDS) VALUE(METH_NOARGS) VALUE(METH_O) VALUE(METH_CLASS) VALUE(METH_STATIC) VALUE(METH_COEXIST)
    VALUE(METH_FASTCALL) VALUE(POP_TOP) VALUE(ROT_TWO) VALUE(ROT_THREE) VALUE(DUP_TOP) VALUE(DUP_TOP_TWO) VALUE(NOP)
    VALUE(UNARY_POSITIVE) VALUE(UNARY_NEGATIVE) VALUE(UNARY_NOT) VALUE(UNARY_INVERT) VALUE(BINARY_MATRIX_MULTIPLY)
    VALUE(INPLACE_MATRIX_MULTIPLY) VALUE(BINARY_POWER) VALUE(BINARY_MULTIPLY) VALUE(BINARY_MODULO) VALUE(BINARY_ADD)
    VALUE(BINARY_SUBTRACT) VALUE(BINARY_SUBSCR) VALUE(BINARY_FLOOR_DIVIDE) VALUE(BINARY_TRUE_DIVIDE)
    VALUE(INPLACE_FLOOR_DIVIDE) VALUE(INPLACE_TRUE_DIVIDE) VALUE(GET_AITER) VALUE(GET_ANEXT)
    VALUE(BEFORE_ASYNC_WITH) VALUE(INPLACE_ADD) VALUE(INPLACE_SUBTRACT) VALUE(INPLACE_MULTIPLY)
    VALUE(INPLACE_MODULO) VALUE(STORE_SUBSCR) VALUE(DELETE_SUBSCR) VALUE(BINARY_LSHIFT) VALUE(BINARY_RSHIFT)
    VALUE(BINARY_AND) VALUE(BINARY_XOR) VALUE(BINARY_OR) VALUE(INPLACE_POWER) VALUE(GET_ITER)
    VALUE(GET_YIELD_FROM_ITER) VALUE(PRINT_EXPR) VALUE(LOAD_BUILD_CLASS) VALUE(YIELD_FROM) VALUE(GET_AWAITABLE)
    VALUE(INPLACE_LSHIFT) VALUE(INPLACE_RSHIFT) VALUE(INPLACE_AND) VALUE(INPLACE_XOR) VALUE(INPLACE_OR)
    VALUE(BREAK_LOOP) VALUE(WITH_CLEANUP_START) VALUE(WITH_CLEANUP_FINISH) VALUE(RETURN_VALUE) VALUE(IMPORT_STAR)
    VALUE(SETUP_ANNOTATIONS) VALUE(YIELD_VALUE) VALUE(POP_BLOCK) VALUE(END_FINALLY) VALUE(POP_EXCEPT)
    VALUE(STORE_NAME) VALUE(DELETE_NAME) VALUE(UNPACK_SEQUENCE) VALUE(FOR_ITER) VALUE(UNPACK_EX) VALUE(STORE_ATTR)
    VALUE(DELETE_ATTR) VALUE(STORE_GLOBAL) VALUE(DELETE_GLOBAL) VALUE(LOAD_CONST) VALUE(LOAD_NAME)
    VALUE(BUILD_TUPLE) VALUE(BUILD_LIST) VALUE(BUILD_SET) VALUE(BUILD_MAP) VALUE(LOAD_ATTR) VALUE(COMPARE_OP)
    VALUE(IMPORT_NAME) VALUE(IMPORT_FROM) VALUE(JUMP_FORWARD) VALUE(JUMP_IF_FALSE_OR_POP) VALUE(JUMP_IF_TRUE_OR_POP)
    VALUE(JUMP_ABSOLUTE) VALUE(POP_JUMP_IF_FALSE) VALUE(POP_JUMP_IF_TRUE) VALUE(LOAD_GLOBAL) VALUE(CONTINUE_LOOP)
    VALUE(SETUP_LOOP) VALUE(SETUP_EXCEPT) VALUE(SETUP_FINALLY) VALUE(LOAD_FAST) VALUE(STORE_FAST) VALUE(DELETE_FAST)
    VALUE(RAISE_VARARGS) VALUE(CALL_FUNCTION) VALUE(MAKE_FUNCTION) VALUE(BUILD_SLICE) VALUE(LOAD_CLOSURE)
    VALUE(LOAD_DEREF) VALUE(STORE_DEREF) VALUE(DELETE_DEREF) VALUE(CALL_FUNCTION_KW) VALUE(CALL_FUNCTION_EX)
    VALUE(SETUP_WITH) VALUE(EXTENDED_ARG) VALUE(LIST_APPEND) VALUE(SET_ADD) VALUE(MAP_ADD) VALUE(LOAD_CLASSDEREF)
    VALUE(BUILD_LIST_UNPACK) VALUE(BUILD_MAP_UNPACK) VALUE(BUILD_MAP_UNPACK_WITH_CALL) VALUE(BUILD_TUPLE_UNPACK)
    VALUE(BUILD_SET_UNPACK) VALUE(SETUP_ASYNC_WITH) VALUE(FORMAT_VALUE) VALUE(BUILD_CONST_KEY_MAP)
    VALUE(BUILD_STRING) VALUE(BUILD_TUPLE_UNPACK_WITH_CALL) VALUE(LOAD_METHOD) VALUE(CALL_METHOD)
    {NULL, 0, 0},
};

/* The bits of `PyASCIIObject.state`, which are C bit-fields: interned, kind, compact, ascii and ready. */
void measure_string_state(unsigned masks[5]) {
    const PyASCIIObject strings[5] = {
        {.state.interned = 3}, {.state.kind = 7}, {.state.compact = 1}, {.state.ascii = 1}, {.state.ready = 1},
    };
    for (int index = 0; index < 5; index++)
        __builtin_memcpy(&masks[index], &strings[index].state, sizeof masks[index]);
}
