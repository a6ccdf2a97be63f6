"""The calls of C# methods, as Roslyn binds them. It needs `dotnet` from a .NET SDK, 8 or later, and no packages.

The arguments are folders, by default the root, and options of `csc` such as `-define:X` or `-reference:Y.dll`. All
files are compiled as one assembly, with the SDK's implicit usings. Calls that do not bind, as for lack of a package,
are left out. So are constructors, operators and method groups.
"""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from benchmarks.accuracy.truth import printed_calls, split_arguments


def _newest(listing):
    """The folder of the last version that `dotnet` lists."""
    printed = subprocess.check_output(["dotnet", listing], text=True)
    version, folder = re.findall(r"^(?:Microsoft\.NETCore\.App )?([\d.]+\S*) \[(.*)\]", printed, re.MULTILINE)[-1]
    return Path(folder, version)


def calls(root, arguments):
    sdk = _newest("--list-sdks")
    compiler, (*_, framework) = (
        sdk / "Roslyn/bincore",
        sorted(sdk.glob("../../packs/Microsoft.NETCore.App.Ref/*/ref/*")),
    )
    common = ["-nologo", "-unsafe", "-langversion:latest", *(f"-r:{each}" for each in framework.glob("*.dll"))]
    files, options = split_arguments(root, arguments, ".cs")
    with tempfile.TemporaryDirectory() as scratch:
        program, listed = Path(scratch, "calls.dll"), Path(scratch, "files.rsp")
        shutil.copy(compiler / "csc.runtimeconfig.json", program.with_suffix(".runtimeconfig.json"))
        roslyn = [f"-r:{shutil.copy(each, scratch)}" for each in compiler.glob("Microsoft.CodeAnalysis*.dll")]
        build = ["dotnet", compiler / "csc.dll", *common, *roslyn, f"-out:{program}", Path(__file__).with_suffix(".cs")]
        subprocess.run(build, check=True)
        listed.write_text("\n".join(f'"{each}"' for each in files))
        printed = subprocess.check_output(["dotnet", program, *common, *options, f"@{listed}"], cwd=root, text=True)
    return printed_calls(printed)
