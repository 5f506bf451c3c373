import re
from dataclasses import replace

import pytest

from adaproof.bounds.catalogue import catalogue
from adaproof.lessons import build_course, check_answer, lessons
from adaproof.lessons.running import Cell, run_cells
from adaproof.lessons.terminal import as_text


def rounding(step):
    return lambda sample: lambda query: round(query(sample).mean() / step) * step


def always(answer):
    return lambda sample: lambda query: answer


# For each question, its answer, and then answers from slips that a student could make.
ANSWERS = {
    "adaptivity": [(1.77, 100, 3, 2.5), (177, 100, 1.77)],
    "noise": [(0.6, 0.5, 0.66, 60)],
    "leaderboard": [(23, 100, 24)],
    "tradeoff": [("1/2", 2, "1/4"), ("50%", 1, "1/4")],
    "privacy": [("1/3", "5/6", "2/3"), (8, 4, 2)],
    "confidence": [(10, 1024, 11)],
    "beyond": [(10, 9, 10**10)],
    "limit": [(0.5, 1, 2), (1, 0.5, 2)],
    "gate": [(0.000586, 0.01, 0.05 / 32, 0.00195), (27, 100, 18.1, 33.2)],
    "proof": [(9502, 9501, 8635), (28506, 9502, 50 * 9502)],
    "assignment": [(rounding(1 / 8), rounding(0.01), always(0.5), always(float("nan")))],
}


@pytest.mark.slow
@pytest.mark.parametrize("name", [lesson.name for lesson in lessons()])
def test_the_right_answer_passes_and_each_wrong_one_fails(name):
    right = [answers[0] for answers in ANSWERS[name]]
    check_answer(name, *right)
    for place, (_, *wrong) in enumerate(ANSWERS[name]):
        for answer in wrong:
            with pytest.raises(AssertionError, match=" is not "):
                check_answer(name, *right[:place], answer, *right[place + 1 :])


def test_an_answer_left_blank_fails():
    with pytest.raises(AssertionError, match="Replace None"):
        check_answer(6, None)


@pytest.mark.slow
def test_a_wrong_solution_stops_the_lesson(tmp_path):
    lesson = lessons()[4]
    wrong = tmp_path / lesson.source.name
    wrong.write_text(lesson.source.read_text("utf-8").replace("2 * (5 + 1)", "5 + 1"), "utf-8")
    with pytest.raises(AssertionError, match="not the bias"):
        list(run_cells(replace(lesson, source=wrong)))


def unlinked_theorems(source):
    """The derivations that a lesson names, and whose notes it does not link to."""
    named = set(re.findall(r'"([\w.-]+)"', source)) & set(catalogue())
    return {name for name in named if f"/{catalogue()[name].note}" not in source}


@pytest.mark.slow
@pytest.mark.parametrize("lesson", lessons(), ids=lambda lesson: lesson.name)
def test_a_lesson_links_to_the_theorems_that_it_uses(lesson):
    assert unlinked_theorems(lesson.source.read_text("utf-8")) == set()


@pytest.mark.slow
def test_a_theorem_without_its_link_is_caught():
    assert unlinked_theorems('adaproof.derive("3.9")') == {"3.9"}


def test_a_command_stays_on_one_line_in_the_terminal():
    prose = Cell("word " * 15 + "`adaproof plan\n--rows 10`", is_code=False, is_solution=False)
    assert "`adaproof plan --rows 10`" in as_text(prose).splitlines()


@pytest.mark.parametrize(
    ("marker", "student", "fix"),
    [
        ("format 2", False, "upgrade adaproof"),
        ("format 1", True, "leave out --student"),
        ("format 1, student edition", False, "add --student"),
    ],
)
def test_another_format_or_edition_is_not_overwritten(tmp_path, marker, student, fix):
    (tmp_path / ".adaproof-course").write_text(f"adaproof course, {marker}\n")
    with pytest.raises(ValueError, match=fix):
        build_course(tmp_path, student=student)
    assert len(list(tmp_path.iterdir())) == 1
