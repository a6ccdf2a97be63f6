from symhive.model.language import giving, words
from symhive.resolve.standard_library import Library

LIBRARY = Library(
    wrappers=words("FutureOr"),
    maps=words("Map HashMap LinkedHashMap SplayTreeMap MapEntry"),
    awaitables=words("Future"),
    anything=words("dynamic Object"),
    universal=words("read watch of find get"),  # as providers and service locators use them
    map_element="MapEntry<K, V>",
    methods=giving({
        "E": """first last single firstOrNull lastOrNull firstWhere lastWhere singleWhere firstWhereOrNull
                elementAt removeAt removeLast removeFirst current""",
        "V": "remove putIfAbsent value",
        "K": "key",
        "Self": "where skip take skipWhile takeWhile reversed sublist stream",
        "List<E>": "toList toSet entries iterator",
        "List<K>": "keys",
        "List<V>": "values",
        "List<R>": "map",
        "List<G>": "whereType cast",
        "G": "read watch of find get",
        "Future<E>": "future",
        "Future<R>": "then",
        "R": "expand",
        "int": "length",
    }),
    functions=giving({"List<E>": "List.of List.from List.unmodifiable Set.of", "Future<A>": "Future.value"}),
    callbacks=giving({
        "E": """forEach map where expand any every firstWhere lastWhere singleWhere firstWhereOrNull
                indexWhere removeWhere takeWhile skipWhile then listen asyncMap""",
        "tuple<E, E>": "sort reduce",
        "tuple<_, E>": "fold",
    }),
    common_methods=words("""
        toString add addAll remove clear contains containsKey map where forEach any every then listen close
        cancel call toList join split write read insert sort complete dispose build parse from of get
    """),
    string="String",
    index=("[]",),
    call=("call",),
)  # fmt: skip
