"""The review pages, in headless Chromium."""

import pytest

from corpora.segments import Segment
from postedit.reports import pages, texts
from postedit.reports.marks import Mark

HOSTILE = '</script><script>document.title="x"</script><img src=x onerror="document.title=1"><!--'


@pytest.fixture
def opened(browser, tmp_path):
    page, seen = browser.new_page(offline=True), []
    page.on("request", lambda request: seen.append(request.url))
    page.on("pageerror", seen.append)
    page.on("console", lambda message: seen.append(message.text))

    def open_page():
        page.goto((tmp_path / "review.html").as_uri())
        return page

    yield open_page
    assert seen == [(tmp_path / "review.html").as_uri()] and page.title().endswith("postedit")
    page.close()


def reviewed(name, source, translation, hter, checks=()):
    """Only the last word is BAD."""
    start = translation.rindex(" ") + 1
    record = {"starts": [start], "ends": [len(translation)], "tags": ["BAD"], "bad_probability": [0.9]}
    return Segment(name, source, translation), record | {"hter": hter, "checks": list(checks)}


def test_the_worst_come_first_and_the_slider_counts(opened, tmp_path):
    rows = [reviewed(str(i), "Open it", f"🙂 Zeile {i} Akte", i % 100 / 100) for i in range(9_998)]
    rows += [
        reviewed("rtl", "Open %s", "%(name)s افتح الملف", 0.995),
        reviewed(HOSTILE, HOSTILE, HOSTILE, 0, ["empty"]),
    ]
    pages.write_tags(rows, HOSTILE, {"hter": 0.5}, tmp_path / "review.html")
    page = opened()
    texts = page.locator(".translation")
    assert texts.count() <= 200 and texts.nth(0).text_content() == HOSTILE
    assert [texts.nth(i).get_attribute("dir") for i in (1, 2)] == ["rtl", "ltr"]
    marked = texts.nth(2).locator(".bad")
    assert (
        marked.text_content() == "Akte"
        and marked.evaluate("e => getComputedStyle(e).textDecorationStyle") == "wavy"
    )
    assert (
        page.text_content("#routed").startswith("4,900 of 10,000")
        and page.locator("#histogram div").count() == 20
    )
    page.fill("#threshold", "0.9")
    assert page.text_content("#routed").startswith("900 of 10,000")
    page.select_option("#show", "ship")
    assert page.text_content("#count") == "9,100 of 10,000"
    page.keyboard.press("End")
    page.locator("#more").scroll_into_view_if_needed()
    texts.nth(150).wait_for()
    page.fill("#search", "zeile 9901 ")
    assert texts.all_text_contents() == ["🙂 Zeile 9901 Akte"]


def test_a_page_leads_with_the_error_probability_and_the_spans(opened, tmp_path):
    rows = [
        reviewed("1", "Log out now", "Jetzt anmelden", 0.1),
        reviewed("2", "Try again", "Erneut versuchen", 0.7),
    ]
    spans = [
        {"side": "translation", "start": 6, "end": 14, "severity": "major", "probability": 0.8},
        {"side": "source", "start": 4, "end": 7, "severity": "major", "probability": 0.6},
    ]
    rows[0][1].update(error_probability=0.97, spans=spans)
    rows[1][1].update(error_probability=0.02, spans=[])
    pages.write_tags(rows[::-1], "job", {}, tmp_path / "review.html")
    page = opened()
    assert page.locator("main .major").all_text_contents() == ["out", "anmelden"]
    assert page.locator("main b").all_text_contents() == ["0.97", "0.02"]
    assert page.text_content("#routed").startswith("1 of 2") and not page.locator("main .bad").count()


def test_a_ranking_is_a_tree_with_differences_and_a_winner(opened, command, write, tmp_path):
    rows = ["a,,the fiel is empty", "b,,Nothing here", "c,a,The file is empty.", "d,c,The file is empty."]
    text = "".join(f'1,"{HOSTILE.replace(chr(34), chr(39))}",{row}\n' for row in rows)
    command(
        "rank",
        write("a.csv", f"sentence_id,source,translation_id,parent_id,text\n{text}"),
        "--model",
        "crowd",
        "--output",
        tmp_path / "review.html",
    )
    page = opened()
    notes = page.locator(".version > p.faint:last-child").all_text_contents()
    names = ["v1", "v3, edit of v1", "v4, edit of v3 · duplicate", "v2"]
    assert notes == [f"{name} · placeholder </script> is missing" for name in names]
    assert page.locator("main del").all_text_contents() == ["the fiel"]
    assert page.locator("main ins").all_text_contents() == ["The file", "."]
    assert "★ best" in page.text_content(".best") and "empty." in page.text_content(".best")
    page.fill("#search", "absent")
    assert page.text_content("#count") == "0 of 1"


def test_the_codes_are_those_of_the_strings_syntax_and_no_mark_cuts_one():
    assert texts.marked_text("مرحبا :name", formats=frozenset({"laravel"}))["parts"][-1] == {"code": ":name"}
    marked = texts.marked_text("🙂 %1$s ab", [Mark(3, 4, "bad", 0.5), Mark(5, 6, "bad", 0.5)])
    assert marked["parts"] == ["🙂 ", {"kind": "bad", "percent": 50, "parts": [{"code": "%1$s"}]}, " ab"]
    taken_out = texts.changed_text("in %.2f s", "in %.3f s", frozenset({"c"}))["parts"][1]
    assert taken_out == {"change": "del", "parts": [" ", {"code": "%.2f"}]}
