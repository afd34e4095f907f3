import shutil

import pytest

import gadgetry

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
NASTY = '</script><b>&"'


@pytest.fixture(scope="module")
def page():
    if not CHROMIUM:
        pytest.skip("chromium is absent")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        yield browser.new_page()
        browser.close()


@pytest.mark.parametrize("game", ["hanano", "subway-shuffle", "ncl"])
def test_buttons_and_keys_step_through_the_solution(game, page, cli, tmp_path):
    moves = cli("solve", gadgetry.example(game), "-o", "replay.html", "--json").lines[0]["solution"]
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "replay.html").as_uri())
    status, board = page.locator("#status"), page.locator("#board")
    assert status.inner_text() == "Start"
    start = board.screenshot()
    page.click("#next")
    assert status.inner_text() == f"Move 1 of {len(moves)}: {moves[0]}"
    assert board.screenshot() != start
    page.keyboard.press("ArrowRight")
    assert status.inner_text().startswith("Move 2 ")
    page.keyboard.press("ArrowLeft")
    page.click("#back")
    assert board.screenshot() == start
    page.keyboard.press("End")
    assert status.inner_text().endswith(f"{moves[-1]} (solved)")
    assert page.is_disabled("#next")
    assert requests == [page.url]


def test_names_stay_text(page, tmp_path):
    text = f"ncl\nedge {NASTY} {NASTY} {NASTY} 2\ntarget {NASTY}\n"
    gadgetry.solve(text).solved.save(tmp_path / "replay.html")
    page.goto((tmp_path / "replay.html").as_uri())
    page.keyboard.press("End")
    assert page.inner_text("#status") == f"Move 1 of 1: {NASTY} (solved)"
    assert NASTY in page.text_content("#board")
    assert page.locator("b").count() == 0
