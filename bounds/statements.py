"""The numbered statements of the paper and the lecture, in order, for the table of the notes."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Statement:
    """A definition, figure or example. It has no derivation, so it names its own files."""

    title: str
    code: str
    test: str
    note: str = ""


_GAMES = ("reference/games.py", "tests/reference/test_games.py")
_AMPLIFIED = "tests/reference/test_amplified.py"

# None stands for a statement that some derivation lists in its `covers`.
STATEMENTS: dict[str, Statement | None] = {
    "Figure 1": Statement(
        "The rates of Corollaries 5.1 to 5.6",
        "bounds/theorems/",
        "tests/bounds/test_catalogue.py",
        "proofs_notes/errata.md",
    ),
    "Theorem 1.1": None,
    "Section 2.1": Statement(
        "The three kinds of query", "reference/queries.py", "tests/reference/test_queries.py"
    ),
    "Figure 2": Statement("The accuracy game", *_GAMES),
    "Definition 2.1": Statement("Accuracy", *_GAMES),
    "Definition 2.2": Statement("Accuracy on average", *_GAMES),
    "Figure 3": Statement("The sample accuracy game", *_GAMES),
    "Definition 2.3": Statement("Sample accuracy", *_GAMES),
    "Definition 2.4": Statement("Sample accuracy on average", *_GAMES),
    "Fact 2.5": None,
    "Definition 2.6": Statement(
        "Differential privacy",
        "bounds/theorems/paper/post_processing.py",
        "tests/bounds/test_paper.py",
        "proofs_notes/lemma_2_7.md",
    ),
    **dict.fromkeys(["Lemma 2.7", "Lemma 3.1", "Theorem 3.2", "Claim 3.3", "Claim 3.4"]),
    "Definition 3.5": Statement(
        "A bounded censor", "reference/censor.py", _AMPLIFIED, "proofs_notes/theorem_3_7.md"
    ),
    "Figure 4": Statement(
        "The amplified oracle",
        "reference/oracles/amplified.py",
        _AMPLIFIED,
        "proofs_notes/theorem_3_6.md",
    ),
    "Theorem 3.6": None,
    "Figure 5": Statement(
        "The censor's algorithm", "reference/censor.py", _AMPLIFIED, "proofs_notes/theorem_3_7.md"
    ),
    **dict.fromkeys(["Theorem 3.7", "Lemma 3.8", "Theorem 3.9", "Theorem 4.1"]),
    **dict.fromkeys(f"Claim 4.{number}" for number in range(2, 7)),
    **dict.fromkeys(["Theorem 4.7", "Theorem 4.8"]),
    **dict.fromkeys(f"Corollary 5.{number}" for number in range(1, 9)),
    "Lecture union bound": None,
    "Lecture attack": Statement(
        "Reconstructing the sample",
        "adaproof/attacks/reconstruction.py",
        "tests/attacks/test_reconstruction.py",
    ),
    "Lecture sample splitting": None,
    **dict.fromkeys(["Lecture Theorem 1", "Lecture Lemma 2", "Lecture Theorem 3"]),
}
