"""Each role's whole job in headless Chromium, by the keyboard, with a restart in the middle."""

import pytest
from playwright.sync_api import expect

import postedit
from corpora.ranking.trails import read_trails
from corpora.tagging.reading import EXAMPLE, read_corpus

expect.set_options(timeout=120_000)
HOSTILE = "Offen <img src=x onerror=alert(1)>"


@pytest.fixture
def page(browser):
    opened, problems = browser.new_page(), []
    opened.on("pageerror", lambda error: problems.append(error))
    opened.on("request", lambda request: "//127.0.0.1:" in request.url or problems.append(request.url))
    yield opened
    opened.close()
    assert problems == []


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_workers_and_an_expert_collect_what_a_ranker_learns_from(app, page, catalogue, command, tmp_path):
    segments = [
        s for s in read_corpus(EXAMPLE).segments if s.translation != s.post_edit and '"' not in str(s)
    ]
    edits = {s.source: s.post_edit for s in segments if not set("{%<") & set(s.source + s.post_edit)}
    entries = [(s.source, s.translation) for s in segments if s.source in edits]
    app.start(catalogue(*entries[:12]), "--ranker=crowd")
    links = {}
    page.goto(f"{app.link}people")
    for name, role in (("worker-1", "worker"), ("expert-1", "expert")):
        page.fill("#name", name)
        page.select_option("#role", role)
        page.press("#name", "Enter")
        expect(page.locator("#list")).to_contain_text(name)
        links[role] = page.input_value("#link")

    page.goto(links["worker"])
    for done in range(12):
        expect(page.locator("#count")).to_have_text(f"{done} done")
        press(page, "2", "Enter")
        page.fill("textarea", edits[page.inner_text(".prompt")])
        if done == 5:
            app.stop()
            press(page, "Enter")
            expect(page.locator("#message")).to_contain_text("Your text is still here")
            app.start()
        press(page, "Enter")
    expect(page.locator("#none")).to_be_visible()

    app.wait_for(lambda: not app.ask("progress")["counts"]["waiting"])
    least_sure = min(app.ask("winners"), key=lambda row: row["confidence"])["source"]["parts"][0]
    page.goto(links["expert"])
    expect(page.locator(".prompt")).to_have_text(least_sure)
    for done in range(10):
        expect(page.locator("#count")).to_contain_text(f"{done} ranked")
        if done == 5:
            app.restart()
        best = edits[page.inner_text(".prompt")]
        press(
            page, *("1" if text == best else "2" for text in page.locator(".choice .text").all_inner_texts())
        )
        press(page, "Enter")
    expect(page.locator("#count")).to_contain_text("10 ranked")
    page.click("text=Progress")
    expect(page.locator(".best")).to_have_count(10)
    expect(page.locator("#workers")).to_contain_text("worker-1")
    expect(page.get_by_text("ranked by expert-1", exact=True)).to_have_count(10)

    store = tmp_path / "postedit-review.sqlite"
    sentences = read_trails(store).sentences
    assert {(*s.parent.tolist(), s.peer_rating[0], s.worker[1]) for s in sentences} == {
        (-1, 0, 2, "worker-1")
    }
    postedit.train_ranker(store, tmp_path / "run", epochs=2)
    assert (
        command("rank", store, "--model", tmp_path / "run", "--output", tmp_path / "ranked.csv").status == 0
    )
    ranked = read_trails(tmp_path / "ranked.csv").table.frame
    assert set(ranked.text[ranked.predicted_rank == "1"]) == {edits[s.source] for s in sentences}
