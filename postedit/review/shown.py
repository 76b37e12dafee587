"""A string as the editor's page shows it."""

import json
from typing import Any

from corpora.segments import Segment
from postedit.reports import marks
from postedit.reports.texts import marked_text
from postedit.review import standings, store
from postedit.review.accepting import failing
from postedit.review.inputs import context_of
from postedit.review.session import Session
from postedit.review.store import Database, Row
from postedit.review.strings import faults_of


def shown(session: Session, database: Database, sentence: int) -> dict[str, Any]:
    row = store.sentence(database, sentence)
    segment, findings = store.segment_of(row), json.loads(row["findings"])
    edit = store.version(database, row["accepted"]) if row["decision"] == "edit" else None
    glossary = session.project.rules.terms.glossary
    terms = glossary.terms_of(segment) if glossary else []
    about = {
        "id": sentence,
        "revision": row["revision"],
        "basis": row["current"],
        "priority": row["priority"],
        "place": f"{row['file']}:{segment.details.line}" if segment.details.line else row["file"],
        "unit": marks.short_id(segment),
        "state": row["state"],
        "is_listed": bool(row["listed"]),
        "findings": findings,
        "accepted": [fault for fault in faults_of(row) if fault not in findings],
        "terms": [
            {"source": term.source, "translation": term.translation, "is_forbidden": term.forbidden}
            for term in terms
            if term.source
        ],
        "edit": edit and _edit(session, row, edit),
        "made_for": _made_for(database, row) if row["state"] == "conflict" else None,
        "suggestions": _suggestions(database, row, edit),
    }
    return about | context_of(segment) | marked(segment, json.loads(row["verdict"] or "{}"))


def marked(segment: Segment, verdict: dict[str, Any]) -> dict[str, Any]:
    spans, formats = verdict.get("spans", ()), segment.details.formats
    return {
        "probability": verdict.get("probability"),
        "source": marked_text(segment.source, marks.span_marks(spans, "source"), formats),
        "translation": marked_text(segment.translation, marks.span_marks(spans, "translation"), formats),
    }


def _edit(session: Session, row: Row, version: Row) -> dict[str, Any]:
    segment = store.segment_of(row, version["text"])
    return {
        "id": version["id"],
        "text": marked_text(segment.translation, formats=segment.details.formats),
        "findings": failing(session.plain_faults(row, segment.translation)),
    }


def _made_for(database: Database, row: Row) -> dict[str, Any]:
    """Returns the string as it was when the edit was made."""
    basis = store.version(database, row["basis"])
    earlier = store.sentence(database, basis["sentence"])
    formats = store.segment_of(earlier).details.formats
    return {
        "is_same_string": earlier["id"] == row["id"],
        "file": earlier["file"] if earlier["file"] != row["file"] else "",
        "source": marked_text(earlier["source"], formats=formats),
        "translation": marked_text(basis["text"], formats=formats),
    }


def _suggestions(database: Database, row: Row, edit: Row | None) -> list[dict[str, Any]]:
    """Returns each other text that the string has had, once, in the ranker's order."""
    versions = store.versions(database, row["id"])
    if len(versions) < 2:
        return []
    best, formats = standings.best_versions(database, row["id"]), store.segment_of(row).details.formats
    last = len(versions)
    versions.sort(key=lambda version: (version["id"] not in best, version["predicted_rank"] or last))
    seen, found = {row["translation"], edit["text"] if edit else ""}, []
    for version in versions:
        if version["text"].strip() and version["text"] not in seen:
            seen.add(version["text"])
            text = marked_text(version["text"], formats=formats)
            found.append(
                {
                    "id": version["id"],
                    "text": text,
                    "worker": version["worker"],
                    "is_best": version["id"] in best,
                }
            )
    return found
