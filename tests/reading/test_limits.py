"""Past a limit comes a refusal that names it, even with little memory to spare."""

import base64
import subprocess
import sys
import zlib

import pytest

from pyvm.limits import CODE_BYTES, MIB, TEXT_BYTES

resource = pytest.importorskip("resource", reason="the cap on memory needs a Unix")

MEMORY_CAP = 400 * MIB


def capped(*arguments, stdin=""):
    return subprocess.run(
        [sys.executable, "-c", "from pyvm.cli import main; main()", *arguments],
        input=stdin,
        capture_output=True,
        text=True,
        timeout=120,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP)),
        check=False,
    )


def link_to_gigabytes():
    deflater = zlib.compressobj(wbits=-15)
    mebibyte = deflater.compress(b" " * MIB) + deflater.flush(zlib.Z_FULL_FLUSH)
    return "#s=1." + base64.urlsafe_b64encode(mebibyte * 4_096).decode()


def evm_codes_link_to_terabytes():
    keys = "abcdefghijklm"
    body = "".join(
        key + following * 10 for key, following in zip(keys, keys[1:] + "0", strict=True)
    )
    # Each key stands for ten of the next one.
    return f"https://www.evm.codes/playground?codeType=Mnemonic&code='a'{body}%01{keys[::-1]}_"


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda: " " * TEXT_BYTES + "00", "16 MiB"),
        (lambda: "00" * (CODE_BYTES + 1), "1 MiB"),
        (lambda: "00 " * (TEXT_BYTES // 3), "1 MiB"),
        (lambda: "PUSH32 0 " * (CODE_BYTES // 32), "1 MiB"),
        (lambda: '{"a":' * (TEXT_BYTES // 5), "400 levels"),
        (lambda: "[" * TEXT_BYTES, "400 levels"),
        (lambda: '{"a":[' + "{}," * (TEXT_BYTES // 4) + "{}]}", "lists and objects"),
        (link_to_gigabytes, "4 MiB"),
        (evm_codes_link_to_terabytes, "4 MiB"),
    ],
    ids=["text", "hex", "spaced", "mnemonics", "objects", "lists", "wide", "link", "evm.codes"],
)
def test_refusal(make, limit):
    result = capped("asm", stdin=make())
    assert (result.returncode, result.stdout) == (2, "")
    assert limit in result.stderr


def test_code_at_the_limit_is_read():
    assert capped("asm", stdin="5b " * CODE_BYTES).stdout == "5b" * CODE_BYTES + "\n"


def test_evm_memory_is_a_limit_and_not_a_result():
    result = capped("run", "-b", "6001637fffffff52", "--gas", "2**48")
    assert (result.returncode, result.stdout) == (2, "")
    assert "256 MiB" in result.stderr
