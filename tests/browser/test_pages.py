"""Both pages in Chromium, on a machine with no mathematical font. `make browser` runs these."""

import io
import os
import shutil
import subprocess
import sys
from pathlib import Path

import matplotlib
import pytest
from PIL import Image
from playwright.sync_api import sync_playwright

HERE = Path(__file__).parent
FAULTS = (HERE / "faults.js").read_text()
OPEN_ALL = "document.querySelectorAll('details').forEach(x => x.open = true)"


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    for kind in ("tex", "toml"):
        options = ["--no-cache", "--jobs", "1", "--timeout", "60", "--html", folder / f"{kind}.html"]
        run = subprocess.run([sys.executable, "-m", "proofcheck", "check", HERE / f"wide.{kind}", *options])
        assert run.returncode == 1
    return folder


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    fonts = tmp_path_factory.mktemp("fonts")
    for name in ("Sans", "SansMono", "Serif"):
        shutil.copy(Path(matplotlib.get_data_path(), "fonts", "ttf", f"DejaVu{name}.ttf"), fonts)
    (settings := fonts / "fonts.conf").write_text(
        f"<fontconfig><dir>{fonts}</dir><cachedir>{fonts}</cachedir></fontconfig>"
    )
    program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    assert program, "install Chromium, or set CHROMIUM to its path"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, env={**os.environ, "FONTCONFIG_FILE": str(settings)})


@pytest.fixture(scope="module", params=[("tex", 390), ("tex", 1280), ("toml", 390), ("toml", 1280)], ids=str)
def page(request, browser, files):
    """With every part open. It must fetch nothing, and give no error."""
    kind, width = request.param
    page, address, events = browser.new_page(viewport={"width": width, "height": 700}), files / f"{kind}.html", []
    page.set_default_timeout(120_000)
    page.on("request", lambda request: request.url.startswith("data:") or events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    page.goto(address.as_uri())
    page.evaluate(OPEN_ALL)
    page.evaluate("document.fonts.ready")
    yield page
    page.close()
    assert events == [address.as_uri()]


def test_nothing_overflows_or_overlaps(page):
    assert page.evaluate(FAULTS) == []


def test_a_formula_too_wide_for_a_phone_scrolls(page):
    scrolling = page.evaluate(
        "[...document.querySelectorAll('.formula')].filter(x => x.scrollWidth > x.clientWidth + 2).length"
    )
    assert (scrolling > 0) == (page.viewport_size["width"] < 400)


def test_the_root_of_a_fraction_reaches_its_denominator(page):
    """Without a mathematical font its sign keeps the height of a letter, and sqrt(C/T) reads as sqrt(C)/T."""
    root = page.locator("msqrt:has(mfrac)").first
    sign_width = root.locator("mfrac").bounding_box()["x"] - root.bounding_box()["x"]
    picture = Image.open(io.BytesIO(root.screenshot())).convert("L")
    darkest, lightest = picture.crop((0, picture.height * 3 // 4, sign_width - 1, picture.height)).getextrema()
    assert lightest - darkest > 80


def test_every_link_leads_to_a_place_below_the_navigation(page):
    assert page.evaluate((HERE / "links.js").read_text()) == []
    assert page.locator("a[href]").count() > 10


def test_both_themes_can_be_read(page):
    def lightness(colour):
        return sum(map(float, colour[colour.index("(") + 1 : -1].split(",")[:3])) / 3

    for theme, sign in (("dark", 1), ("light", -1)):
        page.emulate_media(color_scheme=theme)
        ground = lightness(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        inks = page.eval_on_selector_all("p, a, dt, math, .verdict", "all => all.map(x => getComputedStyle(x).color)")
        assert min(sign * (lightness(ink) - ground) for ink in inks) > 120


def test_a_line_opens_and_leads_to_what_it_uses(browser, files):
    page = browser.new_page(viewport={"width": 390, "height": 700})
    page.goto((files / "tex.html").as_uri())
    line = page.locator(".result details.proved").first
    assert not line.locator(".use a").first.is_visible()
    line.locator("summary").click()
    line.locator(".use a").first.click()
    assert page.locator(".assumption :target").inner_text().startswith("We have")
