from symhive.languages.java.library import JAVA_LIBRARY
from symhive.model.language import giving, words
from symhive.model.written_type import FUNCTION, LIST
from symhive.resolve.standard_library import Library

_LIST = ["List", "Collection", "Iterable"]

LIBRARY = Library(
    wrappers=words("Lazy"),
    maps=JAVA_LIBRARY.maps | words("MutableMap"),
    tuples=words("Pair Triple"),
    anything=words("Any"),
    universal=words("let run also apply use takeIf takeUnless"),
    itself=("INSTANCE",),
    copy=("copy",),
    methods=giving({
        "V": """get getOrNull getOrElse getOrPut getOrDefault getOrThrow getValue remove removeAt removeFirst
                removeLast poll peek pop await value receive""",
        "E": """first firstOrNull last lastOrNull single singleOrNull find findLast next previous random elementAt
                maxBy minBy maxByOrNull minByOrNull also apply takeIf takeUnless""",
        "Self": """filter filterNot filterNotNull sorted sortedBy sortedByDescending sortedWith reversed
                   distinct distinctBy take takeLast takeWhile drop dropLast dropWhile onEach orEmpty""",
        "Map<K, V>": "toMap filterKeys filterValues",
        "MutableMap<K, V>": "toMutableMap",
        "Map<K, R>": "mapValues",
        "List<E>": "toList asList",
        "MutableList<E>": "toMutableList",
        "Set<E>": "toSet entries",
        "MutableSet<E>": "toMutableSet",
        "Array<E>": "toTypedArray",
        "Sequence<E>": "asSequence",
        "Flow<E>": "asFlow",
        "Iterator<E>": "iterator listIterator",
        "Class<E>": "java",
        "KClass<E>": "kotlin",
        "Set<K>": "keys",
        "Collection<V>": "values",
        "List<R>": "map mapNotNull mapIndexed",
        "List<G>": "filterIsInstance",
        "List<tuple<Int, E>>": "withIndex",
        "Map<R, E>": "associateBy",
        "Map<R, List<E>>": "groupBy",
        "R": "let run use flatMap",
        "Int": "size count indexOf",
    }),
    functions=giving({
        "Self": """requireNotNull checkNotNull assertNotNull
                   abs min max minOf maxOf sqrt cbrt exp ln sin cos tan atan2 hypot floor ceil round""",
        "R": "lazy context run with runBlocking withContext coroutineScope synchronized remember",
        "Result<R>": "runCatching async",
        "List<G | A>": "listOf listOfNotNull emptyList",
        "MutableList<G | A>": "mutableListOf arrayListOf ArrayList ArrayDeque",
        "Set<G | A>": "setOf emptySet",
        "MutableSet<G | A>": "mutableSetOf hashSetOf linkedSetOf HashSet",
        "Array<G | A>": "arrayOf emptyArray enumValues",
        "Sequence<G | A>": "sequenceOf emptySequence",
        "Flow<G | A>": "flowOf",
        "MutableStateFlow<G | A>": "MutableStateFlow",
        "Map<G, GV>": "mapOf emptyMap",
        "MutableMap<G, GV>": "mutableMapOf hashMapOf linkedMapOf",
        "G": "mockk mock inject viewModels assertIs contextOf",
    }),
    callbacks=giving({
        "E": """let also use takeIf takeUnless forEach onEach map mapNotNull flatMap filter filterNot any all
                none count find first firstOrNull last lastOrNull single sortedBy sortedByDescending groupBy
                associate associateBy associateWith sumOf maxOf minOf maxBy minBy maxByOrNull minByOrNull
                distinctBy partition joinToString takeWhile dropWhile indexOfFirst removeAll removeIf collect
                onSuccess mapTo mapNotNullTo flatMapTo filterTo filterNotTo associateTo associateByTo groupByTo
                findLast singleOrNull firstNotNullOf firstNotNullOfOrNull indexOfLast sortBy retainAll""",
        "tuple<Int, E>": "forEachIndexed mapIndexed filterIndexed",
        "tuple<_, E>": "fold",
    }),
    receivers={
        "apply": "E",
        "run": "E",
        "with": "Self",
        "buildString": "StringBuilder",
        "buildList": "MutableList",
    },
    common_methods=JAVA_LIBRARY.common_methods | words("""
        let also use with invoke copy first last find any all count toList plus minus emit launch await trim
        split repeat toByteArray toInt toLong toSet toMap startsWith endsWith indexOf substring replace format
    """),
    root_methods=JAVA_LIBRARY.root_methods,
    conversions={
        "boolean": ["Boolean"],
        "Boolean": ["boolean"],
        "int": ["Int", "Long", "Short", "Byte", "Number", "long", "Comparable"],
        "Int": ["int", "Integer", "Number", "Comparable"],
        "long": ["Long", "Number", "Comparable"],
        "Long": ["long", "Number", "Comparable"],
        "float": ["Float", "Number", "Comparable"],
        "Float": ["float", "Number", "Comparable"],
        "double": ["Double", "Number", "Comparable"],
        "Double": ["double", "Number", "Comparable"],
        "Char": ["char", "Comparable"],
        "String": ["CharSequence", "Comparable"],
    },
    synonyms={"Array": LIST},
    supertypes={
        **JAVA_LIBRARY.supertypes,
        "List": _LIST[1:],
        "MutableList": ["MutableCollection", *_LIST],
        "ArrayList": ["MutableList", *_LIST],
        "Set": _LIST[1:],
        "MutableSet": ["MutableCollection", "Set", *_LIST[1:]],
        "MutableCollection": _LIST[1:],
        "ClosedRange": ["IntRange", "LongRange", "CharRange", "Iterable"],  # any `a..b` is taken for one
        "Collection": _LIST[2:],
        "MutableMap": ["Map"],
        "MutableLiveData": ["LiveData"],
        "MutableStateFlow": ["StateFlow", "Flow"],
        "StateFlow": ["Flow"],
        "String": ["CharSequence"],
        "StringBuilder": ["Appendable", "CharSequence"],
        "enum": ["Enum", "Comparable"],
        "Class": ["Type"],
        "KProperty1": ["KProperty", "KCallable", FUNCTION],
        **{name: [] for name in ("KClass", "Sequence", "Regex", "Pair")},
        "int": ["Int"],
        "long": ["Long"],
        "double": ["Double"],
        "float": ["Float"],
        "boolean": ["Boolean"],
    },
    spread=b"*",
    string="String",
    character="Char",
    iterate=("iterator",),
    index=("get",),
    call=("invoke",),
)  # fmt: skip
