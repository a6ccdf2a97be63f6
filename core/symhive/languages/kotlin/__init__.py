"""Kotlin, which calls Java and Scala and is called by them."""
