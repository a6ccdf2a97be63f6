from symhive.model.language import giving, words
from symhive.resolve.standard_library import Library

LIBRARY = Library(
    wrappers=words("Partial Readonly Required NonNullable Pick Omit Awaited InstanceType Mocked"),
    results=words("ReturnType"),
    maps=words("Map WeakMap ReadonlyMap Record"),
    awaitables=words("Promise PromiseLike"),
    anything=words("any unknown object never"),
    methods=giving({
        "V": "get pop shift find findLast at deref current value",
        "Self": "slice splice filter concat reverse sort toSorted toReversed finally catch",
        "Array<V>": "values",
        "Array<K>": "keys",
        "Array<tuple<K, V>>": "entries",
        "Array<R>": "map",
        "Promise<R>": "then",
    }),
    functions=giving({
        "Array<E>": "Array.from",
        "Array<V>": "Object.values",
        "Array<tuple<K, V>>": "Object.entries",
        "tuple<G, _>": "react.useState useState",
        "Ref<G | Self>": "react.createContext react.useRef useRef ref shallowRef",
        "Ref<SR>": "computed",
        "SR": "react.useMemo useMemo",
        "G | Self": "reactive $state $derived",
        "G": "getContext",
        "E": "inject TestBed.inject react.useContext useContext",
        "Promise<Self>": "Promise.resolve",
        "Self": "Object.freeze Object.create structuredClone",
        "Self | A": "Object.assign",
    }),
    callbacks=giving({
        "V": "forEach map flatMap filter find findLast findIndex some every then",
        "tuple<V, V>": "sort toSorted",
        "tuple<_, V>": "reduce reduceRight",
    }),
    mixers=words("assign extend mixin merge setPrototypeOf"),
    itself=("prototype",),
    root_methods=words("constructor hasOwnProperty toString valueOf"),
    adders=words("push unshift splice add set"),
    common_methods=words("""
        push pop shift unshift slice splice concat join map filter reduce forEach find findIndex some every
        includes indexOf sort reverse flat flatMap fill keys values entries get set has add delete clear
        then catch finally call apply bind toString valueOf toJSON hasOwnProperty split replace replaceAll
        match test exec trim startsWith endsWith toLowerCase toUpperCase substring charAt repeat next return
        throw on off once emit addEventListener removeEventListener dispatchEvent appendChild removeChild
        append remove querySelector querySelectorAll getAttribute setAttribute focus blur click
        preventDefault contains closest log warn error info debug write end send json text status close open
        read pipe abort parse stringify resolve reject search toFixed getTime
    """),
)  # fmt: skip
