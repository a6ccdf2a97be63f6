from symhive.languages.java.library import JAVA_LIBRARY
from symhive.languages.kotlin import library as kotlin
from symhive.model.language import giving, words
from symhive.resolve.standard_library import Library

LIBRARY = Library(
    maps=JAVA_LIBRARY.maps | words("TrieMap ListMap Either"),
    anything=words("Any AnyRef _"),
    universal=words("asInstanceOf pipe tap"),
    copy=("copy",),
    methods=giving({
        "V": "getOrElse getOrElseUpdate apply orNull",
        "E": "head last next maxBy minBy dequeue pop tap",
        "Option<V>": "headOption lastOption find toOption",
        "Self": """filter filterNot withFilter sorted sortBy sortWith reverse distinct take takeWhile drop
                   dropWhile tail init slice orElse view updated recover""",
        "List<E>": "toList toSeq toVector toSet toArray iterator",
        "List<K>": "keys keySet",
        "List<V>": "values",
        "List<R>": "map",
        "List<tuple<E, Int>>": "zipWithIndex",
        "List<tuple<E, AE>>": "zip",
        "R": "flatMap pipe",
        "G": "asInstanceOf",
        "Int": "size length",
    }),
    functions=giving({
        "List<G | A>": "List Seq Vector Set Array ListBuffer ArrayBuffer List.empty Seq.empty Vector.empty",
        "Option<A>": "Some Option Try Success Future Future.successful",
        "Map<G, GV>": "Map Map.empty",
        "G": "implicitly summon mock",
        "V": "Await.result",
    }),
    callbacks=giving({
        "E": """map flatMap foreach filter filterNot withFilter exists forall find count sortBy groupBy maxBy
                minBy partition takeWhile dropWhile pipe tap collect collectFirst traverse traverse_""",
        "tuple<E, E>": "sortWith reduce",
        "tuple<_, E>": "foldLeft",
    }),
    patterns={"Some": "V", "Success": "V", "Right": "V", "Left": "K"},
    common_methods=JAVA_LIBRARY.common_methods | words("""
        foreach flatMap head tail last init exists forall find count getOrElse mkString toList toSeq nonEmpty
        copy fold foldLeft take drop reverse value update + - * / ++ :+ += -> < > <= >=
    """),
    conversions=kotlin.LIBRARY.conversions,
    supertypes={
        "List": ["Seq", "Iterable"],
        "Vector": ["Seq", "Iterable"],
        "Seq": ["Iterable"],
        "int": ["Int"],
    },
    string="String",
    character="Char",
    index=("apply",),
    call=("apply",),
)  # fmt: skip
