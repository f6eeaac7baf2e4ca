"""ROOT: fails if a file uses one that is not below it.

The CMakeLists.txt files give the order. A folder comes after those that are
listed before it, and after its own subfolders. A file may use its own folder,
`llvm/include`, and earlier folders other than the private ones.
"""

import os
import re
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path

# Each private folder, and the folders outside it that may use it. The commands
# load the target as a plugin, and some run where there is no LLVM.
PRIVATE = {
    r"(llvm|clang)/tools/[^/]+": (),
    r"llvm/lib/Target": ("clang/lib", "python", "utils", "test"),
}
HEADERS = "llvm/include"
SOURCES = {".h", ".cpp", ".def"}


@cache
def subfolders(folder):
    """Those that its CMakeLists.txt adds or takes sources from, in that order."""
    lists = folder / "CMakeLists.txt"
    text = lists.read_text() if lists.exists() else ""
    found = re.findall(
        r"add_subdirectory\((\S+)\)|^ +(\w+)/\w+\.cpp", text, re.MULTILINE
    )
    return [folder / name for name in dict.fromkeys(map("".join, found))]


def place(path, folder=Path()):
    listed = subfolders(folder)
    for index, subfolder in enumerate(listed):
        if path.is_relative_to(subfolder):
            return (index, *place(path, subfolder))
    return (len(listed),)


def may_use(user, used):
    for pattern, friends in PRIVATE.items():
        private = re.match(pattern, str(used))
        if private and not any(map(user.is_relative_to, (private[0], *friends))):
            return False
    return used.is_relative_to(HEADERS) or place(used) <= place(user)


def uses(user):
    """Each name in the file, and the files that it may stand for."""
    text = user.read_text()
    if user.name == "CMakeLists.txt":
        for name in re.findall(r"PROJECT_SOURCE_DIR}/((?:llvm|clang)/[\w/.-]+)", text):
            yield name, [Path(name)]
    for name in re.findall(r'^#include "(.*)"', text, re.MULTILINE):
        beside = Path(os.path.normpath(user.parent / name))
        elsewhere = [path for path in named[Path(name).name] if path.match(name)]
        yield name, [beside] if beside.exists() else elsewhere


os.chdir(sys.argv[1])
files = sorted(
    path
    for top in {folder.parts[0] for folder in subfolders(Path())}
    for path in Path(top).rglob("*")
    if path.suffix in SOURCES or path.name == "CMakeLists.txt"
)
named = defaultdict(list)
for path in files:
    named[path.name].append(path)

problems = [
    f"{user} must not use {name}"
    for user in files
    for name, candidates in uses(user)
    if candidates and not any(may_use(user, used) for used in candidates)
]
sys.exit("\n".join(problems) or None)
