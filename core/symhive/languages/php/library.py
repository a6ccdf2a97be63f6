from symhive.model.language import giving, words
from symhive.resolve.standard_library import Library

LIBRARY = Library(
    maps=words("""
        array iterable list Collection ArrayCollection Generator Iterator Traversable ArrayIterator
        SplObjectStorage
    """),

    anything=words("mixed object callable void never false true resource"),
    map_element="V",
    methods=giving({
        "V": "first last get find current pop shift",
        "Self": "filter reject sortBy values all toArray unique",
    }),
    functions=giving({
        "V": "reset end current next array_pop array_shift",
        "Self": """array_values array_filter array_reverse array_slice array_merge array_unique
                   iterator_to_array""",
    }),
    callbacks=giving({
        "V": "each map filter reject sortBy array_map() array_filter() array_walk() usort() uasort()",
    }),
    common_methods=words("""
        get set has add remove all count first format current next key valid rewind read write close execute
        query fetch prepare create find where with method expects send getMessage getCode getName getValue
        toArray
    """),
    iterate=("getIterator",),
    index=("offsetGet",),
    call=("__invoke",),
)  # fmt: skip
