"""Groovy, with Gradle and Jenkins scripts. It shares its names with the other languages of the JVM."""
