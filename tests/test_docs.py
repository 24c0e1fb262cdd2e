import re
from pathlib import Path


def test_the_python_example_runs():
    page = Path(__file__).parents[1] / "docs" / "commands.md"
    (example,) = re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    names = {}
    exec(example, names)
    assert names["result"].answer == ["Canadian", "Rio Grande"]
