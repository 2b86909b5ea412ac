//! The wrapper that `functools.lru_cache` makes (Modules/_functoolsmodule.c).
//!
//! A cache with no limit maps keys to results. One with a limit maps them to links, which form a ring in order of
//! use. Any hash, comparison or release may call the cache again, so each step leaves the ring whole.

use super::*;

#[repr(C)]
struct Link {
    ob_base: PyObject,
    /// Both NULL for a link that is out of the ring. The ring holds a reference to each link in it.
    older: *mut Link,
    newer: *mut Link,
    hash: Py_hash_t,
    key: *mut PyObject,
    result: *mut PyObject,
}

#[repr(C)]
struct LruCache {
    /// The object's header, and the link that closes the ring.
    root: Link,
    func: *mut PyObject,
    cache: *mut PyObject,
    cache_info_type: *mut PyObject,
    maxsize: Option<usize>,
    typed: bool,
    hits: usize,
    misses: usize,
    dict: *mut PyObject,
}

/// Stands in a key between the positional arguments and the keywords.
static mut KEYWORD_MARK: PyObject = PyObject_HEAD_INIT(&raw mut PyBaseObject_Type);

unsafe fn link_dealloc(link: *mut Link) {
    Py_DECREF((*link).key);
    Py_DECREF((*link).result);
    PyObject_Free(link.cast());
}

pub(super) static mut LINK: PyTypeObject =
    PyTypeObject { tp_dealloc: destructor!(link_dealloc), ..PyTypeObject::new::<Link>(c"functools._lru_list_elem") };

unsafe fn insert_after(older: *mut Link, link: Owned) {
    let (link, newer) = (link.into_raw().cast::<Link>(), (*older).newer);
    ((*link).older, (*link).newer, (*older).newer, (*newer).older) = (older, newer, link, link);
}

/// Hands over the ring's reference.
unsafe fn extract(link: *mut Link) -> Option<Owned> {
    let (older, newer) = ((*link).older, (*link).newer);
    if older.is_null() {
        return None;
    }
    ((*older).newer, (*newer).older, (*link).older, (*link).newer) = (newer, older, null_mut(), null_mut());
    Some(Owned::steal(link))
}

unsafe fn extract_oldest(root: *mut Link) -> Option<Owned> {
    if (*root).newer == root { None } else { extract((*root).newer) }
}

/// Whether a lone argument is its own key.
#[inline(always)]
unsafe fn is_own_key(argument: *mut PyObject) -> bool {
    PyLong_CheckExact(argument) || PyUnicode_CheckExact(argument)
}

#[inline(always)]
unsafe fn lru_cache_make_key(args: *mut PyObject, keywords: *mut PyObject, typed: bool) -> PyResult {
    let (positional, has_keywords) = (tuple_items(args), !keywords.is_null() && PyDict_GET_SIZE(keywords) > 0);
    if !typed && !has_keywords {
        return Ok(Owned::new_ref(match *positional {
            [only] if is_own_key(only) => only,
            _ => args,
        }));
    }
    composite_key(positional, if has_keywords { keywords } else { null_mut() }, typed)
}

/// `keywords` is NULL if there are none.
#[inline(never)]
unsafe fn composite_key(positional: &[*mut PyObject], keywords: *mut PyObject, typed: bool) -> PyResult {
    let named = if keywords.is_null() { 0 } else { PyDict_GET_SIZE(keywords) as usize };
    let most = 2 * positional.len() + 1 + 3 * named;
    let key = with_argument_array(most as Py_ssize_t, |parts| {
        let mut count = 0;
        let mut put = |part| {
            *parts.add(count) = part;
            count += 1;
        };
        positional.iter().for_each(|&value| put(value));
        if named > 0 {
            put(&raw mut KEYWORD_MARK);
            dict_entries(keywords).for_each(|entry| [entry.me_key, entry.me_value].into_iter().for_each(&mut put));
        }
        if typed {
            positional.iter().for_each(|&value| put(Py_TYPE(value).cast()));
        }
        if typed && named > 0 {
            dict_entries(keywords).for_each(|entry| put(Py_TYPE(entry.me_value).cast()));
        }
        new_tuple(c_slice(parts, count as Py_ssize_t)).into_c()
    });
    key.owned()
}

