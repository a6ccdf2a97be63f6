"""The routes, one module for each topic. Modules are discovered automatically, and register with `@route`."""
