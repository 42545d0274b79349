"""The checks that the other browser tests lean on can fail."""

import pytest

from support.browser import assert_accessible, watched_page


def test_a_script_that_is_not_the_builds_own_does_not_run(browser, deployment):
    def add_a_script():
        with watched_page(browser, deployment.url) as page:
            page.goto("/no-such-page/")
            page.evaluate("""() => new Promise((done) => {
                addEventListener("securitypolicyviolation", () => setTimeout(done));
                document.body.append(Object.assign(document.createElement("script"), {text: "window.ran = true"}));
            })""")
            assert page.evaluate("window.ran") is None

    with pytest.raises(AssertionError, match="script-src-elem blocked inline"):
        add_a_script()


def test_axe_finds_a_button_without_a_name(page):
    page.goto("/no-such-page/", wait_until="networkidle")
    assert_accessible(page)
    page.evaluate("document.body.append(document.createElement('button'))")
    with pytest.raises(AssertionError, match="button-name"):
        assert_accessible(page)
