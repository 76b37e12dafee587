"""Interleaves what workers, experts and the editor do, and compares the store with a plain account of it."""

import dataclasses
import json
import shutil
import tempfile
import unicodedata
from pathlib import Path

import httpx
import hypothesis
import pydantic
import pytest
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from configs.errors import UserError
from postedit.review import crowd_routes, people
from tests.postedit.review.crowds import Crowd, plain, ranking, submission, write_po

HOLD, ROUNDS = 15 * 60, 4
# Each source has its language and its first translation.
SENTENCES = {"Open": ("de", "Offen"), "Close": ("de", "Nah"), "Save": ("fr", "Sauver")}
WORKERS, EXPERTS = [f"w{number}" for number in range(6)], ["e0", "e1"]
TEXTS = ["Offen", "Öffnen", "Öffnen ", "O\u0308ffnen", "Aufmachen", "Zu"]
workers, experts, anyone = map(st.sampled_from, (WORKERS, EXPERTS, WORKERS + EXPERTS))
ACTIONS = {one.name: (one.desk, pydantic.validate_call(one.method)) for one in crowd_routes.ACTIONS}
picks = st.integers(0, 5)


def same(text):
    return unicodedata.normalize("NFC", text).strip()


class DirectCrowd(Crowd):
    """Calls the actions with no server between, whose threads would take most of the time."""

    def connect(self, session):
        self._session = session

    def post(self, person, action, **values):
        with self._session.store.transaction() as database:
            holder = people.holder(database, self.tokens.get(person, person))
        if not holder:
            return httpx.Response(403)
        desk, method = ACTIONS[action]
        try:
            return httpx.Response(200, text=json.dumps(method(desk(self._session, holder.name), **values)))
        except UserError as error:
            return httpx.Response(409, text=str(error))


@dataclasses.dataclass
class Task:
    worker: str
    source: str
    shown: dict
    # None once the worker has been away from it.
    started: float | None
    held_until: float = 0
    state: str = "open"
    last_text: str | None = None


