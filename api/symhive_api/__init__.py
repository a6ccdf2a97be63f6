"""REST routes, event streams and the dashboard."""
