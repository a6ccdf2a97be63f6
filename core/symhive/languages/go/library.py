from symhive.model.language import giving, words
from symhive.resolve.standard_library import Library

LIBRARY = Library(
    anything=words("any interface"),
    character="rune",
    methods=giving({"V": "Load Swap"}),
    functions=giving({
        "Self": """append cmp.Or maps.All maps.Clone slices.All slices.Backward slices.Clone slices.Compact
                   slices.Concat slices.Delete slices.DeleteFunc slices.Insert""",
        "V": "slices.MaxFunc slices.MinFunc",
        "() -> R": "sync.OnceValue sync.OnceValues",
    }),
    common_methods=words("""
        Error String Close Read Write Lock Unlock RLock RUnlock Len Add Done Wait Get Set Next Err Reset
        Bytes Load Store Run Fatal Fatalf Errorf Log Logf Printf Name Value Header Stop Start Equal
        Flush Format
    """),
)  # fmt: skip
