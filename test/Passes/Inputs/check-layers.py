"""TARGET-FOLDER: fails if a folder includes one that CMakeLists.txt lists later."""

import re
import sys
from pathlib import Path

target = Path(sys.argv[1])
order = re.findall(
    r"add_subdirectory\((\w+)\)", (target / "CMakeLists.txt").read_text()
)
problems = []
for rank, folder in enumerate(order):
    for source in sorted((target / folder).iterdir()):
        for name in re.findall(r'^#include "(.*)"', source.read_text(), re.MULTILINE):
            if (target / name).exists() and name.split("/")[0] not in order[: rank + 1]:
                problems.append(f"{folder}/{source.name} must not include {name}")
sys.exit("\n".join(problems) or None)
