"""The statements of Bassily, Smith, Steinke and Ullman (2015), Sections 1 to 4."""

TESTS = ("tests/bounds/test_paper.py",)
SMALL_WORLDS = "tests/bounds/small_worlds/test_paper_steps.py"
