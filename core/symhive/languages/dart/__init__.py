"""Dart. A library may be spread over several files, its parts."""
