"""The pages of workers and experts in headless Chromium, when answers are lost, late or clicked for twice."""

import pytest
from playwright.sync_api import expect

from corpora.ranking.trails import read_trails

expect.set_options(timeout=120_000)
STORE = "postedit-review.sqlite"
STRINGS = [("Open", "Offen"), ("Close", "Nah"), ("Save", "Retten")]
RIVALS = "sentence_id,source,text\n1,Open,Offen\n1,Open,Öffnen\n2,Close,Nah\n2,Close,Zu\n3,Save,A\n3,Save,B\n"
PHONE = {"viewport": {"width": 360, "height": 560}, "is_mobile": True, "has_touch": True}


@pytest.fixture
def visit(browser):
    """Opens a link in a browser of its own, or in another tab `beside` a page."""
    contexts, errors = [], []

    def open_page(link, beside=None, **options):
        if not beside:
            contexts.append(browser.new_context(**options))
        page = (beside.context if beside else contexts[-1]).new_page()
        page.set_default_timeout(120_000)
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(link)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def worker(app, catalogue, visit):
    """A worker's page, with the first sentence rated and its text changed to "Öfnen"."""
    page = visit(app.start(catalogue(*STRINGS)).invite("w1"))
    expect(page.locator(".prompt")).to_have_text("Open")
    press(page, "2", "Enter")
    page.fill("textarea", "Öfnen")
    return page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def lose_the_answer(page, action):
    """The server gets the next such request, and the page gets no answer."""

    def forward(route):
        route.fetch(timeout=120_000)
        route.abort()

    page.route(f"**/api/{action}", forward, times=1)


def answer_dialogs(page, *answers):
    """Returns the list that the dialogs' messages will be put into."""
    asked, left = [], list(answers)

    def answer(dialog):
        asked.append(dialog.message)
        if left.pop(0):
            dialog.accept()
        else:
            dialog.dismiss()

    page.on("dialog", answer)
    return asked


def click_twice(page, name, then):
    """A double click whose second half comes after the page shows the sentence `then`."""
    page.get_by_role("button", name=name).click()
    expect(page.locator(".prompt")).to_have_text(then)
    page.get_by_role("button", name=name).hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)


def sent(app):
    frame = read_trails(app.folder / STORE).table.frame
    return list(frame.text[frame.origin == "worker"])


def pressed(page):
    return page.locator("#versions [aria-label][aria-pressed=true]")


def test_a_worker_mends_a_text_whose_answer_was_lost(app, worker):
    lose_the_answer(worker, "submit")
    press(worker, "Enter")
    expect(worker.locator("#message")).to_contain_text("does not answer")
    worker.fill("textarea", "Öffnen")
    worker.reload()
    expect(worker.locator("textarea")).to_have_value("Öffnen")
    expect(worker.locator("#notice")).to_contain_text("You have sent")
    lose_the_answer(worker, "submit")
    press(worker, "Enter")
    expect(worker.locator("#message")).to_contain_text("does not answer")
    worker.reload()
    expect(worker.locator(".prompt")).to_have_text("Close")
    assert sent(app) == ["Öfnen", "Öffnen"]


def test_a_workers_draft_outlasts_a_restart_and_a_new_link_and_is_theirs_alone(app, worker, visit):
    app.restart()
    other = visit(app.invite("w2"), beside=worker)
    expect(other.locator(".prompt")).to_have_text("Close")
    expect(other.locator("textarea")).to_have_value("")
    worker.goto(f"http://127.0.0.1:{app.port}/{app.ask('renew', name='w1')}/")
    expect(worker.locator("textarea")).to_have_value("Öfnen")
    expect(pressed(worker)).to_have_text(["2"])
    press(worker, "Enter")
    expect(worker.locator("#count")).to_have_text("1 done")
    assert sent(app) == ["Öfnen"]


def test_what_is_typed_while_the_server_is_slow_is_not_called_saved(app, worker):
    held = []
    worker.route("**/api/submit", lambda route: held.append(route), times=1)
    press(worker, "Enter")
    expect(worker.locator("[aria-busy]")).to_contain_text("Send")
    worker.keyboard.type("!")
    app.wait_for(lambda: worker.evaluate("true") and held)
    held[0].continue_()
    expect(worker.locator("#message")).to_contain_text("not saved yet")
    expect(worker.locator("textarea")).to_have_value("Öfnen!")
    press(worker, "Enter")
    expect(worker.locator(".prompt")).to_have_text("Close")
    assert sent(app) == ["Öfnen", "Öfnen!"]


