"""What symhive refuses. docs/reliability.md states each of these."""

KB = 2**10
MB = 2**20

MAX_FILE_BYTES = 32 * MB
MAX_PARSED_BYTES = 10 * MB  # a larger file is searchable as text, without symbols
MAX_FILES = 500_000
MAX_WAITING_REPOS = 20_000
MAX_QUEUED_TASKS = 10_000
MAX_ATTEMPTS = 8  # how often a task is tried when its worker keeps dying
MAX_RESULTS, MAX_TOKENS = 10_000, 1_000_000  # of one answer
GIT_SECONDS = 1800
MAX_WEBHOOK_BYTES = 25 * MB  # the most that GitHub sends
MAX_COPIES = 20  # working copies for each key
MAX_COPY_FILES = 10_000  # that differ in one of them
MAX_COPY_BYTES = 64 * MB
COPY_SECONDS = 86_400  # for which an unused one is kept
MAX_OWN_COMMITS = 200  # whose ids a copy lists, so that work on top of another copy's is told from a conflict
