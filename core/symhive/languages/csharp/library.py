from symhive.model.language import giving, words
from symhive.resolve.standard_library import Library

_COLLECTIONS = ("ICollection", "IReadOnlyCollection", "IEnumerable")
_WITH_ELEMENT = """
    Where Select SelectMany Any All Count First FirstOrDefault Last LastOrDefault Single SingleOrDefault
    OrderBy OrderByDescending ThenBy ThenByDescending GroupBy Sum Min Max MinBy MaxBy Average DistinctBy
    TakeWhile SkipWhile ToDictionary ToLookup ForEach Find FindAll FindIndex Exists RemoveAll ConvertAll
    Include AnyAsync CountAsync FirstAsync FirstOrDefaultAsync SingleAsync SingleOrDefaultAsync
"""
STRUCTS = words("""
    bool boolean byte sbyte short ushort char int uint long ulong float double decimal
    DateTime DateTimeOffset DateOnly TimeOnly TimeSpan Guid CancellationToken ValueTask
""")
_OF_COLLECTION = words("Add Clear Contains CopyTo Remove")
_OF_LIST = _OF_COLLECTION | words("IndexOf Insert RemoveAt")
# A type's own method hides an extension of that name.
OWN_METHODS = {
    "string": words("Contains EndsWith IndexOf Insert PadLeft PadRight Remove Replace Split StartsWith Substring Trim"),
    **dict.fromkeys(("Task", "ValueTask"), words("GetResult")),  # of their awaiters, for which they stand
    "ICollection": _OF_COLLECTION,
    "HashSet": _OF_COLLECTION,
    "IList": _OF_LIST,
    "List": _OF_LIST | words("AddRange Exists Find FindAll FindIndex ForEach RemoveAll Reverse Sort ToArray"),
    **dict.fromkeys(("Dictionary", "IDictionary"), _OF_COLLECTION | words("ContainsKey TryGetValue")),
}

