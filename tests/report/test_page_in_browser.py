import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import syclspec
from sample_runs import HOSTILE, sample_run

pytestmark = pytest.mark.external


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("google-chrome")
    assert program, "these tests need chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def open_page(browser, tmp_path):
    """Opens the page of some runs offline, and fails the test on any error or request."""
    context = browser.new_context(offline=True)
    trouble = []

    def opened(*runs):
        path = tmp_path / "page.html"
        syclspec.write_html(runs, path)
        page = context.new_page()
        page.on("pageerror", trouble.append)
        page.on("console", lambda message: trouble.append(message.text))
        page.on("request", lambda r: r.url.startswith(path.as_uri()) or trouble.append(r.url))
        page.goto(path.as_uri())
        return page

    yield opened
    context.close()
    assert trouble == []


def visible_rows(page):
    return page.locator(".rows tbody:visible")


def test_the_matrix_tells_outcomes_in_words(open_page):
    cell = open_page(sample_run()).locator(".matrix tbody td").nth(1)
    for words in ("2 pass", "1 fail", "1 untested", "3 of 4 requirements checked"):
        expect(cell).to_contain_text(words)
    fills = cell.locator("rect").evaluate_all("all => all.map(r => getComputedStyle(r).fill)")
    assert [fill.startswith("url(") for fill in fills] == [False, True, True]


def test_text_from_specs_and_compilers_stays_text(open_page):
    page = open_page(sample_run())
    page.locator(".extension summary").click()
    expect(page.locator(".remark")).to_contain_text(HOSTILE[:50])
    expect(page.locator(".remark")).to_contain_text("impl/lanes.hpp:7")
    expect(page.locator(".rows code").first).to_have_text("a<b")
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)


def test_search_and_filter_by_keyboard(open_page):
    page = open_page(sample_run(extensions=3))
    page.keyboard.press("/")
    page.keyboard.type("LANES1 f1")
    expect(visible_rows(page)).to_have_count(3)
    expect(page.locator(".matrix tbody tr:visible")).to_have_count(1)
    for key in ("Tab", "Tab", "Space"):
        page.keyboard.press(key)
    expect(visible_rows(page)).to_have_count(2)
    expect(visible_rows(page).first).to_contain_text("fail")


def test_a_link_opens_its_row_on_a_fresh_page(open_page):
    page = open_page(sample_run(extensions=30))
    row = page.locator(".rows tbody").last
    address = f"{page.url}#{row.get_attribute('id')}"
    page.goto("about:blank")
    page.goto(address)
    expect(row).to_be_in_viewport()


def test_changes_between_runs_link_to_their_rows(open_page):
    page = open_page(sample_run("1.0", broken=("f0",)), sample_run("2.0"))
    changed = page.locator(".changes tbody tr")
    expect(changed).to_have_text([re.compile("f1.*pass.*fail"), re.compile("f0.*fail.*pass")])
    changed.first.get_by_role("link").click()
    expect(page.locator("tbody:target")).to_be_in_viewport()
    expect(page.locator(".plot g")).to_have_count(4)


def test_light_and_dark(open_page):
    page = open_page(sample_run())
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 23, 28)")
    page.get_by_role("button").click()
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_a_wide_filter_on_200_extensions_opens_only_the_first_few(open_page):
    page = open_page(sample_run(extensions=200, functions=12))
    page.locator("input[value=pass]").check()
    expect(page.locator("#shown")).to_have_text("Matching rows: 6400")
    assert page.locator(".extension[open]").count() == 12
