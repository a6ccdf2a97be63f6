"""Every limit of the resolver.

Inference could go on for ever, or read a whole generated file for one name, so it stops at these. What lies
beyond a limit is unknown, never absent: a call that depends on it is unresolved or at best `medium`, and is
never taken for a third party's.
"""

from symhive.base.limits import MB

# Values

# The most types that one expression may have. Beyond this and the next three limits, those that are kept are unsure.
MAX_OPTIONS = 8
# The `return` statements of a function, or the overloads of a name, from which a result is inferred.
MAX_RETURNS = 6
# The assignments from which a variable's type is inferred.
MAX_ASSIGNMENTS = 6
# The items of a tuple or list, or the branches of a conditional expression, whose types are read.
MAX_ITEMS = 6
# Levels of brackets in a destructuring pattern. A name further in is unknown.
MAX_PATTERN_DEPTH = 8
# Levels of branches and loops around an assignment. Further in, every assignment is taken to reach every use.
MAX_BRANCH_DEPTH = 60
# Levels of type arguments. A recursive generic type would grow without end.
MAX_TYPE_DEPTH = 5

# Walks through the project. Those over bases, aliases and mixins need no limit: they visit each one once.

# The symbols that one impact analysis lists. The answer says when it was reached.
MAX_AFFECTED = 5_000
# Configuration files that extend one another. An alias from further up is not understood.
MAX_EXTENDS = 8

# Guesses, which are never `high`. A call for which none is made stays unresolved.

# If more files than this define a name, the name alone is no evidence.
MAX_NAMESAKES = 40
# The same for a method that a trait gives to every type, where each definition must be read.
MAX_TRAIT_NAMESAKES = 8
# A shorter name is too likely to be a library's as well.
MIN_GUESSED_NAME_LENGTH = 4
# The calls through which a value is followed: back to where it was passed, or into the factory that makes it.
MAX_REACH = 2
# For a parameter's type: the calls that are read, and the files and calls of that name in which they are sought.
MAX_CALL_SITES = 6
MAX_CALLING_FILES = 8
MAX_TRIED_CALLS = 24
# If more unrelated types than this suit a variable equally well, none is guessed.
MAX_LIKELY_TYPES = 3
# A type with more heirs than this says nothing of what they add.
MAX_HEIRS = 200

# Windows of source text, in bytes

# How far to look back from a name, for a receiver, a keyword or an assignment.
NEARBY_BYTES = 200
# How far to look on each side of a name in a string, to tell a sentence from a template. Either is reported.
SENTENCE_BYTES = 80
# The size of one construct around or before a place: a call's arguments, a literal, a doc comment, a file's header.
CONSTRUCT_BYTES = 4_000

# Recursion and memory

# How deeply questions may nest. Each takes up to ten Python frames, and real code needs about twenty questions.
MAX_DEPTH = 70
# An answer cut short by a cycle is worked out again when asked from elsewhere, but only this often.
MAX_REPEATS = 500
# Changed files whose interfaces are compared. After a larger change, such as a checkout, everything is resolved anew.
MAX_COMPARED_FILES = 50
# What a process keeps for all its views together: intermediate answers, and each file's final results. Beyond
# these the oldest are dropped, which costs time and changes no result.
ANSWERS_BYTES = 60 * MB
FINDINGS_BYTES = 50 * MB
