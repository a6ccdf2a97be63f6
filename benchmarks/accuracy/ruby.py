"""The calls that a Ruby project's tests make. The arguments are the command that runs them, by default `rake test`.

As in `trace`, only a call that writes the method's name counts, or its class's for `initialize`.
"""

from pathlib import Path

from benchmarks.accuracy.trace import run_preloaded


def calls(root, command):
    return run_preloaded(command or ["rake", "test"], root, "RUBYOPT", f"-r{Path(__file__).with_suffix('.rb')}")
