"""One module a topic. Each is found by itself, and adds its routes with `@route`."""
