"""What a language tells the resolver about its standard library. `library.py` applies it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Library:
    """As much of the standard library as it takes to follow our own types through it.

    A template is a type in which `Self` is the receiver (for a function, its first argument), `E` what
    iterating over it gives, `K` its key, `V` its value, and `First` and `Second` its type arguments. Of the
    call, `A` is the last argument, `AE` its element, `R` its result as a callback, `SR` that of the first
    argument, and `G` the explicit type argument (`GV` the last of several). `_` is unknown.
    """

    wrappers: frozenset[str] = frozenset()  # types that stand for their first argument: Optional, Box
    unions: frozenset[str] = frozenset()
    maps: frozenset[str] = frozenset()
    tuples: frozenset[str] = frozenset()
    awaitables: frozenset[str] = frozenset()
    metatypes: frozenset[str] = frozenset()  # the class itself: type[A]
    results: frozenset[str] = frozenset()  # what a function returns: ReturnType<typeof f>
    anything: frozenset[str] = frozenset()  # types that say nothing of a value: Any, object
    optionals: frozenset[str] = frozenset()  # opened by a trailing `?` or `!`
    records: frozenset[str] = frozenset()  # bases whose subclasses unpack field by field: NamedTuple
    callables: frozenset[str] = frozenset()  # function types, whose last argument is the result
    procedures: Mapping[str, str] = field(default_factory=dict)  # those that list only parameters, each with its result
    quotes: frozenset[str] = frozenset()  # these take a lambda of the type in their argument: Expression<Func<A, B>>
    void: str = ""  # the result of a function that has none
    future: str = ""  # what an `async` lambda gives
    pointers: frozenset[str] = frozenset()  # opened by `->` and `*`; with them, any value may be an array
    map_element: str = "tuple<K, V>"
    methods: Mapping[str, str] = field(default_factory=dict)  # templates of results
    functions: Mapping[str, str] = field(default_factory=dict)
    # Templates of a callback's parameters. Under `name()`, `Self` is the first of the other arguments.
    callbacks: Mapping[str, str] = field(default_factory=dict)
    patterns: Mapping[str, str] = field(default_factory=dict)  # templates of what `Some(x)` binds
    common_methods: frozenset[str] = frozenset()  # never guessed to be ours
    root_methods: frozenset[str] = frozenset()  # those among them that every class inherits
    # For overloads: each builtin type whose conversions are all known, with the types that accept it, best first.
    conversions: Mapping[str, Sequence[str]] = field(default_factory=dict)
    synonyms: Mapping[str, str] = field(default_factory=dict)  # other names of builtin types, each with the usual one
    converts_by_constructor: bool = False  # a class with a constructor of one parameter accepts what that takes
    top: str = ""  # the type that accepts every value, and that no other type accepts
    spread: bytes = b""  # marks an argument that only a variadic parameter takes
    string: str = "string"
    character: str = ""  # the type of a single-quoted literal, where that is no string
    iterate: tuple[str, ...] = ()  # the methods behind a loop, an index and a call
    index: tuple[str, ...] = ()
    call: tuple[str, ...] = ()
    class_index: str = ""  # the method behind an index on a class itself
    operators: tuple[bytes, ...] = ()  # those that call the method of their own name on the left operand, longest first
    universal: frozenset[str] = frozenset()  # methods of every value, which is `E` in their templates
    receivers: Mapping[str, str] = field(default_factory=dict)  # templates of `this` in a callback
    supertypes: Mapping[str, Sequence[str]] = field(default_factory=dict)  # also of `enum`, for every one
    itself: tuple[str, ...] = ()  # members of any class that give the class: `A.self`
    copy: tuple[str, ...] = ()  # methods that any type may have, and that give the same type
    allocator: str = ""  # a method that makes the instance, and may make one of another class
    mixers: frozenset[str] = frozenset()  # functions that give their first argument the members of the others
    adders: frozenset[str] = frozenset()  # methods that put more into a list
    # Decorators that leave a function's result as it is. `None`: none can change it.
    plain_decorators: frozenset[str] | None = None
    dereference: tuple[str, ...] = ()  # methods whose result's members the type has too
