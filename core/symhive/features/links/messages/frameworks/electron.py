"""Electron's messages between processes."""

from symhive.features.links.messages.framework import Framework
from symhive.features.links.messages.frameworks.families import JAVASCRIPT
from symhive.features.links.messages.keys import Text
from symhive.features.links.messages.places import Call
from symhive.features.links.messages.rules import passes, sends

CHANNELS = Framework(
    "electron",
    "event",
    JAVASCRIPT,
    (
        passes(Call("handle handleOnce on once", on="ipcMain$"), Text()),
        sends(Call("invoke send sendSync", on="ipcRenderer$"), Text()),
    ),
    hints=("ipcmain", "ipcrenderer"),
)
