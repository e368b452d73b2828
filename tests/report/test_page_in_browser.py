"""The page in Chromium and Firefox, at the size that a whole tree of specs gives it."""

import re

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

import browsers
import syclspec
from sample_runs import HOSTILE, on_two_devices, sample_run, with_results

pytestmark = pytest.mark.external


@pytest.fixture(scope="module", params=[browsers.chromium, browsers.firefox])
def browser(request):
    with request.param() as started:
        yield started


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    """The address of the page of one, two and four full-size runs on two devices."""
    runs = [
        on_two_devices(sample_run(f"{n}.0", broken=(f"f{n}",), extensions=50, functions=14))
        for n in range(4)
    ]
    runs[0] = with_results(runs[0], lambda r: r.faults and "lanes7/" in r.id, known=True)
    folder = tmp_path_factory.mktemp("pages")
    for count in (1, 2, 4):
        syclspec.write_html(runs[:count], folder / f"{count}.html")
    return {count: (folder / f"{count}.html").as_uri() for count in (1, 2, 4)}


def load(browser, address, width=1280):
    browser.get("about:blank")
    browsers.resize(browser, width)
    browser.get(address)


def find(browser, selector):
    return browser.find_element("css selector", selector)


def each(browser, selector, expression):
    """A JavaScript expression's value for each matching element `e`."""
    script = f"return [...document.querySelectorAll(arguments[0])].map(e => {expression})"
    return browser.execute_script(script, selector)


def shown_rows(browser):
    return each(browser, ".rows tbody:not([hidden])", "e.dataset.id")


def press(browser, *keys):
    ActionChains(browser).send_keys(*keys).perform()


def gap_above_target(browser):
    """From the top of what can be seen, below the sticky bar, to the link's target."""
    (bar,) = each(browser, "#filter", "Math.max(0, e.getBoundingClientRect().bottom)")
    (top,) = each(browser, ":target", "e.getBoundingClientRect().top")
    return top - bar


def test_the_matrix_tells_outcomes_in_words_and_patterns(browser, pages):
    load(browser, pages[1])
    cells = each(browser, ".matrix tbody:first-of-type td", "e.innerText.split(/\\s+/).join(' ')")
    assert [cell.strip() for cell in cells[1:]] == [
        *["✓ 12 pass ✗ 1 fail"] * 2,
        "✓ 12 pass ✗ 1 fail ○ 1 untested 13 of 14 checked",
    ]
    fills = each(
        browser, ".matrix tbody:first-of-type td:last-child rect", "getComputedStyle(e).fill"
    )
    assert [fill.startswith("url(") for fill in fills] == [False, True, True]


def test_text_from_specs_and_compilers_stays_text_and_nothing_is_loaded(browser, pages):
    load(browser, pages[1])
    find(browser, ".extension summary").click()
    assert HOSTILE[:50] in find(browser, ".remark").text
    assert find(browser, ".rows code").text == "a<b"
    assert each(browser, "img, script, [src]", "e.tagName") == ["SCRIPT"]
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []


def test_search_and_filter_by_keyboard(browser, pages):
    load(browser, pages[1])
    press(browser, "/", "LANES12/ f0(")
    assert len(shown_rows(browser)) == 3
    press(browser, Keys.TAB, Keys.TAB, Keys.SPACE)
    assert find(browser, "#shown").text == "1 check, 1 requirement"
    assert len(each(browser, ".matrix tbody:not([hidden])", "e")) == 1


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("q=sycl_ext_acme_lanes3/acme::f2(vec<int,2>)/test_f2", "1 check"),
        ("q=submit", "1 timed case"),
        ("only=known", "1 check, 1 requirement"),
        ("only=fail", "49 checks, 49 requirements"),
        ("only=untested", "50 requirements"),
        ("q=nowhere", "Nothing matches"),
    ],
)
def test_the_address_holds_the_filter_and_counts_agree_with_rows(browser, pages, query, found):
    load(browser, f"{pages[1]}?{query}")
    assert find(browser, "#shown").text == found
    counts = map(int, re.findall(r"(\d+) (?:check|requirement)", found))
    assert len(shown_rows(browser)) == sum(counts)


def test_the_filter_still_applies_after_back(browser, pages):
    load(browser, pages[1])
    find(browser, "input[value=known]").click()
    browser.get(pages[2])
    browser.back()
    WebDriverWait(browser, 30).until(lambda _: len(shown_rows(browser)) == 2)
    assert find(browser, "input[value=known]").is_selected()


@pytest.mark.parametrize("width", [390, 900, 1280])
def test_a_link_to_a_late_row_opens_there_on_every_fresh_load(browser, pages, width):
    load(browser, pages[2])
    rows = each(browser, ".rows tbody", "e.id")
    for row in rows[-200::-97][:4]:
        load(browser, f"{pages[2]}#{row}", width)
        assert 0 <= gap_above_target(browser) < 40


def test_changes_come_first_and_link_to_their_rows(browser, pages):
    load(browser, pages[2])
    assert find(browser, "main summary").text.startswith("100 new failures and 100 other changes")
    find(browser, ".changes a").click()
    WebDriverWait(browser, 30).until(lambda _: 0 <= gap_above_target(browser) < 40)
    assert "Got 3." in find(browser, ":target").text


@pytest.mark.parametrize(("width", "runs"), [(390, 1), (768, 2), (900, 4), (1280, 4)])
def test_names_and_plots_stay_readable(browser, pages, width, runs):
    load(browser, pages[runs], width)
    find(browser, ".extension summary").click()
    names = "tbody .words:is(.matrix *, .changes *, .extension[open] *)"
    assert min(each(browser, names, "e.offsetWidth")) >= 280
    assert min(each(browser, ".plot text", "e.getBoundingClientRect().height")) >= 11
    assert each(browser, "html", "e.scrollWidth - e.clientWidth") == [0]


def test_light_and_dark(browser, pages):
    load(browser, pages[1])
    seen = set()
    for _ in range(2):
        seen |= set(each(browser, "body", "getComputedStyle(e).backgroundColor"))
        find(browser, "#theme").click()
    assert seen == {"rgb(255, 255, 255)", "rgb(20, 23, 28)"}


def test_a_wide_filter_opens_only_the_first_few_extensions(browser, pages):
    load(browser, f"{pages[1]}?only=pass")
    assert len(each(browser, ".extension[open]", "e.id")) == 400 // 38