def test_a_double_click_skips_one_sentence_and_asks_before_dropping_text(app, worker):
    asked = answer_dialogs(worker, False, True)
    worker.get_by_role("button", name="Skip").click()
    expect(worker.locator("textarea")).to_have_value("Öfnen")
    click_twice(worker, "Skip", then="Close")
    assert asked == ["Drop what you have typed?"] * 2
    worker.get_by_role("button", name="Back").click()
    expect(worker.locator(".prompt")).to_have_text("Open")
    press(worker, "2", "Enter", "Enter")
    expect(worker.locator("#count")).to_have_text("1 done")
    expect(worker.locator(".prompt")).to_have_text("Close")


def test_a_phone_scrolls_to_the_work(app, write, visit):
    rows = [f"{s},Source {s},Text {v} {'mit vielen Wörtern ' * 4}\n" for s in (1, 2) for v in range(5)]
    app.start(write("trails.csv", "sentence_id,source,text\n" + "".join(rows)))
    page = visit(app.invite("w1"), **PHONE)
    page.get_by_role("button", name="Edit").first.tap()
    for part in ("textarea", "#tools", ".prompt"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    page.get_by_role("button", name="Send").tap()
    expect(page.locator(".choice").first).to_be_in_viewport(ratio=0.99)
    for stars, row in enumerate(page.locator(".choice").all(), 1):
        row.get_by_role("button", name=f"Rate {stars}").tap()
    page.get_by_role("button", name="Send").tap()
    expect(page.locator(".prompt")).to_have_text("Source 2")
    expect(page.locator(".choice").first).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]


def test_an_experts_ranks_outlast_a_reload_and_a_lost_answer_and_can_be_corrected(app, write, visit):
    page = visit(app.start(write("trails.csv", RIVALS)).invite("e1", "expert"))
    expect(page.locator(".prompt")).to_have_text("Open")
    press(page, "1")
    page.reload()
    expect(pressed(page)).to_have_text(["1"])
    lose_the_answer(page, "rank")
    press(page, "2", "Enter")
    expect(page.locator("#message")).to_contain_text("does not answer")
    press(page, "Enter")
    expect(page.locator(".prompt")).to_have_text("Close")
    click_twice(page, "Skip", then="Save")
    press(page, "b")
    expect(pressed(page)).to_have_text(["1", "2"])
    press(page, "2", "1", "Enter")
    expect(page.locator(".prompt")).to_have_text("Save")
    assert read_trails(app.folder / STORE).sentences[0].quality.tolist() == [-2, -1]


def test_a_second_expert_is_shown_the_firsts_ranks_before_replacing_them(app, write, visit):
    app.start(write("trails.csv", RIVALS))
    first, second = (visit(app.invite(name, "expert")) for name in ("e1", "e2"))
    for page in (first, second):
        expect(page.locator(".prompt")).to_have_text("Open")
    press(first, "1", "2", "Enter")
    expect(first.locator("#count")).to_have_text("1 ranked")
    press(second, "1", "1", "Enter")
    expect(second.locator("#message")).to_contain_text("Not saved: e1 has ranked")
    expect(second.locator(".theirs")).to_have_text(["e1: rank 1", "e1: rank 2"])
    expect(pressed(second)).to_have_text(["1", "1"])
    press(second, "Enter")
    expect(second.locator("#count")).to_have_text("1 ranked")
    first.get_by_role("link", name="Progress").click()
    expect(first.locator(".rank")).to_have_text(["★ best, tied"] * 2)
    expect(first.locator(".judge")).to_have_text(["ranked by e2", "not judged yet", "not judged yet"])
    first.get_by_role("link", name="Correct").click()
    expect(first.locator("#notice")).to_contain_text("e2 has ranked")


def test_the_editor_gives_languages_and_is_asked_before_a_link_ends(app, catalogue, visit):
    app.start(catalogue(("Open", "Offen")), catalogue(("Open", "Ouvert"), name="fr.po"))
    page = visit(f"{app.link}people")
    page.click("#languages summary")
    page.get_by_label("French").check()
    page.fill("#name", "w1")
    page.get_by_role("button", name="Make a link").dblclick()
    expect(page.locator(".person summary")).to_have_text("French")
    link = page.input_value("#link")
    page.fill("#name", "w1")
    page.press("#name", "Enter")
    expect(page.locator("#message")).to_contain_text("already invited")
    asked = answer_dialogs(page, False, True)
    app.wait_for(lambda: page.get_by_role("button", name="New link").click() or asked)
    assert app.ask("task", link)["task"]["language"] == "fr"
    page.get_by_role("button", name="New link").click()
    expect(page.locator("#link")).not_to_have_value(link)
    assert app.post("task", link).status_code == 403
