"""The editor's pages in headless Chromium, by the keyboard.

Each test waits for what the page shows, and holds requests back itself, so the machine's speed is no matter.
"""

import json

import pytest
from playwright.sync_api import expect

from corpora.tagging.reading import read_corpus
from tests.postedit.review.crowds import write_po
from tests.postedit.review.desks import edit_of

expect.set_options(timeout=60_000)
HOSTILE = "Offen <img src=x onerror=alert(1)>"
ENTRIES = [("Hello {name}", "Hallo"), ("Page 3", "Seite 4"), ("Close", "Nah"), ("Quit", "Aufgeben")]


class Tab:
    def __init__(self, page):
        self.page, self.box, self.chosen = page, page.locator("textarea"), page.locator(".chosen")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def says(self, message):
        """Each message is taken away once it is read, so that it cannot pass for the next one."""
        shown = self.page.locator("#message")
        expect(shown).to_contain_text(message)
        shown.evaluate("(message) => message.replaceChildren()")

    def row(self, text):
        return self.page.locator(".row", has_text=text)

    def edit(self, source, text):
        self.row(source).locator(".head").click()
        self.press("Enter")
        self.box.fill(text)

    def hold(self, action):
        """Returns the list of the action's requests, which wait until they are let go."""
        held = []
        self.page.route(f"**/api/{action}", lambda route: held.append(route))
        return held

    def wait_until(self, condition):
        for _ in range(1200):
            if condition():
                return
            self.page.wait_for_timeout(50)
        raise TimeoutError

    def lose_one_answer(self, action):
        def lose(route):
            route.fetch()
            route.abort()

        self.page.route(f"**/api/{action}", lose, times=1)

    def send_keys(self, *events):
        """Sends key events within one turn of the page, as a fast typist or another layout would."""
        script = """events => events.forEach((event) => document.activeElement.dispatchEvent(
            new KeyboardEvent("keydown", { ...event, bubbles: true, cancelable: true })))"""
        self.page.evaluate(script, events)

    def let_time_pass(self):
        """The page's own timers run in order, so a letter that was waiting has had its turn after this."""
        self.page.evaluate("new Promise((done) => setTimeout(done, 1300))")


@pytest.fixture
def tabs(browser, app):
    context, problems = browser.new_context(), []
    context.on("weberror", lambda error: problems.append(error.error))
    context.on("request", lambda request: "//127.0.0.1:" in request.url or problems.append(request.url))

    def open_tab():
        app.wait_for(lambda: not app.ask("status")["activity"])
        tab = Tab(context.new_page())
        tab.page.goto(app.link)
        expect(tab.chosen).to_be_visible()
        return tab

    yield open_tab
    context.close()
    assert problems == []


@pytest.fixture
def tab(app, catalogue, tabs):
    app.start(catalogue(*ENTRIES))
    return tabs()


def edits(app):
    return [edit_of(row) for row in app.ask("queue", state="edited")["rows"]]


def entries(app):
    baseline = app.folder / "postedit-baseline.jsonl"
    return (
        [json.loads(line)["rule"] for line in baseline.read_text().splitlines()] if baseline.exists() else []
    )


@pytest.mark.full
def test_an_editor_mends_marks_undoes_and_writes(app, tabs, catalogue, write, runs, command, monkeypatch):
    path = catalogue(("Open", HOSTILE), ("Hello {name}", "Hallo"), ("Past 7 days", "Letzte 8 Tage"))
    write("terms.csv", "source,translation\nhello,Hallo\n")
    model = ["--model", runs("encoder"), "--ranker=none", "--cache_dir=none", "--error_threshold=1"]
    app.start(path, "--glossary=terms.csv", *model)
    tab = tabs()
    page = tab.page
    expect(page.locator(".chance")).to_have_count(3)
    expect(page.locator("#list")).to_contain_text(HOSTILE)
    assert page.locator("img").count() == 0
    tab.row("Hello").click()
    expect(tab.chosen).to_contain_text("Glossary: hello is Hallo")
    tab.press("Enter", "End", "Space", "Enter")
    tab.says("{name} is missing")
    expect(page.locator(".code.lost")).to_have_count(1)
    tab.press("Alt+1")
    expect(page.locator(".checks")).to_contain_text("passes the checks")
    expect(page.locator(".verdict")).to_contain_text("% likely wrong")
    tab.press("Enter")
    tab.says("Saved.")

    page.select_option("#rule", "number")
    tab.row("Past 7 days").click()
    steps = [("c", "Marked as correct.", ["number"]), ("u", "Undone.", []), ("y", "Redone.", ["number"])]
    for key, message, rules in steps:
        tab.press(key)
        tab.says(message)
        assert entries(app) == rules
    tab.press("w")
    expect(page.locator("#list ins")).to_have_text("{name}")
    tab.press("Enter")
    tab.says("Written.")
    assert read_corpus(path).translations == [HOSTILE, "Hallo {name}", "Letzte 8 Tage"]
    monkeypatch.chdir(app.folder)
    assert command("check", catalogue(("Past 7 days", "Letzte 8 Tage")), "--model=none").status == 0


