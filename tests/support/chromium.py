"""The browser for the tests. Run as a module, it installs one if there is none."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from wyps._services.stack import debian

MAC_CHROME = Path("/Applications/Google Chrome.app/Contents/MacOS/Google Chrome")


def find():
    installed = (shutil.which(name) for name in ("chromium", "google-chrome"))
    candidates = [
        *(Path(path) for path in installed if path),
        MAC_CHROME,
        *(root / "usr/lib/chromium/chromium" for root in debian.unpacked("chromium")),
    ]
    return next((path for path in candidates if path.exists()), None)


def launch(playwright, scratch):
    program = find()
    assert program, "there is no Chromium: `make dev-setup` installs one"
    environment = {**os.environ, **debian.libraries_for(program), "HOME": str(scratch)}
    for root in debian.unpacked("chromium"):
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
        debian.shelve("chromium", ["chromium", "fonts-dejavu-core"])