unsafe fn lru_cache_call(this: *mut LruCache, args: *mut PyObject, keywords: *mut PyObject) -> PyResult {
    let compute = move || PyObject_Call((*this).func, args, keywords).owned();
    if (*this).maxsize == Some(0) {
        (*this).misses += 1;
        return compute();
    }
    recall_or_compute(this, lru_cache_make_key(args, keywords, (*this).typed)?, compute)
}

pub(super) unsafe fn call_with_plain_key(this: *mut PyObject, args: &[*mut PyObject]) -> Option<PyResult> {
    let (this, &[key]) = (this.cast::<LruCache>(), args) else { return None };
    let is_plain = is_own_key(key) && !(*this).typed && (*this).maxsize != Some(0);
    is_plain.then(|| recall_or_compute(this, Owned::new_ref(key), move || call((*this).func, args)))
}

#[inline(always)]
unsafe fn recall_or_compute(this: *mut LruCache, key: Owned, compute: impl FnOnce() -> PyResult) -> PyResult {
    let hash = quick_hash(*key)?;
    if let Some(found) = dict_find_hashed((*this).cache, *key, hash)? {
        (*this).hits += 1;
        if (*this).maxsize.is_none() {
            return Ok(Owned::new_ref(found));
        }
        if (*this).root.older != found.cast()
            && let Some(link) = extract(found.cast())
        {
            insert_after((*this).root.older, link);
        }
        return Ok(Owned::new_ref((*found.cast::<Link>()).result));
    }
    (*this).misses += 1;
    let result = compute()?;
    match (*this).maxsize {
        None => insertdict((*this).cache.cast(), *key, hash, *result)?,
        // The function, or another thread, may have cached this key meanwhile.
        Some(_) if dict_find_hashed((*this).cache, *key, hash)?.is_some() => {}
        Some(maxsize) => remember(this, maxsize, key, hash, result.clone())?,
    }
    Ok(result)
}

#[inline(never)]
unsafe fn remember(this: *mut LruCache, maxsize: usize, key: Owned, hash: Py_hash_t, result: Owned) -> PyResult<()> {
    let (root, cache) = (&raw mut (*this).root, (*this).cache.cast::<PyDictObject>());
    let evicted = if (*cache).ma_used as usize >= maxsize { extract_oldest(root) } else { None };
    if let Some(oldest) = &evicted {
        let link = oldest.cast::<Link>();
        dict_take(cache, (*link).key, (*link).hash).inspect_err(|_| insert_after(root, oldest.clone()))?;
    }
    let link = _PyObject_New(&raw mut LINK).cast::<Link>().check()?;
    *link =
        Link { hash, key: key.into_raw(), result: result.into_raw(), older: null_mut(), newer: null_mut(), ..*link };
    let holder = Owned::steal(link);
    insertdict(cache, (*link).key, hash, *holder)?;
    insert_after((*root).older, holder);
    Ok(())
}

unsafe fn lru_cache_new(
    ty: *mut PyTypeObject,
    func: *mut PyObject,
    maxsize: *mut PyObject,
    typed: bool,
    cache_info_type: *mut PyObject,
) -> PyResult {
    require_callable(func)?;
    let maxsize = match maxsize {
        _ if maxsize == Py_None() => None,
        _ if PyIndex_Check(maxsize) => {
            Some(PyNumber_AsSsize_t(maxsize, PyExc_OverflowError).or_raised()?.max(0) as usize)
        }
        _ => return raise!(PyExc_TypeError, "maxsize should be integer or None"),
    };
    let cache = PyDict_New().owned()?;
    let object = new_gc_object(ty, |ob_base| LruCache {
        root: Link { ob_base, ..std::mem::zeroed() },
        func: Py_NewRef(func),
        cache: cache.into_raw(),
        cache_info_type: Py_NewRef(cache_info_type),
        maxsize,
        typed,
        hits: 0,
        misses: 0,
        dict: null_mut(),
    })?;
    let root = object.cast::<Link>();
    ((*root).older, (*root).newer) = (root, root);
    Ok(object)
}

