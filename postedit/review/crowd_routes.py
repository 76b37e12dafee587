"""The pages and actions of workers and experts, and those with which the editor follows them."""

from postedit.review.expert import Expert
from postedit.review.invitations import Guest, People
from postedit.review.progress import Progress
from postedit.review.routes import Action, Page
from postedit.review.workers import Worker

PAGES = [
    Page("task", "Translate", ["worker"]),
    Page("ranking", "Rank", ["expert"]),
    Page("people", "People", ["editor"]),
    Page("progress", "Progress", ["editor", "expert"]),
]
ACTIONS = [
    Action("drafts_key", Guest, Guest.drafts_key, ["worker", "expert"]),
    Action("task", Worker, Worker.task, ["worker"]),
    Action("has_task", Worker, Worker.has_task, ["worker"]),
    Action("submit", Worker, Worker.submit, ["worker"]),
    Action("skip", Worker, Worker.skip, ["worker"]),
    Action("sentence", Expert, Expert.sentence, ["expert"]),
    Action("rank", Expert, Expert.rank, ["expert"]),
    Action("ranked", Expert, Expert.ranked, ["expert"]),
    Action("people", People, People.people, ["editor"]),
    Action("invite", People, People.invite, ["editor"]),
    Action("languages", People, People.languages, ["editor"]),
    Action("set_languages", People, People.set_languages, ["editor"]),
    Action("renew", People, People.renew, ["editor"]),
    Action("withdraw", People, People.withdraw, ["editor"]),
    Action("progress", Progress, Progress.progress, ["editor", "expert"]),
    Action("winners", Progress, Progress.winners, ["editor", "expert"]),
]
