"""The editor's pages and actions."""

from postedit.review.editor import Editor
from postedit.review.routes import Action, Page
from postedit.review.writing import Writer

_EDITOR = ["editor"]

PAGES = [Page("queue", "Review", _EDITOR), Page("write", "Write files", _EDITOR)]
ACTIONS = [
    Action("status", Editor, Editor.status, _EDITOR),
    Action("filters", Editor, Editor.filters, _EDITOR),
    Action("queue", Editor, Editor.queue, _EDITOR),
    Action("rows", Editor, Editor.rows, _EDITOR),
    Action("check", Editor, Editor.check, _EDITOR),
    Action("score", Editor, Editor.score, _EDITOR),
    Action("save", Editor, Editor.save, _EDITOR),
    Action("confirm", Editor, Editor.confirm, _EDITOR),
    Action("undo", Editor, Editor.undo, _EDITOR),
    Action("changes", Writer, Writer.changes, _EDITOR),
    Action("write", Writer, Writer.write, _EDITOR),
]