class Machine(RuleBasedStateMachine):
    steps = 0

    def __init__(self):
        super().__init__()
        self.patch, folder = pytest.MonkeyPatch(), Path(tempfile.mkdtemp())
        files = [
            write_po(
                folder / f"{code}.po", [(s, text) for s, (own, text) in SENTENCES.items() if own == code]
            )
            for code in ("de", "fr")
        ]
        self.crowd = DirectCrowd(folder, self.patch).start(*files)
        for name in WORKERS + EXPERTS:
            self.crowd.invite(name, "worker" if name in WORKERS else "expert")
        self.languages = dict.fromkeys(WORKERS + EXPERTS, ())
        self.tasks = []
        # The text, the worker and the seconds of each sentence's versions.
        self.versions = {source: [(text, "", None)] for source, (_, text) in SENTENCES.items()}
        self.stars = {}
        # The expert and the ranks by text of each ranking that was saved.
        self.rankings = {source: [] for source in SENTENCES}
        # The sentences that experts have open, each with the number of rankings that it had then.
        self.pages = []
        self.steps_of_work = 0

    def teardown(self):
        self.crowd.stop()
        self.patch.undo()
        shutil.rmtree(self.crowd.folder)

    def is_calm(self):
        """Restarts and what the editor does must leave most steps to the work itself."""
        return self.steps_of_work > 5

    def speaks(self, name, source):
        return not self.languages[name] or SENTENCES[source][0] in self.languages[name]

    def is_held(self, task):
        return task.state == "open" and task.held_until > self.crowd.now

    def sentences_for(self, worker):
        """Returns those of which the worker may be given one."""
        spoken = [source for source in SENTENCES if self.speaks(worker, source)]
        held = [t.source for t in self.tasks if t.worker == worker and self.is_held(t) and t.source in spoken]
        return held or [source for source in spoken if self.is_free(source, worker)]

    def is_free(self, source, worker):
        tasks = [task for task in self.tasks if task.source == source]
        is_taken = any(
            task.state != "open" if task.worker == worker else self.is_held(task) for task in tasks
        )
        return not is_taken and sum(task.state == "done" for task in tasks) < ROUNDS

    def let_go(self, worker, but=None):
        for task in self.tasks:
            if task.worker == worker and task is not but:
                task.held_until = 0

    def hold(self, task, shown):
        self.let_go(task.worker, but=task)
        if not self.is_held(task):
            task.started = None
        task.shown, task.held_until = shown, self.crowd.now + HOLD
        task.state = "done" if task.state == "done" else "open"

    def recent_task(self, pick):
        return self.tasks[-1 - pick % len(self.tasks)]

    @rule(worker=workers, text=st.none() | st.sampled_from(TEXTS), seconds=st.sampled_from([0, 7]))
    def load_the_page(self, worker, text, seconds):
        """With a text, the worker goes on to send it."""
        allowed = self.sentences_for(worker)
        assert self.crowd.ask(worker, "has_task") == bool(allowed)
        shown = self.crowd.task(worker)
        assert bool(shown) == bool(allowed)
        if not shown:
            return
        source = plain(shown["source"])
        assert source in allowed
        task = next((task for task in self.tasks if (task.worker, task.source) == (worker, source)), None)
        if not task:
            task = Task(worker, source, shown, self.crowd.now, held_until=self.crowd.now + HOLD)
            self.tasks.append(task)
        self.hold(task, shown)
        self.crowd.now += seconds
        if text:
            self.send(task, text, 3)

    @precondition(lambda self: self.tasks)
    @rule(pick=picks)
    def go_back(self, pick):
        task = self.recent_task(pick)
        shown = self.crowd.task(task.worker, resume=task.shown["id"])
        assert (plain(shown["source"]), shown["sent"]) == (task.source, task.last_text)
        self.hold(task, shown)

    @precondition(lambda self: self.tasks)
    @rule(pick=picks, text=st.sampled_from(TEXTS), stars=st.integers(1, 5), times=st.integers(1, 2))
    def send_from_any_window(self, pick, text, stars, times):
        for _ in range(times):
            self.send(self.recent_task(pick), text, stars)

    def send(self, task, text, stars):
        self.crowd.ask(task.worker, "submit", **submission(task.shown, text, stars))
        rated = {plain(version["text"]) for version in task.shown["versions"] if not version["is_own"]}
        for place, (earlier, author, _) in enumerate(self.versions[task.source]):
            if earlier in rated and author != task.worker:
                self.stars[task.source, place, task.worker] = stars
        if text != task.last_text:
            is_timed = self.is_held(task) and task.started and self.crowd.now - task.started < HOLD
            seconds = self.crowd.now - task.started if is_timed else None
            self.versions[task.source].append((text, task.worker, seconds))
        task.state, task.last_text = "done", text

    @precondition(lambda self: self.tasks)
    @rule(pick=picks)
    def send_an_empty_text(self, pick):
        task = self.recent_task(pick)
        self.crowd.refusal(task.worker, "submit", **submission(task.shown, " ", stars=5))

    @precondition(lambda self: self.tasks)
    @rule(pick=picks, times=st.integers(1, 2))
    def skip(self, pick, times):
        task = self.recent_task(pick)
        for _ in range(times):
            self.crowd.ask(task.worker, "skip", task=task.shown["id"])
        task.state = "done" if task.state == "done" else "skipped"

    @rule(seconds=st.sampled_from([3, 500, HOLD + 1]))
    def wait(self, seconds):
        self.crowd.now += seconds

    def texts_of(self, source):
        return {same(text) for text, _, _ in self.versions[source]}

    def in_force(self, source):
        return self.rankings[source][-1] if self.rankings[source] else (None, {})

    @rule(expert=experts)
    def open_the_next_sentence(self, expert):
        unranked = [
            source
            for source in SENTENCES
            if len(self.texts_of(source)) > 1 and self.texts_of(source) - self.in_force(source)[1].keys()
        ]
        allowed = [source for source in unranked if self.speaks(expert, source)]
        shown = self.crowd.ask(expert, "sentence")["sentence"]
        assert plain(shown["source"]) in allowed if shown else not allowed
        if shown:
            self.show(expert, shown)

    @precondition(lambda self: self.pages)
    @rule(expert=experts, pick=picks)
    def open_a_sentence_to_correct_it(self, expert, pick):
        number = self.pages[pick % len(self.pages)][1]["id"]
        self.show(expert, self.crowd.ask(expert, "sentence", number=number)["sentence"])

    def show(self, expert, shown):
        source = plain(shown["source"])
        assert sorted(same(plain(one["text"])) for one in shown["versions"]) == sorted(self.texts_of(source))
        self.pages.append((expert, shown, len(self.rankings[source])))

    @precondition(lambda self: self.pages)
    @rule(pick=picks, numbers=st.lists(st.integers(1, 3), min_size=5, max_size=5))
    def rank(self, pick, numbers):
        expert, shown, seen = self.pages[-1 - pick % len(self.pages)]
        source, texts = plain(shown["source"]), [plain(version["text"]) for version in shown["versions"]]
        given = dict(zip(texts, numbers, strict=False))
        ranks = {same(text): 1 + len({n for n in given.values() if n < rank}) for text, rank in given.items()}
        last_expert, last_ranks = self.in_force(source)
        is_unseen = last_expert not in (None, expert) and seen != len(self.rankings[source])
        if is_unseen and ranks != last_ranks:
            assert last_expert in self.crowd.refusal(expert, "rank", **ranking(shown, given))
            return
        self.crowd.rank(expert, given, shown)
        if (expert, ranks) != (last_expert, last_ranks):
            self.rankings[source].append((expert, ranks))

    @precondition(is_calm)
    @rule(name=anyone, change=st.sampled_from(["invite", "renew", "withdraw"]))
    def change_a_link(self, name, change):
        self.steps_of_work = 0
        if change == "invite":
            self.crowd.refusal("editor", "invite", name=name, role="worker")
        else:
            if change == "withdraw":
                self.crowd.ask("editor", "withdraw", name=name)
                assert self.crowd.post(name, "drafts_key").status_code == 403
                self.let_go(name)
            old, self.crowd.tokens[name] = (
                self.crowd.tokens[name],
                self.crowd.ask("editor", "renew", name=name),
            )
            assert self.crowd.post(old, "drafts_key").status_code == 403
        assert self.crowd.ask(name, "drafts_key")

    @precondition(is_calm)
    @rule(name=anyone, languages=st.sampled_from([(), ("de",), ("fr",), ("de", "fr")]))
    def give_languages(self, name, languages):
        self.steps_of_work = 0
        self.crowd.ask("editor", "set_languages", name=name, languages=languages)
        self.languages[name] = languages

    @precondition(is_calm)
    @rule()
    def restart(self):
        self.steps_of_work = 0
        self.crowd.start()

    @precondition(is_calm)
    @rule()
    def look_at_the_winners(self):
        self.steps_of_work = 0
        winners = {plain(row["source"]): row["versions"] for row in self.crowd.ask("editor", "winners")}
        for source, versions in self.versions.items():
            ranks = self.in_force(source)[1]
            best = {text for text, rank in ranks.items() if rank == min(ranks.values())}
            authors = {same(text): worker for text, worker, _ in reversed(versions)}
            named = [(same(plain(v["text"])), v["worker"]) for v in winners.get(source, []) if v["is_best"]]
            assert sorted(named) == sorted((text, authors[text]) for text in best)

    @invariant()
    def the_store_holds_what_was_called_saved_and_no_more(self):
        Machine.steps += 1
        self.steps_of_work += 1
        rows = self.crowd.rows("SELECT source, text, worker, seconds, peer_rating, rank FROM trails")
        for source, versions in self.versions.items():
            own = [row[1:] for row in rows if row[0] == source]
            assert [row[:3] for row in own] == versions
            stored_ranks = {}
            for place, (text, _, _, rating, rank) in enumerate(own):
                stars = [stars for key, stars in self.stars.items() if key[:2] == (source, place)]
                assert rating == (pytest.approx(sum(stars) / len(stars)) if stars else None)
                if rank is not None:
                    assert stored_ranks.setdefault(same(text), rank) == rank
            assert stored_ranks == self.in_force(source)[1]
        kept = self.crowd.rows("SELECT source, expert FROM rankings r JOIN sentences s ON s.id = sentence")
        assert sorted(kept) == sorted((s, expert) for s, all_ in self.rankings.items() for expert, _ in all_)


@pytest.mark.parametrize(("runs", "least"), [(6, 300), pytest.param(135, 10_000, marks=pytest.mark.full)])
def test_nothing_that_was_saved_is_lost_and_nothing_is_made_up(runs, least):
    Machine.steps = 0
    settings = hypothesis.settings(
        max_examples=runs, stateful_step_count=100, suppress_health_check=list(hypothesis.HealthCheck)
    )
    run_state_machine_as_test(Machine, settings=settings)
    assert Machine.steps >= least
