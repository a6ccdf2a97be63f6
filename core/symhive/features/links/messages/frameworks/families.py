"""Languages that share their frameworks."""

JAVASCRIPT = frozenset(("javascript", "typescript", "tsx", "vue", "svelte"))
JVM = frozenset(("java", "kotlin", "scala"))
