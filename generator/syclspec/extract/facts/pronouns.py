"""Putting names in place of "its", "both" and "the element type", where only one reading fits."""

import re

from syclspec.extract.facts.sentences import CODE
from syclspec.extract.facts.vocabulary import Vocabulary

_COUNTS = {"both": 2, "all three": 3, "all four": 4}
_PRONOUN = re.compile(
    r"\b(?:its (?P<facet>element type|value type|size|number of elements)"
    r"|(?P<several>both|all three|all four)(?= (?:must )?have ))"
    r"|^[Tt]he (?P<alone>element type)(?= is | must )"
)


def resolved(text: str, vocabulary: Vocabulary) -> str:
    def named(match: re.Match[str]) -> str:
        words = dict.fromkeys(word.strip("`") for word in re.findall(CODE, text[: match.start()]))
        earlier = [word for word in words if word in vocabulary.types]
        if match["facet"] and len(earlier) == 1:
            return f"the {match['facet']} of `{earlier[0]}`"
        if match["several"] and len(earlier) == _COUNTS[match["several"]]:
            return _listed(earlier)
        # `Vector1` and `Vector2` are of one kind, so both have an element type.
        if match["alone"] and len({name.rstrip("0123456789") for name in vocabulary.types}) == 1:
            return f"the element type of {_listed(sorted(vocabulary.types))}"
        return match[0]

    text = re.sub(rf"^The [\w -]{{,40}}parameter, ({CODE}),", r"\1", text)
    return _PRONOUN.sub(named, text)


def _listed(names: list[str]) -> str:
    return " and ".join(f"`{name}`" for name in names)
