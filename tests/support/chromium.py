"""The browser for the tests. Run as a module, it installs one if there is none."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from wyps._services.stack import debian

MAC_CHROME = Path("/Applications/Google Chrome.app/Contents/MacOS/Google Chrome")
# It draws no window around the pages, and so opens one in a third of the time.
SHELL = "chromium-headless-shell"


def find():
    installed = (shutil.which(name) for name in (SHELL, "chromium", "google-chrome"))
    candidates = [
        *(root / "usr/lib/chromium" / SHELL for root in debian.unpacked(SHELL)),
        *(Path(path) for path in installed if path),
        MAC_CHROME,
    ]
    return next((path for path in candidates if path.exists()), None)


def launch(playwright, scratch):
    program = find()
    assert program, "there is no Chromium: `make dev-setup` installs one"
    environment = {**os.environ, **debian.libraries_for(program), "HOME": str(scratch)}
    for root in debian.unpacked(SHELL):
        if program.is_relative_to(root):
            fonts = scratch / "fonts.conf"
            fonts.write_text(
                f"<fontconfig><dir>{root}/usr/share/fonts</dir><dir>/usr/share/fonts</dir>"
                f"<cachedir>{scratch}/fonts</cachedir></fontconfig>"
            )
            environment["FONTCONFIG_FILE"] = str(fonts)
    return playwright.chromium.launch(
        executable_path=program, env=environment, args=["--disable-gpu", "--disable-quic"]
    )


if __name__ == "__main__" and not find():
    if sys.platform == "darwin":
        subprocess.run(["brew", "install", "--cask", "google-chrome"], check=True)
    else:
        debian.shelve(SHELL, [SHELL, "fonts-dejavu-core"])
