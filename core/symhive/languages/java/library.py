from symhive.model.language import giving, words
from symhive.resolve.standard_library import Library

SHARED_ROOTS = words("org com net io java javax")
_BOXED = "Number Comparable Serializable Object"
_COLLECTION = ("Collection", "Iterable")

JAVA_LIBRARY = Library(
    maps=words("""
        Map HashMap TreeMap LinkedHashMap ConcurrentMap ConcurrentHashMap SortedMap NavigableMap EnumMap
        IdentityHashMap WeakHashMap Hashtable Entry
    """),
    anything=words("var val"),
    top="Object",
    callables=words("Function BiFunction Supplier Callable"),
    procedures=giving({"void": "Runnable Consumer BiConsumer", "boolean": "Predicate BiPredicate"}),
    void="void",
    map_element="Entry<K, V>",
    methods=giving({
        "V": """
            get getOrDefault remove put putIfAbsent computeIfAbsent compute poll peek pop take next first
            last getFirst getLast pollFirst pollLast peekFirst peekLast removeFirst removeLast element
            orElse orElseGet orElseThrow join getNow getValue getAndSet nextElement
        """,
        "K": "getKey",
        "Self": """
            filter sorted distinct limit skip parallel subList reversed whenComplete whenCompleteAsync
            exceptionally toCompletableFuture clone collect
        """,
        "List<E>": "toList",
        "Set<E>": "entrySet",
        "Iterator<E>": "iterator listIterator",
        "Stream<E>": "stream parallelStream",
        "Optional<E>": "findFirst findAny min max",
        "Set<K>": "keySet",
        "Collection<V>": "values",
        "Stream<R>": "map thenApply thenApplyAsync handle",
        "R": "flatMap thenCompose thenComposeAsync",
        "Second": "apply",
        "String": "toString name getName getMessage trim substring toLowerCase toUpperCase",
        "int": "size indexOf",
        "boolean": "isEmpty contains containsKey isPresent hasNext",
    }),
    functions=giving({
        "Self": """
            requireNonNull Objects.requireNonNull checkNotNull List.copyOf Set.copyOf Map.copyOf
            Collections.unmodifiableList Collections.unmodifiableSet Collections.unmodifiableMap
            spy verify Mockito.spy Mockito.verify
        """,
        "List<Self>": "List.of Collections.singletonList",
        "Set<Self>": "Set.of Collections.singleton",
        "Stream<Self>": "Stream.of",
        "Optional<Self>": "Optional.of Optional.ofNullable",
        "CompletableFuture<Self>": "CompletableFuture.completedFuture",
        "List<E>": "Arrays.asList",
        "Stream<E>": "Arrays.stream",
        **{box: f"{box}.valueOf" for box in ("Boolean", "Byte", "Short", "Integer", "Long", "Float", "Double")},
        "int": "Integer.parseInt",
        "long": "Long.parseLong System.currentTimeMillis System.nanoTime",
        "Path": "Path.of Paths.get",
        "E": "mock Mockito.mock",
        "String": "String.format String.valueOf String.join",
    }),
    callbacks=giving({
        "E": """
            forEach map flatMap filter peek anyMatch allMatch noneMatch removeIf ifPresent ifPresentOrElse
            mapToInt mapToLong thenApply thenApplyAsync thenAccept thenAcceptAsync thenCompose
            thenComposeAsync
        """,
        "tuple<E, Throwable>": "whenComplete whenCompleteAsync handle handleAsync",
        "tuple<E, E>": "sort sorted",
    }),
    common_methods=words("""
        toString equals hashCode getClass clone get set put add addAll remove clear size isEmpty contains
        containsKey iterator next hasNext stream map filter forEach collect close flush read write run call
        apply accept test start length append compareTo name getName getMessage getCause getKey getValue
        values cancel complete execute
    """),
    root_methods=words("toString equals hashCode getClass clone"),
    conversions={
        "boolean": ["Boolean"],
        "byte": f"short int long float double Byte {_BOXED}".split(),
        "short": f"int long float double Short {_BOXED}".split(),
        "char": ["int", "long", "float", "double", "Character"],
        "int": f"long float double Integer {_BOXED}".split(),
        "long": f"float double Long {_BOXED}".split(),
        "float": f"double Float {_BOXED}".split(),
        "double": f"Double {_BOXED}".split(),
        "Boolean": ["Object", "boolean"],
        "Byte": f"{_BOXED} byte short int long float double".split(),
        "Short": f"{_BOXED} short int long float double".split(),
        "Float": f"{_BOXED} float double".split(),
        "Integer": f"{_BOXED} int long float double".split(),
        "Long": f"{_BOXED} long float double".split(),
        "Double": f"{_BOXED} double".split(),
        "String": ["CharSequence", "Comparable", "Serializable"],
    },
    supertypes={
        "enum": ("Enum", "Comparable", "Serializable"),
        **dict.fromkeys(("List", "Set", "Queue", "Deque"), _COLLECTION),
        **dict.fromkeys(("ArrayList", "LinkedList"), ("List", *_COLLECTION)),
        **dict.fromkeys(("HashSet", "LinkedHashSet", "TreeSet"), ("Set", *_COLLECTION)),
        **dict.fromkeys(("HashMap", "LinkedHashMap", "ConcurrentHashMap", "SortedMap"), ("Map",)),
        **dict.fromkeys(("Iterable", "Iterator", "Enumeration", "Map", "Stream", "Optional", "File", "URI"), ()),
        "Path": ("Iterable", "Comparable"),
        "TreeMap": ("NavigableMap", "SortedMap", "Map"),
        "Collection": ("Iterable",),
        "ListIterator": ("Iterator",),
        "StringBuilder": ("Appendable", "CharSequence"),
    },
    itself=("this",),
    string="String",
    character="char",
    iterate=("iterator",),
)  # fmt: skip
