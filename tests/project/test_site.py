"""The site builds from the manual and works in a real browser."""

import functools
import http.server
import re
import shutil
import subprocess
import sys
import threading
from pathlib import Path
from urllib.parse import unquote, urldefrag

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
PHONE = {"width": 360, "height": 740}


def build(root, output):
    command = [sys.executable, root / "site/build.py", output]
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


@pytest.fixture
def checkout(tmp_path):
    """A copy of what the site is built from."""
    for folder in ["docs", "site"]:
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("public"))
    shutil.copy(ROOT / "README.md", tmp_path)
    for path in ROOT.iterdir():  # the manual may link to any of these
        if not (tmp_path / path.name).exists():
            (tmp_path / path.name).symlink_to(path)
    return tmp_path


@pytest.mark.parametrize("target", ["nowhere.md", "verbs.md#nowhere", "../nowhere.py"])
def test_broken_link_fails_the_build(checkout, target):
    (checkout / "docs/extra.md").write_text(f"# Extra\n\n[Go]({target})\n")
    done = build(checkout, checkout / "out")
    assert done.returncode != 0
    assert "nowhere" in re.sub(r"\x1b\[[\d;]*m", "", done.stdout)  # without colour codes
    assert not (checkout / "out").exists()


def test_listed_page_that_is_missing_fails_the_build(checkout):
    (checkout / "docs/api.md").unlink()
    done = build(checkout, checkout / "out")
    assert (done.returncode, "docs/api.md" in done.stdout) == (1, True)


def test_site_follows_the_manual(checkout):
    (checkout / "docs/extra.md").write_text(
        "# Unlisted\n\nSee [the licence](../LICENSE).\n\n| Step |\n|---|\n| `a\\|b` |\n"
    )
    (checkout / "docs/speed.md").write_text(
        "| Job | Lines | Baseline | neovain |\n|---|---|---|---|\n| a job | 9 | 2,468 | 1,234 |\n"
        f"\n{(ROOT / 'docs/speed.md').read_text()}"
    )
    done = build(checkout, checkout / "out")
    assert done.returncode == 0, done.stdout
    home = (checkout / "out/index.html").read_text()
    assert "A job: 9 lines; neovain 1,234 ms; plain Neovim + git diff 2,468 ms" in home
    assert "Unlisted" in home
    extra = (checkout / "out/extra/index.html").read_text()
    assert "See the licence." in extra
    assert "<code>a|b</code>" in extra


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The address of the site, served below the root as a project's pages usually are."""
    folder = tmp_path_factory.mktemp("served")
    done = build(ROOT, folder / "neovain")
    assert done.returncode == 0, done.stdout
    handler = functools.partial(QuietHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/neovain/"
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("needs Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def page(browser, site):
    """The landing page. An error, or a request for anything but the site, fails the test."""
    faults = []

    def refuse(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    with browser.new_context(color_scheme="light") as context:
        context.route(re.compile(f"^(?!{re.escape(site)})"), refuse)
        context.on("console", lambda line: line.type == "error" and faults.append(line.text))
        context.on("weberror", lambda error: faults.append(error.error))
        page = context.new_page()
        page.goto(site)
        yield page
    assert faults == []


def test_every_page_fits_a_phone_and_its_links_lead_somewhere(page, site):
    page.set_viewport_size(PHONE)
    links, anchors = set(), {}
    for url in [site, *(f"{site}{path.stem}/" for path in ROOT.glob("docs/*.md"))]:
        assert page.goto(url).ok, url
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], url
        links.update(page.locator("a[href]").evaluate_all("all => all.map(a => a.href)"))
        anchors[url] = {"", *page.locator("[id]").evaluate_all("all => all.map(e => e.id)")}
    inside = [urldefrag(link) for link in links if link.startswith(site.removesuffix("neovain/"))]
    assert {link.url for link in inside} == anchors.keys()
    assert [link for link in inside if unquote(link.fragment) not in anchors[link.url]] == []


def test_landing_page_shows_a_real_edit_and_charts(page):
    expect(page.locator(".before")).to_contain_text("def load(")
    expect(page.locator(".call")).to_contain_text("renamed load -> read_orders: 2 uses")
    expect(page.locator(".after")).to_contain_text("def read_orders(")
    expect(page.locator(".failure")).to_contain_text("file unchanged")
    expect(page.locator(".chart")).to_have_count(2)
    clipped = "all => all.filter(s => s.getBBox().height > s.clientHeight).length"
    assert page.locator(".chart svg").evaluate_all(clipped) == 0


def test_landing_page_and_navigation_show_every_part(page, site):
    for path in "editor", "review", "providers", "openclaw":
        expect(page.locator(f".features a[href*='{path}/']")).to_have_count(1)
    page.goto(f"{site}review/")
    parts = page.locator(".md-nav--primary .md-nav__item--section > .md-nav__link")
    expect(parts).to_have_text(["Editing", "Agents", "In Neovim", "Background"])


def test_search_finds_a_page(page, site):
    page.locator(".md-search__button").click()
    page.get_by_role("combobox").fill("redo")
    page.locator("a[href*='undo/'][href*='redo']").first.click()
    expect(page).to_have_url(re.compile(re.escape(f"{site}undo/")))


def test_theme_reaches_the_charts_and_is_remembered(page, site):
    bar = page.locator(".chart rect").first
    light = bar.evaluate("bar => getComputedStyle(bar).fill")
    page.get_by_title("Switch to dark mode").click()
    expect(bar).not_to_have_css("fill", light)
    page.goto(f"{site}verbs/")
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "slate")


def test_theme_starts_as_the_system_prefers(browser, site):
    with browser.new_context(color_scheme="dark") as context:
        page = context.new_page()
        page.goto(site)
        expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "slate")
