"""How often each kind of change is made, for each kind of text."""

from trainers.material.generated.generator import Mix

SENTENCES = Mix(
    {
        "negation": 5,
        "antonym": 10,
        "another_of_its_kind": 5,
        "wrong_word": 12,
        "wrong_name": 5,
        "wrong_number": 3,
        "left_in_source_language": 8,
        "shuffled": 0.7,
        "swapped_roles": 3,
        "other_gender": 1.5,
        "omitted_counterpart": 16,
        "omitted_word": 10,
        "omitted_name": 3,
        "omitted_phrase": 5,
        "omitted_clause": 4,
        "truncated": 2,
        "added_word": 4,
        "added_modifier": 5,
        "added_clause": 2.5,
        "chatter": 1.5,
        "shifted_row": 1.5,
        "unrelated": 0.5,
        "copied": 1,
        "slip": 8,
        "synonym": 3,
    },
    into_english=0.5,
    without_english=0.0,
)
INTERFACE = Mix(
    {
        "neighbour": 44,
        "shifted_row": 5,
        "negation": 5,
        "antonym": 11,
        "another_of_its_kind": 4,
        "wrong_word": 6,
        "wrong_number": 1,
        "unrelated": 2,
        "copied": 1.5,
        "left_in_source_language": 0.5,
        "omitted_word": 4,
        "omitted_phrase": 2,
        "omitted_clause": 2.5,
        "truncated": 1.5,
        "added_modifier": 1,
        "added_clause": 1.5,
        "chatter": 2,
        "slip": 4,
        "synonym": 3,
    },
    into_english=0.13,
    without_english=0.14,
    is_interface=True,
)
GLOSSARY = Mix(
    {"neighbour": 50, "antonym": 22, "another_of_its_kind": 12, "unrelated": 13, "synonym": 3},
    into_english=0.15,
    without_english=0.1,
    is_interface=True,
)
GRAMMAR = Mix({"disfluent": 1}, into_english=0.13, without_english=0.0, is_interface=True)
