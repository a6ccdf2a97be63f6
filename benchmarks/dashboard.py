"""How soon the dashboard shows a long file, and each screen with many repositories. Needs chromium."""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

from tests.support.browser import Chromium, sign_in, watched_page
from tests.support.service import running_service, wait_until

LINES = 10_000
# What each view must show before it counts as open.
VIEWS = {
    "#code?repo=long&path=long.py&line=9000": ".line.current",
    "#overview": "tbody tr",
    "#overview?filter=-99": "tbody tr",
    "#code": ".rows li",
    "#search?query=handle_99": ".rows li",
    "#search?in=text&query=handle_99": ".rows li",
    "#team": ".card",
    "#watches": "tbody tr",
    "#keys": "#coverage:has-text('Covers')",
}


def seconds_to_show(page, view, selector):
    """From a new page load, so with the scripts and the sign-in."""
    page.goto("./#diagram?repo=long&of=path")
    page.evaluate("view => history.replaceState(null, '', view)", view)
    started = time.perf_counter()
    page.reload(wait_until="commit")
    page.locator(selector).first.wait_for()
    return time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repos", type=int, default=1000)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    source = Path(argparse.__file__).read_text().splitlines(keepends=True)
    with tempfile.TemporaryDirectory() as folder, running_service(Path(folder)) as service:
        service.index({"long.py": "".join((source * 10)[:LINES])}, name="long")
        for number in range(options.repos):
            root = service.new_folder({"app.py": f"def handle_{number}(): ...\n"}, f"service-{number}")
            service.call("index_folder", path=str(root), wait=False)
        for repo in service.call("list_repos", max_results=10_000)["repos"]:
            wait_until(lambda repo=repo: service.json("GET", f"/v1/repos/details?name={repo['repo']}")["generation"])
        chromium = Chromium()
        with chromium.in_use(), watched_page(chromium.browser, service.url) as page:
            sign_in(page, service.key)
            for view, selector in VIEWS.items():
                times = [seconds_to_show(page, view, selector) for _ in range(options.runs)]
                print(f"{view:42} first {times[0]:.2f} s, median {statistics.median(times):.2f} s", flush=True)
        chromium.close()


if __name__ == "__main__":
    main()
