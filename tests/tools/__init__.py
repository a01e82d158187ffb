"""The programs in this folder's package.json, which `make tools` installs."""

from pathlib import Path

NODE_MODULES = Path(__file__).parent / "node_modules"


def foundry(name: str) -> Path:
    """The binary of anvil, cast or forge, without the Node wrapper that would outlive a signal."""
    for binary in NODE_MODULES.glob(f"@foundry-rs/{name}-*/bin/{name}*"):
        return binary
    raise FileNotFoundError(f"{name} is not installed: run `make tools`")
