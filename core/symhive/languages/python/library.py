import collections
import datetime
import io
import logging
import pathlib
import re
import socket
import threading

from symhive.model.language import giving, words
from symhive.resolve.standard_library import Library

_BUILTIN_TYPES = (
    str, bytes, int, float, list, dict, set, collections.deque, io.StringIO, re.Pattern, re.Match,
    pathlib.Path, datetime.datetime, logging.Logger, socket.socket, threading.Thread,
)  # fmt: skip

LIBRARY = Library(
    wrappers=words("Optional Final ClassVar Annotated Required NotRequired ReadOnly InitVar Mapped"),
    unions=words("Union"),
    maps=words("""
        dict Dict Mapping MutableMapping defaultdict DefaultDict OrderedDict ChainMap WeakValueDictionary
    """),
    tuples=words("tuple Tuple"),
    awaitables=words("Awaitable Coroutine Future Task"),
    metatypes=words("type Type"),
    anything=words("Any object TypeAlias"),
    records=words("NamedTuple"),
    callables=words("Callable"),
    map_element="K",
    methods=giving({
        "V": "get pop popleft setdefault get_nowait result __enter__ __aenter__",
        "Self": "copy union difference intersection",
        "list<V>": "values",
        "list<K>": "keys",
        "list<tuple<K, V>>": "items",
        "tuple<K, V>": "popitem",
    }),
    functions=giving({
        "list<E>": """
            list sorted reversed iter set frozenset deque islice itertools.islice chain itertools.chain
        """,
        "Sequence<E>": "tuple",
        "dict<_, _>": "dict OrderedDict",
        "dict<_, R>": "defaultdict collections.defaultdict",
        "list<AE>": "filter",
        "list<tuple<int, E>>": "enumerate",
        "list<tuple<E, AE>>": "zip zip_longest",
        "E": "next anext min max random.choice",
        "Self": "copy deepcopy copy.copy copy.deepcopy replace dataclasses.replace closing",
        "str": "str repr format",
        "int": "int len",
        "file": "open",
        "_": "getattr",
    }),
    callbacks=giving({"E": "sort sorted() min() max() map() filter()"}),
    common_methods=frozenset(name for each in _BUILTIN_TYPES for name in dir(each))
    | words("""
        acquire release wait is_set set stop cancel result put execute fetchone fetchall commit rollback
        cursor load loads dump dumps json parse total_seconds hexdigest digest add_argument parse_args
    """),
    adders=words("append appendleft extend insert add update"),
    plain_decorators=words("""
        property cached_property getter staticmethod classmethod abstractmethod override overload final deprecated
        cache lru_cache wraps fixture contextmanager asynccontextmanager
    """),
    string="str",
    allocator="__new__",
    iterate=("__iter__", "__aiter__"),
    index=("__getitem__",),
    call=("__call__",),
)  # fmt: skip