def test_no_slip_of_the_fingers_accepts_a_finding_or_undoes_an_edit(app, tab):
    tab.press("Enter", "Enter")
    tab.says("Nothing was changed")
    for _ in range(12):
        tab.page.keyboard.down("Enter")
    tab.page.keyboard.up("Enter")
    expect(tab.box).to_have_value("Hallo")
    tab.box.fill("Hallo {name}")
    tab.press("Enter")
    tab.says("Saved.")
    for word in ("Versuch", "ruck", "current"):
        tab.send_keys(*({"key": letter, "code": f"Key{letter.upper()}"} for letter in word))
        tab.says("No text box is open")
        tab.let_time_pass()
    tab.press("ArrowUp", "c")
    tab.says("you have an edit")
    assert (edits(app), entries(app)) == (["Hallo {name}"], [])


def test_a_slow_server_shows_a_sign_and_loses_no_letter(app, tab):
    scores, saves = tab.hold("score"), tab.hold("save")
    tab.edit("Close", "S")
    for text in ("Sch", "Schließ"):
        tab.wait_until(lambda: scores)
        with tab.page.expect_response("**/api/check"):
            tab.box.fill(text)
    tab.press("Enter")
    expect(tab.chosen).to_contain_text("Saving…")
    tab.page.keyboard.type("en")
    tab.wait_until(lambda: saves)
    assert len(scores) == 1 and not tab.page.locator("#message").is_visible()
    saves.pop().continue_()
    tab.says("but not what you have typed since")
    expect(tab.box).to_have_value("Schließen")
    tab.press("Enter")
    tab.wait_until(lambda: saves)
    saves.pop().continue_()
    expect(tab.chosen).to_contain_text("Quit")
    assert edits(app) == ["Schließen"]
    scores.pop().abort()


def test_an_action_whose_answer_is_lost_is_not_called_done_and_counts_once(app, tab):
    tab.edit("Close", "Schließen")
    tab.press("Enter")
    tab.says("Saved.")
    tab.edit("Quit", "Beenden")
    for action, key, message in (("save", "Enter", "Saved."), ("undo", "u", "Undone.")):
        tab.lose_one_answer(action)
        tab.press(key)
        tab.says("does not answer")
        tab.let_time_pass()
        tab.press(key)
        tab.says(message)
    assert edits(app) == ["Schließen"]


def test_two_tabs_keep_their_own_drafts_and_overwrite_nothing_unseen(app, tab, tabs):
    other = tabs()
    other.row("Close").click()
    other.press("Enter")
    tab.edit("Close", "Schließen")
    other.box.fill("Zumachen")
    tab.press("Enter")
    tab.says("Saved.")
    other.press("Enter")
    other.says("another tab")
    expect(other.chosen).to_contain_text("Schließen")
    expect(other.box).to_have_value("Zumachen")
    assert edits(app) == ["Schließen"]
    other.page.close()
    tab.page.get_by_role("button", name="1 unsaved draft").click()
    expect(tab.chosen).to_contain_text("Zumachen")
    tab.press("Enter", "Enter")
    tab.says("Saved.")
    assert edits(app) == ["Zumachen"]
    expect(tab.page.locator("#notices")).to_be_empty()


