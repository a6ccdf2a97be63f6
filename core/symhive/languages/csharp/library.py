from symhive.model.language import giving, words
from symhive.resolve.standard_library import Library

_COLLECTIONS = ("ICollection", "IReadOnlyCollection", "IEnumerable")
_WITH_ELEMENT = """
    Where Select SelectMany Any All Count First FirstOrDefault Last LastOrDefault Single SingleOrDefault
    OrderBy OrderByDescending ThenBy ThenByDescending GroupBy Sum Min Max MinBy MaxBy Average DistinctBy
    TakeWhile SkipWhile ToDictionary ToLookup ForEach Find FindAll FindIndex Exists RemoveAll ConvertAll
    Include AnyAsync CountAsync FirstAsync FirstOrDefaultAsync SingleAsync SingleOrDefaultAsync
"""

LIBRARY = Library(
    maps=words("""
        Dictionary IDictionary IReadOnlyDictionary ConcurrentDictionary SortedDictionary SortedList
        ImmutableDictionary FrozenDictionary KeyValuePair ConditionalWeakTable
    """),
    tuples=words("Tuple ValueTuple"),
    awaitables=words("Task ValueTask"),
    anything=words("var dynamic object"),
    callables=words("Func"),
    map_element="KeyValuePair<K, V>",
    methods=giving({
        "E": """First FirstOrDefault Last LastOrDefault Single SingleOrDefault ElementAt
                ElementAtOrDefault MinBy MaxBy""",
        "V": """Value Result CurrentValue Current Object Find Peek Pop Dequeue GetValueOrDefault GetOrAdd
                AddOrUpdate GetResult""",
        "K": "Key",
        "Self": "ConfigureAwait GetAwaiter AsTask AsSpan Slice AsNoTracking Include",
        "IEnumerable<E>": """Where OrderBy OrderByDescending ThenBy ThenByDescending Distinct DistinctBy Take
                      Skip TakeWhile SkipWhile Reverse Concat Union Except Intersect Append Prepend ToList
                      ToHashSet FindAll AsEnumerable AsQueryable AsReadOnly ToImmutableArray
                      ToImmutableList GetEnumerator""",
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
        "int": "Count Length IndexOf",
        "bool": "Any All Contains ContainsKey",
    }),
    functions=giving({
        "Task<Self>": "Task.FromResult",
        "Task<R>": "Task.Run",
        "G": "Substitute.For",
        "List<G>": "Enumerable.Empty Array.Empty",
        "string": "nameof string.Format string.Join string.Concat",
    }),
    callbacks=giving({"E": _WITH_ELEMENT}),
    common_methods=words(_WITH_ELEMENT) | words("""
        ToString Equals GetHashCode GetType CompareTo Dispose DisposeAsync Add AddRange Remove Clear
        Contains ContainsKey TryGetValue TryAdd Insert IndexOf ToArray GetEnumerator MoveNext Invoke
        Parse TryParse Append Write WriteLine WriteAsync Read ReadAsync Flush Close Open Start Stop Wait
        Cancel Format Split Trim Replace Clone CopyTo Create Build Get Set Reset Execute Send SendAsync
    """),
    root_methods=words("ToString Equals GetHashCode GetType"),
    conversions={
        **dict.fromkeys(("[]", "List"), ("IList", "IReadOnlyList", *_COLLECTIONS, "ReadOnlySpan", "Span")),
        "Dictionary": ["IDictionary", "IReadOnlyDictionary", *_COLLECTIONS],
        "HashSet": ["ISet", "IReadOnlySet", *_COLLECTIONS],
        "bool": [],
        "boolean": ["bool"],
        "byte": ["short", "int", "long", "float", "double", "decimal"],
        "short": ["int", "long", "float", "double", "decimal"],
        "char": ["int", "long", "float", "double"],
        "int": ["long", "uint", "ulong", "float", "double", "decimal", "short", "byte"],
        "long": ["float", "double", "decimal"],
        "float": ["double"],
        "double": ["decimal"],
        "string": ["String", "ReadOnlySpan", "FormattableString", "IComparable"],
    },
    character="char",
    iterate=("GetEnumerator",),
    index=("this",),
)  # fmt: skip
