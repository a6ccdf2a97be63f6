"""Java. Kotlin and Scala are of its family, and build on its library."""