def test_filters_place_and_draft_last_through_a_reload_a_visit_and_a_restart(app, tabs, catalogue):
    many = [(f"Open page {i}", f"Seite {i} öffnen") for i in range(70)]
    app.start(catalogue(*many), catalogue(("Open", "Ouvert"), name="fr.po"))
    tab = tabs()
    expect(tab.page.locator("#language option")).to_have_count(3)
    tab.edit("Seite 3 öffnen", "Entwurf 3")
    tab.page.select_option("#language", "fr")
    expect(tab.page.locator(".row .source")).to_have_text(["Open"])
    tab.page.select_option("#language", "de")
    expect(tab.row("Seite 3 öffnen")).to_contain_text("Entwurf 3")
    tab.page.locator("#more").scroll_into_view_if_needed()
    tab.edit("Seite 60 öffnen", "Öffne Seite 60")
    tab.page.reload()
    expect(tab.box).to_have_value("Öffne Seite 60")
    tab.page.get_by_role("link", name="Write files").click()
    expect(tab.page.locator("#tools")).to_contain_text("No edit is waiting")
    tab.press("Escape")
    expect(tab.box).to_have_value("Öffne Seite 60")
    expect(tab.page.locator("#language")).to_have_value("de")
    app.stop()
    tab.press("Enter")
    tab.says("Your text is still here")
    app.start()
    tab.press("Enter")
    tab.says("Saved.")
    assert edits(app) == ["Öffne Seite 60"]


@pytest.mark.full
def test_a_conflict_is_settled_on_the_page_and_written_is_said_only_when_true(app, tab, catalogue):
    tab.edit("Close", "Schließen")
    tab.press("Enter")
    tab.says("Saved.")
    tab.press("w")
    expect(tab.page.locator("#tools")).to_contain_text("Write 1 string")
    path = catalogue(*ENTRIES[:2], ("Close", "Zumachen"))
    tab.press("Enter")
    tab.says("Nothing was written.")
    expect(tab.page.locator("#notices")).to_contain_text("conflict")
    tab.press("Escape")
    conflict = tab.page.locator(".row.conflict")
    expect(conflict.locator(".texts .text").first).to_have_text("Zumachen")
    expect(conflict.locator(".accepted")).to_have_text("Schließen")
    conflict.locator(".head").click()
    tab.press("Enter", "Enter")
    tab.says("Saved.")
    tab.press("w")
    expect(tab.page.locator("#list del")).to_have_text("Zumachen")
    tab.press("Enter")
    tab.says("Written.")
    assert read_corpus(path).translations[-1] == "Schließen"


LEFT_EDGES = """(box) => {
    // A box does not tell where its letters are, so a paragraph with the same text and direction does.
    const twin = Object.assign(document.createElement("p"), { dir: box.dir, textContent: box.value });
    document.body.append(twin);
    return [..."%1$s"].map((sign) => {
        const range = document.createRange();
        range.setStart(twin.firstChild, box.value.indexOf(sign));
        range.setEnd(twin.firstChild, box.value.indexOf(sign) + 1);
        return range.getBoundingClientRect().left;
    });
}"""


def test_arabic_runs_from_the_right_with_its_codes_from_the_left_on_any_layout(app, tabs, tmp_path):
    entries = [("Open %1$s", "PDF افتح %1$s"), ("Close %1$s", ""), ("Page 3", "صفحة 4")]
    app.start(write_po(tmp_path / "ar.po", entries))
    tab = tabs()
    tab.send_keys({"key": "ؤ", "code": "KeyC"})
    tab.says("Marked as correct.")
    tab.send_keys({"key": "г", "code": "KeyU"})
    tab.says("Undone.")
    tab.send_keys({"key": "ت", "code": "KeyJ"})
    tab.press("Enter")
    expect(tab.box).to_have_attribute("dir", "rtl")
    edges = tab.box.evaluate(LEFT_EDGES)
    assert edges == sorted(edges)
    tab.press("Backspace")
    expect(tab.box).to_have_value("PDF افتح %1$")
    tab.page.keyboard.type("s الآن")
    tab.press("Enter")
    tab.says("Saved.")
    tab.press("Enter")
    expect(tab.box).to_have_attribute("dir", "rtl")
    tab.page.keyboard.type("أغلق ")
    tab.press("Alt+1")
    tab.page.keyboard.insert_text(" \u2066C++\u2069")
    edges = tab.box.evaluate(LEFT_EDGES)
    assert edges == sorted(edges)
    tab.press("Enter")
    expect(tab.box).to_have_count(0)
    assert edits(app) == ["PDF افتح %1$s الآن", "أغلق %1$s \u2066C++\u2069"]


@pytest.mark.full
def test_a_plural_form_names_its_numbers(app, tabs, write):
    write("en.json", json.dumps({"file_one": "{{count}} file", "file_other": "{{count}} files"}))
    app.start(write("ru.json", json.dumps({"file_one": "{{count}} файл", "file_few": "{{count}} файла"})))
    expect(tabs().row("файла")).to_contain_text("for numbers such as 2, 3, 4, 22")
