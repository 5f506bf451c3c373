import os
import re
import shutil
from dataclasses import replace

import nbformat
import pytest
from click.testing import CliRunner

from adaproof.cli import main
from adaproof.lessons import build_course, lessons
from adaproof.lessons.plain_text import as_text
from adaproof.lessons.running import Cell, run_cells
from tests.lessons.links import broken_links


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return build_course(tmp_path_factory.mktemp("course")).parent


def test_no_link_is_broken(course):
    assert broken_links(course) == []


def test_one_lesson_builds_alone_with_no_broken_link(tmp_path):
    assert CliRunner().invoke(main, ["learn", "5", "--out", str(tmp_path)]).exit_code == 0
    assert [page.name for page in tmp_path.glob("?-*.html")] == ["5-privacy.html"]
    assert broken_links(tmp_path) == []


def test_a_broken_link_is_caught(tmp_path):
    (tmp_path / "a.html").write_text('<a href="b.html"></a><a href="a.html#nowhere"></a>')
    assert len(broken_links(tmp_path)) == 2


@pytest.mark.parametrize("lesson", lessons(), ids=lambda lesson: lesson.name)
def test_each_lesson_has_its_parts(course, lesson):
    page = (course / f"{lesson.stem}.html").read_text("utf-8")
    assert all(part in page for part in ("<math", "<img", 'href="proofs_notes/', "Exercise"))
    assert "assert " in page.partition("<summary>Solution")[2]
    notebook = nbformat.read(course / "notebooks" / f"{lesson.stem}.ipynb", as_version=4)
    nbformat.validate(notebook)
    prose = "".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    links = re.findall(r"\]\((\.\./[^)#]+)", prose)
    assert links
    assert all((course / "notebooks" / link).is_file() for link in links)


# A run's accuracy has a standard deviation of 0.004, so the margin is seven standard errors.
@pytest.mark.false_alarm(1e-9)
def test_lesson_2_reproduces_the_published_experiment(course):
    page = (course / "2-noise.html").read_text("utf-8")
    assert "10,000 rows, 10,000 features; accuracy of a vote of 500" in page
    reported, fresh = re.search(r"Plain holdout .*reported (\S+)% +fresh (\S+)%", page).groups()
    assert (float(reported), float(fresh)) == (pytest.approx(63.2, abs=2), 50)


def test_a_wrong_solution_stops_the_lesson(tmp_path):
    lesson = lessons()[4]
    wrong = tmp_path / lesson.source.name
    wrong.write_text(lesson.source.read_text("utf-8").replace("(2 * (r + 1))", "(r + 1)"), "utf-8")
    with pytest.raises(AssertionError):
        list(run_cells(replace(lesson, source=wrong)))


def test_a_command_stays_on_one_line_in_the_terminal():
    prose = Cell("word " * 15 + "`adaproof plan\n--rows 10`", is_code=False, is_solution=False)
    assert "`adaproof plan --rows 10`" in as_text(prose).splitlines()


@pytest.fixture
def browser():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("needs chromium and chromedriver on the PATH")
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    flags = ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync"]
    flags += ["disable-background-networking", "disable-component-update"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("no-sandbox")
    for flag in flags:
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as opened:
        yield opened


def test_pages_open_offline_without_errors_and_the_slider_moves(course, browser, tmp_path):
    from selenium.webdriver import Keys

    for page in [*sorted(course.glob("*.html")), course / "proofs_notes" / "tail_monitor.html"]:
        browser.get(page.as_uri())
        assert browser.get_log("browser") == [], page.name
        assert browser.execute_script("return [...document.images].every(i => i.naturalWidth)")
        assert "\\frac" not in browser.find_element("tag name", "main").text

    def shown():
        frames = browser.find_elements("css selector", ".slider img")
        visible = [frame.get_attribute("data-value") for frame in frames if frame.is_displayed()]
        return visible, browser.find_element("css selector", ".slider output").text

    browser.get((course / "4-tradeoff.html").as_uri())
    for key, sigma in [(Keys.HOME, "0.001"), (Keys.RIGHT, "0.005"), (Keys.END, "0.08")]:
        browser.find_element("css selector", ".slider input").send_keys(key)
        assert shown() == ([sigma], sigma)
    assert browser.get_log("browser") == []

    (tmp_path / "faulty.html").write_text("<script>undefinedName()</script>")
    browser.get((tmp_path / "faulty.html").as_uri())
    assert browser.get_log("browser") != []


def test_a_course_in_a_newer_format_is_not_overwritten(tmp_path):
    (tmp_path / ".adaproof-course").write_text("adaproof course, format 2\n")
    with pytest.raises(ValueError, match="upgrade adaproof"):
        build_course(tmp_path)
