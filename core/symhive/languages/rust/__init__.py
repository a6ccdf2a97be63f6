"""Rust. Files form a tree of modules, and a type's methods are written outside it."""
