"""PAGE CLANG-FLAG...: runs the page's example, and looks for each line that it quotes."""

import re
import subprocess
import sys
from pathlib import Path

page, *flags = sys.argv[1:]
text = Path(page).read_text()


def run(command):
    done = subprocess.run(
        command, shell=True, check=True, capture_output=True, text=True
    )
    return " ".join((done.stdout + done.stderr).split())


write_source, compile_source = re.search(r"```sh\n(.*)\n(.*)\n```", text).groups()
run(write_source)
run(" ".join([compile_source, *flags]))
listings = re.findall(r"```llvm\n; (.*?)\n(.*?)```", text, re.DOTALL)
for command, quoted in listings:
    output = run(command)
    for line in quoted.splitlines():
        assert line in output, f"{command} does not print: {line}"
print(len(listings), "listings")
