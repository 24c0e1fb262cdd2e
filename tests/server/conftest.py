import os
import shutil

import httpx
import pytest
from selenium import webdriver

from tests.servers import serving


@pytest.fixture(scope="session")
def taught_file(tmp_path_factory):
    return tmp_path_factory.mktemp("taught") / "taught.jsonl"


@pytest.fixture(scope="session")
def server(taught_file):
    with serving("--teach", taught_file, "--allow-host", "facts.example") as running:
        yield running
    assert running.log == []


@pytest.fixture
def client(server):
    with httpx.Client(base_url=server.url, timeout=60, trust_env=False) as client:
        yield client


@pytest.fixture(scope="session")
def browser():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        stop = pytest.fail if os.environ.get("HYBRIDSP_REQUIRE_SERVERS") else pytest.skip
        stop("chromium and chromedriver are not installed")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync"
    flags += " --disable-background-networking --disable-component-update --no-proxy-server"
    flags += " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    for flag in (*flags.split(), "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        browser.implicitly_wait(30)
        yield browser
