import pytest

from symhive.base.settings import Settings
from symhive.runtime.sources import url_source
from tests.support.service import Refused

PASSWORDS = ["hush/hush", "12/hush/hush", "hush@hush/hush", "hush#hush", "hush?hush", "/hush:hush"]


@pytest.mark.parametrize("password", PASSWORDS)
def test_a_url_names_its_repository_whatever_its_password_holds(password):
    source = url_source(f"https://me:{password}@github.com/acme/shop.git@feature/a", None, Settings())
    assert (source.url, source.ref) == ("https://github.com/acme/shop.git", "feature/a")


def test_the_password_of_a_refused_url_shows_nowhere(service):
    # No such host is configured, so nothing is fetched.
    urls = [f"https://me:{password}@git.invalid/acme/shop{number}" for number, password in enumerate(PASSWORDS)]
    answer = service.call("index_repos", urls=urls)
    refused = [each["repo"] for each in answer["failed"]]
    assert refused == [f"https://git.invalid/acme/shop{n}" for n in range(len(urls))]
    said = [answer, service.json("GET", "/v1/jobs"), list(service.events("GET", f"/v1/jobs/{answer['job_id']}/events"))]
    for url in urls:
        for tool, argument in (("index_repo", "url"), ("index_folder", "path"), ("index_repos", "owner")):
            with pytest.raises(Refused, match=r"git\.invalid") as refusal:
                service.call(tool, **{argument: url})
            said.append(str(refusal.value))
    command = service.cli("index", urls[0], SYMHIVE_URL=service.url)
    assert "git.invalid" in command.stdout + command.stderr
    assert "hush" not in f"{said}{command.stdout}{command.stderr}{service.log()}"