unsafe fn lru_cache_cache_info(this: *mut LruCache) -> PyResult {
    let figures = ((*this).hits, (*this).misses, (*this).maxsize, PyDict_GET_SIZE((*this).cache)).into_py()?;
    PyObject_Call((*this).cache_info_type, *figures, null_mut()).owned()
}

unsafe fn lru_cache_cache_clear(this: *mut LruCache) {
    let _links: Vec<_> = std::iter::from_fn(|| extract_oldest(&raw mut (*this).root)).collect();
    ((*this).hits, (*this).misses) = (0, 0);
    PyDict_Clear((*this).cache);
}

unsafe fn lru_cache_descr_get(this: *mut PyObject, instance: *mut PyObject, _: *mut PyObject) -> *mut PyObject {
    if is_null_or_none(instance) { Py_NewRef(this) } else { PyMethod_New(this, instance) }
}

/// It is pickled by name, as the function would be.
unsafe fn lru_cache_reduce(this: *mut PyObject) -> PyResult {
    getattr(this, id!("__qualname__"))
}

unsafe fn lru_cache_copy(this: *mut PyObject) -> Owned {
    Owned::new_ref(this)
}

unsafe fn lru_cache_deepcopy(this: *mut PyObject, _memo: &[*mut PyObject]) -> Owned {
    Owned::new_ref(this)
}

/// The collector does not know links, so the cache answers for what they hold.
unsafe fn lru_cache_tp_traverse(this: *mut LruCache, visit: visitproc, arg: *mut c_void) -> c_int {
    let mut link = (*this).root.newer;
    while !link.is_null() && link != this.cast() {
        Py_VISIT!(visit, arg, (*link).key, (*link).result);
        link = (*link).newer;
    }
    Py_VISIT!(visit, arg, (*this).func, (*this).cache, (*this).cache_info_type, (*this).dict);
    0
}

unsafe fn lru_cache_dealloc(this: *mut LruCache) {
    dealloc_nested(this, || {
        lru_cache_cache_clear(this);
        [(*this).func, (*this).cache, (*this).cache_info_type, (*this).dict]
            .into_iter()
            .for_each(|part| Py_XDECREF(part));
    });
}

pub(super) static mut LRU_CACHE: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(lru_cache_dealloc),
    tp_call: ternaryfunc!(lru_cache_call),
    tp_flags: type_flags!(HAVE_GC | BASETYPE),
    tp_doc: c"A function that remembers its most recent results.".as_ptr(),
    tp_traverse: traverseproc!(lru_cache_tp_traverse),
    tp_clear: inquiry!(lru_cache_cache_clear),
    tp_methods: methods![
        lru_cache_cache_info: "cache_info()", "Return the counts of hits and misses, the limit and the size.";
        lru_cache_cache_clear: "cache_clear()", "Forget every result, and the counts.";
        lru_cache_reduce: "__reduce__()", "Return the name, for pickling.";
        lru_cache_copy: "__copy__()", "Return the function itself.";
        lru_cache_deepcopy: "__deepcopy__(*memo)", "Return the function itself.";
    ],
    tp_getset: getsets!["__dict__" => get_instance_dict, set_instance_dict;],
    tp_descr_get: descrgetfunc!(lru_cache_descr_get),
    tp_dictoffset: field_offset!(LruCache, dict),
    tp_new: newfunc!(lru_cache_new: "lru_cache(user_function, maxsize, typed, cache_info_type)"),
    tp_free: Some(PyObject_GC_Del),
    ..PyTypeObject::new::<LruCache>(c"functools._lru_cache_wrapper")
};
