"""The editor's pages and actions."""

from postedit.review.editor import Editor
from postedit.review.queue import Queue
from postedit.review.routes import Action, Page
from postedit.review.writing import Writer

_EDITOR = ["editor"]

PAGES = [Page("queue", "Review", _EDITOR), Page("write", "Write files", _EDITOR)]
ACTIONS = [
    Action("status", Queue, Queue.status, _EDITOR),
    Action("filters", Queue, Queue.filters, _EDITOR),
    Action("queue", Queue, Queue.queue, _EDITOR),
    Action("rows", Queue, Queue.rows, _EDITOR),
    Action("check", Queue, Queue.check, _EDITOR),
    Action("score", Queue, Queue.score, _EDITOR),
    Action("save", Editor, Editor.save, _EDITOR),
    Action("confirm", Editor, Editor.confirm, _EDITOR),
    Action("drop", Editor, Editor.drop, _EDITOR),
    Action("undo", Editor, Editor.undo, _EDITOR),
    Action("redo", Editor, Editor.redo, _EDITOR),
    Action("changes", Writer, Writer.changes, _EDITOR),
    Action("write", Writer, Writer.write, _EDITOR),
]
