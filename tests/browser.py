"""A real Jupyter server and a real browser, for tests that use the product as a person does."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from urllib.request import ProxyHandler, Request, build_opener

import psutil
import pytest

PATIENCE = 60  # seconds; long, because only a broken test waits it out
CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
CHROMIUM_FLAGS = ["--disable-gpu", "--disable-quic"]

needs_chromium = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not on PATH")


class Server(NamedTuple):
    url: str  # with no slash at the end
    token: str


@contextmanager
def jupyter_server(command, cwd):
    """Run a command that starts Jupyter and takes its options. Yield `(url, token)`.

    The server listens on loopback only, and neither reads nor changes the user's Jupyter settings.
    """
    port, token = _free_port(), secrets.token_hex(16)
    server = Server(f"http://127.0.0.1:{port}", token)
    options = [
        "--no-browser",
        "--allow-root",
        "--ServerApp.ip=127.0.0.1",
        f"--ServerApp.port={port}",
        "--ServerApp.port_retries=0",
        f"--IdentityProvider.token={token}",
        # Each of these would otherwise ask a server on the internet.
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as private:
        folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
        environment = os.environ | {name: str(Path(private, name.lower())) for name in folders}
        log = Path(private, "server.log")
        with log.open("wb") as output:
            process = psutil.Popen(
                [*map(str, command), *options],
                cwd=cwd,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        try:
            _wait_until_ready(server, process, log)
            yield server
        finally:
            _stop(process)


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _wait_until_ready(server, process, log):
    status = Request(f"{server.url}/api/status", headers={"Authorization": f"token {server.token}"})
    direct = build_opener(ProxyHandler({}))
    deadline = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), direct.open(status, timeout=5):
            return
        time.sleep(0.1)
    raise RuntimeError(f"Jupyter did not start. It said:\n{log.read_text(errors='replace')}")


def _stop(process):
    """End the command and all that it started: kernels run in sessions of their own."""
    if process.poll() is not None:
        return
    family = [process, *process.children(recursive=True)]
    for member in family:
        with suppress(psutil.NoSuchProcess):
            member.kill()
    process.wait()


@contextmanager
def chromium():
    """A new headless Chromium. Skips the test where there is none."""
    if CHROMIUM is None:
        pytest.skip(needs_chromium.kwargs["reason"])
    api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    api.expect.set_options(timeout=PATIENCE * 1000)
    with (
        api.sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_FLAGS) as browser,
    ):
        yield browser


@contextmanager
def page_in(browser):
    """With no cookie or storage from an earlier page."""
    tab = browser.new_page(viewport={"width": 1400, "height": 1000})
    tab.set_default_timeout(PATIENCE * 1000)
    yield tab
    for window in browser.contexts:
        window.close()
