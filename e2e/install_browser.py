"""Makes sure that there is a browser: `python -m e2e.install_browser NAME`."""

import os
import shutil
import subprocess
import sys

from playwright.sync_api import Error

from e2e.harness import chromium, installed_chromium, installed_firefox, installed_webkit


def succeeds(*command):
    environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    return subprocess.run(command, env=environment, check=False).returncode == 0


def from_debian(*packages):
    if not shutil.which("apt-get"):
        return False
    apt = ["apt-get", "-qq"] if os.geteuid() == 0 else ["sudo", "apt-get", "-qq"]
    succeeds(*apt, "update")
    return succeeds(*apt, "install", "--yes", *packages)


def chromium_starts():
    try:
        with chromium():
            return True
    except Error:
        return False


def have_chromium():
    if installed_chromium() or chromium_starts():
        return True
    downloaded = succeeds(sys.executable, "-m", "playwright", "install", "--only-shell", "chromium")
    return (downloaded and chromium_starts()) or from_debian("chromium")


def have_firefox():
    return installed_firefox() or from_debian("firefox-esr")


def have_webkit():
    is_here = installed_webkit() and shutil.which("xvfb-run")
    return is_here or from_debian("webkit2gtk-driver", "xvfb", "xauth")


if __name__ == "__main__":
    name = sys.argv[1]
    if not {"chromium": have_chromium, "firefox": have_firefox, "webkit": have_webkit}[name]():
        sys.exit(f"Could not install {name}. Put it on PATH, or its path in PYVM_{name.upper()}.")
