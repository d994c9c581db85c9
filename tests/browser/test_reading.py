"""Reading a lesson: its checks, its weight, scrolling and printing."""

import gzip
import io

import hosting
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from pypdf import PdfReader
from reader import arrive, audit, follow

pytestmark = pytest.mark.slow

LESSON = "lessons/q-learning-on-the-cliff/"
PHONE = {"width": 320, "height": 700}


def switch(page):
    return page.get_by_role("switch", name="Show the checks")


def test_the_checks_are_off_and_unfetched_until_asked_for_by_keyboard(page, site_url):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    arrive(page, LESSON)
    assert page.locator(".checked").count() == 0 and not any("/checks/" in url for url in requests)

    switch(page).press("Space")
    fold = page.locator("details.checks", has_text="Hidden code").last
    fold.evaluate("fold => fold.closest('.solution, .note')?.setAttribute('open', '')")
    fold.locator("summary").first.press("Enter")
    expect(fold.locator("details[open] pre").first).to_be_visible()
    assert audit(page) == []

    follow(page, f"{site_url}lessons/sarsa/")
    expect(page.locator("details.checks").first).to_be_visible()
    follow(page, site_url + LESSON)
    switch(page).press("Space")
    expect(page.locator(".checks:visible")).to_have_count(0)


def test_the_switch_works_if_it_is_pressed_before_its_script_arrives(page):
    held = []
    page.route("**/js/checks.js", lambda route: held.append(route))
    with page.expect_request("**/js/checks.js"):
        page.goto(LESSON, wait_until="commit")
    switch(page).check()
    held[0].continue_()
    expect(page.locator("details.checks").first).to_be_visible()


def test_a_tap_explains_a_check_and_what_is_quoted_looks_different(visit):
    with visit(has_touch=True, viewport=PHONE) as page:
        page.goto(LESSON)
        switch(page).tap()
        paragraph = page.locator("article > p:not(.checks)", has=page.locator(".checked")).first
        paragraph.locator(".checked").first.tap()
        expect(paragraph.locator("+ details.checks li").first).to_be_visible()
        expect(page.locator(".checked").first).to_have_css("border-bottom-style", "solid")
        expect(page.locator(".quoted").first).to_have_css("border-bottom-style", "dashed")
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


@pytest.mark.parametrize(
    "address", [address for address in hosting.pages() if address.startswith("lessons/")]
)
def test_a_lesson_read_to_its_end_weighs_under_300_kb_before_run(page, address):
    responses = []
    page.on("response", lambda response: responses.append(response))
    arrive(page, address)
    page.locator("article img:visible").evaluate_all(
        "images => Promise.all(images.map(image => Object.assign(image, {loading: 'eager'}).decode()))"
    )
    assert sum(len(gzip.compress(response.body())) for response in responses) < 300_000  # as hosts send it


def test_next_pressed_in_mid_scroll_opens_the_top(page):
    arrive(page, LESSON)
    held = []
    page.route("**/lessons/*/", lambda route: held.append(route), times=1)
    page.evaluate(
        "scrollTo(0, document.body.scrollHeight); document.querySelector('.md-footer__link--next').click()"
    )
    page.evaluate("scrollBy(0, -50)")
    page.wait_for_function("history.state?.y > 0")  # the theme has noted the old page's position
    with page.expect_response("**/lessons/*/"):
        held[0].continue_()
    expect(page.locator("h1")).not_to_contain_text("cliff")
    page.wait_for_function("scrollY === 0", timeout=5000)


def test_a_long_formula_breaks_on_a_phone_and_not_on_a_desktop(visit):
    with visit(viewport={"width": 375, "height": 700}) as page:
        arrive(page, "lessons/expected-sarsa/")
        formula = page.locator(".maths", has_text="expected next entry")
        assert formula.evaluate("formula => formula.scrollWidth <= formula.clientWidth")
        first, last = formula.locator(".katex-base").first, formula.locator(".katex-base").last
        assert last.bounding_box()["x"] < first.bounding_box()["x"]
        page.set_viewport_size({"width": 1280, "height": 700})
        assert last.bounding_box()["x"] > first.bounding_box()["x"]


def test_a_formula_that_is_too_wide_says_so(visit):
    with visit(viewport=PHONE) as page:
        arrive(page, "lessons/q-learning/")  # its aligned lines cannot break
        page.wait_for_function("""() => {
          const formulas = [...document.querySelectorAll("article > .maths")];
          const wide = (formula) => formula.scrollWidth > formula.clientWidth;
          const saysSo = (formula) => getComputedStyle(formula, "::after").content.includes("Scroll");
          return formulas.some(wide) && formulas.every((formula) => wide(formula) === saysSo(formula));
        }""")


@pytest.mark.parametrize("address", ["lessons/sarsa/", "exercises/worksheets/"])
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_page_prints_dark_on_white_without_controls(visit, address, scheme):
    with visit(color_scheme=scheme, viewport={"width": 720, "height": 1000}) as page:
        arrive(page, address)
        page.emulate_media(media="print")
        grey = np.array(Image.open(io.BytesIO(page.screenshot())).convert("L"))
        assert np.median(grey) == 255 and np.mean(grey < 100) > 0.005
        assert page.locator("button:visible, .md-button:visible, [role=switch]:visible").count() == 0


def test_only_the_solutions_that_the_reader_opened_are_printed(page):
    page.goto("lessons/sarsa/")
    assert page.locator(".solution").count() > 1
    page.locator(".solution > summary").first.click()
    printed = [sheet.extract_text() for sheet in PdfReader(io.BytesIO(page.pdf())).pages]
    assert "\n".join(printed).split("\n").count("Solution") == 1
    headings = {heading.removesuffix("¶") for heading in page.locator("article h2").all_text_contents()}
    assert not headings & {sheet.strip().split("\n")[-1] for sheet in printed}
