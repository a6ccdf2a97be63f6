"""The calls of Kotlin functions, as the compiler binds them. It needs `kotlinc`, 2.3 or later.

The arguments are folders, by default the root, and options of `kotlinc` such as `-Xmulti-platform`. All files are
compiled as one module for the JVM, with `kotlin.test`, coroutines and what is on `CLASSPATH`. Calls that do not bind,
as for lack of a library, are left out. So are constructors, references, and all operators but `invoke`.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.accuracy.truth import printed_calls, split_arguments

REGISTRAR = "META-INF/services/org.jetbrains.kotlin.compiler.plugin.CompilerPluginRegistrar"
BUNDLED = ("kotlin-test.jar", "kotlinx-coroutines-core-jvm.jar")


def calls(root, arguments):
    home = Path(shutil.which("kotlinc") or sys.exit("There is no kotlinc on the PATH.")).resolve().parents[1]
    compiler = next(home.rglob("kotlin-compiler.jar"))
    libraries = os.pathsep.join([*(str(compiler.with_name(each)) for each in BUNDLED), os.getenv("CLASSPATH", "")])
    files, options = split_arguments(root, arguments, ".kt")
    with tempfile.TemporaryDirectory() as scratch:
        plugin, kotlinc = Path(scratch, "plugin"), ["kotlinc", "-J-Xmx2g", "-nowarn"]
        source = Path(__file__).with_suffix(".kt")
        subprocess.run([*kotlinc, "-Xcontext-parameters", "-cp", compiler, "-d", plugin, source], check=True)
        (plugin / REGISTRAR).parent.mkdir(parents=True)
        (plugin / REGISTRAR).write_text("Plugin")
        command = [*kotlinc, f"-Xplugin={plugin}", "-cp", libraries, "-d", Path(scratch, "out"), *options, *files]
        done = subprocess.run(command, cwd=root, text=True, capture_output=True, check=False)
    if errors := [line for line in done.stderr.splitlines() if "error: " in line or "exception: " in line]:
        print(f"kotlinc reported {len(errors)} errors, first {errors[0]}", file=sys.stderr)
    return printed_calls(done.stdout)