LIBRARY = Library(
    maps=words("""
        Dictionary IDictionary IReadOnlyDictionary ConcurrentDictionary SortedDictionary SortedList
        ImmutableDictionary FrozenDictionary KeyValuePair ConditionalWeakTable
    """),
    tuples=words("Tuple ValueTuple"),
    awaitables=words("Task ValueTask ConfiguredTaskAwaitable ConfiguredValueTaskAwaitable"),
    anything=words("var dynamic struct class"),
    top="object",
    procedures={"Action": "void", "Predicate": "bool"},
    quotes=words("Expression"),
    void="void",
    future="Task",
    callables=words("Func"),
    map_element="KeyValuePair<K, V>",
    methods=giving({
        "E": """First FirstOrDefault Last LastOrDefault Single SingleOrDefault ElementAt
                ElementAtOrDefault MinBy MaxBy""",
        "V": """Value Result CurrentValue Current Object Find Peek Pop Dequeue GetValueOrDefault GetOrAdd
                AddOrUpdate GetResult""",
        "K": "Key",
        "Self": "ConfigureAwait GetAwaiter Slice AsNoTracking Include",
        "Task<V>": "AsTask",
        "Span<E>": "AsSpan",
        "IEnumerable<E>": """Where OrderBy OrderByDescending ThenBy ThenByDescending Distinct DistinctBy Take
                      Skip TakeWhile SkipWhile Reverse Concat Union Except Intersect Append Prepend ToList
                      ToHashSet FindAll AsEnumerable AsQueryable AsReadOnly ToImmutableArray
                      ToImmutableList""",
        "IEnumerator<E>": "GetEnumerator",
        "ICollection<K>": "Keys",
        "ICollection<V>": "Values",
        "IEnumerable<R>": "Select ConvertAll",
        "List<List<E>>": "GroupBy Chunk",
        "IEnumerable<G>": "OfType Cast",
        "List<E>": "ToList",
        "E[]": "ToArray",
        "R": "SelectMany",
        "Dictionary<R, E>": "ToDictionary",
        "Task<E>": "FirstAsync FirstOrDefaultAsync SingleAsync SingleOrDefaultAsync FindAsync",
        "Task<List<E>>": "ToListAsync ToArrayAsync",
        "char[]": "ToCharArray",
        "int": "Count Length IndexOf",
        "bool": "Any All Contains ContainsKey",
    }),
    functions=giving({
        "Task<Self>": "Task.FromResult",
        "Task<R>": "Task.Run",
        "KeyValuePair<Self, A>": "KeyValuePair.Create",
        "G": "Substitute.For",
        "IEnumerable<G>": "Enumerable.Empty",
        "G[]": "Array.Empty",
        "IEnumerable<Self>": "Enumerable.Range Enumerable.Repeat",
        "string": "nameof string.Format string.Join string.Concat",
    }),
    callbacks=giving({"E": _WITH_ELEMENT}),
    common_methods=words(_WITH_ELEMENT) | words("""
        ToString Equals GetHashCode GetType CompareTo Dispose DisposeAsync Add AddRange Remove Clear
        Contains ContainsKey TryGetValue TryAdd Insert IndexOf ToArray GetEnumerator MoveNext Invoke
        Parse TryParse Append Write WriteLine WriteAsync Read ReadAsync Flush Close Open Start Stop Wait
        Cancel Format Split Trim Replace Clone CopyTo Create Build Get Set Reset Execute Send SendAsync
        GetResult
    """),
    root_methods=words("ToString Equals GetHashCode GetType"),
    conversions={
        **dict.fromkeys(("[]", "List"), ("IList", "IReadOnlyList", *_COLLECTIONS, "ReadOnlySpan", "Span")),
        "ReadOnlyCollection": ["IList", "IReadOnlyList", *_COLLECTIONS],
        "Dictionary": ["IDictionary", "IReadOnlyDictionary", *_COLLECTIONS],
        "HashSet": ["ISet", "IReadOnlySet", *_COLLECTIONS],
        "bool": [],
        "decimal": [],
        "Task": ["IAsyncResult", "IDisposable"],
        "ValueTask": [],
        "byte": ["short", "int", "long", "float", "double", "decimal"],
        "short": ["int", "long", "float", "double", "decimal"],
        "char": ["int", "long", "float", "double"],
        "int": ["long", "uint", "ulong", "float", "double", "decimal", "short", "byte"],
        "long": ["float", "double", "decimal"],
        "float": ["double"],
        "double": ["decimal"],
        "string": ["ReadOnlySpan", "FormattableString", "IComparable", "IEnumerable"],
    },
    synonyms={"boolean": "bool", "Boolean": "bool", "String": "string", "Int32": "int", "Object": "object"},
    supertypes={
        **dict.fromkeys(
            ("enum", "DateTime", "DateTimeOffset", "TimeSpan", "Guid"),
            ("Enum", "ValueType", "IComparable", "IEquatable", "IFormattable", "IConvertible"),
        ),
        "Span": ("ReadOnlySpan",),
        **dict.fromkeys(("CancellationToken", "Regex"), ()),
        **dict.fromkeys(("IList", "ISet"), ("ICollection", "IEnumerable")),
        **dict.fromkeys(("IReadOnlyList", "Queue", "Stack", "LinkedList"), ("IReadOnlyCollection", "IEnumerable")),
        **dict.fromkeys(
            ("ICollection", "IReadOnlyCollection", "IDictionary", "IReadOnlyDictionary", "IOrderedEnumerable",
             "IQueryable", "IGrouping", "ILookup"),
            ("IEnumerable",),
        ),
        **dict.fromkeys(("IEnumerable", "IEnumerator", "IComparer", "IEqualityComparer", "Func", "Action"), ()),
    },
    character="char",
    iterate=("GetEnumerator",),
    index=("this",),
)  # fmt: skip
