"""The conflicts that the dashboard shows to someone who has no part in them."""


def test_copies_are_compared_and_a_symbol_that_only_they_have_is_not_named(team):
    repo = team.publish({"shop.py": "def charge():\n    return 0\n"})
    for value in (1, 2):
        mate = team.mate(repo)
        mate.write({"shop.py": f"def charge():\n    return {value}\n\ndef private_plan():\n    return {value}\n"})
        mate.call("get_file_outline", file_path="shop.py")
    answer = team.service.with_new_key().json("GET", f"/v1/team/conflicts?repo={repo}")
    assert [(each["symbol_id"], each["reason"]) for each in answer["conflicts"]] == [
        ("shop.py::charge#function", "both have changed it")
    ]
    assert not answer["complete"]
