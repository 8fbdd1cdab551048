"""Looking at a service shift's calls, and working them."""


def right(day, name):
    """By `decide`, with which the check must agree."""
    found = [(it.action, *it.arguments.values()) for it in day.day.right(name)]
    assert sorted(found) == sorted((it.action, *it.arguments.values()) for it in day.day.stated(name))
    return found


def actions(day, name):
    return sorted(action for action, *_ in right(day, name))


def finish(day, *names):
    for name in names:
        while day.read(name, "state") == "To do":
            day.decide(name)


def file(day, name):
    return day.staged.script.files[name]
