"""Scala 2 and 3, which call Java and Kotlin and are called by them."""
