"""Rails' request tests and route helpers, and Capybara."""

from symhive.features.links.http.client import Client, Sends, sending
from symhive.model.language import words

REQUEST_TESTS = Client(
    words("ruby"), calls=sending(visit=Sends("GET")), bare=True, only_in_tests=True, stays_inside=True
)
HELPERS = Client(
    words("ruby"),
    helpers=r"(\w+)_(?:path|url)",
    helper_endings=("_path", "_url"),
    tags=(rb"""\b(?:link_to|button_to|form_tag|form_with)\b[^\n]{0,200}?(?P<path>["']/[^\n"']*["'])""",),
    forms=rb"\b(?:button_to|form_tag|form_with|form_for)\b",
    templates=(".erb", ".haml", ".slim", ".jbuilder", ".builder"),
    stays_inside=True,
)
