from symhive.model.language import giving, words
from symhive.resolve.standard_library import Library

_NUMBERS = "int long size_t unsigned int64_t uint64_t int32_t uint32_t short double float char bool"
SYSTEM_FUNCTIONS = words("""
    malloc calloc realloc free memcpy memmove memset memcmp strlen strcpy strncpy strcat strcmp strncmp strchr
    strdup strstr printf fprintf sprintf snprintf puts putchar getchar getline fopen fclose fread fwrite open
    close read write stat remove rename link unlink socket bind listen accept connect send recv select poll
    ioctl mmap time sleep wait kill signal exit abort error getenv getopt rand abs log pow sqrt round index
""")

LIBRARY = Library(
    wrappers=words("""
        reference_wrapper decay_t remove_reference_t remove_cv_t remove_cvref_t remove_const_t remove_pointer_t
        add_const_t
    """),
    maps=words("map unordered_map multimap unordered_multimap flat_hash_map flat_map btree_map QMap QHash"),
    tuples=words("pair tuple"),
    anything=words("auto decltype void type conditional_t"),
    pointers=words("""
        unique_ptr shared_ptr auto_ptr optional expected iterator const_iterator reverse_iterator
        intrusive_ptr scoped_ptr scoped_refptr QPointer QSharedPointer QScopedPointer ComPtr StatusOr
    """),
    methods=giving({
        "V": "at front back top get release value value_or load emplace_back",
        "First": "first",
        "Second": "second",
        "iterator<E>": "begin end cbegin cend rbegin rend find lower_bound upper_bound erase data lock",
        "size_t": "size count length",
        "bool": "empty contains has_value",
    }),
    functions=giving({
        "G": """static_cast dynamic_cast reinterpret_cast const_cast qobject_cast std.get std.get_if
                std.any_cast""",
        "unique_ptr<G>": "make_unique std.make_unique absl.make_unique unique_ptr std.unique_ptr",
        "shared_ptr<G>": """make_shared std.make_shared std.static_pointer_cast std.dynamic_pointer_cast
                            static_pointer_cast dynamic_pointer_cast shared_ptr std.shared_ptr""",
        "Self": """move forward std.move std.forward std.ref std.cref std.as_const std.exchange std.find
                   std.find_if std.next std.prev""",
        "iterator<E>": "std.begin std.end",
        "string": "std.to_string std.string",
    }),
    callbacks=giving({
        "E": "for_each() find_if() any_of() all_of() none_of() count_if() remove_if() transform() sort()",
    }),
    common_methods=words("""
        size empty clear begin end data get reset release find insert erase count at front back push_back
        pop_back emplace emplace_back push pop top swap reserve resize append assign substr length c_str str
        lock unlock load store value open close read write flush join wait what name first second compare
    """),
    conversions={
        **{name: [each for each in _NUMBERS.split() if each != name] for name in _NUMBERS.split()},
        "boolean": ["bool", "int"],
        "double": ["float", "int"],
        "float": ["double", "int"],
        "characters": ["char", "string_view", "string"],
        "string": ["string_view"],
    },
    converts_by_constructor=True,
    string="characters",
    character="char",
    iterate=("begin",),
    index=("operator[]",),
    call=("operator()",),
    dereference=("operator->",),
)  # fmt: skip
