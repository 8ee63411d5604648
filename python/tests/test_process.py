"""The command, the import, and threads."""

import json
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import BROKEN, CRD, REPOSITORY, SHOP, TEXT, config_map

import kmanifest

SCRIPT = shutil.which("kmanifest", path=sysconfig.get_path("scripts"))
LIVE = REPOSITORY / "examples/live.yaml"
needs_fifo = pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")


def run(*arguments):
    return subprocess.run(arguments, capture_output=True, encoding="utf-8", timeout=120)


def test_the_installed_package_is_under_test():
    assert kmanifest.__file__.startswith(sysconfig.get_path("platlib"))


@pytest.mark.parametrize("command", [[SCRIPT], [sys.executable, "-m", "kmanifest"]], ids=["script", "module"])
@pytest.mark.parametrize(("argument", "status"), [(SHOP, 0), (BROKEN, 1), ("--no-such-flag", 2)])
def test_exit_status(command, argument, status):
    assert run(*command, "validate", argument).returncode == status


def test_to_dict_is_what_the_command_prints():
    def printed(*arguments):
        return json.loads(run(SCRIPT, *arguments, "-o", "json").stdout)

    assert kmanifest.validate(BROKEN).to_dict() == printed("validate", BROKEN)
    assert kmanifest.diff(SHOP, LIVE).to_dict() == printed("diff", SHOP, "--live", LIVE)
    assert kmanifest.fingerprints(SHOP).to_dict() == printed("fingerprint", SHOP)


@needs_fifo
def test_ctrl_c_ends_the_command(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.yaml")
    # A job in the background inherits an ignored SIGINT. Opening the pipe waits for the command to read it.
    with (
        subprocess.Popen(
            [SCRIPT, "load", pipe], preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
        ) as process,
        pipe.open("w"),
    ):
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=60) == -signal.SIGINT


@needs_fifo
@pytest.mark.parametrize("function", ["load", "validate", "Schemas"])
def test_other_threads_run_during_a_call(function, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.yaml")
    # The call cannot end until a Python thread writes, so holding the GIL would be a deadlock.
    program = f"""
import kmanifest, pathlib, sys, threading
pipe = pathlib.Path(sys.argv[1])
threading.Thread(target=pipe.write_text, args=[{CRD!r}]).start()
kmanifest.{function}(pipe)
"""
    result = run(sys.executable, "-c", program, pipe)
    assert (result.returncode, result.stderr) == (0, "")


def test_threads_share_schemas():
    schemas, names = kmanifest.Schemas(), [f"n{number}" for number in range(200)]
    with ThreadPoolExecutor(8) as pool:
        reports = pool.map(lambda name: kmanifest.validate(config_map(name), schemas=schemas), names)
        assert [report.resources[0].name for report in reports] == names


def test_the_main_job_imports_nothing_heavy():
    program = f"""
import os, sys
before = set(sys.modules)
sys.path.append({sysconfig.get_path("platlib")!r})
import kmanifest
kmanifest.validate(kmanifest.load({TEXT!r}))
print(*sorted({{name.partition(".")[0] for name in set(sys.modules) - before}}))
"""
    assert run(sys.executable, "-S", "-c", program).stdout.split() == ["__future__", "kmanifest"]
