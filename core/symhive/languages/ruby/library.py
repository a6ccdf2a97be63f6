"""Ruby's core classes, and the parts of Rails that most programs call."""

from symhive.model.language import giving, words
from symhive.resolve.standard_library import Library

_TAKE_ELEMENTS = """
    each each_with_index each_with_object map collect flat_map filter_map select filter reject find detect
    sort_by min_by max_by group_by partition any? all? none? count sum reverse_each find_each
"""
# On a model, or on a relation: the rows that a query gives.
_FINDERS = """
    find find_by find_by! find_by_id find_or_create_by find_or_create_by! find_or_initialize_by create_or_find_by create
    create! first first! last last! second sole take! first_or_create first_or_create! first_or_initialize instance
"""
_QUERIES = """
    all where not or order reorder reverse_order joins left_joins left_outer_joins includes preload eager_load
    references limit offset distinct unscoped unscope none having readonly rewhere excluding create_with
"""
FINDERS, QUERIES = words(_FINDERS), words(_QUERIES)

_OF_EVERY_OBJECT = words("""
    class clone dup eql? equal? freeze frozen? hash inspect instance_of? is_a? kind_of? nil? object_id public_send
    respond_to? send tap then to_s instance_variable_get instance_variable_set present? blank? presence try
""")

LIBRARY = Library(
    string="String",
    methods=giving({
        "E": f"{_FINDERS} new build detect pop shift sample min max min_by max_by",
        "V": "fetch delete",
        "Self": f"{_QUERIES} select filter reject sort sort_by reverse uniq compact dup freeze to_a take",
        "list<R>": "map collect filter_map",
        "list<V>": "values",
    }),
    callbacks=giving({"E": _TAKE_ELEMENTS}),
    index=("[]",),
    call=("call",),
    class_index="[]",
    operators=(b">>", b"<<", b"**", b"|", b"&", b"^", b"+", b"-", b"*", b"/", b"%"),
    root_methods=_OF_EVERY_OBJECT,
    adders=words("push append prepend unshift insert concat add"),
    common_methods=words(_TAKE_ELEMENTS) | FINDERS | QUERIES | words("""
        add all append arity backtrace between? blank? body build bytes bytesize call capitalize chars chomp
        class clear clone close compact concat data default delete delete_if destroy dig downcase drop dump
        dup each_key each_line each_pair each_slice each_value empty? encode encoding end_with? eql? equal?
        error errors exist? exists? fetch flatten flush force_encoding format freeze frozen? gsub gsub!
        has_key? hash headers include? includes index info initialize inject insert inspect instance_of?
        is_a? join key key? keys kind_of? length limit lines load lock match match? max merge merge! message
        method min name new next nil? open order params parse path pop prepend presence present? print push
        puts read reduce reload replace reset respond_to? reverse rewind run sample save save! scan send
        shift size slice sort split start start_with? status stop store string strip sub synchronize take
        tap then times to_a to_f to_h to_hash to_i to_json to_proc to_s to_str to_sym type uniq unshift
        upcase update update! valid? value values values_at warn write zero? zip
        debug delete_all destroy_all id pluck raise require update_all
    """),
)  # fmt: skip
