from symhive.languages.java.library import JAVA_LIBRARY
from symhive.model.language import giving, words
from symhive.resolve.standard_library import Library

_LIST = ["List", "Collection", "Iterable"]

LIBRARY = Library(
    wrappers=words("Lazy"),
    maps=JAVA_LIBRARY.maps | words("MutableMap"),
    tuples=words("Pair Triple"),
    metatypes=words("KClass Class"),
    anything=words("Any"),
    universal=words("let run also apply use takeIf takeUnless"),
    itself=("INSTANCE",),
    copy=("copy",),
    methods=giving({
        "V": """get getOrNull getOrElse getOrPut getOrDefault getOrThrow getValue remove removeAt removeFirst
                removeLast poll peek pop await value receive""",
        "E": """first firstOrNull last lastOrNull single singleOrNull find findLast next random elementAt
                maxBy minBy maxByOrNull minByOrNull also apply takeIf takeUnless""",
        "Self": """filter filterNot filterNotNull sorted sortedBy sortedByDescending sortedWith reversed
                   distinct distinctBy take takeLast takeWhile drop dropLast dropWhile onEach orEmpty toMap
                   toMutableMap""",
        "List<E>": "toList toMutableList toSet toMutableSet toTypedArray asSequence asFlow iterator entries",
        "List<K>": "keys",
        "List<V>": "values",
        "List<R>": "map mapNotNull mapIndexed",
        "List<G>": "filterIsInstance",
        "List<tuple<Int, E>>": "withIndex",
        "Map<R, E>": "associateBy",
        "Map<R, List<E>>": "groupBy",
        "R": "let run use flatMap",
        "Int": "size count indexOf",
    }),
    functions=giving({
        "Self": "requireNotNull checkNotNull assertNotNull",
        "R": "lazy run with runBlocking withContext coroutineScope synchronized remember",
        "Result<R>": "runCatching async",
        "List<G | A>": """listOf listOfNotNull mutableListOf arrayListOf emptyList setOf mutableSetOf arrayOf
                          sequenceOf flowOf ArrayList ArrayDeque HashSet MutableStateFlow""",
        "Map<G, GV>": "mapOf emptyMap",
        "MutableMap<G, GV>": "mutableMapOf hashMapOf linkedMapOf",
        "G": "mockk mock inject viewModels assertIs",
    }),
    callbacks=giving({
        "E": """let also use takeIf takeUnless forEach onEach map mapNotNull flatMap filter filterNot any all
                none count find first firstOrNull last lastOrNull single sortedBy sortedByDescending groupBy
                associate associateBy associateWith sumOf maxOf minOf maxBy minBy maxByOrNull minByOrNull
                distinctBy partition joinToString takeWhile dropWhile indexOfFirst removeAll removeIf collect
                onSuccess""",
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
        "int": ["Int", "Long", "Short", "Byte", "Number", "long"],
        "Int": ["int", "Integer", "Number"],
        "long": ["Long", "Number"],
        "Long": ["long", "Number"],
        "float": ["Float", "Number"],
        "Float": ["float", "Number"],
        "double": ["Double", "Number"],
        "Double": ["double", "Number"],
        "Char": ["char"],
        "String": ["CharSequence", "Comparable"],
    },
    supertypes={
        "List": _LIST[1:],
        "MutableList": _LIST,
        "ArrayList": ["MutableList", *_LIST],
        "Set": _LIST[1:],
        "Collection": _LIST[2:],
        "MutableMap": ["Map"],
        "MutableLiveData": ["LiveData"],
        "MutableStateFlow": ["StateFlow", "Flow"],
        "StateFlow": ["Flow"],
        "String": ["CharSequence"],
        "StringBuilder": ["CharSequence"],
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
