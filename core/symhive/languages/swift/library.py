from symhive.model.language import giving, words
from symhive.resolve.standard_library import Library

_SEQUENCES = ["Collection", "RandomAccessCollection", "Sequence"]

LIBRARY = Library(
    wrappers=words("Optional"),
    maps=words("Dictionary"),
    anything=words("Any AnyObject"),
    itself=("self",),
    methods=giving({
        "E": "first last popLast removeFirst removeLast remove randomElement min max next get value",
        "V": "removeValue",
        "Self": "filter sorted reversed shuffled prefix suffix dropFirst dropLast lazy",
        "Array<K>": "keys",
        "Array<V>": "values",
        "Array<R>": "map compactMap",
        "Array<tuple<Int, E>>": "enumerated",
        "R": "flatMap",
        "Int": "count",
    }),
    functions={"XCTUnwrap": "Self", "Array": "Array<E>", "Set": "Set<E>", "zip": "Array<tuple<E, AE>>"},
    callbacks=giving({
        "E": "forEach map compactMap flatMap filter first last firstIndex contains allSatisfy removeAll sink",
        "tuple<E, E>": "sort sorted min max",
        "tuple<_, E>": "reduce",
        "V": "mapValues compactMapValues",
    }),
    patterns={"success": "V", "failure": "Second"},
    common_methods=words("""
        init append insert remove removeAll contains map flatMap compactMap filter forEach reduce sorted first
        last joined split encode decode hash cancel resume suspend async sync lock unlock read write close
        send data get set update index reset start stop wait
    """),
    conversions={
        "boolean": ["Bool"],
        "Bool": [],
        "int": ["Int", "Double", "CGFloat", "Float", "TimeInterval", "UInt", "Int64", "UInt8", "UInt64"],
        "Int": [],
        "double": ["Double", "CGFloat", "Float", "TimeInterval"],
        "String": ["StringProtocol", "Substring", "Character"],
    },
    supertypes={
        "[]": ["Array", *_SEQUENCES],
        "Array": ["[]", *_SEQUENCES],
        "Set": _SEQUENCES,
        "Collection": ["Sequence"],
        "{}": ["Dictionary", *_SEQUENCES],
        "Dictionary": ["{}", *_SEQUENCES],
        "int": ["Int"],
        "double": ["Double"],
        "String": ["StringProtocol", *_SEQUENCES],
        "boolean": ["Bool"],
    },
    string="String",
    index=("subscript",),
    call=("callAsFunction",),
)  # fmt: skip
