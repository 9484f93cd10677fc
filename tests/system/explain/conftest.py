"""The browser that the tests of pages share."""
import pytest

from support import browser


@pytest.fixture(scope="session")
def page(tmp_path_factory):
    with browser.start(tmp_path_factory.mktemp("chromium")) as started:
        yield started
