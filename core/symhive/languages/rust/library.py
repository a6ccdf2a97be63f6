from symhive.model.language import giving, words
from symhive.resolve.standard_library import Library

LIBRARY = Library(
    wrappers=words("""
        Box Rc Arc Ref RefMut Cow Pin MutexGuard RwLockReadGuard RwLockWriteGuard ManuallyDrop Lazy LazyLock
    """),
    maps=words("HashMap BTreeMap IndexMap FxHashMap"),
    awaitables=words("Future BoxFuture JoinHandle"),
    optionals=words("Option Result"),
    anything=words("_"),
    methods=giving({
        "V": """
            unwrap expect unwrap_or unwrap_or_else unwrap_or_default borrow borrow_mut into_inner or_insert
            or_insert_with or_default get_or_insert_with get_or_init swap_remove into
        """,
        "Option<V>": """
            get get_mut first first_mut last last_mut pop pop_front pop_back front back remove ok ok_or
            ok_or_else lock read write upgrade peek max min max_by_key min_by_key recv
        """,
        "Option<E>": "next next_back nth find",
        "Self": """
            clone cloned copied as_ref as_mut as_deref as_deref_mut as_slice to_vec to_owned take rev skip
            filter peekable by_ref chain skip_while take_while step_by map_err or or_else entry collect
            replace context with_context
        """,
        "Iterator<E>": "iter iter_mut into_iter drain",
        "Iterator<K>": "keys into_keys",
        "Iterator<V>": "values values_mut into_values",
        "Iterator<tuple<usize, E>>": "enumerate",
        "Iterator<tuple<E, AE>>": "zip",
        "Iterator<Vec<E>>": "windows chunks",
        "Option<R>": "map",
        "R": "and_then filter_map flat_map find_map",
    }),
    functions=giving({
        "Self": "Box.new Rc.new Arc.new Box.pin Rc.clone Arc.clone mem.replace mem.take",
        "Option<Self>": "Some Ok",
        "RefCell<Self>": "RefCell.new Cell.new Mutex.new RwLock.new",
        "Result<G>": "str.parse String.parse serde_json.from_str serde_json.from_slice toml.from_str",
        "Vec<Self>": "vec",
        "Vec<_>": "Vec.new Vec.with_capacity VecDeque.new HashSet.new BTreeSet.new",
        "HashMap<_, _>": "HashMap.new BTreeMap.new",
    }),
    callbacks=giving({
        "E": """
            map for_each filter filter_map flat_map find find_map any all position and_then map_or
            map_or_else is_some_and retain sort_by_key max_by_key min_by_key take_while skip_while inspect
            binary_search_by
        """,
        "tuple<E, E>": "sort_by",
        "tuple<_, E>": "fold try_fold",
        "Second": "map_err",
    }),
    patterns={"Some": "V", "Ok": "V", "Err": "Second"},
    common_methods=words("""
        clone iter iter_mut into_iter next len is_empty push pop get get_mut insert remove contains
        contains_key extend clear map and_then unwrap expect into from as_ref as_mut as_str as_bytes
        to_string to_owned fmt eq cmp hash collect filter find take write read flush lock send recv join
        split parse first last min max start end default drop deref borrow borrow_mut append drain sort
        reverse chars bytes kind count exists path is_some is_none
    """),
    string="str",
    character="char",
    iterate=("next", "into_iter"),
    index=("index",),
    copy=("clone", "to_owned", "as_ref", "as_mut", "borrow", "default", "from"),
    dereference=("deref",),
)  # fmt: skip
